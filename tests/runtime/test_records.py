"""The record buffer of an instrumented shader: binding it, restoring it and decoding it."""

import numpy
import pytest
from support import DATA, command, glsl, sample

import spvmod
from spvmod import passes, runtime

DATA_16 = {"data": numpy.zeros(16, "float32")}


def counts(result):
    return [(str(finding.kind), finding.count) for finding in result.findings]


def test_counts_are_those_of_one_dispatch_however_many_are_timed():
    result = runtime.dispatch(sample("kernels/last-set"), passes=[passes.CheckBounds()], buffers=DATA_16, repeat=3)
    assert counts(result) == [("buffer-bounds", 16)]
    assert result.records and result.findings == result.report.findings


def test_a_module_that_the_caller_instrumented():
    module = sample("kernels/last-set")
    module.apply(passes.CheckBounds())
    before = module.to_bytes()
    assert counts(runtime.dispatch(module, buffers=DATA_16)) == [("buffer-bounds", 16)]
    assert module.to_bytes() == before


def test_a_file_that_was_instrumented_earlier(tmp_path):
    path = tmp_path / "checked.spv"
    assert command("rewrite", DATA / "kernels/last-set.spv", "-o", path, "-p", "check-bounds").returncode == 0
    assert counts(runtime.dispatch(path, buffers=DATA_16)) == [("buffer-bounds", 16)]
    with pytest.raises(spvmod.EditError, match="instrumented already"):
        runtime.dispatch(path, passes=[passes.Coverage()], buffers=DATA_16)
    other = sample("kernels/last-set")
    other.apply(passes.Coverage())
    path.write_bytes(other.to_bytes())
    with pytest.raises(spvmod.FileError, match="the manifest was written for another build"):
        runtime.dispatch(path, buffers=DATA_16)
    path.write_bytes(sample("kernels/last-set").to_bytes())
    assert runtime.dispatch(path, buffers={"data": numpy.zeros(64, "float32")}).records == b""


def test_every_uploaded_pointee_is_registered_and_its_neighbour_does_not_hide_an_overrun():
    module = glsl("""
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 32) in;
        layout(buffer_reference, std430) buffer Words { uint v[]; };
        layout(binding = 0) buffer Table { Words rows[]; } table;
        void main() { for (uint k = 0; k < 3; k++) table.rows[k].v[gl_LocalInvocationIndex] = k; }""")
    rows = [numpy.ones(16, "uint32") for _ in range(3)]
    result = runtime.dispatch(module, passes=[passes.CheckBounds()], buffers={"table": rows})
    assert counts(result) == [("device-address", 48)]
    assert [row.tolist() for row in result.buffers["table"]] == [[k] * 16 for k in range(3)]


def test_printf_without_its_pass_gets_a_note():
    module = sample("kernels/printf-every-line")
    assert ["lower-printf" in str(note) for note in runtime.dispatch(module).notes] == [True]
    result = runtime.dispatch(module, passes=[passes.LowerPrintf()])
    assert result.prints and not result.notes
