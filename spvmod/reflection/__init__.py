"""What a module needs of its host, and what its code does with it, as frozen records."""

from importlib import import_module
from typing import TYPE_CHECKING

from spvmod.reflection.extract.reflector import reflect
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import (
    Access,
    Binding,
    ByteRange,
    HeapAccess,
    ImageTraits,
    IndexSource,
    InlineBlock,
    SamplerPair,
    SpecConstant,
)
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import InterfaceVariable, Payload, Stage

if TYPE_CHECKING:
    from spvmod.reflection.compare.fingerprints import interface_changes, interface_fingerprint
    from spvmod.reflection.compare.pipelines import LayoutBinding, PipelineLayout, PushConstantRange, pipeline_layout
    from spvmod.reflection.compare.stage_checks import check_stages
    from spvmod.reflection.extract.requirements import Provision, Requirement, device_requirements
    from spvmod.reflection.headers.header import c_header
    from spvmod.reflection.model.mismatches import Mismatch

# What is built on top of a reflection is imported on first use, so that `spvmod reflect --json` starts quickly.
_HOMES = {
    "LayoutBinding": "compare.pipelines",
    "Mismatch": "model.mismatches",
    "PipelineLayout": "compare.pipelines",
    "Provision": "extract.requirements",
    "PushConstantRange": "compare.pipelines",
    "Requirement": "extract.requirements",
    "c_header": "headers.header",
    "check_stages": "compare.stage_checks",
    "device_requirements": "extract.requirements",
    "interface_changes": "compare.fingerprints",
    "interface_fingerprint": "compare.fingerprints",
    "pipeline_layout": "compare.pipelines",
}

__all__ = [
    "Access",
    "Binding",
    "ByteRange",
    "HeapAccess",
    "ImageTraits",
    "IndexSource",
    "InlineBlock",
    "InterfaceVariable",
    "Layout",
    "LayoutBinding",
    "Member",
    "Mismatch",
    "Payload",
    "PipelineLayout",
    "Provision",
    "PushConstantRange",
    "Reflection",
    "Requirement",
    "SamplerPair",
    "SpecConstant",
    "Stage",
    "c_header",
    "check_stages",
    "device_requirements",
    "interface_changes",
    "interface_fingerprint",
    "pipeline_layout",
    "reflect",
]

if not TYPE_CHECKING:  # a type checker that saw this would accept any name at all

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


INNER_API = (
    "extract.declarations",  # The source line of a declaration
    "extract.requirements",  # What a module needs of a device
    "headers",  # Writing C headers
    "model",  # The records' parts, and Vulkan's names for stages and descriptors
)
