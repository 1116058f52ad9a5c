"""One pass over a function's body, which sets aside the few instructions that the questions about memory need."""

from collections import defaultdict
from typing import Any

from spvmod.analysis.calls import CALLING, called_by
from spvmod.analysis.pointers import CHAINS, PLAIN_CHAINS, Access, MemoryOperand, literal_index, memory_operands_of
from spvmod.enums import Op, StorageClass
from spvmod.errors import NotFoundError, SpvmodError
from spvmod.grammar.generated.core import INSTRUCTIONS
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.quick import gives_pointer, pointer_of, store_operands
from spvmod.ir.values import ExtendedInstruction, Variable

# The indices that lead into a composite. None is one that is not constant.
Indices = tuple[int | None, ...]
MAX_PATH = 32  # a composite that is extracted from itself would make paths without end

HANDLES = frozenset(
    {Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage, Op.TypeAccelerationStructureKHR, Op.TypeTensorARM}
)
# The memory that a host supplies.
SUPPLIED = frozenset(
    {StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant, StorageClass.UniformConstant}
    | {StorageClass.ShaderRecordBufferKHR, StorageClass.AtomicCounter, StorageClass.TileAttachmentQCOM}
    | {StorageClass.PhysicalStorageBuffer, StorageClass.Image}
)
_LOCAL = (StorageClass.Function, StorageClass.Private)


# An operand through which an instruction may touch what the host supplies:
# - the instruction;
# - the pointer or handle, or None where the instruction cannot be read;
# - the access, or None where it only selects a descriptor;
# - whether it touches exactly what the pointer points to.
Site = tuple[Instruction, Instruction | None, Access | None, bool]

_LABEL, _LOAD, _STORE, _CHAIN, _VARIABLE, _FORWARD, _UNUSUAL_CHAIN, _EXTENDED, _CALL, _RETURN, _OTHER = range(11)
_INERT_CATEGORIES = frozenset(
    {"Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative", "Barrier", "Non-Uniform"}
    | {"Primitive", "Debug", "Control-Flow", "Function", "Miscellaneous"}
)
# They take a pointer or a handle, and touch nothing through it.
_HARMLESS = frozenset(
    {Op.SampledImage, Op.Image, Op.ImageTexelPointer, Op.UntypedImageTexelPointerEXT, Op.BufferPointerEXT}
    | {Op.RawAccessChainNV, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff, Op.UntypedPrefetchKHR}
)


_ROLES: dict[int, int] = {
    **dict.fromkeys(CALLING, _OTHER),
    **dict.fromkeys(CHAINS, _UNUSUAL_CHAIN),
    **dict.fromkeys(PLAIN_CHAINS, _CHAIN),
    **dict.fromkeys((Op.Phi, Op.Select, Op.CopyObject, Op.Bitcast), _FORWARD),
    **dict.fromkeys((Op.Variable, Op.UntypedVariableKHR), _VARIABLE),
    **dict.fromkeys((Op.ExtInst, Op.ExtInstWithForwardRefsKHR), _EXTENDED),
    **{Op.Label: _LABEL, Op.Load: _LOAD, Op.Store: _STORE, Op.FunctionCall: _CALL, Op.ReturnValue: _RETURN},
}
_INERT = [Op(opcode) for opcode, row in INSTRUCTIONS.items() if row[1] in _INERT_CATEGORIES]
_SKIPPED: set[int] = {opcode for opcode in _INERT if opcode not in _ROLES}  # members, so that a look-up is by identity
_DECLARING = frozenset({Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter})
_COPY, _BUFFER_POINTER = Op.CopyObject, Op.BufferPointerEXT


class Summary:
    """What one function does, as it was when this was made. A root is a Function or Private variable or parameter."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.parameters = {parameter: at for at, parameter in enumerate(function.parameters)}
        self.sites: list[Site] = []
        self.globals: set[Variable] = set()
        self.calls: list[tuple[Instruction, Function]] = []
        self.returned: list[Instruction] = []
        self.roots: dict[Instruction, Instruction] = {}
        """Of each pointer into a root."""
        self.loads: dict[Instruction, Instruction] = {}
        """The pointer of each load from a root."""
        self.stores: dict[Instruction, list[tuple[Instruction, Instruction]]] = defaultdict(list)
        """By root: the pointer and the value."""
        self.passed: dict[Instruction, list[tuple[Instruction, int, Indices]]] = {}
        """By root: the call, the argument's position, and the argument's path."""
        self.clobbered: set[Instruction] = set()
        """The roots that may be written in some other way."""
        self.forwarded: dict[Instruction, Instruction] = {}
        """For a load of a whole root, what its block last stored there, if no call or store to a part came between."""
        self.problems: list[str] = []
        self._is_host: dict[Instruction, bool] = {}  # of the other pointers: whether the host supplies the memory
        self._paths: dict[Instruction, Indices] = {}
        self._extended: dict[tuple[Instruction, int], bool] = {}
        instructions = function._without(_SKIPPED)
        self.size = 4 * len(instructions)  # roughly, with the arithmetic
        self._scan(instructions)

    def path(self, pointer: Instruction) -> Indices:
        """From the root of a pointer in `roots`."""
        steps = []
        while pointer is not self.roots[pointer] and pointer not in self._paths:
            steps.append(pointer)
            pointer = pointer.operand if pointer.opcode == _COPY else pointer.base
        path = self._paths.get(pointer, ())
        for step in reversed(steps):
            indexes = () if step.opcode == _COPY else step.indexes
            path = self._paths[step] = (*path, *map(literal_index, indexes))[: MAX_PATH + 1]
        return path

    def _scan(self, instructions: list[Instruction]) -> None:
        roots, is_host, stores, sites, role_of = self.roots, self._is_host, self.stores, self.sites, _ROLES.get
        latest: dict[Instruction, Instruction] = {}
        loads = self.loads
        for item in instructions:
            role = role_of(item.opcode, _OTHER)
            try:
                if role == _LABEL:
                    if latest:
                        latest.clear()
                elif role == _LOAD:
                    pointer = pointer_of(item)
                    if pointer not in roots and (is_host[pointer] if pointer in is_host else self._sort(pointer)):
                        sites.append((item, pointer, "read", True))
                    elif pointer in roots:
                        loads[item] = pointer
                        if pointer in latest:
                            self.forwarded[item] = latest[pointer]
                elif role == _CHAIN:
                    base = pointer_of(item)
                    if base not in is_host and base not in roots:
                        self._sort(base)
                    if base in roots:
                        roots[item] = roots[base]
                    else:
                        is_host[item] = is_host[base]
                elif role == _STORE:
                    pointer, value = store_operands(item)
                    if value in roots or value.opcode in _DECLARING:
                        self._escape(value)
                    if pointer not in roots and (is_host[pointer] if pointer in is_host else self._sort(pointer)):
                        sites.append((item, pointer, "write", True))
                    elif root := roots.get(pointer):
                        stores[root].append((pointer, value))
                        if pointer is root:
                            latest[root] = value
                        else:
                            latest.pop(root, None)
                elif role == _FORWARD:
                    if gives_pointer(item):
                        self._forward(item)
                elif role == _VARIABLE:
                    roots[item] = item
                elif role == _CALL:
                    latest.clear()
                    self._call(item)
                elif role == _UNUSUAL_CHAIN:
                    self._unusual_chain(item)
                elif role == _RETURN:
                    self.returned.append(item.value)
                    self._escape(item.value)
                elif role == _OTHER or self._may_touch(item):
                    self._other(item)
            except SpvmodError as error:
                self.problems.append(f"{error}; it is taken to read and write anything")
                sites += [(item, None, "read", False), (item, None, "write", False)]

    def _sort(self, pointer: Instruction) -> bool:
        """File a pointer under `roots` or `_is_host`, and tell whether it leads to the host's memory."""
        if pointer in self.roots or pointer in self._is_host:
            return self._is_host.get(pointer, False)
        is_known = pointer.opcode in _DECLARING or syntax_of(pointer.opcode).category != "Unknown"
        storage = pointer.result_type.storage_class if is_known else None
        if isinstance(pointer, Variable) and not pointer.function:
            self.globals.add(pointer)
        if storage in _LOCAL and pointer.opcode in _DECLARING:
            self.roots[pointer] = pointer
            return False
        self._is_host[pointer] = found = storage is None or storage in SUPPLIED
        return found

    def _root_of(self, value: Instruction) -> Instruction | None:
        if _is_pointer(value):
            self._sort(value)
        return self.roots.get(value)

    def _escape(self, value: Instruction) -> None:
        """Note a value that goes where it is not followed."""
        if root := self._root_of(value):
            self.clobbered.add(root)

    def _unusual_chain(self, chain: Instruction) -> None:
        self._escape(chain.base)
        if chain.result_type.storage_class == StorageClass.UniformConstant:
            self.sites.append((chain, chain, None, True))

    def _forward(self, item: Instruction) -> None:
        if item.opcode == _COPY and (root := self._root_of(item.operand)):
            self.roots.setdefault(item, root)
        else:
            for operand in item.references:
                self._escape(operand)

    def _call(self, call: Instruction) -> None:
        self.calls += [(call, callee) for callee in called_by(call)]
        for at, argument in enumerate(call.arguments):
            if root := self._root_of(argument):
                self.passed.setdefault(root, []).append((call, at, self.path(argument)))

    def _may_touch(self, item: Any) -> bool:
        key = item.set, item.instruction
        if key not in self._extended:
            is_known = item.is_non_semantic or item.set_family == "GLSL.std"
            self._extended[key] = not is_known or bool(memory_operands_of(item))
        return self._extended[key]

    def _other(self, item: Instruction) -> None:
        name = syntax_of(item.opcode).name
        if item.opcode in CALLING:
            self.calls += [(item, callee) for callee in called_by(item)]
        elif item.opcode == _BUFFER_POINTER:
            self.sites.append((item, item, None, True))
        known: dict[Instruction, list[MemoryOperand]] = {}
        for entry in memory_operands_of(item):
            known.setdefault(getattr(item, entry.name), []).append(entry)
        operands = [*known]
        if not known:
            operands += [*item.references, *(_possible_operands(item) if item.is_opaque else ())]
        for operand in dict.fromkeys(operands):
            if operand in known or _is_pointer(operand):
                self._through_pointer(item, operand, known.get(operand))
            elif item.opcode not in _HARMLESS and (type := operand.type) and type.opcode in HANDLES:
                self.sites += [(item, operand, access, True) for access in _handle_accesses(name)]
                if name.startswith("Unknown"):
                    self._not_understood(item)

    def _through_pointer(self, item: Instruction, pointer: Instruction, known: list[MemoryOperand] | None) -> None:
        if not self._sort(pointer):
            if not known or any(entry.access != "read" for entry in known):
                self._escape(pointer)
        elif known:
            self.sites += [(item, pointer, entry.access, entry.is_whole) for entry in known]
        elif item.opcode not in _HARMLESS:
            self.sites += [(item, pointer, "read", False), (item, pointer, "write", False)]
            self._not_understood(item)

    def _not_understood(self, item: Instruction) -> None:
        name = item.extended_name if isinstance(item, ExtendedInstruction) else f"Op{item.opcode.name}"
        self.problems.append(f"what {name} does is not known; it is taken to read and write all that it is given")


def _is_pointer(value: Instruction) -> bool:
    return (type := value.type) is not None and type.is_pointer


def _handle_accesses(name: str) -> tuple[Access, ...]:
    if name.startswith("Unknown"):
        return "read", "write"
    if name.startswith(("ImageQuery", "TensorQuery")):
        return ("query",)
    return ("write",) if "Write" in name else ("read",)


def _possible_operands(item: Instruction) -> list[Instruction]:
    """Whatever the words that the grammar does not explain would refer to, if they were ids."""
    found = []
    for word in item.operands[-1]:
        try:
            found.append(item.module[word])
        except NotFoundError:
            continue
    return [operand for operand in found if operand.function in (None, item.function)]
