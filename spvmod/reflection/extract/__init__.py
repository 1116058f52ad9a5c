"""Making the records from a module."""
