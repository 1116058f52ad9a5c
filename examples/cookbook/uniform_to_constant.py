"""Promote a uniform to a specialization constant, so that the driver can fold what depends on it."""

import spvmod


def uniform_to_constant(module: spvmod.Module, block: str, member: str, spec_id: int = 100) -> None:
    """`member` is a scalar, perhaps in a nested struct: `light.count`. It stays in the block, unread."""
    variable = module.types.find_variable(block)
    if variable is None:
        raise spvmod.NotFoundError(f"there is no uniform or push-constant block called {block}")
    type = variable.resource_type
    for name in member.split("."):
        type = type.part(type.member_index(name))
    constant = module.types.create_spec_constant(type, 0, spec_id=spec_id, name=member.replace(".", "_"))
    spvmod.replace_member(variable, member, load=lambda b, indexes: constant)
