"""CheckRaces on the loads and stores of cooperative matrices. lavapipe has them 8 by 8, in subgroups of 8."""

import pytest
from passes.check_races.kit import judged, kernel, races, run

HEAD = """#pragma use_vulkan_memory_model
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_KHR_shader_subgroup_basic : require
    #define MATRIX coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
"""


def shader(body, declarations="", size=16):
    return kernel(body, HEAD + declarations, size, version=(1, 6))


@pytest.mark.parametrize(("type", "count", "stride"), [("uint", 64, 8), ("uvec4", 16, 2)])
def test_a_tile_needs_a_barrier_before_another_subgroup_loads_it(spvmod_device, type, count, stride):
    body = f"""for (uint k = l; k < {count}; k += 16) tile[k] = {type}(k); // fill
        if (!faulty) barrier();
        MATRIX m; coopMatLoad(m, tile, 0, {stride}, 0); // load
        coopMatStore(m, b, 64 * gl_SubgroupID, 8, 0);"""
    assert judged(spvmod_device, shader(body, f"shared {type} tile[{count}];")) == {"fill and load"}


def test_matrices_may_interleave_and_be_updated_in_place(spvmod_device):
    body = """uint start = 128 * g + (faulty ? 4 : 8) * gl_SubgroupID;
        MATRIX m; coopMatLoad(m, b, 128 * g + 8 * gl_SubgroupID, 16, 1);
        coopMatStore(m + MATRIX(gl_SubgroupID), b, start, 16, 1); // store"""
    assert "store" in " ".join(judged(spvmod_device, shader(body), groups=2))


def test_within_the_subgroup_that_shares_the_matrix_a_race_is_a_warning(spvmod_device):
    body = """coopMatStore(MATRIX(1), tile, 0, 8, 0); // store
        if (!faulty) subgroupBarrier();
        b[l] = tile[l]; // read"""
    correct, faulty = (run(spvmod_device, shader(body, "shared uint tile[64];", 8), flag) for flag in (False, True))
    assert not correct.findings and (races(faulty), races(faulty, "warning")) == (set(), {"read and store"})
