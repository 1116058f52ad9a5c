import copy
import gzip
import pickle
import struct
import sys
import tracemalloc

import pytest
from support import DATA, OUTSIDE, SAMPLES, disassembled, is_valid, sample

import spvmod
from spvmod import Decoration, MalformedModuleError, Op, Section
from spvmod.files import read_file, write_file, write_files

BINARY = (DATA / "cases/access-kinds.spv").read_bytes()
WORDS = struct.unpack(f"<{len(BINARY) // 4}I", BINARY)
TEXT = (DATA / "cases/switch-64-bit.spvasm").read_text()


def packed(words):
    return struct.pack(f"<{len(words)}I", *words)


def test_every_module_comes_back_byte_for_byte():
    for path in SAMPLES + OUTSIDE:
        assert spvmod.load(path).to_bytes() == path.read_bytes(), path


def test_reading_changes_nothing():
    for path in SAMPLES[::3]:
        module = spvmod.load(path)
        for item in module.instructions():
            assert repr(item).startswith("<")
            assert all(item in user.references for user in item.uses)
        module.types.find_float(64), module.types.find_variable("x"), module.types.find_spec_constant(0)
        assert module.to_bytes() == path.read_bytes(), path


def test_paths_and_buffers_load_alike():
    path = DATA / "cases/access-kinds.spv"
    for source in path, str(path), BINARY, bytearray(BINARY), memoryview(BINARY):
        assert spvmod.load(source).to_bytes() == BINARY
    with pytest.raises(spvmod.UsageError, match="not int"):
        spvmod.load(5)


def test_copies_are_independent():
    module = spvmod.load(BINARY)
    for other in module.copy(), copy.deepcopy(module), pickle.loads(pickle.dumps(module)):
        assert other.to_bytes() == BINARY
        other.types.get_float(64)
    assert module.to_bytes() == BINARY


def test_big_endian_strings_come_from_the_swapped_words():
    module = sample("cases/big-endian")
    assert (module.byte_order, module.entry_point().name) == ("big", "main")
    module.entry_point().function.name = "renamed"
    assert module.to_bytes()[:4] == b"\x07\x23\x02\x03"
    assert spvmod.load(module.to_bytes()).entry_point().function.name == "renamed"
    assert is_valid(module)


def test_the_header_survives_and_its_bound_sizes_nothing():
    data = packed([WORDS[0], 0x00010901, 0x12345678, 0xFFFFFFFF, 7, *WORDS[5:]])
    tracemalloc.start()
    module = spvmod.load(data)
    assert module.types.find_int(32).uses
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 << 20
    assert module.to_bytes() == data
    with pytest.raises(spvmod.LimitError, match="4,194,303"):
        module.types.get_float(64)


def test_too_small_a_bound_never_gives_an_id_twice():
    module = spvmod.load(packed([*WORDS[:3], 2, *WORDS[4:]]))
    assert module.types.get_float(64).id == WORDS[3]


def test_an_instruction_holds_at_most_65535_words(module):
    module.insert(Op.String, "x" * (4 * 65533 - 1))
    with pytest.raises(spvmod.OperandError, match="65,535"):
        module.insert(Op.String, "x" * (4 * 65533))


def with_unknown_user():
    module = spvmod.load(BINARY)
    target, at = module.types.constants[0], module.instructions(Op.Return)[0].word_offset
    data = packed([*WORDS[:at], 2 << 16 | 60000, target.id, *WORDS[at:]])
    return data, target.id


def test_an_unknown_opcode_is_kept():
    data, _ = with_unknown_user()
    module = spvmod.load(data)
    assert module.to_bytes() == data
    assert [item.opcode.name for item in module.instructions() if item.is_opaque] == ["Unknown60000"]


def test_an_edit_that_must_see_every_use_refuses_an_opaque_instruction():
    data, target = with_unknown_user()
    module = spvmod.load(data)
    with pytest.raises(spvmod.EditError, match="newer than the grammar"):
        module[target].replace_uses_with(module.types.constants[1])
    with pytest.raises(spvmod.EditError, match="renumber"):
        module.renumber()
    assert module.to_bytes() == data


def test_non_semantic_instructions_stay_after_the_last_function():
    module = sample("cases/clspv-trailing-reflection")
    void = module.types.get_void()
    function = module.insert(Op.Function, 0, module.types.get_function(void), type=void)
    module.insert(Op.Return, into=module.insert(Op.Label, into=function))
    tail = list(module.section(Section.FUNCTIONS))[-4:]
    assert [(item.opcode, item.function) for item in tail] == [(Op.FunctionEnd, function), *[(Op.ExtInst, None)] * 3]
    assert is_valid(module)


def test_an_invalid_module_loads_in_its_own_order(written):
    module = written('OpName %uint "late"\nOpDecorate %uint RelaxedPrecision')
    assert module.types.find_int(32).name == "late"
    assert module.types.find_int(32).has_decoration(Decoration.RelaxedPrecision)
    assert not is_valid(module)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (BINARY[:2], "truncated"),
        (BINARY[:16], "20-byte header"),
        (BINARY[:20], "no OpMemoryModel"),
        (BINARY[:-1], "whole number of words"),
        (BINARY[:-4], f"no OpFunctionEnd \\(at word {len(WORDS) - 1}\\)"),
        (BINARY[:32], "only 1 remain \\(at word 7\\)"),
        (BINARY + bytes(8), f"zeros .* \\(at word {len(WORDS)}\\)"),
        ((DATA / "cases/access-kinds.comp").read_bytes(), "GLSL source"),
        ((DATA / "cases/hlsl-matrix-flip.hlsl").read_bytes(), "HLSL"),
        ((DATA / "cases/slang-counter-buffer.slang").read_bytes(), "Slang source"),
        ((DATA / "clspv/buffers.cl").read_bytes(), "OpenCL C source"),
        (b"@compute @workgroup_size(1) fn main() {}", "WGSL"),
        (b"DXBC" + bytes(28) + b"DXIL", "DXIL"),
        (("const uint32_t a[] = {" + ",".join(f"{word:#010x}" for word in WORDS) + "};").encode(), "C array"),
        (("unsigned char a[] = {" + ", ".join(f"{byte:#04x}" for byte in BINARY) + "};").encode(), "C array"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", "Git LFS"),
        (gzip.compress(BINARY), "compressed"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (b"\x89PNG\r\n\x1a\n", "89 50 4e 47"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_gets_one_error_that_names_the_cause(data, cause):
    with pytest.raises(MalformedModuleError, match=cause):
        spvmod.load(data)


def test_every_truncation_is_noticed():
    # Up to the memory model, it is the same as a module that has just been begun.
    for count in set(range(len(WORDS))) - {spvmod.load(BINARY).entry_point().word_offset}:
        with pytest.raises(MalformedModuleError, match=r"truncated|empty"):
            spvmod.load(BINARY[: 4 * count])


def test_a_duplicate_id_gives_its_offset():
    first, second = list(spvmod.load(BINARY).types)[:2]
    words = list(WORDS)
    words[second.word_offset + 1] = first.id
    with pytest.raises(MalformedModuleError, match="defined twice") as caught:
        spvmod.load(packed(words))
    assert caught.value.word_offset == second.word_offset


def test_errors_name_the_file(tmp_path):
    (tmp_path / "empty.spv").touch()
    for name, cause in ("empty.spv", "is empty"), ("missing.spv", "No such file"), ("", "Is a directory"):
        with pytest.raises(spvmod.SpvmodError, match=f"{tmp_path / name}: .*{cause}"):
            spvmod.load(tmp_path / name)
    with pytest.raises(spvmod.LimitError):
        read_file("/dev/zero", limit=1 << 20)


@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip(), TEXT.replace(" ", "\t")], ids=range(5)
)
def test_assembly_loads_however_an_editor_saved_it(text):
    expected = spvmod.assemble(TEXT).to_bytes()
    assert spvmod.load(text.encode()).to_bytes() == spvmod.load(text).to_bytes() == expected


def test_assembly_keeps_the_version_and_ids_of_a_disassembly():
    module = spvmod.load(BINARY)
    again = spvmod.load(disassembled(module, "--raw-id"))
    assert (again.version, again.to_bytes()[20:]) == (module.version, BINARY[20:])


def test_line_ends_inside_embedded_source_survive_assembly(module):
    module.insert(Op.String, "one\r\ntwo\r\n")
    assert spvmod.load(module.disassemble()).instructions(Op.String)[0].string == "one\r\ntwo\r\n"


def test_wrong_assembly_gives_its_line():
    with pytest.raises(MalformedModuleError, match=r"line 2, .*Wrong"):
        spvmod.load("OpCapability Shader\nOpMemoryModel Wrong GLSL450\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions, and restricts links")
def test_writing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.spv", tmp_path / "link.spv"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_failed_write_leaves_every_file_as_it_was(tmp_path):
    kept = tmp_path / "kept.spv"
    kept.write_bytes(b"old")
    with pytest.raises(spvmod.FileError, match="missing/other"):
        write_files({str(kept): b"new", str(tmp_path / "missing/other"): b"new"})
    assert (list(tmp_path.iterdir()), kept.read_bytes()) == ([kept], b"old")
