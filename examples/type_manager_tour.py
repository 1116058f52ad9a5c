"""A tour of the TypeManager: find what a shader has, then add types, constants and variables to it."""

from pathlib import Path

import spvmod
from spvmod import BuiltIn

module = spvmod.load(Path(__file__).resolve().parent.parent / "tests/data/cases/storage-block-size.spv")
types = module.types

# find_* only searches.
print("uses doubles:", types.find_float(64) is not None)
for variable in types.variables:
    if variable.slot and isinstance(block := variable.resource_type, spvmod.StructType):
        print(f"{variable.display_name} at {variable.slot}: {types.size_of(block)} bytes before any runtime array")

# get_* finds or creates, and declares the capability that a new type needs.
u32, f32 = types.get_int(32, signed=False), types.get_float(32)
types.get_float(64)
print("capabilities:", ", ".join(capability.name for capability in module.capabilities))

# Layout is part of what matches, and constants match by bit pattern.
assert types.get_array(u32, 16, stride=4) is not types.get_array(u32, 16)
assert types.get_constant(f32, 0.0) is not types.get_constant(f32, -0.0)
print("a vector constant:", types.get_constant(types.get_vector(f32, 3), [0, 0.5, 1]).value)

# One struct under each layout rule.
members = {"calls": u32, "peak": types.get_vector(f32, 3), "bins": types.get_array(u32, 4)}
for rule in ("std140", "std430", "scalar"):
    placement = types.layout_of(types.get_struct(members), rule)
    print(f"{rule}: offsets {placement.offsets}, {placement.size} bytes")

# create_* always makes something new, which no other caller is handed.
stats = types.create_struct(members, layout="std430", block=True, name="Stats")
print(types.create_storage_buffer(stats, set=3, binding=0, name="stats"))
print(types.get_builtin(BuiltIn.LocalInvocationIndex))

# A cycle of types, and its import into another module.
link = types.create_forward_pointer()
link.pointee = types.create_struct({"value": f32, "next": link}, layout="std430", name="Node")
other = spvmod.Module(module.version)
assert types.is_same(link, other.types.import_type(link))

module.validate()
print("the edited module is valid")
