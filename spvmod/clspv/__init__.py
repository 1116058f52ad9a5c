"""What clspv records about its OpenCL kernels in the NonSemantic.ClspvReflection instructions."""

from spvmod.clspv.descriptor_map import descriptor_map
from spvmod.clspv.reader import reflect_clspv
from spvmod.clspv.records import ClspvReflection

__all__ = ["ClspvReflection", "descriptor_map", "reflect_clspv"]

INNER_API = (
    "records",  # The records inside a ClspvReflection
    "tables",  # Showing them to people
)
