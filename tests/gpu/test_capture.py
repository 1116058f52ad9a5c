"""Saving and loading captures."""

import json
from pathlib import Path

import attrs
import numpy
import pytest

import spvmod
from spvmod import Command, CommandShader, Resource
from spvmod.gpu import capture_files, images
from spvmod.gpu.capture import Capture, CapturedImage, MemorySpan, TexelDescriptor, spans_for

RESOURCES = (
    Resource(set=0, binding=0, offset=0, size=32, memory=7, memory_offset=64, name="a"),
    Resource(set=0, binding=1, offset=16, size=32, memory=7, memory_offset=64),
    Resource(type="device_address", offset=0, size=8, memory=7, memory_offset=112, address=1 << 47),
    Resource(type="device_address", offset=0, size=8, memory=9, address=1 << 40, is_destroyed=True),
)
SHADER = CommandShader(stage="compute", hash="0" * 16, entry_point="main", specialization={3: b"\1\0\0\0"})
CAPTURE = Capture(
    command=Command(number=5, name="vkCmdDispatch", shaders=(SHADER,), resources=RESOURCES, push_bytes=b"\xff\0"),
    code=b"code",
    device="a device",
    groups=(4, 1, 1),
    spans=(
        MemorySpan(memory=7, offset=64, before=memoryview(bytes(48)), after=memoryview(bytes(range(48)))),
        MemorySpan(memory=7, offset=112, before=memoryview(b"12345678"), after=memoryview(b"12345678")),
    ),
    images=(
        CapturedImage(
            shape=images.ImageShape(format="R8_UNORM", dimensions=2, extent=(2, 1, 1)), before=(memoryview(b"ab"),)
        ),
    ),
    texel_descriptors=(
        TexelDescriptor(set=0, binding=2, image=0, view=images.ImageView(type="2d"), sampler=images.SamplerState()),
    ),
)


@pytest.fixture
def folder(tmp_path):
    capture_files.save(CAPTURE, tmp_path / "5")
    return tmp_path / "5"


def test_overlapping_ranges_share_a_span_and_neighbours_do_not():
    assert spans_for(RESOURCES) == [(7, range(64, 112)), (7, range(112, 120))]
    assert list(map(CAPTURE.locate, RESOURCES)) == [(0, range(32)), (0, range(16, 48)), (1, range(8)), None]


@pytest.mark.parametrize("stored", [None, "capture-1"], ids=["just now", "by release 0.3.0"])
def test_a_capture_comes_back_as_it_was_saved(folder, stored):
    loaded = capture_files.load(Path(__file__).with_name(stored) if stored else folder)
    assert (loaded.command, loaded.code, loaded.groups) == (CAPTURE.command, b"code", (4, 1, 1))
    assert loaded.texel_descriptors == CAPTURE.texel_descriptors and loaded.images[0].before == (b"ab",)
    assert [(x.before, x.after) for x in loaded.spans] == [(bytes(48), bytes(range(48))), (b"12345678", None)]


def test_saving_again_replaces_the_capture_and_nothing_else(folder, tmp_path):
    (folder / "fixed.comp").write_text("mine")
    capture_files.save(attrs.evolve(CAPTURE, spans=(), images=()), folder)
    assert sorted(path.name for path in folder.iterdir()) == ["capture.json", "fixed.comp", "shader.spv"]
    (tmp_path / "shader.spv").write_text("mine")
    with pytest.raises(spvmod.FileError, match="belongs to no capture"):
        capture_files.save(CAPTURE, tmp_path)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 2, "has the version 2"),
        (["groups", 0], -1, r"-1 is not a whole number @ \$.groups\[0\]"),
        (["spans", 0, "before"], "../outside.npy", "is not a file in"),
        (["spans", 0, "before"], "link.npy", "is not a file in"),
        (["spans", 0, "before"], "objects.npy", "Python objects"),
        (["spans", 0, "after"], "data-2.npy", "differ in size"),
        (["spans", 1, "offset"], 0, "no span holds the 8 bytes"),
        (["images", 0, "shape", "extent"], [3, 1, 1], "sizes of its levels"),
        (["texel_descriptors", 0, "view", "base_level"], 1, "leaves its image"),
    ],
)
def test_a_damaged_capture_is_refused_with_the_cause(folder, path, value, message):
    numpy.save(folder.parent / "outside.npy", numpy.zeros(48, "uint8"))
    numpy.save(folder / "objects.npy", numpy.array([{}]))
    (folder / "link.npy").symlink_to(folder.parent / "outside.npy")
    holder = fields = json.loads((folder / "capture.json").read_text())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    (folder / "capture.json").write_text(json.dumps(fields))
    with pytest.raises(spvmod.FileError, match=message):
        capture_files.load(folder)


def test_the_folder_above_a_capture_gets_a_hint(folder):
    with pytest.raises(spvmod.FileError, match=r"is no capture.*; try .*5$"):
        capture_files.load(folder.parent)


def test_formats_have_vulkans_numbers_and_sizes():
    known = {37: "R8G8B8A8_UNORM", 64: "A2B10G10R10_UNORM_PACK32", 109: "R32G32B32A32_SFLOAT", 126: "D32_SFLOAT"}
    known |= {129: "D24_UNORM_S8_UINT", 146: "BC7_SRGB_BLOCK"}
    assert {number: images.FORMATS[number] for number in known} == known
    shape = images.ImageShape(format="BC1_RGB_UNORM_BLOCK", dimensions=2, extent=(10, 4, 1), layers=2, levels=3)
    assert list(map(shape.level_size, range(3))) == [48, 32, 16]
