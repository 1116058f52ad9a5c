"""A stand-in for a longer program: its scores grow with each step, until its softmax shader overflows.

It uses spvmod's runtime only as a short way to call Vulkan.
"""

from pathlib import Path

import numpy

from spvmod import runtime

with runtime.Device() as device:
    weights = device.buffer(numpy.zeros(4, "float32"))
    for step in range(1, 31):
        scores = numpy.array([0, 1, 2, 3], "float32") * step
        device.dispatch(Path(__file__).parent.parent / "nan.comp", buffers={"scores": scores, "weights": weights})
    print(weights.read())
