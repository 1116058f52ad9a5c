"""The source line to show for any instruction, including the declarations to which compilers give no line."""

import re

from spvmod.analysis.source_lines import SourceLocation, source_files, source_location
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.sections import Section
from spvmod.ir.values import EntryPoint, Variable
from spvmod.toolchain.sources import without_comments

# The words that come before the name of a resource, an input or an output, in GLSL and HLSL.
_DECLARING = r"\b(?:in|out|uniform|buffer|shared|struct|cbuffer|\w+EXT|\w*(?:Buffer|Texture|Sampler)\w*)\b"


def line_of(item: Instruction, member: str | None = None) -> SourceLocation | None:
    """Where it was written, or for a decoration, where its target was. None without debug information.

    A declaration is looked up by name in the embedded source, and so is its `member`. Failing that, its first use
    stands in.
    """
    if item.section in (Section.ANNOTATIONS, Section.EXECUTION_MODES):
        item = next(iter(item.references), item)
    if isinstance(item, EntryPoint):
        item = item.function or item
    if isinstance(item, Function):
        candidates = list(item.instructions())
    elif item.function is not None:
        candidates = [item]
    elif declared := _declaration(item, member):
        return declared
    else:
        candidates = [item, *(use for use in item.uses if use.function is not None)] if item.id else []
    return next((place for place in map(source_location, candidates) if place and place.line), None)


def _declaration(item: Instruction, member: str | None) -> SourceLocation | None:
    type = item.resource_type if isinstance(item, Variable) else None
    names = "|".join(re.escape(part.name) for part in (item, type) if part and part.id and part.name)
    patterns = [rf"{_DECLARING}[^;()={{}}]*\b(?:{names})\s*(?:[;,:\[{{]|$)"] if names else []
    patterns += [rf"\b{re.escape(member)}\s*[;,:\[]"] if names and member else []
    for file, lines in source_files(item.module).items():
        found, waiting = None, list(patterns)
        for number, text in lines.items():
            while waiting and re.search(waiting[0], without_comments(text)):
                found = SourceLocation(file, number, 0, text)
                del waiting[0]
        if found:
            return found
    return None
