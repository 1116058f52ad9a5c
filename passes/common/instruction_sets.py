"""What several passes need to know about clspv's reflection, and about instructions they cannot read."""

from spvmod import Capability, Evaluator, ExtendedInstruction, Instruction, MalformedModuleError, Module, Note, Op
from spvmod.grammar.syntax import set_family

CLSPV = "NonSemantic.ClspvReflection"


def clspv_reflection(module: Module) -> list[ExtendedInstruction]:
    imports = [item for item in module.instructions(Op.ExtInstImport) if set_family(item.get_operand("name")) == CLSPV]
    return [user for item in imports for user in item.uses if isinstance(user, ExtendedInstruction)]


def argument(item: Instruction, name: str) -> Instruction:
    """The grammar lets any argument of a non-semantic instruction be absent, since revisions add and drop them."""
    found: Instruction | None = item.get_operand(name)
    if found is None:
        raise MalformedModuleError(f"{item!r} lacks its operand `{name}`", word_offset=item.word_offset)
    return found


def number(item: Instruction, name: str) -> int:
    return Evaluator().integer(argument(item, name))


def unreadable(module: Module, title: str) -> list[Note]:
    """A note, if a pass that must see every use of an id has to leave this module alone."""
    found: Instruction | None = next((item for item in module.instructions() if item.is_opaque), None)
    if found is not None:
        return [Note(f"{title} did nothing: the grammar does not say which words of {found!r} are ids", found)]
    for item in module.instructions(Op.Capability):
        if item.capability == Capability.LongCompositesINTEL:
            return [Note(f"{title} did nothing: declarations may go on over several instructions", item)]
    return []
