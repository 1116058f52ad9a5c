"""The bytes and subresources that transfers touch."""

import struct

import pytest

from spvmod.layer.channel import events, transfers
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.recording import Recording
from spvmod.layer.state.transfers import Transfers
from spvmod.layer.sync.footprints import Bitmap, Strided
from spvmod.layer.sync.places import subresource_spans

RGBA8, BC1, ASTC_6X5, D32_S8 = 37, 131, 163, 130


def upload(format, aspect=1, row_length=0, image_height=0, layers=1):
    """Of 12 by 8 texels of level 1, from byte 16 on."""
    objects, recording = Objects(), Recording(0)
    objects.on_buffer_made(events.BufferMade(1, 1 << 16, 0, 0))
    objects.on_image_made(events.ImageMade(2, 1, format, 24, 16, 1, 2, 3, 1, 0, 0, 0, 0, 0))
    region = struct.pack("=Q12I", 16, row_length, image_height, aspect, 1, 0, layers, 0, 0, 0, 12, 8, 1)
    Transfers(objects).in_buffer_copied_to_image(recording, transfers.BufferCopiedToImage(1, 2, 0, region))
    return recording.steps[0].moves[0]


@pytest.mark.parametrize(
    ("shape", "runs"),
    [
        ({"format": RGBA8, "layers": 0xFFFFFFFF}, [(16, 1152)]),
        ({"format": RGBA8, "row_length": 16}, [(16 + 64 * row, 48) for row in range(8)]),
        ({"format": RGBA8, "image_height": 10, "layers": 2}, [(16, 384), (496, 384)]),
        ({"format": BC1, "row_length": 16}, [(16, 24), (48, 24)]),
        ({"format": ASTC_6X5}, [(16, 64)]),
        ({"format": D32_S8, "aspect": 2}, [(16, 384)]),
        ({"format": D32_S8, "aspect": 4}, [(16, 96)]),
    ],
)
def test_the_bytes_of_an_upload(shape, runs):
    assert [(run.start, len(run)) for run in upload(**shape).source.runs()] == runs


def test_depth_and_stencil_are_apart():
    spans = [[span[1:] for span in subresource_spans(upload(D32_S8, x, layers=2).target)] for x in (2, 4)]
    assert spans == [[(1, 2), (3, 4)], [(7, 8), (9, 10)]]


def test_patterns_give_a_bit_for_each_byte():
    assert Bitmap(start=100, cell_bytes=2, cells=0b1101).bits(101, 107) == 0b111001
    assert Strided(start=100, stride=3).bits(101, 107) == 0b100100
