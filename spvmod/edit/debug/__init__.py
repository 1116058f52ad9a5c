"""Keeping debug information true through an edit."""
