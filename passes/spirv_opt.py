"""SpirvOpt: Khronos's optimizer as a step among passes.

Strategy: the module goes through spirv-opt as bytes, and its contents are replaced by the result.

Assumptions: the module has no probes. The optimizer would fold the variables by which they are placed later.
"""

import re
from collections.abc import Sequence

import attrs

from spvmod import EditError, Module, Note, ToolError, UsageError, binary
from spvmod.module import companion_of, replace_contents
from spvmod.toolchain.programs import call, find_program


def _flags(flags: str | Sequence[str]) -> tuple[str, ...]:
    words = re.findall(r"[^\s,]+", flags) if isinstance(flags, str) else flags
    return tuple(word if word[:1] == "-" else f"-{word}" if word[:1] == "O" else f"--{word}" for word in words)


@attrs.frozen
class SpirvOpt:
    """Run spirv-opt, with its own flags: `-p spirv-opt:-Os` or `-p spirv-opt:--merge-blocks,--loop-unroll`.

    Instructions that you took from the module before are no longer part of it.
    """

    flags: Sequence[str] = attrs.field(
        default=("-O",), converter=_flags, metadata={"help": "those of spirv-opt, where `flags=` may be left out"}
    )

    is_pure = False  # the result depends on which spirv-opt is installed

    @classmethod
    def from_text(cls, text: str) -> "SpirvOpt":
        """From what follows the colon in `-p spirv-opt:...`. A wrong flag fails here, before any module is read."""
        step = cls(text.removeprefix("flags=").strip("[] ") or "-O")
        step(Module())
        return step

    def __call__(self, module: Module) -> list[Note]:
        if companion_of(module):
            raise EditError("spirv-opt would break the probes that an earlier pass added; put it before that pass")
        # The caller validates, by rules that suit the module better than spirv-opt's own.
        arguments = ["--skip-validation", *self.flags, "-", "-o", "-"]
        status, code, messages = call(find_program("spirv-opt"), arguments, module.to_bytes(byte_order="little"))
        if "Unknown flag" in messages or "not a valid flag" in messages:
            raise UsageError(f"spirv-opt does not accept `{' '.join(self.flags)}`: {messages}")
        if status or not binary.is_binary(code):
            raise ToolError(f"spirv-opt failed: {messages or 'it wrote no module'}")
        replace_contents(module, code)
        return [Note(f"spirv-opt: {line}") for line in messages.splitlines()]
