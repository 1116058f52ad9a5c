"""Turning what a caller gives into the contents of buffers, images and constants."""
