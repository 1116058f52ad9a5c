"""Linking across versions and memory models."""

import re

import numpy as np
import pytest
from support import compiled, disassembled, glsl

import spvmod
from spvmod import Builder, Op, runtime

VULKAN = "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n"
HOST = "layout(binding = 0) buffer Data { float v[]; } data; void main() { data.v[0] = 1; }"


def linked(source, host, name=None):
    Builder.at_entry(host.entry_point()).call(spvmod.link(host, source, name))
    host.validate(spvmod.ValidationOptions(target_env="vulkan1.0" if host.version == (1, 0) else None))
    return disassembled(host)


def library(source, version=(1, 5), stage="comp"):
    return compiled(source, stage, version, ("--no-link",))


SHUFFLING = """
#extension GL_EXT_control_flow_attributes : require
struct S { vec2 a; float b[2]; };
layout(binding = 0) buffer Data { float v[]; } data;
layout(binding = 1) buffer Items { S items[]; };
void f() {
    const S first = items[0], second = items[1];
    S chosen = first.a.x > 5.0 ? first : second;
    vec2 a = first.a, b = second.a;
    bool c = a.x > 0.0;
    items[0] = chosen;
    [[dependency_infinite]] for (int i = 1; i < 3; i++) data.v[i] = (c ? a : b)[i - 1];
}
"""


@pytest.mark.parametrize(("old", "new"), [((1, 6), (1, 0)), ((1, 4), (1, 3)), ((1, 0), (1, 3)), ((1, 0), (1, 6))])
def test_buffers_copies_and_selections_give_the_same_results_across_versions(old, new):
    module = glsl(HOST, version=new)
    text = linked(library(SHUFFLING, old), module)
    assert module.version == new and "OpExtension" not in text
    assert ("BufferBlock" in text) == (min(old, new) < (1, 3) and new < (1, 4))
    buffers = {"data": np.zeros(3, np.float32), (0, 1): np.arange(1, 9, dtype=np.float32)}
    found = runtime.dispatch(module, buffers=buffers, groups=(1, 1, 1)).buffers
    assert (found["data"].tolist(), found[0, 1].tolist()) == ([1, 1, 2], [5, 6, 7, 8] * 2)


def test_layout_is_taken_off_local_variables_from_1_5():
    source = spvmod.load(
        library("struct S { float b[2]; }; layout(binding = 1) buffer B { S s; }; void f() { s.b[0] = 1; }", (1, 0))
    )
    function, types, buffer = source.function("f"), source.types, source.types.find_variable("B")
    laid_out, end = buffer.data_type.part(0), function.entry_block.terminator
    pointer = types.get_pointer(spvmod.StorageClass.Function, laid_out)
    local = source.insert(Op.Variable, spvmod.StorageClass.Function, type=pointer, after=function.entry_block)
    member = Builder.before(end).access_chain(buffer, 0)
    source.insert(Op.CopyMemory, local, member, before=end)
    source.insert(Op.Store, member, source.insert(Op.Load, local, type=laid_out, before=end), before=end)
    source.validate()
    assert linked(source, glsl(HOST)).count("OpCompositeConstruct") == 4


def test_image_operands_and_terminate_invocation_going_down():
    source = (
        "layout(binding = 1, r32i) uniform iimage2D image; void f() { if (imageLoad(image, ivec2(0)).x > 0) discard; }"
    )
    binary = compiled(source, "frag", (1, 6), ("--no-link", "--discard-is-terminate"))
    assert "SignExtend" in disassembled(spvmod.load(binary))
    text = linked(binary, glsl("void main() {}", "frag", (1, 0)))
    assert "SignExtend" not in text and "OpTerminateInvocation" in text and "SPV_KHR_terminate_invocation" in text


def test_a_branch_with_one_target_is_gone_from_1_6():
    source = spvmod.load(library("shared int s; void f() { if (s > 0) {} }"))
    branch = source.instructions(Op.BranchConditional)[0]
    branch.false_label = branch.true_label
    assert "OpBranchConditional" not in linked(source, glsl(HOST, version=(1, 6)))


@pytest.mark.parametrize(
    ("source", "version", "message"),
    [
        (
            "#extension GL_KHR_shader_subgroup_ballot : require\nvoid f() { subgroupBallot(true); }",
            (1, 0),
            "needs SPIR-V 1.3",
        ),
        (
            "#extension GL_KHR_shader_subgroup_ballot : require\nvoid f(uint i) { subgroupBroadcast(1, i); }",
            (1, 3),
            "needs SPIR-V 1.5",
        ),
        (
            VULKAN + "#extension GL_KHR_cooperative_matrix : require\n"
            "void f() { coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> m; m[0] = 1; }",
            (1, 5),
            "needs the Vulkan memory model",
        ),
    ],
)
def test_what_has_no_counterpart_is_refused_and_changes_nothing(source, version, message):
    module = glsl(HOST, version=version)
    before = module.to_bytes()
    with pytest.raises(spvmod.EditError, match=message):
        spvmod.link(module, library(source))
    assert module.to_bytes() == before


def test_a_kernel_cannot_join_a_shader():
    kernel = spvmod.Module(
        memory_model=spvmod.enums.MemoryModel.OpenCL, addressing_model=spvmod.enums.AddressingModel.Physical64
    )
    with pytest.raises(spvmod.EditError, match="GLSL450 memory model cannot be linked into a module with OpenCL"):
        spvmod.link(kernel, library("void f() {}"))


SYNCHRONIZING = """
#extension GL_EXT_buffer_reference : require
layout(binding = 1) coherent buffer A { uint a; };
layout(binding = 2) volatile buffer B { uint b; };
layout(buffer_reference) coherent buffer Far { uint far; };
layout(binding = 3) buffer C { uint c; Far pointer; };
layout(binding = 4, r32ui) coherent uniform uimage2D image;
shared uint s;
void f() {
    s = a + c;
    barrier();
    memoryBarrierBuffer();
    imageStore(image, ivec2(0), uvec4(b));
    pointer.far = atomicAdd(a, 1);
}
"""


def test_coherent_and_volatile_become_access_flags_and_device_scope_queue_family():
    text = linked(library(SYNCHRONIZING), glsl(VULKAN + HOST))
    assert not re.search(r"Decorate .* (Coherent|Volatile)|DeviceScope", text)
    loads = re.findall(r"OpLoad %uint %\w+ ?(.*)", text)
    assert loads == [
        "MakePointerVisible|NonPrivatePointer %uint_5",
        "",
        "Volatile|MakePointerVisible|NonPrivatePointer %uint_5",
    ]
    assert re.search(r"OpStore %s %\d+ MakePointerAvailable\|NonPrivatePointer %uint_2", text)
    assert re.search(r"Aligned\|MakePointerAvailable\|NonPrivatePointer 16 %uint_5", text)
    assert "MakeTexelAvailable|NonPrivateTexel" in text and re.search(r"OpAtomicIAdd %uint %\d+ %uint_5", text)


def test_access_flags_become_coherent_and_volatile():
    module = glsl(HOST)
    text = linked(library(VULKAN + SYNCHRONIZING), module)
    assert not re.search("Vulkan|NonPrivate|Make", text)
    marked = {
        item.display_name: {applied.kind.name for applied in item.decorations} & {"Coherent", "Volatile"}
        for item in module.types.variables
        if item.slot
    }
    assert marked == {
        "data": set(),
        "A": {"Coherent"},
        "B": {"Coherent", "Volatile"},
        "C": set(),
        "image": {"Coherent"},
    }
    assert "OpMemberDecorate %Far 0 Coherent" in text


def test_device_scope_under_the_vulkan_memory_model_brings_its_capability():
    source = (
        VULKAN
        + "layout(binding = 1) buffer A { uint a; }; void f() { atomicAdd(a, 1, gl_ScopeDevice, 0, 0); } void g() {}"
    )
    assert "VulkanMemoryModelDeviceScope" in linked(library(source), glsl(VULKAN + HOST), "f")
    assert "VulkanMemoryModelDeviceScope" not in linked(library(source), glsl(VULKAN + HOST), "g")


def test_a_logical_copy_between_types_that_merge_becomes_a_plain_one():
    source = spvmod.load(library("void f() {}"))
    first, second = (source.types.create_struct([source.types.get_int(32)]) for _ in range(2))
    end = source.function("f").entry_block.terminator
    source.insert(Op.CopyLogical, source.types.get_null(first), type=second, before=end)
    assert "OpCopyObject" in linked(source, glsl(HOST))
