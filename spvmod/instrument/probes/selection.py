"""What the instrumenting passes share: the options that limit them, and where their records go."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import ClassVar

import attrs

from spvmod.analysis.memory.operands import memory_operands_of
from spvmod.analysis.memory.pointers import trace_pointer
from spvmod.analysis.source_lines import source_location
from spvmod.errors import UsageError
from spvmod.instrument.probes.instrumenter import Instrumenter, mark_as_checked
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.module import Module


@attrs.frozen(kw_only=True)
class InstrumentingPass:
    """A base for an attrs class that adds probes. It brings the options that the stock checks have."""

    is_check: ClassVar[bool] = False
    """Set it in a pass that looks for faults, so that a module which needs none of its probes counts as checked."""

    entry_points: Sequence[str] = attrs.field(default=(), metadata={"help": "only the functions that these reach"})
    bindings: Sequence[str | tuple[int, int]] = attrs.field(
        default=(), metadata={"help": "only where these are accessed; by name or SET.BINDING"}
    )
    lines: Sequence[int | range | str] = attrs.field(
        default=(), metadata={"help": "only these: 12, 10-20 or FILE:10-20"}
    )
    set: int | None = attrs.field(default=None, metadata={"help": "of the record buffer (default: a free one)"})
    binding: int | None = attrs.field(default=None, metadata={"help": "of the record buffer (default: a free one)"})


class Selection:
    """The part of a module that a pass's options select, and in `probes` an Instrumenter for it.

    Lines on which the module has no code are a UsageError, unless it `may_lack_lines`. `sizes` go to the Instrumenter.
    """

    def __init__(
        self, options: InstrumentingPass, module: Module, *, may_lack_lines: bool = False, **sizes: int | None
    ) -> None:
        self.variables = {item for key in _listed(options.bindings) for item in module.types.variables_on(key)}
        lines = options.lines
        self.lines = [_parse_lines(item) for item in ([lines] if isinstance(lines, int | range | str) else lines)]
        self.probes = Instrumenter(module, set=options.set, binding=options.binding, **sizes)
        if options.is_check:
            mark_as_checked(self.probes)
        self.functions = self.probes.functions([str(name) for name in _listed(options.entry_points)])
        code = (item for function in self.functions for item in function.instructions())
        if self.lines and not may_lack_lines and not any(map(self.has_line, code)):
            raise UsageError("no code is on the lines given; was the module compiled with line information (-g)?")

    def has_line(self, instruction: Instruction) -> bool:
        if not self.lines:
            return True
        location = source_location(instruction)
        return location is not None and any(
            location.line in numbers and (not file or PurePath(location.file).parts[-len(file) :] == file)
            for file, numbers in self.lines
        )

    def blocks(self) -> Iterator[tuple[Function, Block, list[Instruction]]]:
        """The original blocks that access a selected binding, each with its instructions on the selected lines."""
        for function in self.functions:
            for block, instructions in self.probes.blocks(function).items():
                if not self.variables or any(map(self._accesses_binding, instructions)):
                    yield function, block, list(filter(self.has_line, instructions))

    def _accesses_binding(self, instruction: Instruction) -> bool:
        operands = memory_operands_of(instruction)
        return any(trace_pointer(instruction.get_operand(item.name)).root in self.variables for item in operands)


def _listed(items: Sequence[str | tuple[int, int]]) -> Sequence[str | tuple[int, int]]:
    is_one = isinstance(items, str) or (isinstance(items, tuple) and all(isinstance(item, int) for item in items))
    return [items] if is_one and items else items  # type: ignore[list-item]


def _parse_lines(item: int | range | str) -> tuple[tuple[str, ...], range]:
    if not isinstance(item, str):
        return (), item if isinstance(item, range) else range(item, item + 1)
    parts = re.fullmatch(r"(?:(.+):)?(\d+)(?:-(\d+))?", item.strip())
    if parts is None:
        raise UsageError(f"lines are given as 12, 10-20 or FILE:10-20, not as {item!r}")
    return PurePath(parts[1] or "").parts, range(int(parts[2]), int(parts[3] or parts[2]) + 1)
