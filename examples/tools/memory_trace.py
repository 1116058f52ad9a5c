"""A memory trace: every access to a buffer, in one .npy file for each command.

spvmod exec -p examples/tools/memory_trace.py:MemoryTrace -- ./program
"""

import numpy

from spvmod import Builder, Command, Instrumenter, MemoryAnalysis, Module, Recorded, StorageClass


class MemoryTrace:
    def __call__(self, module: Module) -> None:
        probes, memory = Instrumenter(module), MemoryAnalysis(module)
        buffers = [
            x for x in module.types.variables if x.storage_class in (StorageClass.StorageBuffer, StorageClass.Uniform)
        ]
        for variable, access in [(x, access) for x in buffers for access in memory.accesses_to(x)]:
            if access.kind != "query" and probes.is_original(access.instruction):
                builder = Builder.before(access.instruction)
                offset = probes.byte_offset(builder, access.operand)
                probes.trace(builder, "accesses", slot=variable.slot, offset=offset, writes=access.kind != "read")

    def on_command(self, command: Command, recorded: Recorded) -> None:
        if (rows := recorded.logs.get("accesses")) is not None:
            numpy.save(f"trace-{command.number}.npy", rows)
            recorded.print(f"command {command.number}: {len(rows)} accesses, {rows['writes'].sum()} of them writes")
