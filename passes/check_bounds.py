"""CheckBounds."""

from collections.abc import Sequence

import attrs

from spvmod import (
    Builder,
    Capability,
    Check,
    ExtendedInstruction,
    Function,
    Instruction,
    LayoutError,
    Module,
    Note,
    Op,
    StorageClass,
    Variable,
    memory_operands_of,
    paused_collector,
    trace,
    why_not_guardable,
)

from ._indexes import ADDRESS, BUFFER, DESCRIPTOR, IndexChecks, describe
from ._scope import Instrumenting, Scope

_CHAINS = {opcode for opcode in Op if opcode.name.endswith(("AccessChain", "AccessChainKHR"))}
_COMPONENTS = {Op.VectorExtractDynamic, Op.VectorInsertDynamic}
# These only pass a pointer or a descriptor on, so its checks belong to whatever uses their result.
_FORWARDING = {
    *(Op.CopyObject, Op.SampledImage, Op.Image, Op.ImageTexelPointer, Op.UntypedImageTexelPointerEXT),
    Op.BufferPointerEXT,
}
_ACCESSES, _CHOOSING = {Op.Load, Op.Store}, {Op.Phi, Op.Select}
# Most of a shader, passed over for speed: conversions, arithmetic, comparisons and bit operations, and control flow.
_WITHOUT_POINTERS = {
    *(opcode for opcode in Op if Op.ConvertFToU <= opcode <= Op.QuantizeToF16 or Op.SNegate <= opcode <= Op.BitCount),
    *(Op.Label, Op.Branch, Op.BranchConditional, Op.Switch, Op.SelectionMerge, Op.LoopMerge, Op.Line, Op.Variable),
    *(Op.Function, Op.FunctionParameter, Op.FunctionEnd, Op.CompositeExtract, Op.VectorShuffle),
} - _CHOOSING
_INSERT = Op.VectorInsertDynamic
_LOAD, _CALL, _DEVICE = Op.Load, Op.FunctionCall, StorageClass.PhysicalStorageBuffer


@attrs.frozen(kw_only=True)
class CheckBounds(Instrumenting):
    """Report accesses outside a buffer, an array, a descriptor array or every registered device address.

    Such a read gives zero, and such a write is dropped. What cannot be checked gets a note with the reason.
    """

    address_ranges: int | None = attrs.field(
        default=None, metadata={"help": "how many buffers the host can register for device addresses (default: 1024)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        with paused_collector():
            scope = Scope(self, module, address_ranges=self.address_ranges)
            mailboxes: _Mailboxes = {}
            for function in scope.functions:
                _FunctionChecker(scope, function, mailboxes).run()
        return scope.probes.notes


# By parameter and kind: the variable in which a caller leaves (is at fault, index, length), and what it indexed.
_Mailboxes = dict[Instruction, dict[str, tuple[Variable, list[str]]]]


class _FunctionChecker:
    """First every comparison is made, while the control flow still stands; then the accesses are guarded."""

    def __init__(self, scope: Scope, function: Function, mailboxes: _Mailboxes) -> None:
        self.scope, self.probes, self.function, self.mailboxes = scope, scope.probes, function, mailboxes
        self.indexes = IndexChecks(scope.probes, function)
        self.checks: dict[Instruction, list[Check]] = {}  # of each pointer and descriptor that may be out of range
        self.sites: list[tuple[Instruction, list[Check]]] = []
        self.escapes: list[tuple[Instruction, list[Check]]] = []

    def run(self) -> None:
        has_addresses = self.probes.module.has_capability(Capability.PhysicalStorageBufferAddresses)
        instructions = [item for item in self.function.instructions() if item.opcode not in _WITHOUT_POINTERS]
        for parameter in self.function.parameters:
            self._track(parameter, self._receive(parameter))
        tracked, is_original = self.checks, self.probes.is_original
        for item in instructions:
            if item.opcode in _ACCESSES and not has_addresses and item.pointer not in tracked:
                continue
            if item.opcode not in _CHOOSING and is_original(item):
                self._visit(item)
        for item in instructions if tracked else ():  # afterwards, since a phi may come before its operands
            if item.opcode in _CHOOSING and not item.result_type.is_scalar and is_original(item):
                self._choose(item)
        for item, checks in self.escapes:
            self.probes.check_all(item, _without_consequences(item, checks))
        guards = []
        for item, checks in reversed(self.sites):  # last first, so that a zeroed result reaches later reports too
            needed = _without_consequences(item, checks) if checks[1:] else checks
            if why_not_guardable(item) is None:
                guards.append((item, needed, item.vector if item.opcode == _INSERT else None))
            else:
                self._report_and_zero(item, needed)
        self.probes.guard_all(reversed(guards))

    def _track(self, value: Instruction, checks: list[Check]) -> None:
        if checks:
            self.checks[value] = checks

    def _choose(self, item: Instruction) -> None:
        if item.opcode == Op.Phi:
            sources = [(value, block.terminator) for value, block in item.incoming]
        else:
            sources = [(item.object_1, item), (item.object_2, item)]
        for value, where in sources:
            if value in self.checks and self.scope.has_line(item):
                self._escape(value, where)

    def _visit(self, item: Instruction) -> None:
        opcode = item.opcode
        if opcode in _CHAINS:
            path = trace(item)
            is_selected = not self.scope.variables or path.root in self.scope.variables
            own = self.indexes.of_chain(item, path) if is_selected else []
            self._track(item, self.checks.get(item.base, []) + own)
        elif opcode == Op.RawAccessChainNV:
            self.probes.note(item, "OpRawAccessChainNV is not checked; it has robustness operands of its own")
        elif opcode in _COMPONENTS:
            if not self.scope.variables and self.scope.has_line(item) and (checks := self.indexes.of_component(item)):
                self.sites.append((item, checks))
        elif opcode in _FORWARDING or (opcode == _LOAD and _is_descriptor(item)):
            self._track(item, self._inherited(item))
        elif opcode == _CALL:
            self._send(item)
        elif not (isinstance(item, ExtendedInstruction) and item.is_non_semantic) and self.scope.has_line(item):
            self._use(item)

    def _inherited(self, item: Instruction) -> list[Check]:
        return [check for operand in dict.fromkeys(item.references) for check in self.checks.get(operand, ())]

    def _use(self, item: Instruction) -> None:
        if item.opcode in _ACCESSES:  # the common case: one logical pointer, and a value that is none
            pointer = item.pointer
            if pointer.result_type.storage_class != _DEVICE and (
                item.opcode == _LOAD or item.object not in self.checks
            ):
                if pointer in self.checks:
                    self.sites.append((item, self.checks[pointer]))
                return
        operands = memory_operands_of(item)
        pointers = [item.get_operand(operand.name) for operand in operands]
        is_image_use = "Image" in item.opcode.name
        for value in () if is_image_use else dict.fromkeys(item.references):
            if value in self.checks and value not in pointers:
                self._escape(value, item)
        checks = (
            self._inherited(item)
            if is_image_use
            else [check for pointer in pointers for check in self.checks.get(pointer, ())]
        )
        for operand, pointer in zip(operands, pointers, strict=True):
            if not operand.is_whole:
                self.probes.note(
                    item,
                    f"only the start of Op{item.opcode.name} is checked: its other operands decide how far it reaches",
                )
            if pointer.result_type.storage_class == _DEVICE and operand.access != "query":
                checks += self._address_check(item, pointer)
        if checks:
            self.sites.append((item, checks))

    def _escape(self, value: Instruction, where: Instruction) -> None:
        """A pointer goes where its accesses cannot be followed, so it is judged and made safe here."""
        if value.result_type.is_pointer:
            if value.result_type.storage_class == _DEVICE:
                return  # an address past the end is no fault until it is used, and then it is checked
            self.indexes.clamp(trace(value))
        self.escapes.append((where, self.checks[value]))

    def _address_check(self, item: Instruction, pointer: Instruction) -> list[Check]:
        path = trace(pointer)
        if self.scope.variables and not (
            path.root.opcode == _LOAD and trace(path.root.pointer).root in self.scope.variables
        ):
            return []
        accessed = path.pointee or (item.object.result_type if item.has_operand("object") else item.type)
        try:
            size = self.probes.module.types.size_of(accessed) if accessed else 1
        except LayoutError:
            size = 1
        condition = self.probes.is_registered(Builder.before(item), pointer, max(size, 1))
        return [
            Check(
                condition,
                ADDRESS,
                f"{describe(path)} lies in no registered buffer",
                {"address": pointer, "bytes": size},
            )
        ]

    def _report_and_zero(self, item: Instruction, checks: Sequence[Check]) -> None:
        """For what has to run in every invocation: it runs with a safe index."""
        for operand in memory_operands_of(item):
            self.indexes.clamp(trace(item.get_operand(operand.name)))
        self.probes.check_all(item, checks)
        type = item.type
        if type is not None and (type.is_scalar or type.is_vector()):
            users, builder = item.uses, Builder.after(item)
            zeroed = item
            for check in checks:
                zeroed = builder.select(check.condition, zeroed, builder.zero(type))
            item.replace_uses_with(zeroed, keep=[user for user in item.uses if user not in users])

    # Through calls. A shader has no recursion, so one variable for each parameter is enough.

    def _send(self, call: Instruction) -> None:
        builder = Builder.before(call)
        for parameter, argument in zip(call.callee.parameters, call.arguments, strict=False):
            for check in self.checks.get(argument, ()):
                boxes = self.mailboxes.setdefault(parameter, {})
                if check.kind not in boxes:
                    triple = builder.types.get_vector(builder.types.get_int(32), 3)
                    boxes[check.kind] = (
                        builder.types.create_private_variable(triple, initializer=builder.zero(triple)),
                        [],
                    )
                variable, labels = boxes[check.kind]
                labels.append(check.label)
                details = [_as_word(builder, value) for value in (check.values or {}).values()]
                builder.store(
                    variable,
                    builder.select(check.condition, builder.load(variable), builder.composite_construct(1, *details)),
                )

    def _receive(self, parameter: Instruction) -> list[Check]:
        checks = []
        for kind, (variable, labels) in self.mailboxes.get(parameter, {}).items():
            builder = Builder.at_entry(self.function)
            message = builder.load(variable)
            builder.store(variable, 0)  # for the callers that have nothing to send
            is_fault, index, length = (builder.composite_extract(message, at) for at in range(3))
            label = (
                labels[0]
                if len(set(labels)) == 1
                else f"an index is outside what {parameter.name or 'a parameter'} points into"
            )
            checks.append(Check(builder.i_equal(is_fault, 0), kind, label, {"index": index, "length": length}))
        return checks


def _is_descriptor(load: Instruction) -> bool:
    type = load.result_type
    return not (type.is_scalar or type.is_pointer or type.is_struct or type.parts)


def _as_word(builder: Builder, value: Instruction) -> Instruction:
    word = builder.types.get_int(32)
    if value.result_type.width != 32:
        return builder.u_convert(value)
    return value if value.result_type is word else builder.bitcast(value, type=word)


def _without_consequences(item: Instruction, checks: Sequence[Check]) -> Sequence[Check]:
    """Past a wrong descriptor, the buffer's length is another buffer's and says nothing."""
    descriptors = [check.condition for check in checks if check.kind == DESCRIPTOR]
    if not descriptors or not any(check.kind == BUFFER for check in checks):
        return checks
    builder = Builder.before(item)
    kept = []
    for check in checks:
        condition = check.condition
        for descriptor in descriptors if check.kind == BUFFER else ():
            condition = builder.logical_or(condition, builder.logical_not(descriptor))
        kept.append(check._replace(condition=condition))
    return kept
