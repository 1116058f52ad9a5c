"""Reach a storage buffer through a device address, so that it needs no descriptor of its own."""

import spvmod
from spvmod import StorageClass


def buffer_to_address(module: spvmod.Module, buffer: str) -> None:
    """The binding becomes a uniform buffer with the `address`, and the `length` of the buffer's runtime array."""
    types = module.types
    old, *aliases = types.variables_on(buffer)
    if aliases or old.data_type.is_array:
        raise spvmod.UsageError(f"{buffer} is an array of buffers, or has several variables")
    address = types.get_pointer(StorageClass.PhysicalStorageBuffer, old.data_type)
    block = types.create_struct({"address": address, "length": types.get_int(32)}, layout="std140", block=True)
    new = types.create_variable(StorageClass.Uniform, block, name=old.display_name)
    new.slot = old.slot
    spvmod.replace_variable(
        old,
        pointer=lambda b, indexes: b.access_chain(b.load(b.access_chain(new, "address")), *indexes),
        length=lambda b, _: b.load(b.access_chain(new, "length")),
    )
