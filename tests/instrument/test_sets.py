"""Modules that share one record buffer, and modules whose buffers keep out of each other's way."""

import json
import struct

import attrs
import pytest
import support
from instrument.kit import FOUR

import spvmod
from spvmod import Manifest, RecordSet, passes, runtime
from spvmod.instrument.format.structuring import structure
from spvmod.instrument.placement.record_set import PartSet
from spvmod.instrument.placement.relocatable import Needs, Part

VERTEX = """layout(binding = 0) uniform V { vec4 bones[2]; } v;
    layout(set = 1, binding = 0) uniform W { vec4 shift; } w;
    void main() { gl_Position = v.bones[gl_VertexIndex] + w.shift; }"""
FRAGMENT = """layout(binding = 1) uniform F { vec4 lights[4]; int which; } f;
    layout(location = 0) out vec4 color;
    void main() { color = f.lights[f.which]; }"""


def checked(source, stage):
    module = support.glsl(source, stage)
    module.apply(passes.CheckBounds())
    return module


def slots(module):
    return {item.name: item.slot for item in module.types.variables if item.slot}


@pytest.fixture
def stages(tmp_path):
    support.glsl(VERTEX, "vert").save(tmp_path / "v.spv")
    support.glsl(FRAGMENT, "frag").save(tmp_path / "f.spv")
    return tmp_path / "v.spv", tmp_path / "f.spv"


def rewritten(*arguments):
    done = support.command("rewrite", "-p", "check-bounds", *arguments)
    assert done.returncode == 0, done.stderr


def test_stages_with_buffers_of_their_own_get_slots_that_collide_with_nothing(stages, tmp_path):
    rewritten(*stages, support.DATA / "kernels/saxpy.spv", "-o", tmp_path / "out")
    found = {}
    for name in ("v", "f", "saxpy"):
        module, manifest = (
            spvmod.load(tmp_path / f"out/{name}.spv"),
            Manifest.load(tmp_path / f"out/{name}.manifest.json"),
        )
        manifest.check_module(module)
        assert (manifest.version, slots(module)["spvmod.records"]) == (1, (manifest.set, manifest.binding))
        found[name] = manifest.set, manifest.binding
    assert found == {"v": (2, 0), "f": (2, 1), "saxpy": (1, 0)}


def test_rewrite_shares_one_buffer_when_asked(stages, tmp_path):
    rewritten(*reversed(stages), "-o", tmp_path / "out", "--share-records")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["f.spv", "records.manifest.json", "v.spv"]
    manifest = Manifest.load(tmp_path / "out/records.manifest.json")
    assert (manifest.version, manifest.set, manifest.binding) == (2, 2, 0)
    assert set(manifest.features) == {"vertexPipelineStoresAndAtomics", "fragmentStoresAndAtomics"}
    for member in manifest.modules:
        module = spvmod.load(tmp_path / "out" / member.name)
        module.validate()
        manifest.check_module(module)
        assert slots(module)["spvmod.records"] == (2, 0)
    page, document = (support.ROOT / "docs/formats.md").read_text(), manifest.to_dict()
    assert [key for key in (*document, *document["modules"][0]) if f"`{key}`" not in page] == []


def test_a_set_with_a_failed_module_is_not_written(stages, tmp_path):
    (tmp_path / "broken.spv").write_bytes(stages[0].read_bytes()[:40])
    done = support.command("rewrite", *stages, tmp_path / "broken.spv", "-o", tmp_path / "out", "--share-records")
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert "nothing was written" in done.stderr


def test_sources_in_a_folder_are_never_replaced_by_their_binaries(tmp_path):
    text = support.disassembled(support.sample("kernels/saxpy"))
    for name in ("a.spvasm", "b.spvasm", "text.spv"):
        (tmp_path / name).write_text(text)
    assert support.command("rewrite", "a.spvasm", "b.spvasm", "-o", ".", "-p", "strip", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.spv").read_bytes() == (tmp_path / "b.spv").read_bytes() != text.encode()
    refused = support.command("rewrite", "a.spvasm", "text.spv", "-o", ".", cwd=tmp_path)
    assert refused.returncode and "would replace" in refused.stderr
    assert {(tmp_path / name).read_text() for name in ("a.spvasm", "b.spvasm", "text.spv")} == {text}


@pytest.mark.parametrize("way", [{"address": 0x7F00_0000_1000}, {"address_spec_id": 900}], ids=["constant", "spec"])
def test_reaching_the_buffer_by_address_changes_no_layout_and_stays_valid(way):
    records = RecordSet(**way)
    for path in support.SAMPLES[len(way) :: 9]:
        module = spvmod.load(path)
        if support.is_valid(module) and module.has_capability(spvmod.Capability.Shader):
            before = slots(module), module.version
            module.apply(*(kind() for kind in FOUR))
            records.add(module, path.name)
            module.validate()
            assert (slots(module), module.version) == before
    manifest = records.manifest()
    assert (manifest.set, manifest.address_spec_id) == (None, way.get("address_spec_id"))
    assert len(manifest.modules) > 10 and "bufferDeviceAddress" in manifest.features


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"set": 0, "binding": 1}, spvmod.EditError, "which the shader uses"),
        ({"address_spec_id": 6}, spvmod.EditError, "SpecId 6"),
        ({"max_size": 20}, spvmod.LimitError, "20 bytes"),
    ],
)
def test_a_module_that_cannot_join_stays_as_it_was(options, error, message):
    module, records = checked("layout(constant_id = 7) const int n = 1;\n" + FRAGMENT, "frag"), RecordSet(**options)
    before = module.to_bytes(), records.manifest()
    with pytest.raises(error, match=message):
        records.add(module)
    assert (module.to_bytes(), records.manifest()) == before


@pytest.mark.parametrize(
    "options", [{"set": 1, "address": 64}, {"address": 6}, {"address_spec_id": -1}, {"log_size": 0}]
)
def test_wrong_options_are_refused(options):
    with pytest.raises(spvmod.UsageError):
        RecordSet(**options)


def test_a_module_in_a_set_takes_no_more_probes_and_joins_no_other():
    module = checked(FRAGMENT, "frag")
    RecordSet().add(module)
    with pytest.raises(spvmod.EditError, match="instrumented already"):
        module.apply(passes.Coverage())
    with pytest.raises(spvmod.EditError, match="in a set already"):
        RecordSet().add(module)


def test_a_part_that_was_stored_gives_the_same_code_and_manifest():
    whole, parted = RecordSet(address=4096), PartSet(address=4096)
    for source, stage in ((VERTEX, "vert"), (FRAGMENT, "frag")):
        whole.add(module := checked(source, stage), stage)
        part = Part.of(checked(source, stage), by_address=True)
        assert structure(json.loads(json.dumps(attrs.asdict(part.needs))), Needs) == part.needs
        assert parted.place(part, stage) == module.to_bytes()
    assert parted.manifest() == whole.manifest()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda document: document.pop("modules"), "lacks `modules`"),
        (lambda document: document["modules"][1].update(base=5), "overlaps"),
        (lambda document: document["modules"][1].update(first_site=0), "does not follow on"),
        (lambda document: document.update(binding=None), "its binding"),
    ],
)
def test_a_damaged_manifest_is_refused(tmp_path, damage, message):
    records = RecordSet()
    for source, stage in ((VERTEX, "vert"), (FRAGMENT, "frag")):
        records.add(checked(source, stage), stage)
    damage(document := records.manifest().to_dict())
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(spvmod.FileError, match=message):
        Manifest.load(tmp_path / "m.json")


@pytest.mark.parametrize("flags", [("-g",), ()], ids=["with lines", "without"])
def test_one_report_blames_the_right_stage_of_a_draw(flags):
    position = "vec4(vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2) * 2.0 - 1.0, 0.5, 1)"
    vertex = support.glsl(VERTEX.replace("w.shift", position), "vert", flags=flags)
    buffers = {(0, 0): bytes(32), (0, 1): bytes(64) + struct.pack("<i", 4)}
    result = runtime.draw(
        support.glsl(FRAGMENT, "frag", flags=flags),
        vertex=vertex,
        size=(3, 2),
        buffers=buffers,
        passes=[passes.CheckBounds()],
    )
    found = [(item.module_name, item.invocation.stage, item.count, item.values) for item in result.findings]
    assert sorted(found) == [
        ("fragment", "fragment", 6, {"index": 4, "length": 4}),
        ("vertex", "vertex", 1, {"index": 2, "length": 2}),
    ]


@pytest.mark.parametrize("ending", ["discard", "demote", "terminateInvocation"])
def test_a_fragment_that_is_thrown_away_still_records(ending):
    head = "#extension GL_EXT_demote_to_helper_invocation : require\n#extension GL_EXT_terminate_invocation : require\n"
    source = head + FRAGMENT.replace("]; }", f"]; if (gl_FragCoord.x < 2) {ending}; }}")
    buffers, steps = {(0, 1): bytes(64) + struct.pack("<i", 4)}, [passes.CheckBounds(), passes.Coverage()]
    result = runtime.draw(support.glsl(source, "frag"), size=(3, 2), buffers=buffers, passes=steps)
    assert [item.count for item in result.findings] == [6]
    assert [block.count for block in result.report.blocks] == [6, 4, 2]
