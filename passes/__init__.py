"""The stock passes. Each is a callable that edits a module in place, written on the public API alone."""

from .user_type import InjectUserType

__all__ = ["InjectUserType"]
