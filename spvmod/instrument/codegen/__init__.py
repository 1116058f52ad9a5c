"""The code and variables that probes add to a module."""
