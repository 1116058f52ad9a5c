"""Each structural edit, applied wherever it can be in the output of real compilers, leaves a valid module."""

import contextlib

import pytest
from edit.reshape.kit import check_valid, real_binaries

import spvmod
from spvmod import Decoration, EditError, Op, StorageClass
from spvmod.edit.building.call import shaped_like
from spvmod.ir.type_kinds import types_within


def inline_everything(module):
    for function in spvmod.CallGraph(module).reachable(*module.functions):
        for call in function.instructions(Op.FunctionCall):
            spvmod.inline_call(call)
            yield call


def clone_and_add_parameters(module):
    for call in module.instructions(Op.FunctionCall)[:20]:
        call.callee = spvmod.clone_function(call.callee)
        yield spvmod.add_parameter(call.callee, module.types.get_float(32), 1.5, name="extra")


def plain_structs(module):
    """Without those whose size or members Vulkan fixes."""
    structs = [type for type in module.types if type.is_struct and type.parts]
    fixed = [item.resource_type for item in module.types.variables if item.storage_class.name in ("Input", "Output")]
    fixed = {part for type in fixed for part in types_within(type)}
    return [type for type in structs if type not in fixed and not type.has_decoration(Decoration.BuiltIn, member=0)]


def add_members(module):
    matrix = module.types.get_matrix(module.types.get_vector(module.types.get_float(32), 3), 2)
    has_choices = module.has_capability(spvmod.Capability.VariablePointersStorageBuffer)  # which matrices forbid
    for struct in plain_structs(module):
        with contextlib.suppress(EditError):
            yield spvmod.add_member(struct, "added", matrix.column_type if has_choices else matrix, index=0)


def remove_members(module):
    for struct in plain_structs(module):
        for member in reversed(range(struct.member_count - 1)):
            with contextlib.suppress(EditError):
                yield spvmod.remove_member(struct, member)


def widen_members(module):
    types = module.types
    for struct in plain_structs(module):
        for member, type in enumerate(struct.parts):
            if type.is_scalar and not type.is_bool and type.width == 32:
                wide = types.get_float(64) if type.is_float else types.get_int(64, signed=type.is_signed)
                with contextlib.suppress(EditError):
                    yield spvmod.retype_member(struct, member, wide)


def widen_locals(module):
    types = module.types
    for variable in module.instructions(Op.Variable)[:60]:
        type = variable.data_type
        if variable.storage_class.name in ("Function", "Private") and (type.is_scalar or type.is_vector):
            wide = types.get_float(64) if type.scalar_type.is_float else types.get_int(64, signed=type.is_signed)
            with contextlib.suppress(EditError):
                yield spvmod.retype_variable(variable, shaped_like(types, wide, type))


def move_variables(module):
    moves = {"Function": StorageClass.Private, "Uniform": StorageClass.StorageBuffer, "Workgroup": StorageClass.Private}
    for variable in module.instructions(Op.Variable)[:60]:
        if variable.storage_class.name in moves:
            with contextlib.suppress(EditError):
                yield spvmod.retype_variable(variable, storage_class=moves[variable.storage_class.name])


def redirect_variables(module):
    for old in module.types.variables:
        if old.storage_class.name in ("Private", "UniformConstant") and old.opcode == Op.Variable:
            new = module.insert_copy(old)
            try:
                yield spvmod.replace_variable(old, pointer=lambda b, indexes, new=new: b.access_chain(new, *indexes))
            except EditError:
                new.erase()


EDITS = [
    *(inline_everything, clone_and_add_parameters, add_members, remove_members, widen_members, widen_locals),
    *(move_variables, redirect_variables),
]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_keeps_real_modules_valid(edit):
    count = 0
    for path, binary in real_binaries(step=9).items():
        module = spvmod.load(binary)
        if edits := len(list(edit(module))):
            count += edits
            check_valid(module, path)
    assert count >= 3
