"""Damaged manifests, record buffers and modules, and text from a module that tries to be more than text."""

import contextlib
import json
import random
import struct
from pathlib import Path

import pytest
import support
from instrument.kit import FOUR, kernel, manifest, storage, u32

import spvmod
from spvmod import CallGraph, ControlFlow, Manifest, Op, Report, passes, runtime

STORED = Path(__file__).parent / "version-1"
ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    8,
    16,
    64,
    999,
    2**32 - 1,
    2**70,
    1.5,
    "",
    "log",
    "check",
    "float",
    "address",
    "%s%c%a%999.999f%v4p",
    "\ud800",
    [],
    [[]],
    {},
]


def places(item):
    keys = item if isinstance(item, dict) else range(len(item)) if isinstance(item, list) else ()
    return [place for key in keys for place in [(item, key), *places(item[key])]]


def use(found, data):
    report = Report.decode(found, data)
    json.dumps(report.to_dict(), allow_nan=False)
    report.to_lcov().encode()


def test_a_damaged_manifest_raises_only_spvmod_errors(tmp_path):
    rng, text, data = (
        random.Random(1),
        (STORED / "shader.manifest.json").read_text(),
        (STORED / "records.bin").read_bytes(),
    )
    opened = 0
    for _ in range(700):
        document = json.loads(text)
        for holder, key in rng.sample(places(document), rng.randint(1, 2)):
            holder[key] = rng.choice(ODD)
        (tmp_path / "m.json").write_text(json.dumps(document))
        with contextlib.suppress(spvmod.SpvmodError):
            found = Manifest.load(tmp_path / "m.json")
            use(found, data)
            found.initial_contents([(0, 4)], {(0, 0): 1})
            opened += 1
    assert 20 < opened < 600


@pytest.mark.parametrize(
    "data", [b"", b"\xff\xfe\x00", b"[]", b"[" * 100_000, b'{"format": "spvmod-manifest", "version": 1}'], ids=range(5)
)
def test_a_file_that_is_no_manifest(tmp_path, data):
    (tmp_path / "m.json").write_bytes(data)
    with pytest.raises(spvmod.FileError, match="not a usable manifest"):
        Manifest.load(tmp_path / "m.json")


def test_a_damaged_record_buffer_raises_only_spvmod_errors():
    rng, found, opened = random.Random(2), Manifest.load(STORED / "shader.manifest.json"), 0
    for _ in range(500):
        data = bytearray((STORED / "records.bin").read_bytes())
        for _ in range(rng.randint(1, 30)):
            word = rng.choice([0, 2**32 - 1, 0x7FF00000, 0x7FC00000, rng.randrange(30), rng.getrandbits(32)])
            struct.pack_into("<I", data, 4 * rng.randrange(3, len(data) // 4), word)
        with contextlib.suppress(spvmod.FileError):
            use(found, data)
            opened += 1
    assert 100 < opened < 500


def damaged(rng, data):
    words = list(struct.unpack(f"<{len(data) // 4}I", data))
    starts = [item.word_offset for item in spvmod.load(data).instructions()]
    for _ in range(rng.randint(1, 2)):
        start = rng.choice(starts[rng.choice([0, len(starts) // 2]) :])
        at = start + rng.randrange(words[start] >> 16)
        if at == start:
            words[at] = words[at] & 0xFFFF0000 | words[rng.choice(starts)] & 0xFFFF
        else:
            words[at] = rng.choice([0, 2**32 - 1, words[at] ^ 1, *(rng.randrange(words[3]) for _ in range(5))])
    return struct.pack(f"<{len(words)}I", *words)


@pytest.mark.parametrize("step", FOUR)
def test_a_damaged_module_raises_only_spvmod_errors(step):
    sources = [
        spvmod.load(path).to_bytes(byte_order="little")
        for path in support.SAMPLES
        if path.stat().st_size < 3000 and path.parent.name != "clspv"
    ]
    rng, done = random.Random(step.__name__), 0
    for _ in range(400):
        data = damaged(rng, rng.choice(sources))
        with contextlib.suppress(spvmod.SpvmodError):
            module = spvmod.load(data)
            module.apply(step())
            manifest(module).to_json()
            done += 1
    assert 100 < done < 400


HOSTILE = '\x1b[31m[bold red]x[/]"\\n&lt;\u202e\x9b\r\nend_of_record\nSF:other'


def hostile():
    body = 'a[i + 9] = 1;  // \x1b]0;title\x07 [red] \u202e\ndebugPrintfEXT("%c[2J", 27);'
    module = kernel(body, storage(a="uint"))
    for string in module.instructions(Op.String):
        if string.string.endswith(".comp"):
            string.string = HOSTILE
    module.function("main").name = module.entry_point().name = module.types.find_variable(binding=0).name = HOSTILE
    for block in module.function(HOSTILE).blocks:
        block.name = HOSTILE
    return module


def is_inert(text):
    return text.replace("\n", "").isprintable()


def test_names_and_source_lines_stay_plain_in_text_lcov_and_json(tmp_path):
    module = hostile()
    module.apply(passes.CheckBounds(), passes.LowerPrintf(log_size=100), passes.Coverage())
    module.save(tmp_path / "s.spv")
    (tmp_path / "r.bin").write_bytes(runtime.dispatch(module, buffers={(0, 0): u32(1)}).records)
    files = tmp_path / "s.manifest.json", tmp_path / "r.bin"
    text = support.command("report", *files, "--lcov", tmp_path / "c.info").stdout
    assert is_inert(text)
    assert all(part in text for part in ("[bold red]x[/]", "\\x1b]0;title", "\\x1b[2J"))
    assert "end_of_record" not in text.splitlines()
    lcov = (tmp_path / "c.info").read_text()
    assert is_inert(lcov)
    assert (lcov.splitlines().count("end_of_record"), lcov.count("\nSF:")) == (1, 1)
    as_json = support.command("report", *files, "--json").stdout
    assert is_inert(as_json)
    assert is_inert(files[0].read_text())
    assert json.loads(as_json)["findings"][0]["file"] == HOSTILE


def test_names_stay_plain_in_notes_and_dot():
    module = hostile()
    function = module.function(HOSTILE)
    for dot in (CallGraph(module).to_dot(), ControlFlow(function).to_dot(instructions=True)):
        assert is_inert(dot)
        assert "&lt;" not in dot
        unescaped = dot.replace("\\\\", "").replace('\\"', "")
        assert "\\n" not in unescaped
        assert all(line.count('"') in (0, 2) for line in unescaped.splitlines())
    probes = spvmod.Instrumenter(module)
    probes.note(function.instructions(Op.Store)[0], "unchecked")
    assert str(probes.notes[0]).isprintable()


def test_a_vector_of_no_components():
    module = kernel("a[0] = a[1] * a[2];", storage(a="vec4"))
    module.instructions(Op.FMul)[0].type.set_operand("component_count", 0)
    with pytest.raises(spvmod.SpvmodError):
        spvmod.load(module.to_bytes()).apply(passes.CheckArithmetic())


@pytest.mark.parametrize("opcode", [Op.FDiv, Op.UDiv, Op.ExtInst])
def test_arithmetic_with_a_word_too_many_gets_a_note(opcode):
    module = kernel("x[i] = sqrt(1.0 / x[i]); n[i] = 9 / n[i];", storage(x="float", n="uint"))
    words = list(struct.unpack(f"<{len(binary := module.to_bytes()) // 4}I", binary))
    at = module.instructions(opcode)[0].word_offset
    words.insert(at + (words[at] >> 16), 1)
    words[at] += 1 << 16
    notes = spvmod.load(struct.pack(f"<{len(words)}I", *words)).apply(passes.CheckArithmetic())
    assert [(note.instruction.opcode, "more operands" in note.message) for note in notes] == [(opcode, True)]


def test_a_vector_of_absurd_length_is_refused_before_it_is_masked():
    module = kernel("x[0] = x[i];", storage(x="vec2"), version=(1, 3))
    module.types.find_vector(module.types.get_float(32), 2).component_count = 0xFFFFFFFF
    with pytest.raises(spvmod.LimitError, match="elements"):
        module.apply(passes.CheckBounds())
