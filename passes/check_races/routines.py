"""The functions of routines.glsl, linked into a module."""

from pathlib import Path
from typing import Any

from spvmod import Builder, Instruction, Instrumenter, Op

_COMPILED = Path(__file__).with_name("routines.spv")


class Routines:
    def __init__(self, probes: Instrumenter) -> None:
        root = probes.link(_COMPILED, "every_routine")
        callees = [call.callee for call in root.instructions(Op.FunctionCall)]
        # glslang follows a function's name with the types of its parameters.
        self._functions = {str(function.name).partition("(")[0]: function for function in callees}
        root.erase()

    def __call__(self, builder: Builder, name: str, *arguments: Any) -> Instruction:
        return builder.call(self._functions[name], *arguments)
