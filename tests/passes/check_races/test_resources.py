"""CheckRaces on storage images, through device pointers, and between bindings that overlap."""

import numpy
import pytest
from instrument.kit import kernel, storage, u32
from passes.check_races.kit import SWITCH, races

from spvmod.passes import CheckRaces


def both(device, module, push=None, **inputs):
    correct, faulty = (
        device.dispatch(module, passes=[CheckRaces()], push={"faulty": flag, **(push or {})}, groups=2, **inputs)
        for flag in (False, True)
    )
    assert not correct.findings and not correct.report.gaps
    return faulty


@pytest.mark.parametrize(
    ("type", "shape", "texel"),
    [("image2D", (2, 4, 1), "ivec2(k % 4, k / 4)"), ("image3D", (2, 2, 2, 1), "ivec3(k % 2, k / 2 % 2, k / 4)")],
)
def test_texels_race_unless_an_image_barrier_orders_them(spvmod_device, type, shape, texel):
    declarations = f"""layout(binding = 0, r32f) uniform {type} picture; {SWITCH}
        float read(uint k) {{ return imageLoad(picture, {texel}).x; }} // read"""
    body = f"""uint k = i;
        imageStore(picture, {texel}, vec4(i)); // write
        if (faulty) barrier(); else {{ groupMemoryBarrier(); barrier(); }}
        if (read(faulty ? i ^ 4 : i ^ 1) < 0) imageStore(picture, {texel}, vec4(0));"""
    found = both(spvmod_device, kernel(body, declarations, 4), images={"picture": numpy.zeros(shape, "float32")})
    assert races(found) == {"read and write"}
    assert {(item.kind, item.resource.binding) for item in found.findings} == {("buffer-race", 0)}


def test_a_pointer_races_with_a_pointer_and_with_a_binding(spvmod_device):
    declarations = """layout(buffer_reference) buffer Words { uint at[]; };
        layout(push_constant) uniform Push { Words words; bool faulty; };"""
    body = """words.at[faulty ? i % 4 : i] = i; // pointer
        if (i == 0) a[faulty ? 1 : 8] = 99; // binding"""
    data = spvmod_device.buffer(u32(9))
    found = both(spvmod_device, kernel(body, declarations + storage(a="uint"), 4), {"words": data}, buffers={"a": data})
    assert races(found) == {"pointer", "binding and pointer"}


def test_ranges_of_one_buffer_race_only_where_they_overlap(spvmod_device):
    body = "uint word = a[faulty ? 63 + i : i]; // read\nb[i] = word; // write"
    data = spvmod_device.buffer(u32(128))
    module = kernel(body, storage(a="uint", b="uint") + SWITCH, 4)
    found = both(spvmod_device, module, buffers={"a": data, "b": data[64:72]})
    assert races(found) == {"read and write"} and sum(item.count for item in found.findings) == 7
