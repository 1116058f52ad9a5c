"""Keeping a driver from assuming that there are no NaNs or infinities, which lets it fold even a test of the bits."""

from collections.abc import Collection

from spvmod import Decoration, ExecutionMode, Instruction, Module, Op
from spvmod.enums import FPFastMathMode

_ASSUMING_FINITE = FPFastMathMode.NotNaN | FPFastMathMode.NotInf


def preserve_special_values(module: Module, widths: Collection[int]) -> None:
    """Make every entry point keep NaNs and infinities in the floats of these widths that the module has."""
    used = [width for width in sorted(set(widths)) if module.types.find_float(width)]
    if not used:
        return
    for entry in module.entry_points:
        modes = entry.execution_modes
        # SignedZeroInfNanPreserve is forbidden beside FPFastMathDefault, which has flags for the same purpose.
        if defaults := [item for item in modes if item.mode == ExecutionMode.FPFastMathDefault]:
            for type, flags in [item.get_parameters("mode") for item in defaults]:
                if type.width in used and flags.value & _ASSUMING_FINITE:
                    strict = module.types.get_constant(flags.result_type, flags.value & ~int(_ASSUMING_FINITE))
                    module.set_execution_mode(entry, ExecutionMode.FPFastMathDefault, type, strict)
            continue
        present = [
            item.get_parameters("mode")[0] for item in modes if item.mode == ExecutionMode.SignedZeroInfNanPreserve
        ]
        for width in used:
            if width not in present:
                module.set_execution_mode(entry, ExecutionMode.SignedZeroInfNanPreserve, width)
    for decoration in module.instructions(Op.Decorate):
        if decoration.decoration == Decoration.FPFastMathMode and _float_widths(decoration.target) <= set(used):
            (flags,) = decoration.get_parameters("decoration")
            if flags & _ASSUMING_FINITE:
                decoration.target.decorate(Decoration.FPFastMathMode, FPFastMathMode(flags & ~int(_ASSUMING_FINITE)))


def _float_widths(instruction: Instruction) -> set[int]:
    types = [item.type.scalar_type for item in (instruction, *instruction.references) if item.type]
    return {type.width for type in types if type.is_float}
