"""Captured dispatches: recording one, running one again, and comparing what runs leave."""
