"""The table of rules, and what they share."""

from collections.abc import Callable

from spvmod.edit.building.call import Call, same_bits
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import MatrixType, VectorType

Rule = Callable[[Call], Type | None]

RULES: dict[str, Rule] = {}
GLSL_RULES: dict[str, Rule] = {}


def rule_of(names: str, table: dict[str, Rule] = RULES) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        table.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def exactly(call: Call, type: Type) -> Type:
    if call.type not in (None, type):
        call.fail(f"the result is {type.spelling}, not {call.type.spelling}")
    return type


def uniform(kind: str) -> Rule:
    """Operands and result are all of one type; an integer result may have the other signedness."""

    def rule(call: Call) -> Type:
        type = call.peers(call.names, kind, call.type)
        if type.is_matrix:
            call.fail(f"it takes scalars or vectors, not {type.spelling}")
        if kind == "i" and call.type and (same_bits(call.type, type, kind) or call.title == "bit_count"):
            return call.type
        return exactly(call, type)

    return rule


def float_shape(call: Call, name: str, kind: type[VectorType] | type[MatrixType]) -> Type:
    type = call.value(name, kind="f").result_type
    if not isinstance(type, kind):
        call.fail(f"`{name}` has to be a {'vector' if kind is VectorType else 'matrix'}, but it is {type.spelling}")
    return type
