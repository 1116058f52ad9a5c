"""Something to build in."""

from instrument.kit import after, run, u32

import spvmod
from spvmod import (
    Builder,
    ExecutionMode,
    ExecutionModel,
)


class Shader:
    """A compute shader from nothing, with a buffer `out` of uint32 and a Builder in its empty main."""

    def __init__(self, size=1, **options):
        self.module = module = spvmod.Module(**options)
        types = module.types
        block = types.create_struct(
            {"v": types.get_runtime_array(types.get_int(32), stride=4)}, offsets=[0], block=True
        )
        self.out = types.create_storage_buffer(block, set=0, binding=0, name="out")
        with Builder.new_function(module, name="main") as body:
            pass
        self.entry = module.add_entry_point(ExecutionModel.GLCompute, body.function, "main")
        module.set_execution_mode(self.entry, ExecutionMode.LocalSize, size, 1, 1)
        self.b = Builder.at_entry(self.entry)

    def at(self, index, builder=None):
        return (builder or self.b).access_chain(self.out, "v", index)

    def run(self, length=1):
        return after(run(self.module, out=u32(length)), "out")
