"""Keeping a driver from copying a check once for each iteration of a loop.

A shader asks for a loop to be unrolled to save a few instructions in each iteration, or so that the indexes of a local
array become constants and the array can stay in registers. Beside a check, the first no longer pays, and costs code
and compile time many times over. The second still matters, on a GPU.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spvmod import CallGraph, Function, Instruction, Op, StorageClass
from spvmod.analysis.loops import Loop, Loops
from spvmod.analysis.memory.pointers import CHAINS, trace_pointer
from spvmod.edit.blocks import forbid_unrolling
from spvmod.enums import LoopControl
from spvmod.ir.walk import post_order
from spvmod.target import DriverFault

_PARAMETER, _VARIABLE, _LOAD = Op.FunctionParameter, Op.Variable, Op.Load
_LOCAL = (StorageClass.Function, StorageClass.Private)


def keep_rolled(functions: Sequence[Function], checked: Iterable[Instruction]) -> None:
    """Take the request to unroll off each loop that runs a `checked` instruction, and counts for no local array."""
    found = defaultdict[Op, list[Instruction]](list)
    for function in functions:
        for item in function.instructions(Op.LoopMerge, Op.Store, *CHAINS):
            found[item.opcode].append(item)
    looping = {item.function for item in found[Op.LoopMerge] if _is_unrolled(item)}
    if not looping:
        return
    graph, loops = CallGraph(functions[0].module), {function: Loops(function) for function in filter(None, looping)}

    def around(item: Instruction | Loop) -> Iterable[Instruction | Loop]:
        if isinstance(item, Loop):
            return [item.parent] if item.parent else []
        if isinstance(item, Function):
            return graph.calls_of(item)
        loop = loops[item.function].innermost(item) if item.function in loops else None
        return filter(None, (item.function, loop))

    is_slow = DriverFault.SLOW_UNROLLING in functions[0].module.target.faults
    counting = set() if is_slow else _counting_for_arrays(found, loops, graph)
    blocks: list[Instruction | Loop] = [item.block for item in checked if item.block]
    for loop in post_order(blocks, around, allow_cycles=True):
        if isinstance(loop, Loop) and loop not in counting and _is_unrolled(loop.merge):
            forbid_unrolling(loop.merge)


def _counting_for_arrays(
    found: Mapping[Op, list[Instruction]], loops: Mapping[Function, Loops], graph: CallGraph
) -> set[Loop | None]:
    indexes = [
        step.value
        for opcode in CHAINS
        for chain in found[opcode]
        if chain.result_type.storage_class in _LOCAL and any(index.function for index in chain.indexes)
        for step in trace_pointer(chain).steps
        if step.container.is_array
    ]
    stores = defaultdict(list)
    for store in found[Op.Store] if indexes else ():
        stores[store.pointer].append(store)
    return {
        loops[item.function].innermost(item)
        for item in post_order(indexes, lambda item: _ingredients(item, graph, stores), allow_cycles=True)
        if item.function is not None and item.function in loops
        if item.opcode == Op.Phi or (item.opcode == Op.Store and item.object.block)
    }


def _is_unrolled(merge: Instruction) -> bool:
    return bool(merge.loop_control == LoopControl.Unroll)


def _ingredients(
    item: Instruction, graph: CallGraph, stores: Mapping[Instruction, list[Instruction]]
) -> Sequence[Instruction]:
    """What a value is computed from, as far as unrolling could make it a constant."""
    if (opcode := item.opcode) is _PARAMETER and item.function:
        at = item.function.parameters.index(item)
        return [call.arguments[at] for call in graph.calls_of(item.function) if call.opcode == Op.FunctionCall]
    if opcode is _VARIABLE:
        return stores[item] if item.storage_class in _LOCAL else []
    if opcode is _LOAD and item.pointer.result_type.storage_class not in _LOCAL:
        return []
    return [other for other in item.references if other.function or other.opcode is _VARIABLE] if item.block else []
