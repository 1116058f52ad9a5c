"""What the tests of structural edits share: one device, builds with and without debug information, and real modules."""

import functools
import os
from pathlib import Path

import numpy
import pytest
import support

import spvmod
from spvmod import Op, runtime

SLANG = sorted((Path(__file__).parent / "slang").glob("*.spv"))
BY_VALUE = Path(__file__).parent / "by-value.spvasm"
BUILDS = {"plain": ((1, 0), ()), "-g": ((1, 3), ("-g",)), "-gVS": ((1, 5), ("-gVS",))}
each_build = pytest.mark.parametrize("build", BUILDS)


@functools.cache
def device():
    return runtime.Device()


def built(source, build="-gVS", stage="comp"):
    return support.glsl(source, stage, *BUILDS[build])


def optimized(module, *flags):
    result = support.tool("spirv-opt", *flags, "-", "-o", "-", data=module.to_bytes())
    assert result.returncode == 0, result.stderr
    return spvmod.load(result.stdout)


def results(module, count=16, dtype="float32", **options):
    """What a kernel leaves in the buffer at binding 0. The dispatch validates the module."""
    buffers = {(0, 0): numpy.zeros(count, dtype), **options.pop("buffers", {})}
    return device().dispatch(module, buffers=buffers, **options).buffers[0, 0].tolist()


def local(module, name):
    return next(item for item in module.instructions(Op.Variable) if item.name == name)


def debug(module, name):
    return [item for item in module.instructions(Op.ExtInst) if item.extended_name == name]


def described_members(variable):
    """The names of the members in a global variable's debug type."""
    (description,) = [user for user in variable.uses if user.opcode == Op.ExtInst]
    members = description.get_operand("type").get_operand("members")
    return [member.get_operand("name").string for member in members]


@functools.cache
def real_binaries(step=1):
    """Modules of every compiler at hand; with SPVMOD_FULL_CORPUS=1, all of them and the conformance corpus."""
    is_full = os.environ.get("SPVMOD_FULL_CORPUS") == "1"
    paths = [*SLANG, *(support.SAMPLES + support.OUTSIDE if is_full else support.SAMPLES[::step])]
    return {path: path.read_bytes() for path in paths}


def check_valid(module, path):
    try:
        module.validate()
    except spvmod.ValidationError as error:
        assert error.input_invalid, f"{path}: {error}"
