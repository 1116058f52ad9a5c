import json
import os
import random
import struct
import subprocess

import attrs
import pytest
from support import DATA, command, known, sample

import spvmod
from spvmod.cli.main import main
from spvmod.cli.output.reflect_tables import rendered
from spvmod.clspv import descriptor_map, operands, reflect_clspv
from spvmod.clspv.records import Record
from spvmod.clspv.tables import clspv_parts
from spvmod.grammar.syntax import extended_rows

NAMES = sorted(path.stem for path in (DATA / "clspv").glob("*.spv"))
BUFFERS = DATA / "clspv/buffers.spv"


def written(body, *, revision=7, name="sample"):
    numbers = "\n".join(f"%u{n} = OpConstant %uint {n}" for n in range(64))
    return spvmod.assemble(
        f"""OpCapability Shader
        OpExtension "SPV_KHR_non_semantic_info"
        %set = OpExtInstImport "NonSemantic.ClspvReflection.{revision}"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "{name}"
        OpExecutionMode %main LocalSize 1 1 1
        %name = OpString "{name}"
        %hex = OpString "0AFF"
        OpName %tile "tile"
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        %signature = OpTypeFunction %void
        %pointer = OpTypePointer Workgroup %uint
        %tile = OpVariable %pointer Workgroup
        {numbers}
        %main = OpFunction %void None %signature
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
        %k = OpExtInst %void %set Kernel %main %name
        """
        + "\n".join(f"%r{index} = OpExtInst %void %set {line}" for index, line in enumerate(body)),
        version=(1, 0),
    )


def shown(record):
    return rendered(clspv_parts(record), None)


def within(record):
    yield record
    for value in attrs.astuple(record, recurse=False):
        for item in value if isinstance(value, tuple) else [value]:
            if isinstance(item, Record):
                yield from within(item)


def present(record):
    return {key: value for key, value in record.to_dict().items() if value is not None}


@pytest.mark.parametrize("name", NAMES)
def test_the_map_is_that_of_the_real_tool(name, tmp_path):
    path, output = DATA / f"clspv/{name}.spv", tmp_path / "map"
    assert main(["clspv-reflection", *known(f"clspv/{name}")["map_flags"], "-o", str(output), str(path)]) == 0
    assert output.read_bytes() == path.with_suffix(".map").read_bytes()


@pytest.mark.parametrize("name", NAMES)
def test_records_lead_back_to_every_instruction(name):
    module = sample(f"clspv/{name}")
    record = reflect_clspv(module)
    reached = {item.instruction for item in within(record)} | {getattr(item, "info", None) for item in within(record)}
    assert {item.extended_name for item in operands.instructions(module) if item in reached} == set(
        known(f"clspv/{name}")["instructions"]
    )
    assert record.skipped == ()
    assert json.loads(json.dumps(record.to_dict())) == record.to_dict()
    assert all(f"OpenCL kernel {kernel.name}" in shown(record) for kernel in record.kernels)
    assert [kernel.function for kernel in record.kernels] == [module.function(item.name) for item in record.kernels]


def test_all_42_instructions_are_read_and_valid():
    special = {"decl": "%k", "kernel": "%k", "data": "%hex", "format_string": "%name", "variable": "%tile"}
    rows = [row for number, row in extended_rows(operands.SET).items() if number > 2]
    lines = [
        " ".join([name, *(special.get(item.split(":")[1], "%u4") for item in rest.split() if "?" not in item)])
        for name, rest, _ in rows
    ]
    module = written([*lines, "ArgumentInfo %name", f"ArgumentSampler %k %u0 %u0 %u0 %r{len(lines)}"])
    module.validate()
    record = reflect_clspv(module)
    names = {item.instruction.extended_name for item in list(within(record))[1:]}
    assert len(names | {record.kernels[0].arguments[0].info.extended_name}) == 42
    assert record.skipped == ()
    assert "the address of byte 4" in shown(record)


def test_arguments_carry_their_declarations():
    kernel = reflect_clspv(sample("clspv/arg_info")).kernel("annotated")
    assert kernel.argument_count == 8
    assert [
        (item.name, item.type_name, item.address_qualifier, item.access_qualifier, item.type_qualifiers, item.type)
        for item in kernel.arguments[:6]
    ] == [
        ("from", "float*", "global", "none", ("const", "restrict"), "storage_buffer"),
        ("flag", "int*", "global", "none", ("volatile",), "storage_buffer"),
        ("table", "uint*", "constant", "none", ("const",), "storage_buffer"),
        ("scratch", "float*", "local", "none", (), None),
        ("picture", "image2d_t", "global", "read_only", (), "sampled_image"),
        ("canvas", "image2d_t", "global", "write_only", (), "storage_image"),
    ]
    assert (kernel.arguments[3].spec_id, kernel.arguments[3].element_size) == (3, 4)


def test_printf_has_its_buffer_and_strings():
    record = reflect_clspv(sample("clspv/printf"))
    assert record.kernels[0].may_use_printf is True
    assert present(record.printf_buffers[0]) == {"type": "storage_buffer", "set": 1, "binding": 0, "buffer_size": 4096}
    assert present(record.printf_strings[1]) == {
        "printf_id": 1,
        "text": 'value %d, "%s" is %f\n',
        "argument_sizes": [4, 4, 8],
    }
    assert reflect_clspv(sample("clspv/printf_physical")).printf_buffers[0].type == "push_constant"


def test_program_scope_variables_have_their_bytes_and_relocations():
    record = reflect_clspv(sample("clspv/asm_program_scope"))
    (buffer,) = record.program_scope_variables
    assert (buffer.set, buffer.binding, buffer.data) == (1, 3, struct.pack("<4I", 41, 42, 0, 0))
    assert present(record.relocations[0]) == {"object_offset": 4, "pointer_offset": 8, "pointer_size": 8}
    assert present(reflect_clspv(sample("clspv/asm_program_scope_pointer")).program_scope_variables[0]) == {
        "type": "push_constant",
        "offset": 16,
        "size": 8,
        "data": "29000000",
    }


def test_instructions_24_to_42_are_in_the_records_and_not_in_the_map():
    module = written(
        [
            "PropertyRequiredWorkgroupSize %k %u8 %u4 %u2",
            "SpecConstantSubgroupMaxSize %u9",
            "ArgumentUniformTexelBuffer %k %u1 %u2 %u3",
            "ArgumentPointerUniform %k %u0 %u1 %u2 %u16 %u8",
            "ImageArgumentInfoChannelOrderUniform %k %u1 %u2 %u3 %u12 %u4",
            "NormalizedSamplerMaskPushConstant %k %u2 %u20 %u4",
            "WorkgroupVariableSize %tile %u48",
        ]
    )
    record = reflect_clspv(module)
    kernel = record.kernel("sample")
    assert descriptor_map(module) == "kernel_decl,sample\n"
    assert present(kernel.required_workgroup_size) == {"x": 8, "y": 4, "z": 2}
    assert present(record.spec_constants[0]) == {"name": "subgroup_max_size", "spec_id": 9}
    assert [list(present(item).values()) for item in (*kernel.arguments, *kernel.argument_properties)] == [
        ["uniform_buffer", 1, 2, 16, 8, 0, "pointer"],
        ["uniform_texel_buffer", 2, 3, 1, "texel_buffer"],
        ["uniform_buffer", 2, 3, 12, 4, 1, "channel_order"],
        ["push_constant", 20, 4, 2, "normalized_sampler_mask"],
    ]
    assert (record.workgroup_variables[0].name, record.workgroup_variables[0].size) == ("tile", 48)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("PushConstantEnqueuedLocalSize %u16 %u12", "pushconstant,name,enqueued_local_size,offset,16,size,12"),
        ("PushConstantGlobalSize %u16 %u12", "pushconstant,name,global_size,offset,16,size,12"),
        ("PushConstantNumWorkgroups %u16 %u12", "pushconstant,name,num_workgroups,offset,16,size,12"),
        ("PushConstantRegionGroupOffset %u16 %u12", "pushconstant,name,region_group_offset,offset,16,size,12"),
        ("ConstantDataUniform %u1 %u2 %hex", "constant,descriptorSet,1,binding,2,kind,buffer_ubo,hexbytes,0AFF"),
        (
            "LiteralSampler %u1 %u2 %u58",
            'sampler,58,samplerExpr,"CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_NONE|",descriptorSet,1,binding,2',
        ),
    ],
)
def test_map_lines_that_no_sample_has(line, expected):
    assert descriptor_map(written([line])).splitlines() == ["kernel_decl,sample", expected]


@pytest.mark.parametrize("revision", [1, 5, 99])
def test_any_revision_is_read(revision):
    record = reflect_clspv(written([], revision=revision))
    assert (record.revision, present(record.kernels[0])["name"]) == (revision, "sample")


def test_instructions_after_the_last_function_hold_the_only_names():
    (kernel,) = reflect_clspv(sample("cases/clspv-trailing-reflection")).to_dict()["kernels"]
    (fact,) = known("cases/clspv-trailing-reflection")["facts"]["kernels"]
    assert kernel["name"] == fact["name"]
    assert kernel["arguments"][0].items() >= fact["arguments"][0].items()


def test_other_modules_have_no_record_and_an_empty_map():
    assert reflect_clspv(sample("cases/mesh-stage")) is None
    assert descriptor_map(sample("cases/mesh-stage")) == ""


def test_what_cannot_be_read_is_listed_and_the_rest_still_counts():
    module = written(
        ["ArgumentSampler %k %name %u0 %u0", "!77 %u1", "ArgumentSampler %u1 %u1 %u0 %u0", "SpecConstantWorkDim %u3"]
    )
    record = reflect_clspv(module)
    assert [item.name for item in record.skipped] == ["ArgumentSampler", "77", "ArgumentSampler"]
    assert "`ordinal`" in record.skipped[0].reason
    assert record.spec_constants[0].spec_id == 3
    assert "newer than" in shown(record)
    with pytest.raises(spvmod.MalformedModuleError, match="ordinal"):
        descriptor_map(module)


def test_records_are_frozen_and_an_unknown_kernel_lists_the_known():
    record = reflect_clspv(sample("clspv/three_kernels"))
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        record.kernels[0].name = "other"
    with pytest.raises(spvmod.NotFoundError, match="fill, halve, idle"):
        record.kernel("missing")


def test_names_stay_plain_text_in_tables():
    text = shown(reflect_clspv(written([], name="[red]a\x1b[2J")))
    assert "[red]a\\x1b[2J" in text


def test_damage_raises_only_spvmod_errors():
    choose, read = random.Random(4), 0
    for name in NAMES:
        data = (DATA / f"clspv/{name}.spv").read_bytes()
        start = operands.instructions(spvmod.load(data))[0].word_offset
        for _ in range(20):
            damaged = bytearray(data)
            struct.pack_into("<I", damaged, 4 * choose.randrange(start, len(data) // 4), choose.randrange(60))
            try:
                module = spvmod.load(damaged)
                list(clspv_parts(reflect_clspv(module)))
                read += 1
                descriptor_map(module)
            except spvmod.SpvmodError:
                pass
    assert read > 200


def test_the_map_goes_to_standard_output():
    result = command("clspv-reflection", "-", input=BUFFERS.read_bytes(), text=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, BUFFERS.with_suffix(".map").read_bytes(), b"")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "FILE"),
        ([BUFFERS, BUFFERS], "unrecognized"),
        (["--wrong", BUFFERS], "--wrong"),
        ([BUFFERS, "-o"], "-o"),
        (["-d", "--target-env", "opengl9", BUFFERS], "opengl9"),
        ([DATA / "missing.spv"], "missing.spv"),
        ([DATA / "clspv/buffers.cl"], "not a SPIR-V binary"),
        ([DATA / "clspv/spirv_1_6.spv"], "invalid binary"),
        ([BUFFERS, "-o", DATA / "missing/map"], "cannot write"),
    ],
)
def test_every_failure_has_status_255(arguments, cause, capsys):
    try:
        status = main(["clspv-reflection", *map(str, arguments)])
    except SystemExit as exit:
        status = exit.code
    output, errors = capsys.readouterr()
    assert (status, output) == (255, "")
    assert errors.startswith("Error: ")
    assert cause in errors


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has that device")
def test_a_full_disk_is_a_failure():
    with open("/dev/full", "w") as full:
        result = command("clspv-reflection", BUFFERS, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (255, "Error: cannot write the output: No space left on device\n")
