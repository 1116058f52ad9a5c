"""CheckBarriers and its routines. `check.py` has the pass, and says how it works."""

from .check import CheckBarriers

__all__ = ["CheckBarriers"]
