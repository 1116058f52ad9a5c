"""A program that knows nothing of spvmod. It transposes a tile twice, and draws a texture at a quarter of its size."""

import numpy
import wgpu

TRANSPOSE = """
@group(0) @binding(0) var<storage, read_write> matrix: array<f32>;
var<workgroup> tile: array<f32, 32 * STRIDE>;
@compute @workgroup_size(32) fn transpose(@builtin(local_invocation_index) i: u32) {
    for (var k = 0u; k < 2u; k++) { tile[i * STRIDE + k] = matrix[k * 32u + i]; }
    workgroupBarrier();
    matrix[i] = tile[i];
}"""
PICTURE = """
@group(0) @binding(0) var stone: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
@fragment fn shade(@builtin(position) p: vec4<f32>) -> @location(0) vec4<f32> {
    return textureSample(stone, nearest, p.xy / 7.0);
}"""

device = wgpu.gpu.request_adapter_sync().request_device_sync()
matrix = device.create_buffer_with_data(data=numpy.zeros(64, "f4"), usage=wgpu.BufferUsage.STORAGE)
stone = device.create_texture(size=(32, 32, 1), mip_level_count=6, format="rgba8unorm", usage="TEXTURE_BINDING")
target = device.create_texture(size=(8, 8, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT")


def bind(work, pipeline, *resources):
    entries = [{"binding": number, "resource": resource} for number, resource in enumerate(resources)]
    work.set_pipeline(pipeline)
    work.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))


encoder = device.create_command_encoder()
work = encoder.begin_compute_pass()
for stride in ("32", "33"):  # the second has the usual padding
    stage = {"module": device.create_shader_module(code=TRANSPOSE.replace("STRIDE", stride))}
    bind(work, device.create_compute_pipeline(layout="auto", compute=stage), {"buffer": matrix})
    work.dispatch_workgroups(1)
work.end()

module = device.create_shader_module(code=PICTURE)
stages = {"vertex": {"module": module}, "fragment": {"module": module, "targets": [{"format": "rgba8unorm"}]}}
attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 0)}
work = encoder.begin_render_pass(color_attachments=[attachment])
bind(work, device.create_render_pipeline(layout="auto", **stages), stone.create_view(), device.create_sampler())
work.draw(3)
work.end()
device.queue.submit([encoder.finish()])
device.queue.on_submitted_work_done_sync()
