"""RemoveUnused and ExtractEntryPoint."""

import re

import pytest
from support import DATA, command, disassembled, glsl, sample

import spvmod
from spvmod import Decoration, ExecutionModel, Op
from spvmod.passes import ExtractEntryPoint, RemoveUnused

LITTERED = """
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; };
layout(binding = 0) buffer Used { float used; };
layout(binding = 1) buffer Idle { Node idle; };
layout(constant_id = 3) const int KNOB = 1;
double lonely;
float leaf(float x) { return sqrt(x); }
float orphan(float x) { lonely = 2.0; return leaf(x) + float(subgroupBallot(true).x + int16_t(x)); }
float called(float x) { return x + 1.0; }
void main() { used = called(used); }
"""


def after(module, step):
    assert not module.apply(step, validate=True)
    return disassembled(module)


@pytest.mark.parametrize("version", [(1, 3), (1, 5)])
@pytest.mark.parametrize("debug", [(), ("-gV",)])
def test_what_is_not_reached_goes_with_its_names_and_debug_information(version, debug):
    module = glsl(LITTERED, version=version, flags=("--keep-uncalled", *debug))
    gone = "orphan|leaf|lonely|Idle|Node|KNOB|GLSL.std|Float64|Int16|GroupNonUniform|OpTypeForwardPointer"
    assert all(word in disassembled(module) for word in gone.split("|"))
    text = after(module, RemoveUnused())
    assert not re.findall(gone, text)
    assert "called" in text and "BuiltIn WorkgroupSize" in text
    assert text.count("DebugFunction ") == 2 * len(debug) and ("DebugGlobalVariable" in text) == bool(debug)


def test_bindings_and_capabilities_can_stay():
    text = after(glsl(LITTERED, flags=("--keep-uncalled",)), RemoveUnused(bindings=False, capabilities=False))
    assert "Idle" in text and "OpTypeForwardPointer" in text and "Float64" in text and "orphan" not in text


def test_stage_interfaces_stay_unless_asked():
    module = glsl("layout(location = 0) in vec4 a; layout(location = 1) out vec4 b; void main() {}", "vert")
    assert re.findall(r"Location (\d)", after(module, RemoveUnused())) == ["0", "1"]
    assert re.findall(r"Location (\d)", after(module, RemoveUnused(inputs=True))) == ["1"]


def test_exports_are_roots():
    module = glsl("float f(float x) { return x; } float g(float x) { return -x; }", flags=("--no-link",))
    module.function("f").undecorate(Decoration.LinkageAttributes)
    text = after(module, RemoveUnused())
    assert text.count("OpFunction ") == 1 and '"g" Export' in text and "OpCapability Linkage" in text


@pytest.mark.parametrize("used", ["a", "c"])
def test_a_buffer_and_its_counter_stay_together(used):
    module = glsl(
        f"layout(binding = 0) buffer A {{ uint a; }}; layout(binding = 1) buffer C {{ uint c; }};"
        f"void main() {{ {used}++; }}"
    )
    module.types.find_variable("A").decorate(Decoration.CounterBuffer, module.types.find_variable("C"))
    assert "CounterBuffer" in after(module, RemoveUnused())
    module.erase(*module.instructions(Op.AccessChain, Op.Load, Op.IAdd, Op.Store))
    assert "Binding" not in after(module, RemoveUnused())


def test_a_decoration_group_goes_with_its_last_target():
    module = sample("cases/decoration-groups")
    module.erase(*module.instructions(Op.Store), module.instructions(Op.AccessChain)[1])
    text = after(module, RemoveUnused())
    assert "dst" not in text and text.count("OpDecorationGroup") == 3
    module.erase(*module.instructions(Op.Load, Op.AccessChain))
    assert "Decorat" not in after(module, RemoveUnused())


def test_an_inlined_function_keeps_its_opencl_debug_description():
    module = spvmod.assemble("""
        OpCapability Shader
        %set = OpExtInstImport "OpenCL.DebugInfo.100"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %text = OpString "f"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %source = OpExtInst %void %set DebugSource %text
        %unit = OpExtInst %void %set DebugCompilationUnit 1 4 %source HLSL
        %type = OpExtInst %void %set DebugTypeFunction FlagIsPublic %void
        %a = OpExtInst %void %set DebugFunction %text %type %source 1 1 %unit %text FlagIsPublic 1 %main
        %b = OpExtInst %void %set DebugFunction %text %type %source 2 1 %unit %text FlagIsPublic 2 %inlined
        %c = OpExtInst %void %set DebugFunction %text %type %source 3 1 %unit %text FlagIsPublic 3 %dead
        %main = OpFunction %void None %fn
        %m = OpLabel
        %scope = OpExtInst %void %set DebugScope %b
        OpReturn
        OpFunctionEnd
        %inlined = OpFunction %void None %fn
        %i = OpLabel
        OpReturn
        OpFunctionEnd
        %dead = OpFunction %void None %fn
        %d = OpLabel
        OpReturn
        OpFunctionEnd
    """)
    text = after(module, RemoveUnused())
    assert (text.count("OpFunction "), text.count("DebugFunction "), text.count("DebugInfoNone")) == (1, 2, 1)


def test_extracting_keeps_one_call_graph():
    text = after(sample("cases/multi-entry-resources"), ExtractEntryPoint("fill", ExecutionModel.GLCompute, "main"))
    assert re.findall(r'OpEntryPoint (\w+) %\w+ "(\w+)"', text) == [("GLCompute", "main")]
    assert re.findall(r"LocalSize .*", text) == ["LocalSize 8 1 1"] and text.count("OpFunction ") == 2
    assert re.findall(r'OpName %\w+ "(\w+)"', text) == ["pcA", "bufA"]


def test_extracting_one_of_two_entry_points_of_one_function_keeps_their_modes():
    module = sample("kernels/saxpy")
    module.add_entry_point(ExecutionModel.GLCompute, module.entry_point().function, "twin")
    text = after(module, ExtractEntryPoint("twin"))
    assert '"twin"' in text and text.count("OpEntryPoint") == 1 and "LocalSize" in text


def test_extracting_a_kernel_renames_it_in_clspv_reflection():
    module = sample("clspv/three_kernels")
    first, second, third = (entry.name for entry in module.entry_points)
    text = after(module, ExtractEntryPoint(second, rename="only"))
    assert text.count(" Kernel ") == 1 and 'OpString "only"' in text and "Argument" in text
    assert not any(f'"{name}"' in text for name in (first, second, third))


def test_extracting_from_a_module_with_debug_information():
    module = sample("slang/two_entry_points-g2")
    assert disassembled(module).count("DebugEntryPoint") == 2
    assert after(module, ExtractEntryPoint(module.entry_points[1].name)).count("DebugEntryPoint") == 1


@pytest.mark.parametrize("name", [None, "fill", "nope"])
def test_an_unknown_or_ambiguous_entry_point_lists_those_there_are(name):
    with pytest.raises(spvmod.NotFoundError, match=r"fill \(GLCompute\), scale \(GLCompute\), fill \(Vertex\)"):
        ExtractEntryPoint(name)(sample("cases/multi-entry-resources"))


@pytest.mark.slow
def test_command_line(tmp_path):
    source, output = DATA / "cases/multi-entry-resources.spv", tmp_path / "o.spv"
    steps = [
        "-p",
        "extract-entry-point:name=fill,model=Vertex,rename=main",
        "-p",
        "remove-unused:inputs,bindings=false",
    ]
    result = command("rewrite", source, "-o", output, *steps)
    assert result.returncode == 0, result.stderr
    assert re.findall(r'OpEntryPoint (\w+) %\w+ "(\w+)"', disassembled(spvmod.load(output))) == [("Vertex", "main")]
