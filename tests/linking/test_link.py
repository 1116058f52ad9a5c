"""What comes along with a function, what is shared with the module, and what is refused."""

import re
import subprocess
import sys

import numpy as np
import pytest
from support import DATA, ROOT, SAMPLES, compiled, disassembled, glsl, is_valid, sample

import spvmod
from spvmod import Builder, BuiltIn, Op, runtime
from spvmod.linking.linker import link_function

HOST = """
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float v[]; } data;
layout(push_constant) uniform Push { uint n; float gain; } push;
void main() { data.v[gl_GlobalInvocationID.x] = float(gl_GlobalInvocationID.x + push.n); }
"""
TWICE = "float twice(float x) { return 2.0 * x; }"


def wrapped(source, name=None, module=None):
    """The host, with what it stores sent through the function."""
    module = module or glsl(HOST)
    store = module.entry_point().function.instructions(Op.Store)[-1]
    store.object = Builder.before(store).call(spvmod.link(module, source, name), store.object)
    module.validate()
    return module


def results(module, **buffers):
    buffers = {"data": np.zeros(4, np.float32), **buffers}
    found = runtime.dispatch(module, buffers=buffers, push={"n": 1, "gain": 10.0}, groups=(1, 1, 1)).buffers
    return {name: values.tolist() for name, values in found.items()}


def refused(module, source, message, error=spvmod.EditError, **options):
    before = module.to_bytes()
    with pytest.raises(error, match=message):
        spvmod.link(module, source, **options)
    assert module.to_bytes() == before


def test_callees_loops_globals_and_their_initial_values():
    source = """
        layout(set = 1, binding = 0) buffer Log { uint calls; } log;
        float bias = 100.0;
        const float weights[3] = float[](1.0, 2.0, 4.0);
        float weigh(float x, int i) { return x * weights[i]; }
        float helper(float x) {
            float sum = bias;
            for (int i = 0; i < 3 && x > 0.0; i++) sum += weigh(x, i);
            atomicAdd(log.calls, 1u);
            return max(sum, 110.0);
        }"""
    found = results(wrapped(source), log=np.zeros(1, np.uint32))
    assert found == {"data": [110, 114, 121, 128], "log": [4]}


def test_the_modules_buffer_push_constants_built_ins_and_local_size_are_shared():
    source = """
        layout(binding = 0) buffer Data { float v[]; } data;
        layout(push_constant) uniform Mine { layout(offset = 4) float gain; };
        float helper(float x) {
            return x * gain + gl_GlobalInvocationID.x + 100 * gl_WorkGroupSize.x + 1000 * data.v.length();
        }
    """
    module = wrapped(source)
    assert len(module.types.variables) == len(glsl(HOST).types.variables)
    assert results(module)["data"] == [4410, 4421, 4432, 4443]


@pytest.mark.parametrize("version", [(1, 3), (1, 6)])
def test_a_compiled_sources_local_size_does_not_override_the_modules(version):
    source = (
        "layout(local_size_x_id = 9) in; float helper(float x) { return gl_WorkGroupSize[int(x) & 0]; } void main() {}"
    )
    module = wrapped(compiled(source, version=(1, 3), flags=("--keep-uncalled",)), module=glsl(HOST, version=version))
    assert "SpecId" not in disassembled(module) and results(module)["data"] == [4] * 4


def test_a_built_in_is_reused_whatever_its_signedness():
    module = spvmod.Module((1, 3))
    signed = module.types.get_vector(module.types.get_int(32, signed=True), 3)
    with Builder.new_function(module) as builder:
        main = builder.function
    entry = module.add_entry_point(spvmod.ExecutionModel.GLCompute, main, "main")
    module.set_execution_mode(entry, spvmod.ExecutionMode.LocalSize, 1, 1, 1)
    module.types.get_builtin(BuiltIn.WorkgroupId, type=signed)
    Builder.at_entry(main).call(spvmod.link(module, "uvec3 f() { return gl_WorkGroupID / gl_WorkGroupID.y; }"))
    module.validate()
    text = disassembled(module)
    assert text.count("BuiltIn") == 1 and "OpBitcast %v3uint" in text and "OpBitcast %uint" in text


def test_types_and_constants_are_merged_and_only_what_is_needed_comes():
    source = """
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(binding = 0) uniform sampler1D unrelated;
        double other(double x) { return sqrt(subgroupAdd(x)) + textureSize(unrelated, 0); }
        float twice(float x) { return 2.0 * x; }"""
    text = disassembled(wrapped(source, "twice"))
    assert re.findall(r"OpCapability (\w+)|OpExtension", text) == ["Shader"] and "%unrelated" not in text
    module = glsl(HOST)
    spvmod.link(module, source.replace("binding = 0", "binding = 1"), "other")
    module.validate()
    names = {capability.name for capability in module.capabilities}
    assert names - {"GroupNonUniform"} == {"Shader", "Float64", "Sampled1D", "ImageQuery", "GroupNonUniformArithmetic"}


def test_linking_twice_duplicates_nothing_and_two_functions_share_their_globals():
    source = """
        uint calls = 0;
        void count() { calls++; }
        void a() { count(); }
        uint b() { count(); return calls + gl_WorkGroupID.x + gl_WorkGroupSize.y; }"""
    module = glsl(HOST)
    first = spvmod.link(module, source, "a")
    before = module.to_bytes()
    assert spvmod.link(module, source, "a") is first and module.to_bytes() == before
    second = spvmod.link(module, source, "b")
    module.renumber()
    assert spvmod.link(module, source, "b") is second
    assert len(module.functions) == 4 and len(module.types.find_variables("calls")) == 1
    module.apply(spvmod.passes.RemoveUnused())
    Builder.at_entry(module.entry_point()).call(spvmod.link(module, source, "b"))
    module.validate()
    assert len(module.functions) == 3


def test_functions_linked_before_any_call_share_new_built_ins_and_push_constants():
    module = glsl("void main() {}", version=(1, 0))
    source = "layout(push_constant) uniform P {{ uint n; }}; uint {}() {{ return n + gl_WorkGroupID.x; }}"
    for function in [spvmod.link(module, source.format(name)) for name in "fg"]:
        Builder.at_entry(module.entry_point()).call(function)
    module.validate()
    assert len(module.types.variables) == 2


def test_every_kind_of_source(tmp_path):
    binary = compiled(TWICE, flags=("--no-link",))
    (tmp_path / "twice.spv").write_bytes(binary)
    (tmp_path / "twice.h").write_text(TWICE)
    (tmp_path / "all.glsl").write_text('#extension GL_GOOGLE_include_directive : require\n#include "twice.h"\n')
    foreign = spvmod.load(binary)
    with_main = TWICE + "void main() { twice(1.0); }"
    for source in (
        TWICE,
        with_main,
        binary,
        foreign,
        foreign.disassemble(),
        tmp_path / "twice.spv",
        str(tmp_path / "all.glsl"),
    ):
        text = disassembled(wrapped(source))
        assert "OpFMul" in text and "Linkage" not in text and text.count("OpEntryPoint") == 1
    assert foreign.to_bytes() == binary


def test_the_same_text_gives_the_same_bytes_and_keeps_its_lines():
    source = "float f(float x) {\n  return 2.0 * x;\n}"
    module = wrapped(source)
    assert module.to_bytes() == wrapped(source).to_bytes()
    where = spvmod.source_location(module.function("f").instructions(Op.FMul)[0])
    assert (where.file, where.line, where.text.strip()) == ("linked.glsl", 2, "return 2.0 * x;")


def test_debug_info_becomes_plain_lines():
    text = disassembled(
        wrapped(compiled(TWICE + "\nvoid main() { twice(1.0); }", flags=("-gVS",)), module=glsl(HOST, flags=()))
    )
    assert "Debug" not in text and re.search(r"OpLine %\d+ 2 0", text)


def test_printf_comes_with_its_string():
    source = '#extension GL_EXT_debug_printf : require\nfloat f(float x) { debugPrintfEXT("x is %f", x); return x; }'
    text = disassembled(wrapped(source))
    assert 'OpString "x is %f"' in text and "SPV_KHR_non_semantic_info" in text


def test_device_pointers_change_the_addressing_model_only_when_used():
    source = """#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Node { Node next; float value; };
        layout(binding = 1) buffer Head { Node first; };
        float walk(float x) { return first.next.value; }
    """
    assert "OpMemoryModel PhysicalStorageBuffer64" in disassembled(wrapped(source, "walk"))
    assert "Physical" not in disassembled(wrapped(source + TWICE, "twice"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "layout(binding = 0) buffer Log { float a[]; }; void f() { a[0] = 1; }",
            "'Log' clashes with .*'data' at set 0, binding 0: it has another name",
        ),
        ("layout(binding = 0) buffer Data { uint a[]; }; void f() { a[0] = 1; }", "another type or layout"),
        ("layout(binding = 0, std140) buffer Data { float a[]; }; void f() { a[0] = 1; }", "another type or layout"),
        ("layout(push_constant) uniform P { float a; }; float f() { return a; }", "one push-constant block"),
        ("uint seed = gl_WorkGroupID.x; uint f() { return seed; }", "'seed': its first value is computed"),
    ],
)
def test_clashes(source, message):
    refused(glsl(HOST), source, message)


def test_a_read_only_buffer_is_not_shared_with_a_writer():
    module = glsl("layout(binding = 0) readonly buffer B { float v; }; void main() { float x = v; }")
    refused(module, "layout(binding = 0) buffer B { float v; }; void f() { v = 1; }", "NonWritable")


def test_a_spec_id_that_means_something_else():
    refused(
        sample("cases/local-size-id"), "layout(constant_id = 7) const float K = 1; float f() { return K; }", "SpecId 7"
    )


def test_one_function_for_several_stages_cannot_use_what_only_one_has():
    def fragment(source):
        return compiled(source + "void main() {}", "frag", flags=("--keep-uncalled",))

    module = sample("cases/mixed-stage-shared-function")
    source = "int f() { return int(gl_FragCoord.x) + gl_SampleID; }"
    refused(
        module, fragment(source), "built-in FragCoord, which the Vertex entry point 'vs' does not have.*entry_point="
    )
    refused(module, fragment("float f(float x) { return dFdx(x); }"), "OpDPdx", entry_point="vs")
    refused(
        module,
        fragment("layout(location = 0) in float x; float f() { return x; }"),
        "Input variable 'x'",
        entry_point="fs",
    )
    refused(module, compiled("shared int s; void f() { s = 1; }", flags=("--no-link",)), "Workgroup storage")
    refused(module, source, "(?s)linked.glsl:1.*gl_FragCoord.*compiled as a .vert", spvmod.ToolError)
    Builder.at_entry(module.entry_point("fs")).call(spvmod.link(module, source, entry_point="fs"))
    module.validate()
    assert module.types.find_builtin(BuiltIn.FragCoord, module.entry_point("vs")) is None


def test_choosing_the_function():
    source = "float f(float x) { return x; } vec2 f(vec2 x) { return x; }"
    for name in (None, "f", "g"):
        refused(glsl(HOST), source, r"there are: .*f\(f1;, f\(vf2;", spvmod.NotFoundError, name=name)
    assert spvmod.link(glsl(HOST), source, "f(vf2;").return_type.is_vector_of(2)
    refused(glsl(HOST), "missing.glsl", "missing.glsl", spvmod.FileError)
    refused(glsl(HOST), 5, "link takes", spvmod.UsageError)


def test_recursion_and_unknown_instructions_are_refused():
    source = spvmod.load(compiled("void g() {} void f() { g(); }", flags=("--no-link",)))
    call = source.instructions(Op.FunctionCall)[0]
    call.callee = call.function
    refused(glsl(HOST), source, "recursive", name="f")
    source.insert(Op(0xFFF0), 1, before=source.function("g").entry_block.terminator)
    refused(glsl(HOST), source, "grammar", name="g")


EVERYWHERE = """
layout(set = 7, binding = 90) coherent buffer Tally { uint total; uint last[]; } tally;
struct Pair { vec2 a; float b[2]; };
layout(set = 7, binding = 91) uniform Table { Pair pairs[2]; } table;
float pick(Pair p, bool c) { return c && p.b[0] > 0.0 ? p.a.x : length(p.a); }
uint helper(uint x) { tally.last[atomicAdd(tally.total, x)] = x; return uint(pick(table.pairs[x & 1u], x > 1u)); }
"""


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: str(path.relative_to(DATA)))
def test_a_linked_and_called_helper_leaves_modules_valid(path):
    module = spvmod.load(path)
    version = [(1, 0), (1, 3), (1, 4), (1, 6)][SAMPLES.index(path) % 4]
    helper = spvmod.link(module, compiled(EVERYWHERE, version=version, flags=("--no-link", "-g")))
    for entry in module.entry_points:
        Builder.at_entry(entry).call(helper, 1)
    assert is_valid(module) or not is_valid(spvmod.load(path))


@pytest.mark.parametrize(
    "name", ["mesh-stage", "ray-hit-record", "io-block-patch-component", "big-endian", "hlsl-matrix-flip"]
)
def test_glsl_is_compiled_for_the_modules_stage(name):
    module = sample(f"cases/{name}")
    Builder.at_entry(module.entry_point()).call(spvmod.link(module, EVERYWHERE), 1)
    module.validate()
    assert module.types.find_variable("tally").slot == (7, 90)


def test_the_example(tmp_path):
    result = subprocess.run(
        [sys.executable, ROOT / "examples/link_helper.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "OpFunctionCall" in result.stdout and "set 3, binding 0: repairs" in result.stdout


def test_entry_points_with_their_own_push_constants_need_a_link_each():
    module = sample("cases/multi-entry-resources")
    source = "layout(push_constant) uniform P { layout(offset = 20) uint n; }; uint f() { return n; }"
    refused(module, source, "each have their own push-constant block; link it once for each")
    Builder.at_entry(module.entry_point("scale")).call(spvmod.link(module, source, entry_point="scale"))
    module.validate()
    assert re.search(r"OpAccessChain %\w+ %pcB %int_1", disassembled(module))


def test_workgroup_blocks_do_not_mix_with_plain_shared_variables():
    module = glsl("#extension GL_EXT_shared_memory_block : require\nshared S { int s; }; void main() { s = 1; }")
    refused(module, "shared int mine; void f() { mine = 1; }", "must both be blocks, or neither")


def test_a_long_chain_of_calls():
    source = "".join(f"int f{n}() {{ return {f'f{n - 1}()' if n else 1}; }}\n" for n in range(1200))
    module = glsl(HOST)
    assert spvmod.link(module, source).name == "f1199(" and len(module.functions) == 1201


def constants_in(source):
    """Of a function that is linked into a new module."""
    function = spvmod.link(glsl(HOST), source)
    return function.instructions(Op.ReturnValue)[0].value.value


def test_a_source_is_compiled_once_for_each_process(monkeypatch):
    hosts, started, run = [glsl(HOST) for _ in range(3)], [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **named: started.append(given) or run(*given, **named))
    for host in hosts:
        spvmod.link(host, "float compiled_once() { return 1.0; }")
    assert len(started) == 1
    assert hosts[0].to_bytes() == hosts[2].to_bytes()


def test_an_edited_source_or_include_is_compiled_again(tmp_path):
    (tmp_path / "inner").mkdir()
    (source := tmp_path / "f.glsl").write_text('#include "inner/a.h"\nfloat f() { return A; }')
    (tmp_path / "inner/a.h").write_text('#include "b.h"\n#define A B\n')
    (tmp_path / "b.h").write_text("#define B 1.0\n")
    assert constants_in(source) == 1
    (tmp_path / "b.h").write_text("#define B 2.0\n")
    assert constants_in(source) == 2
    (tmp_path / "inner/b.h").write_text("#define B 3.0\n")  # it hides the other
    assert constants_in(source) == 3
    source.write_text(source.read_text().replace("return A", "return -A"))
    assert constants_in(source) == -3


def test_text_includes_from_the_current_folder(tmp_path, monkeypatch):
    for value in 1, 2:
        (folder := tmp_path / str(value)).mkdir()
        (folder / "value.h").write_text(f"#define VALUE {value}.0\n")
        monkeypatch.chdir(folder)
        assert constants_in('#include "value.h"\nfloat f() { return VALUE; }') == value


def test_a_block_can_stand_for_a_given_variable():
    module = glsl(HOST)
    source = "layout(binding = 7) buffer Any { TYPE all[]; }; float f(float x) { return x + all.length(); }"
    entries, blocks = module.entry_points, {"Any": module.types.find_variable("data")}
    with pytest.raises(spvmod.EditError, match="another type or layout"):
        link_function(module, source.replace("TYPE", "vec4"), None, entries, blocks)
    function = link_function(module, source.replace("TYPE", "float"), None, entries, blocks, is_trusted=True)
    store = module.entry_point().function.instructions(Op.Store)[-1]
    store.object = Builder.before(store).call(function, store.object)
    assert results(module) == {"data": [5, 6, 7, 8]}
