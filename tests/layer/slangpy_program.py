"""A slangpy program with three dispatches. With the argument `faulty`, the second reads past its buffer."""

import sys

import numpy
import slangpy

SOURCE = """
[shader("compute")] [numthreads(32, 1, 1)]
void shift(uint3 id: SV_DispatchThreadID, StructuredBuffer<float> source,
           RWStructuredBuffer<float> target, uniform uint by) {
    target[id.x] = 2 * source[id.x + by];
}
"""
device = slangpy.Device(type=slangpy.DeviceType.vulkan)
module = device.load_module_from_source("shift", SOURCE)
kernel = device.create_compute_kernel(device.link_program([module], [module.entry_point("shift")]))
usage = slangpy.BufferUsage.shader_resource | slangpy.BufferUsage.unordered_access
source, target = (
    device.create_buffer(usage=usage, label=name, data=numpy.arange(64, dtype="float32"))
    for name in ("source", "target")
)
device.wait()  # The barrier after an upload names input attachments only, which gets a warning until the host waits.
for by in 0, int("faulty" in sys.argv), 0:
    kernel.dispatch(thread_count=[64, 1, 1], source=source, target=target, by=by)
print("sum", target.to_numpy().view("float32").sum())
