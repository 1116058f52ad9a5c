import pytest
from support import DATA, OUTSIDE, disassembled, glsl, known, sample

import spvmod
from spvmod import Decoration, EditError, NotFoundError, UsageError, UserType
from spvmod.passes import InjectUserType

SOURCE = """
layout(binding = 0) buffer Words { uint words[]; } data;
layout(binding = 0) buffer Floats { float floats[]; } alias;
layout(binding = 1) readonly buffer Table { uint table[]; };
layout(binding = 2) uniform Settings { uint n; };
layout(binding = 3) uniform texture2D picture;
void main() { data.words[0] = table[n]; alias.floats[1] = 1; }
"""
DXC = 14 << 16


def labels(module):
    return {
        item.display_name: item.get_decoration(Decoration.UserTypeGOOGLE)
        for item in module.types.variables
        if item.slot
    }


@pytest.mark.parametrize("minor", range(7))
def test_a_stated_type_covers_its_binding_with_the_extensions_that_the_version_needs(minor):
    module = glsl(SOURCE, version=(1, minor))
    stated = {"data": "RWByteAddressBuffer", (0, 1): "StructuredBuffer<uint>", "Settings": "cbuffer"}
    assert module.apply(InjectUserType(types=stated), validate=True) == []
    assert labels(module) == {
        "data": "rwbyteaddressbuffer",
        "alias": "rwbyteaddressbuffer",
        "Table": "structuredbuffer:<uint>",
        "Settings": "cbuffer",
        "picture": None,
    }
    assert 'OpDecorateString %data UserTypeGOOGLE "rwbyteaddressbuffer"' in disassembled(module)
    assert set(module.extensions) == {"SPV_GOOGLE_user_type", *["SPV_GOOGLE_hlsl_functionality1"] * (minor < 4)}
    once = module.to_bytes()
    InjectUserType(types=stated)(module)
    assert module.to_bytes() == once


def test_a_variable_never_has_two_user_types():
    module = glsl(SOURCE)
    for text in "RWByteAddressBuffer", "RWStructuredBuffer<uint>":
        InjectUserType(types={"data": text})(module)
    assert disassembled(module).count("%data UserTypeGOOGLE") == 1
    assert labels(module)["data"] == "rwstructuredbuffer:<uint>"


@pytest.mark.parametrize(
    ("stated", "error", "cause"),
    [
        ({"dta": "RWByteAddressBuffer"}, NotFoundError, r"data \(0.0\), Table \(0.1\)"),
        ({(4, 4): "RWByteAddressBuffer"}, NotFoundError, r"at 4.4; the module has: data"),
        ({"data": "RawBuffer"}, UsageError, "no HLSL resource type"),
        ({"data": "RWByteAddressBuffer", "alias": "ByteAddressBuffer"}, UsageError, "stated twice"),
        ({"Settings": "ByteAddressBuffer"}, EditError, "not a storage buffer"),
        ({"data": "cbuffer"}, EditError, "not a uniform buffer"),
        ({"picture": "Texture2D", "data": "Texture2D"}, EditError, "not an image"),
    ],
)
def test_a_wrong_statement_changes_nothing(stated, error, cause):
    module = glsl(SOURCE)
    before = module.to_bytes()
    with pytest.raises(error, match=cause):
        InjectUserType(types=stated)(module)
    assert module.to_bytes() == before


def test_it_never_guesses_and_says_what_settles_each_buffer():
    module = glsl(SOURCE)
    before = module.to_bytes()
    writable, read_only = map(str, InjectUserType()(module))
    assert "-p user-type:0.0=RWByteAddressBuffer" in writable
    assert "Table at 0.1" in read_only
    assert "-p user-type:0.1=ByteAddressBuffer" in read_only
    assert module.to_bytes() == before


@pytest.mark.parametrize("name", ["twin_raw", "twin_structured", "twin_raw-glslang", "twin_structured-glslang"])
def test_one_element_type_is_no_evidence(name):
    module = sample(f"slang/{name}")
    assert InjectUserType()(module)
    assert set(labels(module).values()) == {None}


def test_slangs_resource_heap_is_no_evidence():
    module = sample("slang/heap_arrays")
    (note,) = InjectUserType()(module)
    assert "resource heap at 0.2" in str(note)
    assert "UserTypeGOOGLE" not in disassembled(module)


def test_slangs_split_variables_are_raw_buffers():
    decided = 0
    for path in sorted((DATA / "slang").glob("*.spv")):
        module = spvmod.load(path)
        undecided = {note.instruction.slot for note in InjectUserType()(module)}
        for buffer in known(f"slang/{path.stem}").get("source_types", []):
            slot = buffer["set"], buffer["binding"]
            found = {
                item.get_decoration(Decoration.UserTypeGOOGLE) for item in module.types.variables if item.slot == slot
            }
            if found and slot not in undecided:
                assert {UserType.parse(text).kind for text in found} == {
                    buffer["type"].partition("<")[0].partition("[")[0]
                }, path
                decided += "reflect" not in path.stem
    assert decided >= 8


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("type.ByteAddressBuffer", "byteaddressbuffer"),
        ("type.RWByteAddressBuffer", "rwbyteaddressbuffer"),
        ("type.StructuredBuffer.Light", "structuredbuffer:<Light>"),
        ("type.StructuredBuffer.v2f", "structuredbuffer:<v2f>"),
        ("type.StructuredBuffer.", "structuredbuffer"),
        ("type.RWStructuredBuffer.v4float", "rwstructuredbuffer:<float4>"),
        ("type.RWStructuredBuffer.mat2v3half", "rwstructuredbuffer:<half2x3>"),
        ("type.RWStructuredBuffer.uint64", "rwstructuredbuffer:<uint64_t>"),
        ("type.AppendStructuredBuffer.v2short", "appendstructuredbuffer:<int16_t2>"),
        ("type.TextureBuffer.S", "texturebuffer:<S>"),
        ("type.buffer", "tbuffer"),
        ("type.ACSBuffer.counter", None),
        ("RWByteAddressBuffer", None),
    ],
)
def test_dxc_names_its_types(module, types, name, expected):
    module.generator = DXC
    block = types.create_struct([types.get_int(32)], name=name)
    types.create_storage_buffer(block, set=0, binding=0, name="buffer", count=3)
    InjectUserType()(module)
    assert labels(module) == {"buffer": expected}


def test_dxc_spells_coherence_and_leaves_loose_uniforms_alone(module, types):
    module.generator = DXC
    for binding, name in enumerate(["$Globals", "Frame"]):
        block = types.create_struct([types.get_int(32)], name=f"type.{name}")
        types.create_uniform_buffer(block, set=0, binding=binding, name=name)
    block = types.create_struct([types.get_int(32)], name="type.RWStructuredBuffer.v4float")
    types.create_storage_buffer(block, set=0, binding=2, name="shared").decorate(Decoration.Coherent)
    InjectUserType(infer=False)(module)
    assert set(labels(module).values()) == {None}
    InjectUserType()(module)
    assert labels(module) == {
        "$Globals": None,
        "Frame": "cbuffer",
        "shared": "globallycoherent rwstructuredbuffer:<float4>",
    }


AS_DXC_WRITES_IT = """
OpCapability Shader
OpExtension "SPV_GOOGLE_user_type"
OpMemoryModel Logical GLSL450
OpName %raw_block "type.RWByteAddressBuffer"
OpName %raw "raw"
OpName %counts_block "type.StructuredBuffer.uint"
OpName %counts "counts"
OpDecorate %raw Binding 0
OpDecorate %counts Binding 1
OpDecorateString %raw UserTypeGOOGLE "rwbyteaddressbuffer"
OpDecorateString %counts UserTypeGOOGLE "structuredbuffer:<uint>"
%uint = OpTypeInt 32 0
%words = OpTypeRuntimeArray %uint
%raw_block = OpTypeStruct %words
%counts_block = OpTypeStruct %words
%raw_pointer = OpTypePointer StorageBuffer %raw_block
%counts_pointer = OpTypePointer StorageBuffer %counts_block
%raw = OpVariable %raw_pointer StorageBuffer
%counts = OpVariable %counts_pointer StorageBuffer
"""


def test_the_buffer_types_that_dxc_wrote_are_recovered():
    """DXC is not among the project's programs, so its own output is tried only where a corpus has some."""
    outside = [spvmod.load(path) for path in OUTSIDE if b"SPV_GOOGLE_user_type" in path.read_bytes()]
    for module in [spvmod.load(AS_DXC_WRITES_IT), *(item for item in outside if item.generator >> 16 == 14)]:
        buffers = [item for item in module.types.variables if item.slot and item.resource_type.is_struct]
        expected = [item.get_decoration(Decoration.UserTypeGOOGLE) for item in buffers]
        for item in buffers:
            item.undecorate(Decoration.UserTypeGOOGLE)
        InjectUserType()(module)
        assert any(expected)
        assert [item.get_decoration(Decoration.UserTypeGOOGLE) for item in buffers] == expected


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Texture2DMSArray<float4, 64>", "texture2dmsarray:<float4,64>"),
        ("globallycoherent RWByteAddressBuffer", "globallycoherent rwbyteaddressbuffer"),
        ("rwstructuredbuffer:<vector<float,4>>", "rwstructuredbuffer:<vector<float,4>>"),
        ("array:<ByteAddressBuffer,4>", "byteaddressbuffer"),
        ("runtime_array:<ByteAddressBuffer>", "byteaddressbuffer"),
        ("array:<array:<Texture2DMS<float,4>,2>,3>", "texture2dms:<float,4>"),
        ("array:<" * 30000 + "Buffer" + ">" * 30000, "buffer"),
        ("Buffer" + " " * 200000 + "!", "None"),
    ],
    ids=range(8),
)
def test_every_compilers_spelling_is_read(text, spelling):
    assert str(UserType.parse(text)) == spelling
