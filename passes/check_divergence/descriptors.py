"""Descriptors that are chosen by an index which may differ between invocations, and are used without NonUniform."""

from collections.abc import Iterator
from functools import reduce
from itertools import takewhile

import attrs

from spvmod import Builder, Decoration, Instruction, Instrumenter, Op, StorageClass, Variable, trace_pointer
from spvmod.analysis.uniformity import Uniformity
from spvmod.edit.words import as_word
from spvmod.enums import Scope
from spvmod.ir.debug_info import has_no_effect

_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain, Op.UntypedAccessChainKHR)
# These hand a pointer or a descriptor on.
_FORWARDING = {*_CHAINS, Op.CopyObject, Op.SampledImage, Op.Image, Op.ImageTexelPointer}


@attrs.frozen
class UnmarkedUse:
    user: Instruction
    array: Variable
    indexes: list[Instruction]
    """Those that may differ."""

    @property
    def name(self) -> str:
        return self.array.display_name or "an array of descriptors"


def unmarked_uses(chain: Instruction, uniformity: Uniformity) -> Iterator[UnmarkedUse]:
    """The instructions that use the descriptor which an access chain chooses, with no NonUniform on the way to them.

    Vulkan asks for it on the last operand. Compilers have put it at other points of the way, and drivers take those.
    """
    path = trace_pointer(chain) if chain.opcode in _CHAINS else None
    if path is None or not isinstance(path.root, Variable) or path.root.slot is None:
        return
    given = [step.value for step in takewhile(lambda step: step.container.is_array, path.steps) if step.chain is chain]
    indexes = [item for item in given if not _is_marked(item) and uniformity.may_differ(item)]
    pending, seen = [chain] if indexes and not _is_marked(chain) else [], {chain}
    while pending:
        value = pending.pop()
        for user in value.uses:
            if user in seen or has_no_effect(user) or _is_marked(user):
                continue
            seen.add(user)
            loads_descriptor = (
                user.opcode == Op.Load and value.result_type.storage_class == StorageClass.UniformConstant
            )
            if user.opcode in _FORWARDING or loads_descriptor:
                pending.append(user)
            elif user.block and user.opcode != Op.Phi:
                yield UnmarkedUse(user, path.root, indexes)


def _is_marked(item: Instruction) -> bool:
    return item.has_decoration(Decoration.NonUniform)


def check_index(probes: Instrumenter, use: UnmarkedUse) -> None:
    builder, truth = Builder.before(use.user), probes.module.types.get_bool()
    votes = [builder.group_non_uniform_all_equal(Scope.Subgroup, as_word(builder, x), type=truth) for x in use.indexes]
    label = f"the index into {use.name} differs between invocations, and lacks NonUniform"
    probes.check(builder, reduce(builder.logical_and, votes), "divergent-index", label, {"index": use.indexes[0]})
