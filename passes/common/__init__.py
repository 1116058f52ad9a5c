"""Not a pass: what several of the passes share."""
