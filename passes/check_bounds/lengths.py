"""Asking the device how long a storage buffer is, where the host does not say.

Only a runtime array has a length to ask for. To learn a buffer's bytes, its binding gets a second variable, a view
that is one array of the block's narrowest scalar.
"""

from contextlib import ExitStack
from functools import partial

from spvmod import Builder, Decoration, Function, Instruction, Op, PointerType, Type, Variable
from spvmod.analysis.memory.pointers import Step, literal_index
from spvmod.edit.building.emitter import point_of
from spvmod.edit.words import as_word
from spvmod.ir.type_kinds import NumberType, length_constant, types_within
from spvmod.target import DriverFault

from .descriptors import is_non_uniform
from .workspace import Workspace

_DIGIT_BITS, _MOST_DIGITS = 4, 5  # lavapipe allows fewer than 2**20 descriptors


class Lengths:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._views: dict[Variable, tuple[Variable, int]] = {}

    def of_array(self, root: Instruction, descriptor: Step | None, member: Step, at: Instruction) -> Instruction:
        """Of the runtime array that is a `member` of a block. The descriptor's index has to be clamped by now."""
        if not isinstance(root.type, PointerType):
            operands = member.container, root, member.value.bits
            return self._space.once(operands, at, lambda builder: builder.emit(Op.UntypedArrayLengthKHR, *operands))
        return self._ask(root, descriptor, at)

    def bytes_of(self, variable: Variable, descriptor: Step | None, at: Instruction) -> Instruction:
        if variable not in self._views:
            self._views[variable] = _view_of(variable)
        view, unit = self._views[variable]
        length = self._ask(view, descriptor, at)
        return self._space.once(("bytes", length), at, lambda b: b.i_mul(length, unit), at_entry=descriptor is None)

    def _ask(self, root: Instruction, descriptor: Step | None, at: Instruction) -> Instruction:
        space = self._space
        if descriptor is None:
            return space.once(root, at, partial(_array_length, root), at_entry=isinstance(root, Variable))
        index = descriptor.chain.indexes[descriptor.position]

        def ask(builder: Builder) -> Instruction:
            varies = is_non_uniform(descriptor.chain)
            if varies and space.target.may_have_fault(DriverFault.UNIFORM_ARRAY_LENGTH):
                helper = space.probes.helper(f"length of %{root.id}", lambda: _length_by_turns(root))
                return builder.call(helper, as_word(builder, index))
            block = builder.access_chain(root, index)
            if varies:
                block.decorate(Decoration.NonUniform)
            return _array_length(block, builder)

        return space.once(("length", root, index), at, ask)


def _array_length(block: Instruction, builder: Builder) -> Instruction:
    """The function uses that buffer already, so the Builder's checks would find nothing to declare."""
    member = block.result_type.pointee.member_count - 1
    return point_of(builder).put(Op.ArrayLength, builder.types.get_int(32), block.id, member)


def _view_of(variable: Variable) -> tuple[Variable, int]:
    """With the bytes of one of its elements."""
    module, declared, block = variable.module, variable.data_type, variable.resource_type
    types = module.types
    numbers = [type for type in (types_within(block) if block else ()) if isinstance(type, NumberType)]
    element = min([types.get_int(32), *numbers], key=lambda type: type.width)
    type: Type = types.create_struct([types.get_runtime_array(element, stride=element.width // 8)], offsets=[0])
    is_old = block is not None and block.has_decoration(Decoration.BufferBlock)
    type.decorate(Decoration.BufferBlock if is_old else Decoration.Block)
    type.decorate(Decoration.NonWritable, member=0)
    if declared is not None and declared.is_array:
        type = types.get_array(type, count) if (count := length_constant(declared)) else types.get_runtime_array(type)
    entries = [entry for entry in module.entry_points if variable in entry.interface]
    view = types.create_variable(variable.storage_class, type, entry_points=entries)
    view.name, view.slot = "spvmod.words", variable.slot or (0, 0)
    return view, element.width // 8


def _length_by_turns(buffers: Instruction) -> Function:
    """A function from an index, which may differ between invocations, to the length of that buffer.

    lavapipe ignores NonUniform on OpArrayLength, and gives every invocation the answer of the first active one. So the
    invocations take turns, by the digits of their index. That needs no subgroup operations, which not every stage and
    version has, and the answer is right on a driver that honours NonUniform whatever the turns are.
    """
    word, declared = buffers.module.types.get_int(32), length_constant(buffers.result_type.pointee)
    count = (declared and literal_index(declared)) or 1 << 32
    digits = min(-(-max(count - 1, 1).bit_length() // _DIGIT_BITS), _MOST_DIGITS)
    with Builder.new_function(buffers.module, word, [word], name="spvmod.buffer_length") as builder:
        (index,) = builder.parameters
        length = builder.variable(word, 0)
        # The index is put together again from the turns, or a compiler would move the question out of the loops.
        rebuilt = builder.bitwise_and(index, 0xFFFFFFFF << digits * _DIGIT_BITS & 0xFFFFFFFF)
        with ExitStack() as nested:
            for shift in reversed(range(0, digits * _DIGIT_BITS, _DIGIT_BITS)):
                digit = builder.bitwise_and(builder.shift_right_logical(index, shift), (1 << _DIGIT_BITS) - 1)
                turn = nested.enter_context(builder.for_(builder.i_add(digit, 1)))
                nested.enter_context(builder.if_(builder.i_equal(turn, digit)))
                rebuilt = builder.bitwise_or(rebuilt, builder.shift_left_logical(turn, shift))
            block = builder.access_chain(buffers, rebuilt)
            block.decorate(Decoration.NonUniform)
            builder.store(length, builder.array_length(block))
        builder.return_value(builder.load(length))
    return builder.function
