"""Whether a storage buffer is long enough for the members of its block other than a runtime array.

Vulkan lets a host bind less than a block declares, as long as the rest is not accessed. Only a runtime array has a
length to ask for, so the binding gets a second variable that is one array of words.
"""

from spvmod import (
    ArrayType,
    Builder,
    Check,
    Decoration,
    Instruction,
    Instrumenter,
    LayoutError,
    MemoryAccess,
    RuntimeArrayType,
    Type,
    Variable,
    trace_pointer,
)

from ..common.numbers import as_word
from .descriptors import innermost, is_storage_block
from .extents import bytes_touched, offset_of
from .indexes import BUFFER, describe
from .lengths import Lengths


def has_fixed_members(variable: Variable) -> bool:
    block = innermost(variable.data_type) if variable.slot and variable.data_type else None
    if block is None or not block.is_struct or not is_storage_block(variable.storage_class, block):
        return False
    return not all(isinstance(part, RuntimeArrayType) for part in block.parts)


class FixedMembers:
    def __init__(self, probes: Instrumenter) -> None:
        self._probes = probes
        self._views: dict[Variable, Variable] = {}

    def checks(self, access: MemoryAccess, lengths: Lengths) -> list[Check]:
        """They take the access's own indexes to be in range."""
        item, path = access.instruction, trace_pointer(access.operand)
        root = path.root
        is_array = isinstance(root, Variable) and root.data_type is not None and root.data_type.is_array
        chosen, steps = path.steps[:is_array], path.steps[is_array:]
        if access.kind == "query" or any(isinstance(step.container, RuntimeArrayType) for step in steps):
            return []
        try:
            if not isinstance(root, Variable) or is_array != len(chosen) or (steps and not steps[0].container.is_block):
                raise LayoutError("the pointer does not come straight from the buffer's block")
            start, strides = offset_of(path, len(chosen))
            end = start + bytes_touched(item, path)
        except LayoutError as error:
            self._probes.note(item, f"whether the buffer is long enough for {describe(path)} is not checked: {error}")
            return []
        if not strides and end <= 4:  # a bound range is never empty
            return []
        outer = [step.chain.indexes[step.position] for step in chosen]
        words = lengths.of_block(self._view_of(root), outer, access.operand, item)
        builder = Builder.before(item)
        last: Instruction = builder.constant(min(end, 0xFFFFFFFF))
        for index, stride in strides:
            last = builder.i_add(last, builder.i_mul(as_word(builder, index), stride))
        # Both are rounded down, since the length of a buffer of narrow numbers need not be whole words.
        needed = builder.shift_right_logical(last, 2) if strides else end // 4
        values = {"bytes needed": last, "bytes bound": builder.i_mul(words, 4)}
        label = f"the buffer is too short for {describe(path)}"
        return [Check(builder.u_greater_than_equal(words, needed), BUFFER, label, values)]

    def _view_of(self, variable: Variable) -> Variable:
        if variable not in self._views:
            module, declared = variable.module, variable.data_type
            assert declared is not None and variable.slot is not None
            types, is_old = module.types, innermost(declared).has_decoration(Decoration.BufferBlock)
            block = types.create_struct([types.get_runtime_array(types.get_int(32), stride=4)], offsets=[0])
            block.decorate(Decoration.BufferBlock if is_old else Decoration.Block)
            block.decorate(Decoration.NonWritable, member=0)
            type: Type
            if isinstance(declared, ArrayType):
                type = types.get_array(block, declared.length)
            else:
                type = types.get_runtime_array(block) if declared.is_array else block
            entries = [entry for entry in module.entry_points if variable in entry.interface]
            view = self._views[variable] = types.create_variable(variable.storage_class, type, entry_points=entries)
            view.name = "spvmod.words"
            view.decorate(Decoration.DescriptorSet, variable.slot[0])
            view.decorate(Decoration.Binding, variable.slot[1])
        return self._views[variable]
