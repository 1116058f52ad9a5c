"""Showing the arrays that a run leaves."""
