"""How much of a load the source asked for.

Compilers load a whole vector where the source names `.xyz`, and both sides of `?:` where it takes one. A race on what
is then dropped is not the author's, and has no effect.
"""

from spvmod import Instruction, Instrumenter, Op
from spvmod.analysis.layout import DenseLayout, scalar_count
from spvmod.instrument.shadows.memory import part_of
from spvmod.ir.debug_info import is_debug_information
from spvmod.types.layout_tree import Sizes, fixed


def _users_of(probes: Instrumenter, value: Instruction) -> list[Instruction]:
    return [user for user in value.uses if user.block and probes.is_original(user) and not is_debug_information(user)]


def scalars_used(probes: Instrumenter, load: Instruction) -> set[int]:
    """Of a value of a small type, by their positions."""
    dense, used, pending = DenseLayout(Sizes()), set[int](), [(load, 0)]
    while pending:
        value, start = pending.pop()
        count, users = scalar_count(value.result_type) or 0, _users_of(probes, value)
        for user in users or [value]:
            if users and user.opcode in (Op.CompositeExtract, Op.CopyObject, Op.CopyLogical):
                indexes = user.indexes if user.opcode == Op.CompositeExtract else ()
                pending.append((user, start + fixed(part_of(dense.of(value.result_type), indexes)[0])))
            elif users and user.opcode == Op.VectorShuffle:
                for vector, first in (user.vector_1, 0), (user.vector_2, scalar_count(user.vector_1.result_type) or 0):
                    used.update(
                        start + x - first for x in user.components if vector is value and 0 <= x - first < count
                    )
            else:
                used.update(range(start, start + count))
    return used


def condition_of(probes: Instrumenter, load: Instruction) -> tuple[Instruction, bool] | None:
    """If only a select takes the value: a bool that is known before the load, and what it is when the value is kept."""
    users = set(_users_of(probes, load))
    select = users.pop() if len(users) == 1 else None
    if select is None or select.opcode != Op.Select or select.block is not load.block:
        return None
    condition = select.condition
    if condition.opcode == Op.CompositeConstruct and len(set(condition.constituents)) == 1:
        condition = condition.constituents[0]  # before SPIR-V 1.4, a vector needs a vector of conditions
    if select.object_1 is select.object_2 or not condition.result_type.is_bool:
        return None
    item: Instruction | None = load
    while item is not None and item is not select:
        if item is condition:
            return None
        item = item.following
    return condition, select.object_1 is load
