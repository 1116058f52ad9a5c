"""Derivatives that are taken while part of their quad is elsewhere, which leaves them undefined.

Each invocation notes, as it starts, which lanes of its quad are there. Where a derivative is taken, a ballot has to
show them all. Helper invocations are left out, since a driver need not count them in a ballot.
"""

import re
from collections.abc import Sequence
from functools import reduce

from spvmod import Builder, BuiltIn, CallGraph, Capability, EntryPoint, Instruction, Instrumenter, Module, Op
from spvmod.analysis.uniformity import Uniformity
from spvmod.enums import Scope
from spvmod.instrument.shadows.workgroup_scratch import unsigned_builtin

_DERIVING = frozenset(item for item in Op if re.match(r"DPd[xy]|Fwidth|ImageQueryLod|Image.*ImplicitLod", item.name))


def doubtful_derivatives(module: Module, code: Sequence[Instruction], uniformity: Uniformity) -> list[Instruction]:
    """The analysis does not follow a function that ends its invocation, so after such a call all are in doubt."""
    found = [item for item in code if item.opcode in _DERIVING]
    entries = {entry.function for entry in module.entry_points}
    ends = module.instructions(Op.Kill, Op.TerminateInvocation) if found else ()
    return found if any(item.function not in entries for item in ends) else list(filter(uniformity.may_diverge, found))


def check_derivatives(probes: Instrumenter, derivatives: Sequence[Instruction]) -> None:
    module, graph = probes.module, CallGraph(probes.module)
    nobody = module.types.get_null(module.types.get_vector(module.types.get_int(32), 4))
    quad = module.types.create_private_variable(nobody.result_type, initializer=nobody, name="spvmod.quad")
    entries = [entry for item in derivatives if item.function for entry in graph.entry_points_of(item.function)]
    for entry in {entry.function: entry for entry in entries}.values():
        builder = Builder.at_entry(entry)
        builder.store(quad, _own_quad(builder, entry, nobody))
    has_demote = bool(module.instructions(Op.DemoteToHelperInvocation))
    for item in derivatives:
        builder = Builder.before(item)
        wanted = builder.load(quad)
        present = builder.bitwise_and(builder.group_non_uniform_ballot(Scope.Subgroup, True), wanted)
        excuses = _helpers_in_quad(builder) if has_demote else []
        is_whole = reduce(builder.logical_or, excuses, builder.all(builder.i_equal(present, wanted)))
        subject = "level of detail is worked out" if item.opcode.name.startswith("Image") else "derivative is taken"
        label = f"this {subject} while part of its quad is elsewhere"
        probes.check(builder, is_whole, "divergent-derivative", label, severity="warning")


def _own_quad(builder: Builder, entry: EntryPoint, nobody: Instruction) -> Instruction:
    """As a ballot."""
    if entry.stage != "fragment":
        is_helper: Instruction = builder.constant(False)
    elif builder.module.has_capability(Capability.DemoteToHelperInvocation):  # the built-in would have to be volatile
        is_helper = builder.emit(Op.IsHelperInvocationEXT, type=builder.types.get_bool())
    else:
        is_helper = builder.builtin(BuiltIn.HelperInvocation)
    lanes = builder.group_non_uniform_ballot(Scope.Subgroup, builder.logical_not(is_helper))
    lane = unsigned_builtin(builder, BuiltIn.SubgroupLocalInvocationId)
    bits = builder.shift_left_logical(builder.constant(0xF), builder.bitwise_and(lane, 28))
    return builder.bitwise_and(lanes, builder.vector_insert_dynamic(nobody, bits, builder.shift_right_logical(lane, 5)))


def _helpers_in_quad(builder: Builder) -> list[Instruction]:
    """A lane that has been demoted may be missing from a ballot, and still takes part in derivatives."""
    is_helper = builder.emit(Op.IsHelperInvocationEXT, type=builder.types.get_bool())
    return [builder.group_non_uniform_quad_swap(Scope.Subgroup, is_helper, direction) for direction in range(3)]
