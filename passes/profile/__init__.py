"""Profile and its helpers. `profiling.py` has the pass, and says how it works."""

from .profiling import Profile

__all__ = ["Profile"]
