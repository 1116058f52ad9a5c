"""The caller's side of the process in which the device lives."""
