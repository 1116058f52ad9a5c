"""A wgpu program that knows nothing of spvmod. One of its 200 dispatches binds too little, and nobody notices.

It needs `pip install wgpu numpy`: spvmod exec --lavapipe -- python examples/programs/layers.py
"""

import numpy
import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

SHADER = """
@group(0) @binding(0) var<storage, read> weights: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
@compute @workgroup_size(64) fn accumulate(@builtin(global_invocation_id) id: vec3<u32>) {
    sums[id.x] += weights[id.x];
}"""

set_instance_extras(flags=["Debug"])  # so that names, labels and source lines reach Vulkan
device = wgpu.gpu.request_adapter_sync().request_device_sync()
usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
weights = device.create_buffer_with_data(label="weights", data=numpy.ones(256, "f4"), usage=usage)
sums = device.create_buffer(label="sums", size=1024, usage=usage)
module = device.create_shader_module(label="sum.wgsl", code=SHADER)
pipeline = device.create_compute_pipeline(label="accumulate", layout="auto", compute={"module": module})

encoder = device.create_command_encoder()
for layer in range(20):
    work = encoder.begin_compute_pass(label=f"layer {layer}")
    work.set_pipeline(pipeline)
    for head in range(10):
        bound = [{"buffer": weights, "size": 1008 if (layer, head) == (13, 6) else 1024}, {"buffer": sums}]
        entries = [{"binding": number, "resource": resource} for number, resource in enumerate(bound)]
        work.push_debug_group(f"head {head}")
        work.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
        work.dispatch_workgroups(4)
        work.pop_debug_group()
    work.end()
device.queue.submit([encoder.finish()])
print(numpy.frombuffer(device.queue.read_buffer(sums), "f4")[-6:])
