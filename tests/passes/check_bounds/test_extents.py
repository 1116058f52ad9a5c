"""CheckBounds on the alignment of device addresses, and on the whole extent of cooperative matrices."""

import numpy
import pytest
from instrument.kit import after, f32, faults, kernel, optimized, storage, u32

from spvmod import passes, runtime

BOUNDS = passes.CheckBounds()


def test_an_address_has_to_be_aligned_as_its_access_promises(device):
    declarations = """
        layout(buffer_reference, buffer_reference_align = 8) buffer Pair { uvec2 v; };
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint v; };
        layout(push_constant) uniform P { uint64_t from; uint64_t to; };
    """
    body = """
        uint sum = Word(from + 4 * i).v;  // as promised
        uvec2 pair = Pair(from + 4 * i).v;  // read
        Word(to + 4 * i).v = sum + pair.y;
        Pair(to + 16 + 12 * i).v = uvec2(7);  // write
        atomicAdd(Word(to + 48 + 2 * i).v, 1);  // atomic
        Pair(to + 4097 + i).v = uvec2(7);  // wild
    """
    result = device.dispatch(
        kernel(body, declarations, size=2), passes=[BOUNDS], push={"from": u32([1, 20, 300]), "to": u32(14)}
    )
    misaligned = [(tag, "misaligned-address", 1) for tag in ("atomic", "read", "write")]
    assert faults(result) == sorted([*misaligned, ("wild", "device-address", 2)])
    assert after(result, "to") == [21, 20, 0, 0, 7, 7, 0, 0, 0, 0, 0, 0, 1, 0]


MATRICES = """
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
layout(constant_id = 0) const int SIDE = 8;
#define Matrix coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>
#define ROWS gl_CooperativeMatrixLayoutRowMajor
"""


@pytest.fixture(scope="module")
def device():
    with runtime.Device(subgroup_size=8) as opened:
        yield opened


def test_a_matrix_that_starts_inside_and_ends_outside_reads_zero_and_is_not_written(device):
    body = """
        Matrix last, past, wrapped;
        coopMatLoad(last, a, 4, 12, ROWS);  // to the end
        coopMatLoad(past, a, 8, 12, gl_CooperativeMatrixLayoutColumnMajor);  // past
        coopMatLoad(wrapped, a, 0, 0x24924928u, ROWS);  // seven strides wrap
        coopMatStore(last + past + wrapped, b, 0, 8, ROWS);
        coopMatStore(last + last, b, 4, 8, ROWS);  // store
        coopMatStore(last + last, b, 64, 8, ROWS);  // start
    """
    module = optimized(kernel(body, MATRICES + storage(a="float", b="float"), size=8))
    result = device.dispatch(module, passes=[BOUNDS], buffers={"a": f32(range(96)), "b": f32(64)})
    assert faults(result) == [(tag, "buffer-bounds", 8) for tag in ("past", "seven strides wrap", "start", "store")]
    assert after(result, "b") == numpy.arange(4, 100).reshape(8, 12)[:, :8].ravel().tolist()
    assert result.findings[0].values == {"index": 8, "elements": 92, "length": 96}


def test_a_matrix_in_shared_vectors_in_nested_arrays_and_behind_a_pointer(device):
    declarations = """
        shared vec4 vectors[17];
        shared float tile[9][8];
        layout(buffer_reference) buffer Floats { float v[]; };
        layout(push_constant) uniform P { Floats p; };
    """
    body = """
        Matrix m = Matrix(1);
        coopMatStore(m, vectors, 1, 2, ROWS);
        coopMatStore(m, vectors, 2, 2, ROWS);  // vectors
        coopMatStore(m, tile[1], 0, 8, ROWS);
        coopMatStore(m, tile[1], 4, 8, ROWS);  // nested
        coopMatStore(m, p.v, 0, 8, ROWS);
        coopMatStore(m + m, p.v, 4, 8, ROWS);  // pointer
    """
    result = device.dispatch(kernel(body, MATRICES + declarations, size=8), passes=[BOUNDS], push={"p": f32(64)})
    assert faults(result) == [
        ("nested", "array-bounds", 8),
        ("pointer", "device-address", 8),
        ("vectors", "array-bounds", 8),
    ]
    assert after(result, "p") == [1] * 64


def test_a_matrix_starts_and_strides_at_multiples_of_16_bytes(device):
    body = """
        Matrix odd, shifted, good;
        coopMatLoad(odd, a, 0, 9, ROWS);  // stride
        coopMatLoad(shifted, a, 2, 8, ROWS);  // start
        coopMatLoad(good, a, 4, 12, ROWS);
        coopMatStore(good, tile, 1, 8, ROWS);  // shared
        coopMatStore(odd + shifted + good, b, 0, 8, ROWS);
    """
    module = kernel(body, MATRICES + "shared float tile[80];\n" + storage(a="float", b="float"), size=8)
    result = device.dispatch(module, passes=[BOUNDS], buffers={"a": f32([1] * 96), "b": f32(64)})
    assert faults(result) == [(tag, "misaligned-address", 8) for tag in ("shared", "start", "stride")]
    assert result.findings[0].values == {"offset": 0, "stride": 36, "alignment": 16}
    assert after(result, "b") == [1] * 64
