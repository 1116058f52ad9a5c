"""Which cell of an image's shadow a sample depends on."""

import numpy
from instrument.kit import f32, kernel, storage

from spvmod import Builder, Instrumenter, Op
from spvmod.instrument.format.descriptions import Shadow
from spvmod.instrument.shadows.bound import BoundShadow


def log_texels(module):
    probes = Instrumenter(module)
    (sample,) = probes.instructions(Op.ImageSampleExplicitLod)
    shadow = BoundShadow(module, {module.types.find_variable("map"): Shadow(name="test", subject="image")}, unit=1)
    builder = Builder.before(sample)
    place = shadow.place_of_sample(builder, sample, sample.sampled_image)
    probes.log(builder, builder.select(place.is_inside, place.offset, 99))


def test_a_sample_has_a_texel_only_where_every_sampler_takes_that(spvmod_device):
    body = "for (uint k = 0; k < a.length(); k++) a[k] = textureLod(map, vec2(a[k], 0.75), 0).x;"
    module = kernel(body, storage(a="float") + "layout(binding = 1) uniform sampler2D map;")
    inputs = {"buffers": {"a": f32([0.1, 0.9, 0.5, -0.3, 1.1, numpy.nan])}, "images": {"map": f32([[0] * 4] * 2)}}
    logs = spvmod_device.dispatch(module, passes=[log_texels], **inputs).report.logs
    assert [int(line.text) for line in logs] == [4, 7, 99, 99, 99, 99]
