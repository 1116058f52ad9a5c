"""State that a pass keeps for each invocation."""

from spvmod import StorageClass, Type, Variable


def zeroed_private(type: Type) -> Variable:
    """A Private variable that starts as zero. The Builder lists it in just the entry points that come to use it."""
    types = type.module.types
    return types.create_variable(StorageClass.Private, type, initializer=types.get_zero(type), entry_points=())
