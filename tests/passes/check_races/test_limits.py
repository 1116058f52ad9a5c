"""What CheckRaces leaves without a probe, and how it says what it did not look at."""

import pytest
from instrument.kit import checked_lines, manifest
from passes.check_races.kit import judged, kernel, races, run
from support import SAMPLES, glsl, is_valid

import spvmod
from spvmod.passes import CheckBounds, CheckRaces


def test_reads_that_barriers_keep_from_every_write_need_no_probe():
    body = """for (uint turn = 0; turn < a[0]; turn++) {
            tile[l ^ 1] = turn; // write
            barrier();
            l = tile[l]; // read
            barrier();
        }"""
    assert set(checked_lines(kernel(body, "shared uint tile[16];"), CheckRaces())) - {""} == {"write"}


@pytest.mark.parametrize(
    ("size", "other", "is_probed"),
    [
        ("4, local_size_y = 4", "tile[at.y][at.x]", False),
        ("4, local_size_y = 4", "tile[at.x][at.y]", True),
        ("4, local_size_y = 4, local_size_z = 2", "tile[at.y][at.x]", True),
        ("4, local_size_y_id = 0", "tile[0][at.x]", True),
    ],
)
def test_an_invocations_own_element_needs_no_probe(size, other, is_probed):
    body = f"uvec3 at = gl_LocalInvocationID;\ntile[at.y][at.x] = l; // write\n{other} += 1;"
    assert ("write" in checked_lines(kernel(body, "shared uint tile[4][4];", size), CheckRaces())) == is_probed


@pytest.mark.parametrize(
    ("declarations", "body", "note"),
    [
        ("layout(binding = 2, r32f) uniform image2D picture;", "imageStore(picture, ivec2(0), vec4(l));", "in images"),
        ("layout(binding = 2, r32f) uniform imageBuffer row;", "imageStore(row, 0, vec4(l));", "in texel buffers"),
        ("layout(buffer_reference) buffer W { uint word; };", "W(a[0] + 0ul).word = l;", "through device pointers"),
    ],
    ids=["image", "texel buffer", "pointer"],
)
def test_a_write_that_an_unknown_host_cannot_watch_gets_a_note(declarations, body, note):
    (found,) = kernel(body, declarations, version=(1, 6)).apply(CheckRaces())
    assert f"races are not looked for {note}" in str(found)


def test_a_stage_without_workgroups_gets_a_note():
    module = glsl("layout(binding = 0) buffer B { float last; }; void main() { last = gl_FragCoord.x; }", "frag")
    module.apply(CheckRaces())
    assert "in code that stages without workgroups run" in manifest(module).notes[0]


def test_buffers_that_are_left_out_or_have_no_shadow_are_named():
    module = kernel("b[0] = a[i];")
    (note,) = module.copy().apply(CheckRaces(buffer_races=False))
    assert "races in buffers and images are not looked for" in str(note)
    module.apply(CheckRaces())
    found = manifest(module)
    (warning,) = spvmod.Report.decode(found, found.initial_contents()).warnings
    assert "races in B1 were not looked for: the host gave it no shadow" in warning


def test_running_after_check_bounds_gets_a_note():
    notes = kernel("b[a[i]] = l;").apply(CheckBounds(), CheckRaces())
    assert "CheckRaces ran after CheckBounds" in str(notes[-1])


def test_a_workgroup_without_room_in_the_pool_says_so(spvmod_device):
    module = kernel("tile[0] = l;", "shared uint tile[1024];")
    result = run(spvmod_device, module, check=CheckRaces(shared_pool=1 << 16), groups=2)
    assert [(item.kind, item.severity, item.count) for item in result.findings] == [("unchecked", "warning", 2)]
    assert not result.report.verdict().passes


def test_a_clock_that_is_full_raises_no_alarm_and_makes_the_run_incomplete(spvmod_device):
    body = """for (uint turn = 0; turn < (faulty ? 20000 : 4000); turn++) {
            if (l == turn % 2) word = turn;
            for (uint again = 0; again < a[0]; again++) subgroupBarrier();
            barrier();
        }"""
    module = kernel(body, "shared uint word;")
    short, long = (run(spvmod_device, module, faulty) for faulty in (False, True))
    assert not short.findings and not races(long)
    assert [(item.kind, item.severity) for item in long.findings] == [("unchecked", "warning")]
    assert not long.report.verdict().passes


def test_barriers_that_no_loop_repeats_leave_the_clock_to_those_that_one_does(spvmod_device):
    body = """for (uint turn = 0; turn < 20000; turn++) {
            if (l == turn % 2 || faulty && turn == 19999) word = l; // write
            subgroupBarrier();
            barrier();
        }"""
    assert judged(spvmod_device, kernel(body, "shared uint word;")) == {"write"}


@pytest.mark.slow
def test_samples_stay_valid():
    """Linking the routines into every one is slow, so this takes those that need a new capability or share memory."""
    seen = set()
    for module in map(spvmod.load, SAMPLES):
        traits = {*module.capabilities, module.version}
        if traits <= seen and all(item.storage_class.name != "Workgroup" for item in module.types.variables):
            continue
        original, size = module.copy(), len(module.to_bytes())
        module.apply(CheckRaces())
        if len(module.to_bytes()) != size:
            assert is_valid(module) or not is_valid(original)
            seen |= traits
