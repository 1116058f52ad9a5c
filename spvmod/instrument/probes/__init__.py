"""What a pass's author calls: counts, log lines, checks and guards."""
