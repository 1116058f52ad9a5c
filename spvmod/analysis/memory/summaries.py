"""One pass over a function's body, which sets aside the few instructions that the questions about memory need.

It reads words and knows values by id, so that reflection need not build an object for each instruction.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from spvmod.analysis.calls import CALLING, called_by
from spvmod.analysis.memory.operands import HANDLES, Access, MemoryOperand, handle_accesses, memory_operands_of
from spvmod.analysis.memory.pointers import CHAINS, PLAIN_CHAINS, literal_index, role_of
from spvmod.enums import Op, StorageClass
from spvmod.errors import MalformedModuleError, SpvmodError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.accessors import parent_of
from spvmod.ir.code import LENGTH, OPCODE, RESULT, TYPE, Code, first_word, position_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.values import ExtendedInstruction, Variable
from spvmod.module import Module

# The indices that lead into a composite. None is one that is not constant.
Indices = tuple[int | None, ...]
MAX_PATH = 32  # a composite that is extracted from itself would make paths without end

# The memory that a host supplies.
SUPPLIED = frozenset(
    {StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant, StorageClass.UniformConstant}
    | {StorageClass.ShaderRecordBufferKHR, StorageClass.AtomicCounter, StorageClass.TileAttachmentQCOM}
    | {StorageClass.PhysicalStorageBuffer, StorageClass.Image}
)
_LOCAL = (StorageClass.Function, StorageClass.Private)


class OperandUse(NamedTuple):
    """An operand through which an instruction may touch what the host supplies."""

    start: int
    """Of the instruction, among the words."""
    operand: int
    """The pointer or handle, or 0 where the instruction cannot be read."""
    access: Access | None
    """None where it only selects a descriptor."""
    is_whole: bool = True


_LABEL, _LOAD, _STORE, _CHAIN, _VARIABLE, _FORWARD, _PARAMETER, _UNUSUAL_CHAIN, _EXTENDED, _CALL, _RETURN, _OTHER = (
    range(1, 13)
)
# They take a pointer or a handle, and touch nothing through it.
_HARMLESS = frozenset({Op.RawAccessChainNV, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff, Op.UntypedPrefetchKHR})
_DECLARING = frozenset({Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter})
_READ_AND_WRITE: tuple[Access, ...] = ("read", "write")
_COPY, _BUFFER_POINTER = Op.CopyObject, Op.BufferPointerEXT
_POINTER, _BASE = position_of(Op.Load, "pointer"), position_of(Op.AccessChain, "base")
_TARGET, _OBJECT = position_of(Op.Store, "pointer"), position_of(Op.Store, "object")
_RETURNED = position_of(Op.ReturnValue, "value")
_SET, _NUMBER = position_of(Op.ExtInst, "set"), position_of(Op.ExtInst, "instruction")
_BARE_VARIABLE = first_word(Op.Variable, 1)
_CASES: dict[int, int] = {
    **dict.fromkeys(CHAINS, _UNUSUAL_CHAIN),
    **dict.fromkeys(PLAIN_CHAINS, _CHAIN),
    **dict.fromkeys((Op.Phi, Op.Select, Op.CopyObject, Op.Bitcast), _FORWARD),
    **dict.fromkeys((Op.Variable, Op.UntypedVariableKHR), _VARIABLE),
    **dict.fromkeys((Op.ExtInst, Op.ExtInstWithForwardRefsKHR), _EXTENDED),
    **{Op.Label: _LABEL, Op.Load: _LOAD, Op.Store: _STORE, Op.FunctionParameter: _PARAMETER},
    **{Op.FunctionCall: _CALL, Op.ReturnValue: _RETURN},
}


class _PointerTypes(dict[int, bool]):
    """By the id of a type, whether it is a pointer."""

    def __init__(self, code: Code) -> None:
        self._code = code

    def __missing__(self, type: int) -> bool:
        if not isinstance(found := self._code[type], Type):
            raise MalformedModuleError(f"{found!r} is used as a type", word_offset=found.word_offset)
        self[type] = found.is_pointer
        return found.is_pointer


class Summaries(dict[int, "Summary"]):
    """The summary of each function by its id, made on first use, of the module as it was when this was made."""

    def __init__(self, module: Module) -> None:
        self.code = code = Code(module)
        self.functions, self.entry_function, self.instruction_at = code.functions, code.entry_function, code.original
        self.is_pointer = _PointerTypes(code)
        self.may_touch: dict[tuple[int, int], bool] = {}  # by extended set and number

    def __missing__(self, function: int) -> "Summary":
        self[function] = Summary(self, function)
        return self[function]


class Summary:
    """What one function does.

    A root is a variable or parameter in Function or Private memory. Values are followed through what it holds.
    """

    def __init__(self, shared: Summaries, function: int) -> None:
        self._code, self.function = shared.code, function
        self.has_body = False
        self.parameters: dict[int, int] = {}
        """The position of each."""
        self.sites: list[OperandUse] = []
        self.chains: dict[int, tuple[int, ...]] = {}
        """The base and indexes of each plain chain into the host's memory."""
        self.globals: dict[int, Variable] = {}
        self.calls: list[tuple[int, int]] = []
        """Each call, with a function that it runs."""
        self.arguments: dict[int, list[int]] = {}
        """Of each OpFunctionCall."""
        self.returned: list[int] = []
        self.roots: dict[int, int] = {}
        """The root of each pointer that has one."""
        self.initialized: set[int] = set()
        """Those of its own variables that may have an initializer."""
        self.loads: dict[int, int] = {}
        """The pointer of each load from a root."""
        self.stores: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """By root: the pointer and the value."""
        self.passed: dict[int, list[tuple[int, int, Indices]]] = {}
        """By root: the call, the argument's position, and the argument's path."""
        self.clobbered: set[int] = set()
        """The roots that may be written in some other way."""
        self.forwarded: dict[int, int] = {}
        """For a load of a whole root, what its block last stored there, if no call or store to a part came between."""
        self.problems: list[str] = []
        self._is_supplied: dict[int, bool] = {}  # for each other pointer, whether the host supplies its memory
        self._paths: dict[int, Indices] = {}
        body = self._code.body(function)
        self.size = 4 * len(body)  # roughly, with the arithmetic
        self._scan(body, shared)

    def is_own(self, root: int) -> bool:
        """Whether it is a variable of the function that is written only where that can be seen."""
        return not (root in self.globals or root in self.parameters or root in self.clobbered)

    def path(self, pointer: int) -> Indices:
        """From the root of a pointer that has one."""
        code, steps = self._code, []
        while pointer != self.roots[pointer] and pointer not in self._paths:
            source, *indexes = code.operands(pointer)
            steps.append((pointer, [] if code.opcode(pointer) == _COPY else indexes))
            pointer = source
        path = self._paths.get(pointer, ())
        for step, indexes in reversed(steps):
            literals = [None if index in code.starts else literal_index(code[index]) for index in indexes]
            path = self._paths[step] = (*path, *literals)[: MAX_PATH + 1]
        return path

    def _scan(self, body: list[int], shared: Summaries) -> None:
        code, roots, sites, loads = self._code, self.roots, self.sites, self.loads
        words, starts, parameters, is_supplied = code.words, code.starts, self.parameters, self._is_supplied
        latest: dict[int, int] = {}
        has_body = False
        for at in body:
            case = _CASES.get(words[at] & OPCODE, _OTHER)
            try:
                if case == _LOAD:
                    pointer = words[at + _POINTER]
                    if pointer in roots or (pointer not in is_supplied and self._classify(pointer)):
                        loads[words[at + RESULT]] = pointer
                        if pointer in latest:
                            self.forwarded[words[at + RESULT]] = latest[pointer]
                    elif is_supplied[pointer]:
                        sites.append(OperandUse(at, pointer, "read"))
                elif case == _LABEL:
                    has_body = True
                    if latest:
                        latest = {}
                elif case == _CHAIN:
                    base, chain = words[at + _BASE], words[at + RESULT]
                    if base in roots or (base not in is_supplied and self._classify(base)):
                        roots[chain] = roots[base]
                    elif is_supplied.setdefault(chain, is_supplied[base]):
                        self.chains[chain] = words[at + _BASE : at + (words[at] >> LENGTH)]
                elif case == _STORE:
                    pointer, value = words[at + _TARGET], words[at + _OBJECT]
                    if (
                        value in roots
                        or value in parameters
                        or (value not in starts and code.opcode(value) in _DECLARING)
                    ):
                        self._escape(code[value])
                    if root := roots.get(pointer) or self._classify(pointer):
                        self.stores[root].append((pointer, value))
                        if pointer == root:
                            latest[root] = value
                        elif root in latest:
                            del latest[root]
                    elif is_supplied[pointer]:
                        sites.append(OperandUse(at, pointer, "write"))
                elif case == _VARIABLE:
                    variable = words[at + RESULT]
                    roots[variable] = variable
                    if words[at] != _BARE_VARIABLE:
                        self.initialized.add(variable)
                elif case == _FORWARD:
                    if shared.is_pointer[words[at + TYPE]]:
                        self._forward(code.at(at))
                elif case == _EXTENDED:
                    if (key := (words[at + _SET], words[at + _NUMBER])) not in shared.may_touch:
                        shared.may_touch[key] = _may_touch(code.at(at))
                    if shared.may_touch[key]:
                        self._other(code.at(at), at)
                elif case == _PARAMETER:
                    if not has_body:
                        parameters[words[at + RESULT]] = len(parameters)
                elif case == _CALL:
                    latest.clear()
                    self._call(words[at + RESULT], shared)
                elif case == _UNUSUAL_CHAIN:
                    self._unusual_chain(code.at(at), at)
                elif case == _RETURN:
                    self.returned.append(value := words[at + _RETURNED])
                    if shared.is_pointer[code.type_of(value)]:
                        self._escape(code[value])
                else:
                    self._other(code.at(at), at)
            except SpvmodError as error:
                self.problems.append(f"{_first_fault(code.at(at), error)}; it is taken to read and write anything")
                sites += [OperandUse(at, 0, access, is_whole=False) for access in _READ_AND_WRITE]
        self.has_body = has_body

    def _classify(self, pointer: int) -> int:
        """File a pointer under `roots` or `_is_supplied`. Returns its root, or 0."""
        if pointer in self.roots or pointer in self._is_supplied:
            return self.roots.get(pointer, 0)
        item = self._code[pointer]
        is_declared = item.opcode in _DECLARING
        is_known = is_declared or syntax_of(item.opcode).category != "Unknown"
        storage = item.result_type.storage_class if is_known else None
        if isinstance(item, Variable) and pointer not in self._code.starts:
            self.globals[pointer] = item
        if is_declared and storage in _LOCAL:
            return self.roots.setdefault(pointer, pointer)
        self._is_supplied[pointer] = storage is None or storage in SUPPLIED
        return 0

    def _root_of(self, value: Instruction) -> int:
        return self._classify(value.id) if _is_pointer(value) else self.roots.get(value.id, 0)

    def _escape(self, value: Instruction) -> None:
        """Note that a pointer goes where it is not followed, so that anything may be written through it."""
        if root := self._root_of(value):
            self.clobbered.add(root)

    def _unusual_chain(self, chain: Instruction, at: int) -> None:
        self._escape(chain.base)
        if chain.result_type.storage_class == StorageClass.UniformConstant:
            self.sites.append(OperandUse(at, chain.id, None))

    def _forward(self, item: Instruction) -> None:
        if item.opcode == _COPY and (root := self._root_of(item.operand)):
            self.roots.setdefault(item.id, root)
        else:
            for operand in item.references:
                self._escape(operand)

    def _call(self, call: int, shared: Summaries) -> None:
        code = self._code
        callee, *arguments = code.operands(call)
        self.calls.append((call, callee if code.is_function(callee) else called_by(code[call])[0].id))
        self.arguments[call] = arguments
        for position, argument in enumerate(arguments):
            if argument not in self.roots and shared.is_pointer[code.type_of(argument)]:
                self._classify(argument)
            if root := self.roots.get(argument):
                self.passed.setdefault(root, []).append((call, position, self.path(argument)))

    def _other(self, item: Instruction, at: int) -> None:
        if item.opcode in CALLING:
            self.calls += [(item.id, callee.id) for callee in called_by(item)]
        elif item.opcode == _BUFFER_POINTER:
            self.sites.append(OperandUse(at, item.id, None))
        known: dict[Instruction, list[MemoryOperand]] = {}
        for entry in memory_operands_of(item):
            known.setdefault(getattr(item, entry.name), []).append(entry)
        operands = [*known]
        if not known:
            operands += [*item.references, *(_possible_operands(item) if item.is_opaque else ())]
        for operand in dict.fromkeys(operands):
            if operand in known or _is_pointer(operand):
                self._through_pointer(item, at, operand, known.get(operand))
            elif not _is_harmless(item) and (type := operand.type) and type.opcode in HANDLES:
                self.sites += [OperandUse(at, operand.id, access) for access in handle_accesses(item.opcode)]
                if syntax_of(item.opcode).category == "Unknown":
                    self._not_understood(item)

    def _through_pointer(
        self, item: Instruction, at: int, pointer: Instruction, known: list[MemoryOperand] | None
    ) -> None:
        if self._classify(pointer.id) or not self._is_supplied[pointer.id]:
            if not known or any(entry.access != "read" for entry in known):
                self._escape(pointer)
        elif known:
            self.sites += [OperandUse(at, pointer.id, entry.access, entry.is_whole) for entry in known]
        elif not _is_harmless(item):
            self.sites += [OperandUse(at, pointer.id, access, is_whole=False) for access in _READ_AND_WRITE]
            self._not_understood(item)

    def _not_understood(self, item: Instruction) -> None:
        name = item.extended_name if isinstance(item, ExtendedInstruction) else f"Op{item.opcode.name}"
        self.problems.append(f"what {name} does is not known; it is taken to read and write all that it is given")


def _first_fault(item: Instruction, found: SpvmodError) -> SpvmodError:
    """An undefined id is better described by the instruction that uses it."""
    try:
        item.operands  # noqa: B018
    except SpvmodError as error:
        return error
    return found


def _may_touch(item: Any) -> bool:
    is_known = item.is_non_semantic or item.set_family == "GLSL.std"
    return not is_known or bool(memory_operands_of(item))


def _is_pointer(value: Instruction) -> bool:
    return (type := value.type) is not None and type.is_pointer


def _is_harmless(item: Instruction) -> bool:
    return item.opcode in _HARMLESS or role_of(item.opcode) == "forward"


def _possible_operands(item: Instruction) -> list[Instruction]:
    """Whatever the words that the grammar does not explain would refer to, if they were ids."""
    found = map(parent_of(item).definitions.get, item.operands[-1])
    return [operand for operand in found if operand and operand.function in (None, item.function)]
