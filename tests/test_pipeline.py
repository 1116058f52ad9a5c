import sys

import pytest
from support import DATA, glsl, sample

import spvmod
from spvmod import Decoration, Note, Op, ValidationError, ValidationOptions
from spvmod.toolchain.programs import call, find_program

SCALAR = """#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) uniform U { vec3 a; vec3 b; } u; shared vec3 s; void main() { s = u.b; }"""


def harmless(module):
    module.types.get_float(64)


def drop_return(module):
    module.instructions(Op.Return)[0].erase()


def mend(module):
    module.insert(Op.Return, into=module.functions[0].entry_block)


def test_a_pass_is_any_callable_and_may_leave_notes(module):
    def noting(module):
        yield Note("left alone", module.entry_point())

    notes = module.apply(harmless, noting, lambda module: 5)
    assert notes == [Note("left alone", module.entry_point())]
    assert module.types.find_float(64)
    with pytest.raises(spvmod.UsageError, match=r"InjectUserType\(\)"):
        module.apply(spvmod.passes.InjectUserType)


def test_a_pipeline_names_the_guilty_pass(module):
    with pytest.raises(ValidationError, match="the pass drop_return") as caught:
        module.apply(harmless, drop_return, mend, validate=True)
    assert (caught.value.guilty_pass, caught.value.input_invalid) == ("drop_return", False)
    assert "block" in caught.value.diagnostic


def test_an_error_says_whether_the_input_or_an_edit_is_at_fault(module):
    valid = spvmod.load(module.to_bytes())
    drop_return(valid)
    with pytest.raises(ValidationError, match="the input was valid"):
        valid.validate()
    invalid = spvmod.load(valid.to_bytes())
    for attempt in (lambda: invalid.apply(harmless, validate=True)), invalid.validate:
        with pytest.raises(ValidationError, match="already invalid") as caught:
            attempt()
        assert (caught.value.guilty_pass, caught.value.input_invalid) == (None, True)
    assert invalid.apply(harmless, mend, validate=True) == []


def test_save_validates_and_leaves_the_old_file_on_failure(module, tmp_path):
    path = tmp_path / "out.spv"
    module.save(path)
    good = path.read_bytes()
    drop_return(module)
    with pytest.raises(ValidationError):
        module.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (good, [path])
    module.save(path, validate=False)
    assert path.read_bytes() == module.to_bytes() != good


def test_the_environment_and_layout_rules_are_settable():
    module = glsl(SCALAR)
    module.validate()
    for options, cause in ({"block_layout": "std430"}, "layout rules"), ({"target_env": "vulkan1.0"}, "version 1.5"):
        with pytest.raises(ValidationError, match=cause):
            module.validate(ValidationOptions(**options))
    module.validate(ValidationOptions(block_layout="standard", flags=["--skip-block-layout"]))
    for options in {"target_env": "vulkan9"}, {"flags": ["--nonsense"]}, {"block_layout": "packed"}:
        with pytest.raises(spvmod.UsageError):
            module.validate(ValidationOptions(**options))


def test_a_vulkan_shader_meets_vulkans_rules_by_default():
    module = sample("cases/access-kinds")
    next(item for item in module.types.variables if item.slot).undecorate(Decoration.Binding)
    with pytest.raises(ValidationError, match="VUID"):
        module.validate()


def test_kernels_and_opengl_shaders_are_not_held_to_vulkans_rules():
    kernel = spvmod.Module(
        addressing_model=spvmod.enums.AddressingModel.Physical64, memory_model=spvmod.enums.MemoryModel.OpenCL
    )
    kernel.require_capability(spvmod.Capability.Linkage)
    kernel.validate()
    vertex = glsl("void main() { gl_Position = vec4(gl_VertexIndex); }", "vert")
    vertex.types.find_builtin(spvmod.BuiltIn.VertexIndex).decorate(Decoration.BuiltIn, spvmod.BuiltIn.VertexId)
    vertex.validate()


@pytest.fixture
def no_programs(monkeypatch, tmp_path):
    real = find_program("spirv-val")
    for name in "SPVMOD_TOOLS", "VULKAN_SDK":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return real


def test_only_validation_needs_an_outside_program(no_programs, tmp_path):
    module = spvmod.load(DATA / "slang/typed_loads.spv")
    module.apply(spvmod.passes.InjectUserType())
    assert b"byteaddressbuffer" in module.to_bytes()
    with pytest.raises(spvmod.ToolError, match=r"spirv-val is not .*`spvmod setup`"):
        module.save(tmp_path / "out.spv")
    assert list(tmp_path.iterdir()) == [], "nothing is written or downloaded"


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links, and expects the cache folder of Linux")
@pytest.mark.parametrize(
    ("name", "value", "folder"),
    [
        ("SPVMOD_TOOLS", "tools", "tools"),
        ("PATH", "bin", "bin"),
        ("VULKAN_SDK", "sdk", "sdk/bin"),
        ("XDG_CACHE_HOME", "cache", "cache/spvmod/programs/bin"),
    ],
)
def test_where_the_validator_is_found(no_programs, monkeypatch, tmp_path, module, name, value, folder):
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "spirv-val").symlink_to(no_programs)
    monkeypatch.setenv(name, str(tmp_path / value))
    assert find_program("spirv-val") == str(tmp_path / folder / "spirv-val")
    module.validate()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no user ids")
def test_a_user_without_a_home_folder_finds_the_validator(monkeypatch):
    expected = find_program("spirv-val")
    for name in "HOME", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("os.getuid", lambda: 1_234_567)  # in no password file
    assert find_program("spirv-val") == expected


def test_a_crash_is_told_from_a_high_status():
    assert call("/bin/sh", ["-c", "exit 251"])[0] == 251
    with pytest.raises(spvmod.ToolError, match="was ended by the signal SIGKILL"):
        call("/bin/sh", ["-c", "kill -KILL $$"])
