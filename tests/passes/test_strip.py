import re

import pytest
from support import DATA, command, disassembled, glsl, sample

import spvmod
from spvmod import Decoration, Op
from spvmod.passes import InjectUserType, Strip

DEBUG = r"Op(Source|Name|MemberName|Line|NoLine|ModuleProcessed)|Debug(?!Printf)"


def stripped(module, **options):
    notes = module.apply(Strip(**options), validate=True)
    return disassembled(module), [str(note) for note in notes]


@pytest.mark.parametrize("name", ["kernels/saxpy", "cases/debug-info-forward-refs", "slang/linked_list-g2"])
def test_debug_information_goes_and_code_stays(name):
    module = sample(name)
    assert re.search(DEBUG, disassembled(module))
    code = list(module.instructions(Op.Load, Op.Store, Op.Label))
    text, notes = stripped(module)
    assert not re.search(DEBUG + "|OpString|non_semantic_info|relaxed_extended", text) and not notes
    assert code == list(module.instructions(Op.Load, Op.Store, Op.Label))


def test_the_constants_that_only_debug_information_used_go_with_it():
    module = sample("cases/debug-info-forward-refs")
    assert "OpConstant %uint 5349" in disassembled(module)  # the storage class in a DebugTypePointer
    assert "OpConstant %uint 5349" not in stripped(module)[0]


def test_printf_stays_with_its_string_unless_named():
    module = sample("cases/mixed-stage-shared-function")
    text, _ = stripped(module)
    assert 'OpString "slot %u"' in text and "NonSemantic.DebugPrintf" in text and "OpName" not in text
    text, _ = stripped(module, sets=["DebugPrintf"])
    assert not re.search("OpString|OpExtInst|non_semantic", text)


def test_clspv_reflection_after_the_last_function_is_stripped_by_set_only():
    module = sample("clspv/arg_info")
    reflection = lambda text: re.findall(r"OpExtInst .*|OpString .*", text)  # noqa: E731
    before = reflection(disassembled(module, "--raw-id"))
    stripped(module)
    assert reflection(disassembled(module, "--raw-id")) == before
    assert not reflection(stripped(module, sets="NonSemantic.ClspvReflection")[0])


def test_names_can_stay():
    text, _ = stripped(sample("kernels/saxpy"), keep_names=True)
    assert "OpName" in text and "OpLine" not in text and "OpSource" not in text


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
def test_hlsl_reflection_goes_with_its_extensions(version):
    source = "layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer C { uint c; };"
    source += "void main() { a[c] = 1; }"
    module = glsl(source, version=version)
    module.apply(InjectUserType({(0, 0): "RWByteAddressBuffer"}))
    module.types.find_variable("A").decorate(Decoration.CounterBuffer, module.types.find_variable("C"))
    assert "SPV_GOOGLE" in stripped(module.copy())[0]
    text, _ = stripped(module, debug=False, reflection=True)
    assert not re.search("GOOGLE|CounterBuffer", text) and "OpName" in text


def test_a_set_that_is_absent_gets_a_note_and_a_semantic_one_an_error():
    module = sample("kernels/pow-domain")
    assert "GLSL.std.450" in stripped(module, sets=["DebugPrintf"])[1][0]
    with pytest.raises(spvmod.UsageError, match="part of what the module computes"):
        Strip(sets=["GLSL.std.450"])(module)


def test_a_string_that_an_unknown_instruction_may_use_stays():
    module = sample("kernels/saxpy")
    (string,) = module.instructions(Op.String)
    module.insert(Op(0xFFF0), string.id)
    Strip()(module)
    assert list(module.instructions(Op.String)) == [string] and not module.instructions(Op.Line)


@pytest.mark.slow
def test_command_line(tmp_path):
    source = DATA / "cases/mixed-stage-shared-function.spv"
    result = command(
        "rewrite", source, "-o", tmp_path / "o.spv", "-p", "strip:keep-names,reflection,sets=[DebugPrintf]"
    )
    assert result.returncode == 0, result.stderr
    text = disassembled(spvmod.load(tmp_path / "o.spv"))
    assert "OpName" in text and "Printf" not in text
