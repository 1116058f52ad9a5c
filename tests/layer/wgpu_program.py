"""A program that knows nothing of spvmod. It filters an array and draws a triangle; with `faulty`, each overruns."""

import sys
import zlib

import numpy
import wgpu

FAULT = int("faulty" in sys.argv)
FILTER = f"""
@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> filtered: array<f32>;
@compute @workgroup_size(64) fn blur(@builtin(global_invocation_id) id: vec3<u32>) {{
    filtered[id.x] = (source[id.x] + source[min(id.x + 1u, {255 + FAULT}u)]) / 2.0;
}}"""
PICTURE = f"""
@group(0) @binding(0) var<storage, read> source: array<f32>;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4<f32> {{
    return vec4(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, source[i * {127 + FAULT}u] * 0.0, 1.0);
}}
@fragment fn shade(@builtin(position) p: vec4<f32>) -> @location(0) vec4<f32> {{
    return vec4(source[u32(p.x) * 4u + {3 + FAULT}u] / 256.0);
}}"""

device = wgpu.gpu.request_adapter_sync().request_device_sync()
usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
source, filtered = (device.create_buffer_with_data(data=numpy.arange(256, dtype="f4"), usage=usage) for _ in range(2))
target = device.create_texture(
    size=(64, 8, 1), format="rgba8unorm", usage=wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
)


def bind(work, pipeline, *buffers):
    entries = [{"binding": number, "resource": {"buffer": buffer}} for number, buffer in enumerate(buffers)]
    work.set_pipeline(pipeline)
    work.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))


encoder = device.create_command_encoder()
work = encoder.begin_compute_pass()
stage = {"module": device.create_shader_module(code=FILTER), "entry_point": "blur"}
bind(work, device.create_compute_pipeline(layout="auto", compute=stage), source, filtered)
work.dispatch_workgroups(4)
work.end()

module = device.create_shader_module(code=PICTURE)
vertex = {"module": module, "entry_point": "corner"}
fragment = {"module": module, "entry_point": "shade", "targets": [{"format": "rgba8unorm"}]}
attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 0)}
work = encoder.begin_render_pass(color_attachments=[attachment])
bind(work, device.create_render_pipeline(layout="auto", vertex=vertex, fragment=fragment), source)
work.draw(3)
work.end()
device.queue.submit([encoder.finish()])

pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": 256}, (64, 8, 1))
print("filtered", numpy.frombuffer(device.queue.read_buffer(filtered), "f4").sum())
print("picture", zlib.crc32(pixels), sum(pixels))
