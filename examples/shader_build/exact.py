"""A pass of the project's own. An edit to this file rebuilds the shaders that use it."""

from spvmod import Decoration, Module, Op


def forbid_contraction(module: Module) -> None:
    for instruction in module.instructions(Op.FAdd, Op.FSub, Op.FMul):
        instruction.decorate(Decoration.NoContraction)
