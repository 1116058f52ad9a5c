"""Holding stages or builds against each other."""
