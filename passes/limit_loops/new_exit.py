"""Adding a way out to a loop, and keeping each value that the code after it uses defined on that way."""

from spvmod import Block, Builder, ControlFlow, Decoration, Instruction, Op, Type

_OPAQUE_TYPES = ("TypeImage", "TypeSampler", "TypeSampledImage", "TypeAccelerationStructure")


def prepare_exit(after: Block, back_edge: Block) -> None:
    """Get the block after a loop ready for a branch from the block that goes round again. The caller adds that."""
    module, flow = after.module, ControlFlow(after.function)
    sources = flow.predecessors(after)
    # The code after the loop may use what these blocks define, and the new way out does not pass them.
    skipped = []
    block = flow.immediate_dominator(after)
    while block is not None and not flow.dominates(block, back_edge):
        skipped.append(block)
        block = flow.immediate_dominator(block)

    def is_outside(block: Block | None) -> bool:
        return block is not None and flow.dominates(after, block)

    before_exit, at_start = Builder.at_end(back_edge), Builder.before(after)
    for phi in after.phis:
        phi.incoming = [*phi.incoming, (placeholder(before_exit, phi.result_type), back_edge)]

    # Users come before what they use, so that the operands of a copy are merged in their turn.
    for value in [item for block in skipped for item in reversed(block.instructions()) if item.type]:
        users = [user for user in value.uses if any(map(is_outside, _where_used(user, value)))]
        if not users:
            continue
        if _cannot_be_merged(value):
            merged = module.insert_copy(value, after=after.phis[-1] if after.phis else after)
        else:
            merged = at_start.phi(*((value, source) for source in sources), type=value.result_type)
            merged.incoming = [
                *((merged if is_outside(source) else value, source) for source in sources),
                (placeholder(before_exit, value.result_type), back_edge),
            ]
            if value.has_decoration(Decoration.NonUniform):
                merged.decorate(Decoration.NonUniform)
        for phi in (user for user in users if user.opcode == Op.Phi):
            phi.incoming = [(merged if item is value and is_outside(at) else item, at) for item, at in phi.incoming]
        others = [user for user in value.uses if user.opcode == Op.Phi or user not in users]
        value.replace_uses_with(merged, keep=others)


def _where_used(user: Instruction, value: Instruction) -> list[Block | None]:
    """A phi uses a value at the end of the block that it arrives from."""
    return [block for item, block in user.incoming if item is value] if user.opcode == Op.Phi else [user.block]


def _cannot_be_merged(value: Instruction) -> bool:
    """A logical pointer or a descriptor cannot pass through a phi, so it is computed again after the loop."""
    type = value.result_type
    if type.is_pointer and not type.is_device_pointer:
        return value.opcode not in (Op.Phi, Op.Select, Op.Load, Op.FunctionCall)  # Those are variable pointers.
    return type.opcode.name.startswith(_OPAQUE_TYPES) and value.opcode != Op.Phi


def placeholder(builder: Builder, type: Type) -> Instruction:
    is_plain = not (type.is_pointer or type.opcode.name.startswith(_OPAQUE_TYPES))
    return builder.zero(type) if is_plain or type.is_device_pointer else builder.types.get_undef(type)
