"""One pass over a function's body, which sets aside the few instructions that the questions about memory need."""

from typing import Any, NamedTuple

from spvmod.analysis.calls import CALLING, called_by
from spvmod.analysis.pointers import CHAINS, Access, MemoryOperand, literal_index, memory_operands_of
from spvmod.enums import Op, StorageClass
from spvmod.errors import NotFoundError, SpvmodError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import ExtendedInstruction, Variable

# The indices that lead into a composite. None is one that is not constant.
Indices = tuple[int | None, ...]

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


class Site(NamedTuple):
    """An operand through which an instruction may touch what the host supplies."""

    instruction: Instruction
    operand: Instruction | None
    """A pointer or a handle; None where the instruction cannot be read."""
    access: Access | None
    """None where it only selects a descriptor."""
    is_whole: bool = True


_INERT, _LOAD, _STORE, _CHAIN, _LABEL, _VARIABLE, _FORWARD, _EXTENDED, _CALL, _RETURN, _OTHER = range(11)
_INERT_CATEGORIES = frozenset(
    {"Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative", "Barrier", "Non-Uniform"}
    | {"Primitive", "Debug", "Control-Flow", "Function", "Miscellaneous"}
)
# They take a pointer or a handle, and touch nothing through it.
_HARMLESS = frozenset(
    {Op.SampledImage, Op.Image, Op.ImageTexelPointer, Op.UntypedImageTexelPointerEXT, Op.BufferPointerEXT}
    | {Op.RawAccessChainNV, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff, Op.UntypedPrefetchKHR}
)


class _Roles(dict[int, int]):
    def __missing__(self, opcode: int) -> int:
        self[opcode] = _INERT if syntax_of(opcode).category in _INERT_CATEGORIES else _OTHER
        return self[opcode]


_ROLES = _Roles(
    {
        **dict.fromkeys(CALLING, _OTHER),
        **dict.fromkeys(CHAINS, _CHAIN),
        **dict.fromkeys((Op.Phi, Op.Select, Op.CopyObject, Op.Bitcast), _FORWARD),
        **dict.fromkeys((Op.Variable, Op.UntypedVariableKHR), _VARIABLE),
        **dict.fromkeys((Op.ExtInst, Op.ExtInstWithForwardRefsKHR), _EXTENDED),
        **{Op.Load: _LOAD, Op.Store: _STORE, Op.Label: _LABEL, Op.FunctionCall: _CALL, Op.ReturnValue: _RETURN},
    }
)
_PLAIN_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain)
_COPY = Op.CopyObject


class Summary:
    """What one function does, as it was when this was made. A root is a Function or Private variable or parameter."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.parameters = {parameter: at for at, parameter in enumerate(function.parameters)}
        self.sites: list[Site] = []
        self.globals: set[Variable] = set()
        self.calls: list[tuple[Instruction, Function]] = []
        self.returned: list[Instruction] = []
        self.local: dict[Instruction, tuple[Instruction, Indices]] = {}
        """The root and path of each pointer into a root."""
        self.stores: dict[Instruction, list[Instruction]] = {}
        self.passed: dict[Instruction, list[tuple[Instruction, int, Indices]]] = {}
        """By root: the call, the argument's position, and the argument's path."""
        self.clobbered: set[Instruction] = set()
        """The roots that may be written in some other way."""
        self.forwarded: dict[Instruction, Instruction] = {}
        """For a load, the store before it in its block that certainly supplies its value."""
        self.problems: list[str] = []
        self._ignored: set[Instruction] = set()  # pointers into memory that is neither local nor the host's
        self._supplied: set[Instruction] = set()
        self._latest: dict[Instruction, Instruction] = {}
        self._extended: dict[tuple[Instruction, int], bool] = {}
        instructions = function.instructions()
        self.size = len(instructions)
        self._scan(instructions)

    def _scan(self, instructions: list[Instruction]) -> None:
        local, ignored, supplied, latest, roles = self.local, self._ignored, self._supplied, self._latest, _ROLES
        for item in instructions:
            role = roles[item.opcode]
            if not role:
                continue
            try:
                if role == _LABEL:
                    latest.clear()
                elif role == _LOAD:
                    pointer = item.pointer
                    if pointer in latest:
                        self.forwarded[item] = latest[pointer]
                    elif pointer in supplied or (
                        pointer not in local and pointer not in ignored and self._is_supplied(pointer)
                    ):
                        self.sites.append(Site(item, pointer, "read"))
                elif role == _STORE:
                    self._store(item)
                elif role == _CHAIN:
                    self._chain(item)
                elif role == _FORWARD:
                    if item.result_type.is_pointer:
                        self._forward(item)
                elif role == _VARIABLE:
                    local[item] = item, ()
                elif role == _CALL:
                    self._call(item)
                elif role == _RETURN:
                    self.returned.append(item.value)
                    self._escape(item.value)
                elif role == _OTHER or self._may_touch(item):
                    self._other(item)
            except SpvmodError as error:
                self.problems.append(f"{error}; it is taken to read and write anything")
                self.sites += [Site(item, None, "read"), Site(item, None, "write")]

    def _is_supplied(self, pointer: Instruction) -> bool:
        """Sort a pointer, if this is the first that is seen of it, and tell whether it leads to the host's memory."""
        if pointer in self._supplied:
            return True
        if pointer in self.local or pointer in self._ignored:
            return False
        if isinstance(pointer, Variable):
            self.globals.add(pointer)
        if syntax_of(pointer.opcode).category != "Unknown":
            storage = pointer.result_type.storage_class
            if storage in _LOCAL and (isinstance(pointer, Variable) or pointer in self.parameters):
                self.local[pointer] = pointer, ()
                return False
            if storage not in SUPPLIED:
                self._ignored.add(pointer)
                return False
        self._supplied.add(pointer)
        return True

    def _store(self, store: Instruction) -> None:
        pointer, value = store.pointer, store.object
        if value in self.local or isinstance(value, Variable) or value in self.parameters:
            self._escape(value)
        if pointer not in self.local and self._is_supplied(pointer):
            self.sites.append(Site(store, pointer, "write"))
        elif pointer in self.local:
            root = self.local[pointer][0]
            self.stores.setdefault(root, []).append(store)
            # A parameter can be another name for a Private variable or for another parameter.
            if pointer is root and root not in self.globals and root not in self.parameters:
                self._latest[root] = store
            else:
                self._latest.pop(root, None)

    def _chain(self, chain: Instruction) -> None:
        base = chain.base
        if self._is_supplied(base):
            self._supplied.add(chain)
            if chain.opcode not in _PLAIN_CHAINS and chain.result_type.storage_class == StorageClass.UniformConstant:
                self.sites.append(Site(chain, chain, None))
        elif base in self.local and chain.opcode in _PLAIN_CHAINS:
            root, path = self.local[base]
            self.local[chain] = root, (*path, *map(literal_index, chain.indexes))
        else:
            self._escape(base)
            self._ignored.add(chain)

    def _forward(self, item: Instruction) -> None:
        if item.opcode == _COPY and not self._is_supplied(item.operand) and item.operand in self.local:
            self.local[item] = self.local[item.operand]
        else:
            for operand in item.references:
                self._escape(operand)

    def _escape(self, value: Instruction) -> None:
        """Note a value that goes where it is not followed."""
        if _is_pointer(value) and not self._is_supplied(value) and value in self.local:
            self.clobbered.add(self.local[value][0])

    def _call(self, call: Instruction) -> None:
        self._latest.clear()
        self.calls += [(call, callee) for callee in called_by(call)]
        for at, argument in enumerate(call.arguments):
            if _is_pointer(argument) and not self._is_supplied(argument) and argument in self.local:
                root, path = self.local[argument]
                self.passed.setdefault(root, []).append((call, at, path))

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
        elif item.opcode == Op.BufferPointerEXT:
            self.sites.append(Site(item, item, None))
        operands = list(item.references)
        if item.is_opaque:
            operands += _possible_operands(item)
        known: dict[Instruction, list[MemoryOperand]] = {}
        for entry in memory_operands_of(item):
            known.setdefault(item.get_operand(entry.name), []).append(entry)
        for operand in dict.fromkeys([*known, *operands]):
            if operand in known or _is_pointer(operand):
                self._through_pointer(item, operand, known.get(operand))
            elif item.opcode not in _HARMLESS and (type := operand.type) and type.opcode in HANDLES:
                self.sites += [Site(item, operand, access) for access in _handle_accesses(name)]
                if name.startswith("Unknown"):
                    self._not_understood(item)

    def _through_pointer(self, item: Instruction, pointer: Instruction, known: list[MemoryOperand] | None) -> None:
        if not self._is_supplied(pointer):
            if not known or any(entry.access != "read" for entry in known):
                self._escape(pointer)
        elif known:
            self.sites += [Site(item, pointer, entry.access, entry.is_whole) for entry in known]
        elif item.opcode not in _HARMLESS:
            self.sites += [Site(item, pointer, "read", False), Site(item, pointer, "write", False)]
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
