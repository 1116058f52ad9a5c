"""Calling the device routines that spvmod keeps as GLSL, with their binaries beside them."""

from pathlib import Path
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.instrument.codegen.device_memory import link_routine
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.instruction import Instruction
from spvmod.module import Module, companion_of


def records_of(module: Module) -> Records:
    """For a module that has an Instrumenter."""
    records = companion_of(module)
    assert isinstance(records, Records)
    return records


def call_routine(builder: Builder, binary: Path, name: str, *arguments: Any) -> Instruction:
    """The routine is linked on first use. In its source, the block SpvmodRecords is the record buffer."""
    records = records_of(builder.module)
    records.prepare(builder.function, "memory")
    return builder.call(records.linkage.part((binary, name), lambda: link_routine(records, binary, name)), *arguments)
