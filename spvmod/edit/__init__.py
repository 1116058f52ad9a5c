"""The Builder, block splitting and guards."""
