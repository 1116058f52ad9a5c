"""Turning what the caller gave into a private module that holds one function and what that needs."""

import os
from collections.abc import Sequence
from functools import lru_cache

from spvmod import binary
from spvmod.edit.cloning import dependencies
from spvmod.enums import Capability, Decoration, Op, StorageClass
from spvmod.errors import EditError, NotFoundError, UsageError
from spvmod.files import StrPath, read_file
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.sections import Section
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.ir.walk import post_order
from spvmod.linking.glsl import compile_functions
from spvmod.module import Module, load
from spvmod.text import listing
from spvmod.toolchain.compiling import MAX_TEXT_LENGTH
from spvmod.toolchain.sources import is_text

Source = StrPath | bytes | bytearray | memoryview | Module

_MAGIC = (binary.MAGIC.to_bytes(4, "little"), binary.MAGIC.to_bytes(4, "big"))
# These are not linked. The last three only describe HLSL to a host, and would make the device need an extension.
_LEFT_BEHIND = (
    Decoration.LinkageAttributes,
    Decoration.UserSemantic,
    Decoration.UserTypeGOOGLE,
    Decoration.CounterBuffer,
)


def binary_of(source: Source, version: tuple[int, int], entries: Sequence[EntryPoint]) -> bytes:
    """The source as SPIR-V. GLSL is compiled for the version, and for the stage of the entry points."""
    if isinstance(source, Module):
        return source.to_bytes()
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"link takes GLSL text, a path, bytes or a Module, not {type(source).__name__}")
    path = None if is_text(source) else os.fspath(source)
    data = str(source).encode(errors="surrogateescape") if path is None else read_file(path)
    if data.startswith(_MAGIC) or (path or "").endswith(".spv"):
        return load(source).to_bytes()
    if binary.is_assembly(data):
        return _assembled(data)
    binary.refuse_wide_text(data)
    return compile_functions(data.decode("utf-8-sig", errors="surrogateescape"), path, version, entries)


@lru_cache(maxsize=128)
def _assembled(data: bytes) -> bytes:
    return load(data).to_bytes()


def choose_function(source: Module, name: str | None) -> Function:
    """By name or export name; without a name, the only one that is neither an entry point nor another's callee."""
    functions = [item for item in source.functions if item.entry_block]
    if name is not None:
        exports = [item for item in functions if (item.get_decoration(Decoration.LinkageAttributes) or [0])[0] == name]
        return exports[0] if len(exports) == 1 else source.function(name)
    entries = {entry.function for entry in source.entry_points}
    others = [item for item in functions if item not in entries]
    called = {call.callee for item in others for call in item.instructions(Op.FunctionCall)}
    found = [item for item in others if item not in called]
    if len(found) != 1:
        names = listing(item.name or f"%{item.id}" for item in others or functions)
        raise NotFoundError(f"say which function to link; there are: {names}")
    return found[0]


def needed_by(item: Instruction) -> list[Instruction]:
    """The declarations and functions that a declaration, or the whole of a function, refers to."""
    parts = item.instructions() if isinstance(item, Function) else [item]
    used = dict.fromkeys(other for part in parts for other in dependencies(part))
    return [other for other in used if other.function in (None, other)]


def isolate(source: Module, root: Function) -> None:
    """Erase all that the function does not need, so that nothing else can stand in the way of linking it."""
    computed = _hoist_initializers(source, root)
    _lower_debug_info(source)
    annotations = [item for item in source.section(Section.ANNOTATIONS) if item.has_operand("decoration")]
    source.erase(*(item for item in annotations if item.decoration in _LEFT_BEHIND))
    live = set(post_order(list[Instruction]([root]), needed_by, allow_cycles=True))
    for item in (*source.functions, *source.types.variables):
        if item in live and isinstance(item, Function) and item.entry_block is None:
            raise EditError(f"cannot link {item.name or item!r}: it is declared but has no body")
        if item in live and item in computed:
            raise EditError(
                f"cannot link the global {item.name or item!r}: its first value is computed in the source's entry "
                "point, which is not linked. Give it a constant value, or assign to it in the function"
            )
    is_kept_text = False
    for item in source.section(Section.SOURCES):
        if item.opcode != Op.SourceContinued:
            is_kept_text = item.opcode == Op.Source and item.file in live
        live.update([item] if is_kept_text else [])
    live.update(item for item in source.instructions(Op.TypeForwardPointer) if item.pointer_type in live)
    sections = (Section.IMPORTS, Section.ENTRY_POINTS, Section.EXECUTION_MODES, Section.SOURCES, Section.PROCESSES)
    items = [item for section in (*sections, Section.GLOBALS, Section.FUNCTIONS) for item in source.section(section)]
    outermost = [item for item in items if isinstance(item, EntryPoint) or item.function in (None, item)]
    source.erase(*(item for item in outermost if item not in live))
    source.erase(*(item for item in source.instructions(Op.Capability) if item.capability == Capability.Linkage))


def _hoist_initializers(source: Module, root: Function) -> set[Instruction]:
    """glslang initializes Private variables by stores in the entry point. Returns those that are not constant."""
    seen: set[Instruction] = set()
    computed: set[Instruction] = set()
    for function in dict.fromkeys(entry.function for entry in source.entry_points):
        if function is root or function.entry_block is None:
            return set()
        for store in function.instructions(Op.Store):
            variable = store.pointer
            is_private = isinstance(variable, Variable) and variable.storage_class == StorageClass.Private
            if is_private and variable not in seen and variable.initializer is None:
                seen.add(variable)
                if isinstance(store.object, Constant) and store.block is function.entry_block:
                    variable.initializer = store.object
                else:
                    computed.add(variable)
    return computed


def _lower_debug_info(source: Module) -> None:
    """A debug-info set describes a whole program, so only its lines and source text come along, as core forms."""
    for item in source.instructions(Op.ExtInst, Op.ExtInstWithForwardRefsKHR):
        if (name := debug_name(item)) is None:
            continue
        arguments = item.arguments
        if name == "DebugSource" and [each.opcode for each in arguments] == [Op.String, Op.String]:
            file, text = arguments
            source.insert(Op.Source, 0, 0, file, text.string if len(text.string) < MAX_TEXT_LENGTH else None)
        elif name == "DebugLine" and len(arguments) > 1 and arguments[1].opcode == Op.Constant:
            source.insert(Op.Line, arguments[0].get_operand("file"), arguments[1].bits, 0, before=item)
        elif name == "DebugNoLine":
            source.insert(Op.NoLine, before=item)
        if item.function is not None and not item.uses:
            item.erase()
