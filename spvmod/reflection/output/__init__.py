"""The records as JSON, tables and pictures."""
