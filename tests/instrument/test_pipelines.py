"""The four passes together: order, limits, stages, versions, and where the record buffer goes."""

import itertools

import pytest
import support
from instrument.kit import FOUR, after, checked_lines, faults, kernel, manifest, run, storage, tag, u32

import spvmod
from spvmod import Capability, Decoration, Op, passes, runtime

AB = storage(a="uint", b="uint")
EVERYTHING = """
    uint n = a[i];  // read
    uint q = 12 / n;  // divide
    if (i == 1)
        debugPrintfEXT("only");  // print alone
    debugPrintfEXT("%u %u", q, a[i + 2]);  // print
    b[q / (i & 1)] = floatBitsToUint(1.0 / float(n));  // all
"""
FAULTS = [
    ("all", "buffer-bounds", 1),
    ("all", "divide-by-zero", 2),
    ("all", "infinity", 1),
    ("divide", "divide-by-zero", 1),
    ("print", "buffer-bounds", 3),
    ("read", "buffer-bounds", 1),
]


def everything(*steps):
    return runtime.dispatch(
        kernel(EVERYTHING, AB, size=4), passes=steps, buffers={(0, 0): u32([1, 2, 3]), (0, 1): u32(2)}
    )


@pytest.fixture(scope="module")
def coverage_first():
    return everything(passes.Coverage(), passes.CheckBounds()).report


# Each pair of passes comes in both orders, and each pass in each place.
@pytest.mark.parametrize(
    "order",
    [*list(itertools.permutations(FOUR))[::3], FOUR[::-1]],
    ids=lambda order: "-".join(step.__name__ for step in order),
)
def test_any_order_gives_the_same_report(order, coverage_first):
    result = everything(*(step() for step in order))
    assert faults(result) == FAULTS
    assert sorted(result.prints) == ["0 0", "12 3", "4 0", "6 0", "only"]
    assert result.line_counts == coverage_first.line_counts
    assert result.report.blocks == coverage_first.blocks


@pytest.mark.parametrize("minor", range(7))
def test_every_version_runs_and_keeps_its_version(minor):
    module = kernel(EVERYTHING, AB, size=4, version=(1, minor))
    module.apply(*(step() for step in FOUR))
    module.validate(spvmod.ValidationOptions(target_env=f"spv1.{minor}", block_layout="standard"))
    assert (module.version, module.extensions, manifest(module).features) == ((1, minor), (), ())
    assert faults(run(module, a=u32([1, 2, 3]), b=u32(2))) == FAULTS


@pytest.mark.parametrize("name", ["Strip", "RemoveUnused", "CompactIds", "DeduplicateTypes", "Specialize"])
def test_a_rewriting_pass_between_and_after_changes_no_finding(name):
    other = getattr(passes, name)()
    result = everything(passes.CheckBounds(), other, passes.CheckArithmetic(), passes.LowerPrintf(), other)
    assert sorted((str(item.kind), item.count) for item in result.findings) == sorted(item[1:] for item in FAULTS)
    assert len(result.prints) == 5


def test_injected_code_is_never_instrumented():
    def sites(*steps):
        module = kernel(EVERYTHING, AB, size=4)
        module.apply(*(step() for step in steps))
        return sorted((site.role, site.kind, site.word_offset) for site in manifest(module).sites)

    assert sites(*FOUR) == sites(*FOUR[::-1]) == sorted(site for step in FOUR for site in sites(step))


def test_a_saved_instrumented_module_is_refused_and_a_copy_carries_on():
    module = kernel(EVERYTHING, AB, size=4)
    module.apply(passes.CheckBounds())
    with pytest.raises(spvmod.EditError, match="instrumented already"):
        spvmod.load(module.to_bytes()).apply(passes.Coverage())
    before, twin = manifest(module), module.copy()
    twin.apply(passes.CheckArithmetic())
    assert manifest(module) == before
    module.apply(passes.CheckArithmetic())
    assert (twin.to_bytes(), manifest(twin)) == (module.to_bytes(), manifest(module))


# Limits

LINES = "a[i] = 1;  // a\nb[i] = 2;  // b\na[i + 1] = b[i] / i;  // both\nuint t[2]; t[i] = 1;  // local"


def line_of(module, name):
    ((_, lines),) = spvmod.source_files(module).items()
    return next(number for number, text in lines.items() if text.endswith(f"// {name}"))


def test_limit_by_binding():
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(bindings=["B0"])) == ["a", "both"]
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(bindings=[(0, 1)])) == ["b", "both"]
    with pytest.raises(spvmod.NotFoundError, match="B1"):
        kernel(LINES, AB).apply(passes.CheckBounds(bindings=["c"]))


def test_one_binding_needs_no_list():
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(bindings=(0, 1))) == ["b", "both"]


def test_other_passes_are_limited_to_the_blocks_that_access_a_binding():
    module = kernel("if (i > 0) a[0] = 1 / (i - 5);  // a\nif (i > 1) b[0] = 2 / (i - 5);  // b", AB)
    assert checked_lines(module, passes.CheckArithmetic(bindings=[(0, 1)])) == ["b"]


def test_limit_by_line():
    b = line_of(kernel(LINES, AB), "b")
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(lines=[b])) == ["b"]
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(lines=[range(b - 1, b + 1)])) == ["a", "b"]
    assert checked_lines(kernel(LINES, AB), passes.CheckBounds(lines=[f"shader.comp:{b + 2}-{b + 9}"])) == ["local"]
    assert checked_lines(kernel(LINES, AB), passes.CheckArithmetic(lines=[b])) == []
    assert checked_lines(kernel(LINES, AB), passes.CheckArithmetic(lines=[b + 1])) == ["both"]
    counts = run(kernel(LINES, AB), passes.Coverage(lines=[b]), a=u32(2), b=u32(2)).line_counts
    assert list(counts.values()) == [{b: 1}]
    for wrong in (999, "other.comp:1-999", "first"):
        with pytest.raises(spvmod.UsageError, match="lines"):
            kernel(LINES, AB).apply(passes.CheckBounds(lines=[wrong]))


def test_limit_printf_by_line():
    module = kernel('debugPrintfEXT("one");  // one\ndebugPrintfEXT("two");')
    assert run(module, passes.LowerPrintf(lines=[line_of(module, "one")])).prints == ["one"]


@pytest.mark.parametrize("step", FOUR[::2])
def test_limit_by_entry_point(step):
    module = support.sample("cases/mixed-stage-shared-function")
    module.apply(passes.Coverage(entry_points=["vs"]), step(entry_points=["vs"]), validate=True)
    functions = {site.function for site in manifest(module).sites}
    assert functions == {f"%{module.function('vs').id}", "fetch"}
    with pytest.raises(spvmod.NotFoundError, match="vs"):
        module.apply(step(entry_points=["main"]))


def test_limits_on_the_command_line(tmp_path):
    module = kernel(LINES, AB)
    module.save(tmp_path / "in.spv")
    b = line_of(module, "b")
    spec = f"check-bounds:entry-points=[main],bindings=[0.1],lines=[{b - 1}-{b},shader.comp:{b + 2}],set=2,binding=7"
    done = support.command("rewrite", tmp_path / "in.spv", "-o", tmp_path / "out.spv", "-p", spec)
    assert done.returncode == 0, done.stderr
    found = spvmod.Manifest.load(tmp_path / "out.manifest.json")
    assert ([site.line for site in found.sites], found.set, found.binding) == ([b], 2, 7)


# Stages

VERTEX_STORES = ("vertexPipelineStoresAndAtomics",)
GLOBAL = ("GlobalInvocationId.x", "GlobalInvocationId.y", "GlobalInvocationId.z")
LAUNCH = ("LaunchIdKHR.x", "LaunchIdKHR.y", "LaunchIdKHR.z")
MESH, RAY = "#extension GL_EXT_mesh_shader : require\n", "#extension GL_EXT_ray_tracing : require\n"
STAGES = {
    "vert": ("", "gl_Position = vec4(gl_VertexIndex);", VERTEX_STORES, ("VertexIndex", "InstanceIndex")),
    "tesc": (
        "layout(vertices = 3) out;",
        "gl_out[gl_InvocationID].gl_Position = gl_in[n].gl_Position; barrier();",
        VERTEX_STORES,
        ("PrimitiveId", "InvocationId"),
    ),
    "tese": ("layout(triangles) in;", "gl_Position = gl_in[n].gl_Position;", VERTEX_STORES, ("PrimitiveId",)),
    "geom": (
        "layout(points) in; layout(points, max_vertices = 1) out;",
        "EmitVertex();",
        VERTEX_STORES,
        ("PrimitiveId", "InvocationId"),
    ),
    "frag": (
        "layout(location = 0) in float v[2];",
        "if (interpolateAtCentroid(v[n]) > dFdx(x)) discard;",
        ("fragmentStoresAndAtomics",),
        ("FragCoord.x", "FragCoord.y"),
    ),
    "task": (MESH + "taskPayloadSharedEXT uint load[4];", "load[n] = 1; EmitMeshTasksEXT(1, 1, 1);", (), GLOBAL),
    "mesh": (
        MESH + "layout(points, max_vertices = 4, max_primitives = 4) out;",
        "SetMeshOutputsEXT(4, 4); gl_MeshVerticesEXT[n].gl_Position = vec4(x); gl_PrimitivePointIndicesEXT[n] = 0;",
        (),
        GLOBAL,
    ),
    "rgen": (
        RAY
        + "layout(binding = 1) uniform accelerationStructureEXT scenes[2];"
        + "layout(location = 0) rayPayloadEXT float load;",
        "traceRayEXT(scenes[n], 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);",
        (),
        LAUNCH,
    ),
    "rint": (RAY, "reportIntersectionEXT(x, 0);", (), LAUNCH),
    "rahit": (RAY, "if (x > 0) ignoreIntersectionEXT;", (), LAUNCH),
    "rchit": (
        RAY
        + "layout(shaderRecordEXT) buffer R { float record[4]; };"
        + "layout(location = 0) rayPayloadInEXT float load[2];",
        "load[n] = record[n];",
        (),
        LAUNCH,
    ),
    "rmiss": (RAY, "", (), LAUNCH),
    "rcall": (RAY, "", (), LAUNCH),
}


@pytest.mark.parametrize("stage", STAGES)
def test_every_stage_is_identified_and_stores_from_vertex_and_fragment_stages_name_their_feature(stage):
    declarations, body, features, coordinates = STAGES[stage]
    source = f"""#version 460
        #extension GL_EXT_debug_printf : require
        {declarations}
        layout(binding = 0) readonly buffer A {{ uint n; float a[]; }};
        void main() {{ float x = a[n] / a[n + 1]; debugPrintfEXT("%f", x); {body} }}
    """
    for version in [(1, 4), (1, 6)] if "#extension" in declarations else [(1, 0), (1, 6)]:
        module = support.glsl(source, stage, version)
        module.apply(*(step() for step in FOUR))
        module.validate()
        found = manifest(module)
        assert (found.features, [entry.coordinates for entry in found.entry_points]) == (features, [coordinates])
        assert {site.kind or site.role for site in found.sites} >= {"buffer-bounds", "nan", "log", "block"}
        assert not module.has_capability(Capability.SampleRateShading)


def test_an_acceleration_structure_from_an_array_is_checked():
    declarations, body, _, _ = STAGES["rgen"]
    module = support.glsl(f"#version 460\n{declarations}\nvoid main() {{ uint n = gl_LaunchIDEXT.x; {body} }}", "rgen")
    module.apply(passes.CheckBounds(), validate=True)
    assert [site.kind for site in manifest(module).sites] == ["descriptor-index"]


def test_device_scope_is_not_used_under_the_vulkan_memory_model():
    head = "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n"
    module = kernel("a[i] = 1;  // x", head + AB, size=3)
    module.apply(passes.CheckBounds(), passes.Coverage())
    assert not module.has_capability(Capability.VulkanMemoryModelDeviceScope)
    assert not any(item.decoration == Decoration.Coherent for item in module.instructions(Op.Decorate))
    assert faults(run(module, a=u32(1))) == [("x", "buffer-bounds", 2)]


@pytest.mark.parametrize("name", ["main", "other"])
def test_a_finding_in_a_shared_function_names_the_entry_point_that_ran(name):
    module = kernel("put();", AB + "void put() { a[9] = 1; }")
    with spvmod.Builder.new_function(module) as builder:
        builder.call(module.function("put"))
    entry = module.add_entry_point(spvmod.ExecutionModel.GLCompute, builder.function, "other")
    module.set_execution_mode(entry, spvmod.ExecutionMode.LocalSize, 1, 1, 1)
    (finding,) = runtime.dispatch(module, passes=[passes.CheckBounds()], buffers={"a": u32(1)}, entry=name).findings
    assert (finding.function, finding.invocation.entry_point) == ("put", name)


def test_an_opencl_kernel_is_refused():
    with pytest.raises(spvmod.EditError, match="OpenCL"):
        spvmod.Module(memory_model=spvmod.enums.MemoryModel.OpenCL).apply(passes.Coverage())


# The record buffer's binding


def with_slots(*slots):
    declarations = "".join(
        f"layout(set = {s}, binding = {b}) buffer B{at} {{ uint v{at}[]; }};\n" for at, (s, b) in enumerate(slots)
    )
    return kernel("".join(f"v{at}[i] = 1;  // {at}\n" for at in range(len(slots))), declarations, size=2)


@pytest.mark.parametrize(
    ("slots", "wanted"),
    [
        ([(0, 0)], (1, 0)),
        ([(7, 0)], (0, 0)),
        ([(0, 0), (3, 0)], (1, 0)),
        ([(number, 2) for number in range(8)], (0, 3)),
    ],
)
def test_a_free_binding_is_found_even_where_the_last_set_is_taken(slots, wanted):
    module = with_slots(*slots)
    module.apply(passes.CheckBounds())
    assert (manifest(module).set, manifest(module).binding) == wanted
    result = run(module, **{f"v{at}": u32(1) for at in range(len(slots))})
    assert [tag(item) for item in result.findings] == [str(at) for at in range(len(slots))]
    assert after(result, "v0") == [1]


def test_a_binding_that_is_taken_or_contradicts_an_earlier_pass_is_refused():
    with pytest.raises(spvmod.EditError, match=r"0\.0"):
        with_slots((0, 0)).apply(passes.Coverage(set=0, binding=0))
    with pytest.raises(spvmod.EditError, match="earlier pass"):
        with_slots((0, 0)).apply(passes.Coverage(), passes.CheckBounds(set=3))
    with pytest.raises(spvmod.SpvmodError, match="32-bit"):
        with_slots((0, 0)).apply(passes.Coverage(set=-1))


def test_the_manifest_follows_a_record_buffer_that_is_remapped():
    module = with_slots((0, 0))
    module.apply(passes.CheckBounds())
    module.types.find_variable(set=1, binding=0).decorate(Decoration.Binding, 5)
    assert (manifest(module).set, manifest(module).binding) == (1, 5)
