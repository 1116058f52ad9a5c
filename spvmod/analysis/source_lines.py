"""An instruction's file, line and source text, from OpLine or any version of NonSemantic.Shader.DebugInfo."""

import re
from typing import NamedTuple

from spvmod.analysis.debug_markers import MarkerIndex
from spvmod.enums import Op
from spvmod.errors import MalformedModuleError
from spvmod.ir.accessors import previous_of, string_bytes
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Instruction
from spvmod.ir.sections import Section
from spvmod.ir.values import Constant
from spvmod.module import Module


class SourceLocation(NamedTuple):
    file: str
    line: int
    column: int
    """From 1; 0 where the compiler gave none."""
    text: str | None
    """The line itself, where the module embeds its source."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")


class _Sources:
    watches = frozenset({Op.String, Op.Source, Op.SourceContinued, Op.ExtInst}).__contains__

    def __init__(self, module: Module) -> None:
        self._module = module
        self._files: dict[str, dict[int, str]] | None = None

    def added(self, instruction: Instruction) -> None:
        if instruction.function is None:
            self._files = None

    removed = added

    @property
    def files(self) -> dict[str, dict[int, str]]:
        if self._files is None:
            self._files = {}
            for name, pieces in self._texts():
                # Joined as bytes, since a compiler may cut the text in the middle of a character.
                _number_lines(name, b"".join(pieces).decode("utf-8-sig", errors="replace"), self._files)
        return self._files

    def _texts(self) -> list[tuple[str, list[bytes]]]:
        texts: list[tuple[str, list[bytes]]] = []
        editor = editor_of(self._module)
        editor.settle()
        for item in editor.run(Section.SOURCES, Section.GLOBALS, {Op.Source, Op.SourceContinued, Op.ExtInst}):
            name = debug_name(item)
            if item.opcode == Op.Source and item.file is not None:
                texts.append((item.file.string, [string_bytes(item, "source")]))
            elif item.opcode == Op.SourceContinued and texts:
                texts[-1][1].append(string_bytes(item, "continued_source"))
            elif name == "DebugSource":
                text = item.get_operand("text")
                texts.append((_file_name(item), [string_bytes(text, "string")] if text else []))
            elif name == "DebugSourceContinued" and texts and (text := item.get_operand("text")):
                texts[-1][1].append(string_bytes(text, "string"))
        return texts


def _number_lines(name: str, text: str, files: dict[str, dict[int, str]]) -> None:
    """Follow #line, with which glslang skips its own preamble and preprocessors map back to the original files."""
    number = 1
    for line in re.split(r"\r\n|\n|\r", text.removesuffix("\n").removesuffix("\r")) if text else ():
        if directive := re.match(r'\s*#\s*line\s+(\d{1,10})(?:\s+"(.*)")?', line):
            number, name = int(directive[1]), directive[2] or name
        elif not line.startswith("// OpModuleProcessed "):
            files.setdefault(name, {})[number] = line.removeprefix("\ufeff")
            number += 1


def _file_name(source: Instruction | None) -> str:
    file = source.get_operand("file") if source is not None and source.opcode != Op.String else source
    if file is None:
        raise MalformedModuleError("a line marker or DebugSource names no file")
    return str(file.string)


def _number(marker: Instruction, name: str) -> int:
    value = marker.get_operand(name)
    return value.bits if isinstance(value, Constant) else 0


def source_files(module: Module) -> dict[str, dict[int, str]]:
    """The source text that a module embeds, by file name and line number."""
    return {name: dict(lines) for name, lines in editor_of(module).index(_Sources).files.items()}


def source_location(instruction: Instruction) -> SourceLocation | None:
    """Where an instruction came from; None where no line marker covers it."""
    editor = editor_of(instruction.module)
    editor.check_present(instruction)
    line, debug_line, _ = editor.index(MarkerIndex).at(instruction)
    if debug_line is not None:
        file = _file_name(debug_line.get_operand("source"))
        number, column = _number(debug_line, "line_start"), _number(debug_line, "column_start")
    elif line is not None:
        file, number, column = _file_name(line.file), line.line, line.column
    else:
        return None
    return SourceLocation(file, number, column, editor.index(_Sources).files.get(file, {}).get(number))


def nearest_location(instruction: Instruction) -> SourceLocation | None:
    """As `source_location`, or else the last line before it in its function.

    Slang does not repeat a line at the start of a block, so the rest of a statement with a `?:` in it has none.
    """
    item: Instruction | None = instruction
    has_lines = editor_of(instruction.module).index(MarkerIndex).any
    while has_lines and item is not None and item.function is instruction.function:
        if location := source_location(item):
            return location
        item = previous_of(item.block) if item.block else None
    return None
