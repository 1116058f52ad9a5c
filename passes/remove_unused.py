"""RemoveUnused: remove the global declarations and functions that nothing needs.

Strategy: mark and sweep. The roots are the entry points, the exports, the WorkgroupSize constant and the instructions
that describe the whole module. A live instruction keeps what it refers to. An instruction that describes another, such
as a DebugGlobalVariable or a kernel's clspv reflection, is no root: it lives only if its subject does.

Assumptions: a variable that another stage could see, such as an output or a ray payload, stays while an entry point
lists it. Code inside a live function is all live. A module with an instruction newer than the grammar is left alone,
with a note.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import attrs

from spvmod import (
    Capability,
    Constant,
    Decoration,
    EntryPoint,
    ExtendedInstruction,
    Function,
    Instruction,
    Module,
    Note,
    Op,
    Section,
    Type,
    Variable,
    trim_capabilities,
)
from spvmod.analysis.local_size import workgroup_size_constant
from spvmod.ir.debug_info import debug_name

from .common.instruction_sets import CLSPV, argument, unreadable

_DECLARATIONS = (Op.Undef, Op.String, Op.ExtInstImport)
_ABOUT_IDS = (Section.NAMES, Section.ANNOTATIONS)
# No other stage can tell whether a variable in one of these is declared.
_OWN_STORAGE = ("Private", "Workgroup", "UniformConstant", "Uniform", "StorageBuffer", "PushConstant")
_WITHOUT_WORKGROUPS = ("Vertex", "TessellationControl", "TessellationEvaluation", "Geometry", "Fragment")
# The debug instructions that describe the module as a whole, and the operand that says what others describe.
_DEBUG_ROOTS = ("DebugCompilationUnit", "DebugSource", "DebugMacro", "DebugBuild", "DebugStorage", "DebugImported")
_DEBUG_SUBJECTS = {
    "DebugGlobalVariable": "variable",
    "DebugLocalVariable": "parent",
    "DebugEntryPoint": "entry_point",
    "DebugFunction": "function",
}


@attrs.frozen
class RemoveUnused:
    """Remove the functions, variables, constants, types and imports that no entry point or export reaches.

    Their names, decorations, debug information and clspv reflection go with them. Code inside a function stays.
    """

    bindings: bool = attrs.field(default=True, metadata={"help": "also unused descriptors and push constants"})
    inputs: bool = attrs.field(
        default=False, metadata={"help": "also inputs that an entry point lists and never reads"}
    )
    capabilities: bool = attrs.field(default=True, metadata={"help": "also needless capabilities and extensions"})

    def __call__(self, module: Module) -> list[Note]:
        if notes := unreadable(module, "RemoveUnused"):
            return notes
        everything = [
            item for item in module.instructions() if isinstance(item, EntryPoint) or item.function in (None, item)
        ]
        candidates = [item for item in everything if item.section not in _ABOUT_IDS]
        live = self._reached(module, candidates)
        dead = [item for item in candidates if item not in live]
        for group in module.instructions(Op.DecorationGroup):
            targets = [target for user in group.uses for target in user.references[1:]]
            if not any(target in live or target.function in live for target in targets):
                dead.append(group)
        module.erase(*dead)
        if self.capabilities:
            trim_capabilities(module)
        return []

    def _reached(self, module: Module, candidates: list[Instruction]) -> set[Instruction]:
        entries = {(entry.function, entry.name): entry for entry in module.entry_points}
        followers: dict[Instruction | None, list[Instruction]] = defaultdict(list)  # None is the module itself
        for item, following in pairwise([*candidates, None]):
            assert item is not None
            for subject in _subjects(item, following, entries):
                followers[subject].append(item)
        pending = [*followers[None], *self._kept_declarations(module)]
        live: set[Instruction] = set()
        while pending:
            item = pending.pop()
            if item not in live:
                live.add(item)
                pending += followers.get(item, ())
                pending += (other for other in self._needs(item) if other.function in (None, other))
        return live

    def _needs(self, item: Instruction) -> Iterator[Instruction]:
        if isinstance(item, EntryPoint):
            yield item.function
            removable = (*_OWN_STORAGE, "Input") if self.inputs else _OWN_STORAGE
            yield from (variable for variable in item.interface if variable.storage_class.name not in removable)
            return
        # OpenCL.DebugInfo's DebugFunction names its function, which is no reason to keep that.
        is_description = debug_name(item) == "DebugFunction"
        for part in item.instructions() if isinstance(item, Function) else [item]:
            yield from (other for other in part.references if not (is_description and isinstance(other, Function)))
            for applied in part.decorations if part.id else ():
                yield from (operand for operand in applied.operands if isinstance(operand, Instruction))

    def _kept_declarations(self, module: Module) -> Iterator[Instruction]:
        """Those that count although nothing refers to them."""
        stages = [entry.execution_model.name for entry in module.entry_points]
        if not stages or any(stage not in _WITHOUT_WORKGROUPS for stage in stages):
            yield from filter(None, [workgroup_size_constant(module)])
        traces_by_location = module.has_capability(Capability.RayTracingNV)
        for item in (*module.section(Section.GLOBALS), *module.functions):
            linkage = item.get_decoration(Decoration.LinkageAttributes)
            if linkage and linkage[1].name != "Import":
                yield item
            elif isinstance(item, Variable):
                storage = item.storage_class.name
                is_payload = storage.startswith(("RayPayload", "CallableData")) and traces_by_location
                if is_payload or (not self.bindings and (item.slot or storage == "PushConstant")):
                    yield item


def _subjects(
    item: Instruction, following: Instruction | None, entries: dict[tuple[Function, str | None], EntryPoint]
) -> list[Instruction | None]:
    """What keeps an instruction alive without referring to it. None stands for the module."""
    if isinstance(item, ExtendedInstruction):
        name = item.extended_name
        if debug_name(item) and not (name.startswith(_DEBUG_ROOTS) or name.isdigit()):
            operand = _DEBUG_SUBJECTS.get(name)
            subject = item.get_operand(operand) if operand and item.has_operand(operand) else None
            if subject and debug_name(subject) == "DebugInfoNone":
                return [None] if name == "DebugGlobalVariable" else []  # the compiler has removed it already
            return [subject] if subject else []
        if item.set_family != CLSPV:
            return [None]
        if name == "Kernel":
            entry = entries.get((item.get_operand("kernel"), argument(item, "name").string))
            return [entry] if entry else []
        subjects = [item.get_operand(key) for key in ("decl", "kernel", "variable") if item.has_operand(key)]
        return subjects or ([] if name == "ArgumentInfo" else [None])
    if item.opcode == Op.TypeForwardPointer:
        return [item.pointer_type]
    if item.opcode == Op.Line and isinstance(following, Function):
        return [following]
    if isinstance(item, Variable):  # a host finds a counter through its buffer
        return [counter] if (counter := item.get_decoration(Decoration.CounterBuffer)) else []
    return [] if isinstance(item, Type | Constant | Function) or item.opcode in _DECLARATIONS else [None]
