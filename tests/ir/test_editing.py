import pytest
from support import disassembled, glsl, sample

import spvmod
from spvmod import Capability, Decoration, EditError, ExecutionMode, Op, OperandError, Section, StorageClass

SOURCE = """
layout(binding = 0) buffer B { float x; float y; } b;
float twice(float v) { return v + v; }
void main() { if (b.x > 0) b.y = twice(b.x) * 3.0; }
"""
GROUPS = {
    "annotations": """OpDecorate %9 RelaxedPrecision
        OpDecorate %9 Volatile
        %9 = OpDecorationGroup
        OpGroupDecorate %9 %1 %2
        OpDecorate %8 Offset 16
        %8 = OpDecorationGroup
        OpGroupMemberDecorate %8 %3 0 %4 0""",
    "declarations": """%p = OpTypePointer Private %float
        %1 = OpVariable %p Private
        %2 = OpVariable %p Private
        %3 = OpTypeStruct %uint
        %4 = OpTypeStruct %uint""",
}


@pytest.mark.parametrize("minor", range(7))
def test_a_module_is_built_from_nothing(shader, minor):
    module = shader((1, minor))
    module.validate()
    assert "OpExecutionMode %3 LocalSize 1 1 1" in disassembled(module)
    assert spvmod.load(module.to_bytes()).version == (1, minor)


def test_functions_and_blocks():
    module = glsl(SOURCE)
    main, twice = module.function("main"), module.function("twice")
    header, body, merge = main.blocks
    assert (header.successors, header.merge.merge_block, body.merge) == ((body, merge), merge, None)
    assert (merge.terminator.opcode, twice.parameters[0].name) == (Op.Return, "v")
    assert [call.block for call in twice.uses] == [body]
    with pytest.raises(spvmod.NotFoundError, match="main, twice"):
        module.function("other")


def test_the_four_primitives():
    module = glsl(SOURCE)
    (product,) = module.instructions(Op.FMul)
    negated = module.insert(Op.FNegate, product, type=product.type, after=product)
    product.replace_uses_with(negated)
    assert (product.uses, [user.opcode for user in negated.uses]) == ([negated], [Op.Store])
    negated.operand = product.operand_1
    product.erase()
    assert (product.is_erased, negated.block, negated.following.opcode) == (
        True,
        module.function("main").blocks[1],
        Op.AccessChain,
    )
    assert "OpFMul" not in disassembled(module)
    module.validate()


def test_a_refused_edit_changes_nothing():
    module = glsl(SOURCE)
    (product,), before = module.instructions(Op.FMul), module.to_bytes()
    for error, edit in [
        (EditError, product.erase),
        (EditError, module.function("twice").erase),
        (EditError, lambda: module.insert(Op.Return)),
        (EditError, lambda: module.insert(Op.TypeBool, before=product)),
        (OperandError, lambda: module.insert(Op.FNegate, 1.0, type=product.type, before=product)),
        (OperandError, lambda: module.insert(Op.FAdd, product, type=product.type, after=product)),
        (OperandError, lambda: product.set_operand("operand_1", glsl(SOURCE).types.constants[0])),
        (OperandError, lambda: product.decorate(Decoration.Binding)),
        (OperandError, lambda: product.decorate(Decoration.Offset, 0, member=0)),
    ]:
        with pytest.raises(error):
            edit()
        assert module.to_bytes() == before


def test_iteration_is_safe_under_editing():
    module = glsl(SOURCE)
    seen = []
    for line in module.instructions(Op.Line):
        seen.append(line)
        module.erase(*module.instructions(Op.Line))
    assert len(seen) == 1


def test_naming_and_decorating_are_not_uses_and_go_with_their_target(shader):
    module = shader((1, 5))
    variable = module.types.create_private_variable(module.types.get_float(32), name="lonely")
    variable.decorate(Decoration.RelaxedPrecision)
    assert variable.uses == [module.entry_point()]
    variable.erase()
    assert (module.instructions(Op.Name, Op.Decorate), module.entry_point().interface) == ([], ())
    module.validate()


def test_the_id_forms_use_ids(shader):
    module = shader((1, 6))
    types, u32 = module.types, module.types.get_int(32)
    data, counter = (types.create_storage_buffer(types.get_struct([u32]), set=0, binding=at) for at in (0, 1))
    data.decorate(Decoration.CounterBuffer, counter)
    size = types.get_constant(u32, 2)
    module.erase(*module.entry_point().execution_modes)
    mode = module.set_execution_mode(module.entry_point(), ExecutionMode.LocalSizeId, size, size, size)
    assert (mode.opcode, size.uses) == (Op.ExecutionModeId, [mode])
    assert data.get_decoration(Decoration.CounterBuffer) is counter
    module.validate()
    with pytest.raises(EditError, match="OpDecorateId"):
        counter.erase()


def test_globals_stay_in_order_of_definition(module, types):
    u32 = types.get_int(32)
    variable = types.create_private_variable(u32, initializer=types.get_constant(u32, 1))
    variable.initializer = types.get_constant(u32, 2)
    types.get_array(u32, 3).length.replace_uses_with(types.get_constant(u32, 4))
    order = list(module.section(Section.GLOBALS))
    assert all(order.index(used) < order.index(item) for item in order for used in item.references)
    module.validate()


def test_a_decoration_replaces_its_earlier_value(module, types):
    variable = types.create_storage_buffer(types.get_struct([types.get_int(32)]), set=0, binding=0)
    variable.decorate(Decoration.Binding, 5)
    assert disassembled(module).count("Binding") == 1
    assert (types.find_variable(binding=0), types.find_variable(binding=5)) == (None, variable)


def test_decorations_arrive_through_groups(written):
    module = written(**GROUPS)
    assert {item.kind for item in module[1].decorations} == {Decoration.RelaxedPrecision, Decoration.Volatile}
    assert module.types.find_struct([module.types.get_int(32)], offsets=[16]) is module[3]
    module[8].decorate(Decoration.Offset, 32)
    assert module.types.find_struct([module.types.get_int(32)], offsets=[32]) is module[3]


def test_editing_one_target_leaves_the_groups_other_targets_alone(written):
    module = written(**GROUPS)
    module[1].undecorate(Decoration.Volatile)
    module[3].decorate(Decoration.Offset, 4, member=0)
    again = spvmod.load(module.to_bytes())
    assert [len(again[index].decorations) for index in (1, 2)] == [1, 2]
    assert [again[index].get_decoration(Decoration.Offset, member=0) for index in (3, 4)] == [4, 16]
    module.erase(module[2], module[4])
    assert module.instructions(Op.GroupDecorate, Op.GroupMemberDecorate) == []
    module.validate()


def test_a_copy_has_the_names_and_decorations_of_the_original(written):
    module = written(**GROUPS)
    module[1].name = "first"
    copy = module.insert_copy(module[1])
    assert (copy.name, copy.has_decoration(Decoration.Volatile), copy.storage_class) == (
        "first",
        True,
        StorageClass.Private,
    )


def test_an_instruction_brings_its_capability_and_extension(shader):
    module = shader((1, 3), spvmod.ExecutionModel.Fragment)
    module.insert(Op.DemoteToHelperInvocation, before=module.instructions(Op.Return)[0])
    assert module.has_capability(Capability.DemoteToHelperInvocation)
    assert module.extensions == ("SPV_EXT_demote_to_helper_invocation",)
    module.validate()


def test_ids_stay_until_renumbering_is_asked_for():
    module = sample("cases/debug-info-forward-refs")
    before = {item.id: item for item in module.instructions() if item.id}
    module.types.get_float(64).erase()
    assert all(module[key] is item for key, item in before.items())
    module.renumber()
    assert [item.id for item in module.instructions() if item.id] == list(range(1, module.bound))
    module.validate()


def test_a_long_phi_follows_the_splits_of_its_predecessors():
    cases = range(1, 50)
    module = spvmod.assemble(
        """OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %one = OpConstant %uint 1
        %main = OpFunction %void None %fn %entry = OpLabel OpSelectionMerge %merge None OpSwitch %one %merge """
        + "".join(f"{k} %case{k} " for k in cases)
        + "".join(f"%case{k} = OpLabel %x{k} = OpIAdd %uint %one %one OpBranch %merge " for k in cases)
        + "%merge = OpLabel %phi = OpPhi %uint %one %entry "
        + "".join(f"%x{k} %case{k} " for k in cases)
        + "OpReturn OpFunctionEnd"
    )
    (phi,), sums = module.instructions(Op.Phi), module.instructions(Op.IAdd)
    for at, item in enumerate([*sums, *sums]):
        assert phi in spvmod.split_block(item).uses
        if at == 20:
            phi.incoming = phi.incoming[::-1]
    assert all(value.block is block for value, block in phi.incoming if value in sums)
    sums[0].replace_uses_with(sums[0].operand_1)
    assert not sums[0].uses and module.copy().to_bytes() == module.to_bytes()
    module.validate()
