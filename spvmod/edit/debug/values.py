"""Adding debug instructions, and keeping those about a variable or value true when it is replaced or removed."""

from spvmod.edit.blocks import code_point
from spvmod.enums import Op
from spvmod.grammar.syntax import extended_rows, extended_syntax
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable


def add_debug(model: Instruction, name: str, *arguments: Instruction | int | str, **where: Instruction) -> Instruction:
    """Add an instruction of the same debug set as `model`. Strings, and numbers where it takes ids, are declared."""
    module, types = model.module, model.module.types
    number = next(number for number, row in extended_rows(model.set_name).items() if row[0] == name)
    kinds = [operand.kind for operand in extended_syntax(model.set_name, number).operands]
    operands: list[Instruction | int] = []
    for at, argument in enumerate(arguments):
        if isinstance(argument, str):
            present = (item for item in module.instructions(Op.String) if item.string == argument)
            argument = next(present, None) or module.insert(Op.String, argument)
        elif isinstance(argument, int) and kinds[min(at, len(kinds) - 1)] == "IdRef":
            argument = types.get_constant(types.get_int(32), argument)
        operands.append(argument)
    return module.insert(Op.ExtInst, model.operands[0], number, operands, type=model.result_type, **where)  # type: ignore[arg-type]


def real_uses(value: Instruction) -> list[Instruction]:
    """The code that uses a value, without debug instructions."""
    return [user for user in value.uses if user.block and not debug_name(user)]


def replace_value(old: Instruction, new: Instruction) -> None:
    """`replace_uses_with`, where `new` may come after the debug instructions about `old`."""
    if old.opcode == Op.FunctionParameter and new.block and (following := new.following):
        for user in old.uses:
            if debug_name(user) and old.function and user.block is old.function.entry_block and user is not following:
                old.module.move(user, before=code_point(following) if isinstance(new, Variable) else following)
    old.replace_uses_with(new)
    mend_declarations(new)


def mend_declarations(value: Instruction) -> None:
    """DebugDeclare takes only a variable or a parameter, and only an image instruction may use an OpSampledImage."""
    is_declarable = isinstance(value, Variable) or value.opcode == Op.FunctionParameter
    for user in value.uses:
        name = debug_name(user)
        if name == "DebugDeclare" and not is_declarable:
            if not value.result_type.is_pointer and value.opcode != Op.SampledImage:
                add_debug(user, "DebugValue", *user.arguments, before=user)
            user.erase()
        elif name == "DebugValue" and value.opcode == Op.SampledImage:
            user.erase()
