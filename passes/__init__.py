"""The stock passes. Each is a callable that edits a module in place."""

from .check_arithmetic import CheckArithmetic
from .check_barriers import CheckBarriers
from .check_bounds import CheckBounds
from .check_divergence import CheckDivergence
from .check_races import CheckRaces
from .check_uninitialized import CheckUninitialized
from .compact_ids import CompactIds
from .coverage import Coverage
from .deduplicate_types import DeduplicateTypes
from .extract_entry_point import ExtractEntryPoint
from .limit_loops import LimitLoops
from .lower_printf import LowerPrintf
from .profile import Profile
from .remap_bindings import RemapBindings
from .remove_unused import RemoveUnused
from .sanitize import Sanitize
from .specialize import Specialize
from .spirv_opt import SpirvOpt
from .strip import Strip
from .user_type import InjectUserType
from .watch import Watch

__all__ = [
    "CheckArithmetic",
    "CheckBarriers",
    "CheckBounds",
    "CheckDivergence",
    "CheckRaces",
    "CheckUninitialized",
    "CompactIds",
    "Coverage",
    "DeduplicateTypes",
    "ExtractEntryPoint",
    "InjectUserType",
    "LimitLoops",
    "LowerPrintf",
    "Profile",
    "RemapBindings",
    "RemoveUnused",
    "Sanitize",
    "Specialize",
    "SpirvOpt",
    "Strip",
    "Watch",
]
