"""An OpenCL kernel takes its arguments by the names that `spvmod reflect` prints."""

from pathlib import Path

import numpy
import pytest
from support import command, sample

import spvmod

SAXPY = Path(__file__).with_name("kernel-arguments.spv")


def test_buffers_values_and_the_workgroup_size_by_name(device):
    x = numpy.arange(4, dtype="float32")
    options = {"buffers": {"x": x, "y": x}, "spec": {"workgroup_size_x": 4}}
    assert device.dispatch(SAXPY, push={"a": 2, "n": 3}, **options).buffers["y"].tolist() == [0, 3, 6, 3]
    assert device.dispatch(SAXPY, push={0: {0: 2, 1: 3}}, **options).buffers["y"].tolist() == [0, 3, 6, 3]
    assert device.dispatch(SAXPY, push={"a": 2, "n": -1}, **options).buffers["y"].tolist() == [0, 1, 2, 3]
    with pytest.raises(spvmod.UsageError, match=r"no value was given for the argument n \(uint32\)"):
        device.dispatch(SAXPY, push={"a": 2}, **options)


@pytest.mark.parametrize("name", ["pod_pushconstant", "pod_ubo_clustered", "pod_unclustered", "pod_ssbo_clustered"])
def test_values_go_wherever_clspv_has_put_them(device, name):
    module = sample(f"clspv/{name}")
    if "ssbo" in name:
        result = device.dispatch(module, buffers={"result": [0], "wide": 40}, push={"narrow": 2})
        assert result.buffers["result"].tolist() == [42]
        return
    push = {"bias": 1, "scale": (1, 2, 3, 4), "limits": {0: 10, 1: 2, 2: 0, 3: 0}, "span": (0, 0)}
    result = device.dispatch(module, buffers={"cells": numpy.zeros(4, "float32")}, push=push)
    assert result.buffers["cells"].tolist() == [13, 15, 17, 19]


def test_arguments_that_are_packed_into_words_are_asked_for_as_a_block(device):
    with pytest.raises(spvmod.UsageError, match=r"the push constant 1 \(struct"):
        device.dispatch(sample("clspv/printf_physical"))


@pytest.mark.parametrize("by", [[-6, 0, 1, -1], numpy.array([-6, 0, 1, -1], "int32")])
def test_a_vector_may_have_negative_components(device, by):
    shader, box = SAXPY.with_name("clspv-negative-components.spv"), numpy.array([5, 6, 7, 8], "int32")
    assert device.dispatch(shader, buffers={"box": box}, push={"by": by}).buffers["box"].tolist() == [-1, 6, 8, 7]


@pytest.mark.parametrize("push", [{"count": 4}, {}])
def test_an_argument_that_the_kernel_ignores_may_be_given(device, push):
    result = device.dispatch(SAXPY.with_name("clspv-unused-argument.spv"), buffers={"cells": [0] * 4}, push=push)
    assert result.buffers["cells"].tolist() == [9] * 4


def test_the_command_suggests_the_names():
    suggestion = command("run", SAXPY).stderr.partition("add: ")[2]
    assert suggestion.split() == "-b x=zeros:256 -b y=zeros:256 --push a=0 --push n=0".split()  # noqa: SIM905
