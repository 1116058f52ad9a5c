import math
import random
import re
import struct

import numpy as np
import pytest
from support import OUTSIDE, SAMPLES, disassembled, glsl, sample, tool

import spvmod
from spvmod import Decoration, Op, OperandError
from spvmod.enums import Dim, FPEncoding, FunctionControl, MemoryAccess
from spvmod.grammar import operands as codec
from spvmod.grammar.generated import core, extended
from spvmod.grammar.numbers import NumberFormat
from spvmod.grammar.operands import flatten
from spvmod.grammar.syntax import ID_KINDS, enumerant_rows, extended_syntax, is_mask, syntax_of
from spvmod.ir.nodes import new_node


@pytest.mark.slow
def test_decoding_agrees_with_spirv_dis():
    for path in SAMPLES + OUTSIDE:
        module = spvmod.load(path)
        theirs = disassembled(module, "--raw-id", "--no-header").splitlines()
        ours = module.disassemble(raw_ids=True).splitlines()[3:]
        assert [re.sub(" ; Debug(Printf|Break)$", "", line) if "OpExtInst" in line else line for line in ours] == theirs


def test_our_disassembly_reassembles_to_the_same_words():
    for path in SAMPLES:
        module = spvmod.load(path)
        again = spvmod.load(module.disassemble(raw_ids=True))
        assert again.to_bytes()[20:] == module.to_bytes(byte_order="little")[20:], path
        assert again.version == module.version


def test_disassembly_with_names_reassembles_to_the_same_module():
    for path in SAMPLES[::4]:
        module = spvmod.load(path)
        again = spvmod.load(module.disassemble())
        module.renumber(), again.renumber()
        assert again.to_bytes()[20:] == module.to_bytes(byte_order="little")[20:], path


def test_any_part_has_readable_text():
    module = glsl("layout(binding = 0) buffer B { float gain; } b; void main() { b.gain *= 2.5; }")
    function, store = module.function("main"), module.instructions(Op.Store)[0]
    assert repr(store) == f"<OpStore %{store.pointer.id} %{store.object.id}>"
    assert str(module.types.find_variable("b")).startswith("%b_")
    assert function.disassemble().endswith("OpReturn\nOpFunctionEnd")
    assert function.entry_block.disassemble() in function.disassemble() in module.disassemble()
    assert "SPIR-V 1.5" in repr(module)
    function.name = "\x1b[2J\nx"
    assert str(module.instructions(Op.Name)[0]).isprintable()


class Sampler:
    """Makes up values for operands, choosing among enumerants so that their parameters are met too."""

    def __init__(self, module, seed):
        self.choose = random.Random(seed)
        self.id = module.types.get_constant(module.types.get_int(32), 7)

    def values(self, operands):
        return [value for operand in operands for value in self.value(operand.kind)]

    def value(self, kind):
        if kind in codec.PAIRS:
            return [value for part in codec.PAIRS[kind] for value in self.value(part)]
        if rows := enumerant_rows(kind):
            # Where MemoryAccess is not optional, spirv-as takes only one of its bits.
            count = min(len(rows), 2) if is_mask(kind) and kind != "MemoryAccess" else 1
            chosen = sorted(self.choose.sample(sorted(rows), count))
            parameters = [item for bit in chosen for item in codec.enumerants_of(kind, bit) or ()]
            return [sum(chosen), *(value for item in parameters for value in self.values(item.parameters))]
        return [self.id if kind in ID_KINDS else {"LiteralString": 'a "é"', "LiteralFloat": 0.5}.get(kind, 3)]


def encoded(module, opcode, values, result_id):
    words = module._editor.encode(opcode, values, module.types.get_int(32) if syntax_of(opcode).has_type else None)
    node = new_node(codec.with_result(words, result_id) if syntax_of(opcode).has_result else words)
    node._parent = module.types.get_int(32)._parent
    return node


def assert_spirv_as_agrees(module, nodes):
    """The instructions make no valid module, but spirv-as encodes each on its own merits."""
    text = module.disassemble(raw_ids=True) + "\n".join(node.disassemble(raw_ids=True) for node in nodes)
    result = tool("spirv-as", "--preserve-numeric-ids", "--target-env", "spv1.6", "-o", "-", "-", data=text.encode())
    assert not result.stderr, result.stderr.decode()
    words = [word for node in nodes for word in node._words]
    assert result.stdout[len(module.to_bytes()) :] == struct.pack(f"<{len(words)}I", *words)


@pytest.mark.parametrize("seed", range(3))
def test_every_core_opcode_encodes_and_decodes(module, seed):
    sampler, nodes = Sampler(module, seed), []
    selecting = {Op.ExtInst, Op.ExtInstWithForwardRefsKHR, Op.SpecConstantOp}
    for opcode in sorted(set(core.INSTRUCTIONS) - selecting):
        operands = syntax_of(opcode).operands
        values = sampler.values(operands)
        node = encoded(module, opcode, values, 1000 + len(nodes))
        assert list(node.operands) == values, node
        assert len({item.name for item in operands}) == len(operands), node
        named = [(node.get_operand(item.name), node.get_parameters(item.name)) for item in operands]
        assert list(codec.flatten(named)) == values, node
        nodes.append(node)
    # spirv-as checks the operands of these few.
    checked = {Op.TypeInt, Op.TypeFloat, Op.ExtInstImport}
    assert_spirv_as_agrees(module, [node for node in nodes if node.opcode not in checked])


@pytest.mark.parametrize("family", sorted(extended.SETS))
def test_every_extended_instruction_encodes_and_decodes(module, family):
    versions = {"GLSL.std": ".450", "TOSA": ".001000.1", "NonSemantic.ClspvReflection": ".7"}
    versions |= {"NonSemantic.VkspReflection": ".5"}
    versions |= dict.fromkeys(["OpenCL.DebugInfo", "NonSemantic.Shader.DebugInfo", "Arm.MotionEngine"], ".100")
    imported, sampler, nodes = module.require_import(family + versions.get(family, "")), Sampler(module, 0), []
    for number, row in extended.SETS[family].items():
        operands = extended_syntax(family, number).operands[: len(row[1].split())]
        values = [imported, number, *sampler.values(operands)]
        nodes.append(encoded(module, Op.ExtInst, values, 1000 + number))
        assert (nodes[-1].extended_name, list(nodes[-1].operands)) == (row[0], values)
    assert_spirv_as_agrees(module, nodes)


def test_operands_have_names():
    module = glsl("layout(binding = 0) buffer B { float x[4]; }; void main() { x[1] = pow(x[0], 3.0); }")
    store = module.instructions(Op.Store)[0]
    assert [index.value for index in store.pointer.indexes] == [0, 1]
    assert (store.object.extended_name, store.object.get_operand("y").value) == ("Pow", 3.0)
    assert store.memory_access is None
    with pytest.raises(OperandError, match="it has pointer, object"):
        store.condition  # noqa: B018


def test_literals_are_as_wide_as_their_type():
    switch = sample("cases/switch-64-bit").instructions(Op.Switch)[0]
    assert max(abs(literal) for literal, _ in switch.targets) >= 1 << 32
    assert all(isinstance(label, spvmod.Block) for _, label in switch.targets)


def test_a_specialization_operation_embeds_another_opcodes_operands(written):
    module = written(
        "%v = OpTypeVector %uint 2\n%2 = OpSpecConstant %uint 5\n%p = OpSpecConstantComposite %v %2 %2\n"
        "%1 = OpSpecConstantOp %uint CompositeExtract %p 1"
    )
    assert module[1].get_operand("indexes") == (1,)
    assert module[1].uses == []


def test_mask_bits_bring_operands_of_their_own():
    module = glsl("shared uint a; void main() { a = 1; }")
    store, scope = module.instructions(Op.Store)[0], module.types.get_constant(module.types.get_int(32), 2)
    store.memory_access = MemoryAccess.Aligned | MemoryAccess.MakePointerAvailable, scope.id, scope
    assert store.get_parameters("memory_access") == (scope.id, scope)
    other = module.types.get_constant(module.types.get_int(32), 5)
    scope.replace_uses_with(other)
    assert store.get_parameters("memory_access") == (scope.id, other)


def test_opencl_instructions_have_literals_and_unknown_non_semantic_sets_only_ids(written):
    module = written(
        "%3 = OpConstant %uint 1",
        preamble='%cl = OpExtInstImport "OpenCL.std"\n%own = OpExtInstImport "NonSemantic.Own"',
        body="%1 = OpExtInst %uint %cl vloadn %uint %uint 3\n%2 = OpExtInst %void %own 9 %3",
    )
    assert module[1].get_operand("n") == 3
    assert module[3].uses == [module[2]]
    assert not module[2].is_opaque


@pytest.mark.parametrize("version", [100, 102, 250])
def test_any_version_of_a_set_is_accepted(module, version):
    imported = module.require_import(f"NonSemantic.Shader.DebugInfo.{version}")
    source = module.insert(Op.ExtInst, imported, 35, module.insert(Op.String, "a.glsl"), type=module.types.get_void())
    assert (source.extended_name, source.get_operand("file").string) == ("DebugSource", "a.glsl")
    assert module.require_import("NonSemantic.Shader.DebugInfo") is imported


def test_the_grammar_is_untidy():
    declaring = [op for op in Op if op.name.startswith("Type") and syntax_of(op).has_result]
    strays = [op for op in declaring if syntax_of(op).category != "Type-Declaration"]
    assert len(strays) >= 10
    assert all(isinstance(new_node((3 << 16 | op, 1, 0)), spvmod.Type) for op in strays)
    assert (FunctionControl.None_, Dim.Dim2D, Decoration(99999).name) == (0, 1, "Unknown99999")


@pytest.mark.parametrize("width", [16, 32, 64])
def test_floats_agree_with_numpy(width):
    number, choose = NumberFormat(width, floating=True), random.Random(width)
    real, unsigned = np.dtype(f"f{width // 8}").type, np.dtype(f"u{width // 8}").type
    for _ in range(3000):
        bits = choose.getrandbits(width) >> choose.choice([0, 0, 9, width - 3])
        value = unsigned(bits).view(real)
        if np.isnan(value):
            assert math.isnan(number.value_of(bits))
            continue
        assert (number.value_of(bits), number.bits_of(value)) == (float(value), bits)
        if abs(value) < np.finfo(real).max / 2:
            for nearby in float(value) * choose.uniform(1, 1.5), float(value) + float(np.spacing(value)) / 2:
                assert number.bits_of(nearby) == real(nearby).view(unsigned)


def test_other_float_encodings():
    brain = NumberFormat(16, floating=True, encoding=FPEncoding.BFloat16KHR)
    e4m3 = NumberFormat(8, floating=True, encoding=FPEncoding.Float8E4M3EXT)
    e5m2 = NumberFormat(8, floating=True, encoding=FPEncoding.Float8E5M2EXT)
    for bits in range(0x7D):  # each is the top of a wider IEEE format
        assert e5m2.value_of(bits) == struct.unpack("<e", bytes([0, bits]))[0]
        assert brain.value_of(bits * 257) == struct.unpack("<f", bytes([0, 0, bits, bits]))[0]
    assert all(e4m3.bits_of(e4m3.value_of(bits)) == bits for bits in range(256))
    assert (e4m3.value_of(0x7E), e4m3.value_of(1)) == (448, 2**-9)
    for number, value in (e4m3, 480), (e4m3, math.inf), (e5m2, 1e5), (brain, 1e39):
        with pytest.raises(OperandError, match="does not fit"):
            number.bits_of(value)


def test_the_text_of_any_float_is_that_of_spirv_dis(module):
    choose, types = random.Random(1), module.types
    brain, e4m3, e5m2 = FPEncoding.BFloat16KHR, FPEncoding.Float8E4M3EXT, FPEncoding.Float8E5M2EXT
    for width, encoding in (16, None), (32, None), (64, None), (16, brain), (8, e4m3), (8, e5m2):
        for _ in range(400):
            bits = choose.getrandbits(width) >> choose.choice([0, width // 2]) | choose.choice([0, 0x7F << width - 8])
            types.get_constant(types.get_float(width, encoding), bits=bits)
    assert module.disassemble().splitlines()[3:] == disassembled(module, "--raw-id", "--no-header").splitlines()


def test_remembered_id_positions_are_those_of_the_grammar():
    for path in (*SAMPLES, *OUTSIDE[::8]):
        for item in spvmod.load(path).instructions():
            found = [value for value in flatten(item.operands) if isinstance(value, spvmod.Instruction)]
            assert list(item.references) == [item.type] * bool(item.type) + found, (path, item)
