"""Turning the words of a command line into passes, inputs and values."""
