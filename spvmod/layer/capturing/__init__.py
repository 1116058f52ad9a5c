"""Capturing a dispatch with all that it needs, in the form of gpu/capture.py."""
