"""From a record buffer to findings, log lines and counts."""
