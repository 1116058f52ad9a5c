"""Inlining a call.

The callee's blocks are copied in place of the call, and each return becomes a branch to the code after it. Structured
control flow allows such a branch out of an `if` or a `switch` only as the break of a loop. So a callee that returns
early is wrapped in a loop that runs once. A return inside one of the callee's own loops breaks out of that loop, and a
new block after the loop breaks out of the next.
"""

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.control_flow import ControlFlow
from spvmod.analysis.loops import Loops
from spvmod.edit.blocks import SAME_BLOCK, BlockGap, block_of, localize_images, markers_at, open_gap
from spvmod.edit.cloning import Cloner, Code
from spvmod.edit.debug import scopes, values
from spvmod.edit.guards import unmergeable_part
from spvmod.enums import Op
from spvmod.errors import EditError, OperandError
from spvmod.ir.accessors import previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.ir.sections import ABANDONING, RETURNS
from spvmod.ir.values import Variable

_Loops = dict[Instruction, dict[Block, None]]
"""The blocks of each loop, by its OpLoopMerge. Inner loops come first."""


@attrs.frozen
class _Exit:
    """A branch by which the callee returns. Its target is set once that is known."""

    branch: Instruction
    operand: str
    value: Instruction | None


def inline_call(call: Instruction) -> Instruction | None:
    """Replace an OpFunctionCall by the code of its function, and return the value that replaces its result, if any.

    The function stays in the module, and the calls in it are not inlined. Debug scopes record the place of the call.
    """
    if not isinstance(call, Instruction) or call.opcode != Op.FunctionCall or call.function is None:
        raise OperandError(f"expected an OpFunctionCall, got {call!r}")
    module, caller, callee = call.module, call.function, call.callee
    editor_of(module).check_present(call)
    _check(call, callee)
    code = Code([item for block in callee.blocks for item in (block, *block.instructions())])
    call_site, is_nested = markers_at(call), _returns_early(callee)
    # The call stays before the gap until the end, so that the images among its arguments are not moved past the gap.
    placeholder = module.insert(Op.Nop, after=call)
    gap = open_gap(placeholder)
    header = gap.new_block() if is_nested else None
    cloner = Cloner(module)
    cloner.copies.update(zip(callee.parameters, call.arguments, strict=True))
    cloner.copy_code(code, after=previous_of(gap.tail))
    copies = [cloner.copies[item] for item in code.instructions]
    blocks = [item for item in copies if isinstance(item, Block)]
    loops = _copied_loops(callee, cloner)
    module.insert(Op.Branch, header or blocks[0], into=gap.head)
    if header:
        continuing = gap.new_block()
        module.insert(Op.Branch, header, into=continuing)
        module.insert(Op.LoopMerge, gap.tail, continuing, 0, into=header)
        module.insert(Op.Branch, blocks[0], into=header)
    _hoist_variables(copies, caller)
    scopes.mark_inlined(copies, call_site)
    for argument in call.arguments:
        values.mend_declarations(argument)
        for user in argument.uses if argument.opcode in SAME_BLOCK else ():
            localize_images(user)
    result = _join_returns(gap, blocks, loops, call.result_type)
    if result is not None:
        call.replace_uses_with(result)
    module.erase(call, placeholder)
    return result


def _copied_loops(callee: Function, cloner: Cloner) -> _Loops:
    loops, copies = Loops(callee), cloner.copies
    bodies: _Loops = {copies[loop.merge]: {} for loop in reversed(list(loops))}
    for block in callee.blocks:
        for loop in loops.around(block):
            bodies[copies[loop.merge]][block_of(copies[block])] = None
    return bodies


def _returns_early(function: Function) -> bool:
    """Whether a return lies inside a selection or a loop."""
    block, outermost = function.entry_block, set()
    while block is not None and block not in outermost:
        outermost.add(block)
        block = block.merge.merge_block if block.merge else next(iter(block.successors), None)
    return any(item.block not in outermost for item in function.instructions(*RETURNS))


def _check(call: Instruction, callee: Function) -> None:
    assert call.function is not None
    title = callee.name or repr(callee)
    if callee.entry_block is None:
        raise EditError(f"cannot inline {title}: it is declared but has no body")
    if call.function in CallGraph(call.module).reachable(callee):
        raise EditError(f"cannot inline {title}: it is recursive")
    if _returns_early(callee) and unmergeable_part(callee.return_type):
        raise EditError(
            f"cannot inline {title}: it returns early, and no phi can choose a {callee.return_type.spelling}"
        )
    for loop in Loops(call.function).around(call) if callee.instructions(*ABANDONING) else ():
        continuing, flow = loop.merge.continue_target, ControlFlow(call.function)
        if continuing is not loop.header and (call.block is continuing or flow.dominates(continuing, call)):
            raise EditError(f"cannot inline {title} into a loop's continue construct, where no invocation may end")


def _hoist_variables(code: list[Instruction], caller: Function) -> None:
    """Variables have to lead the caller's first block. An initializer becomes a store, which each call repeats."""
    variables = [item for item in code if isinstance(item, Variable)]
    following = variables[-1].following if variables else None
    for variable in reversed(variables):
        caller.module.move(variable, after=caller.entry_block)
    for variable in variables:
        if (initializer := variable.initializer) is not None:
            variable.initializer = None
            caller.module.insert(Op.Store, variable, initializer, before=following)


def _join_returns(gap: BlockGap, blocks: list[Block], loops: _Loops, type: Type) -> Instruction | None:
    module = gap.module
    exits = []
    for end in [block.terminator for block in blocks if block.terminator and block.terminator.opcode in RETURNS]:
        value = end.value if end.opcode == Op.ReturnValue else None
        if value and loops and not unmergeable_part(type):  # the copy keeps it in use, so that `_leave_loop` sees to it
            value = module.insert(Op.CopyObject, value, type=type, before=end)
        exits.append(_Exit(module.insert(Op.Branch, gap.tail, before=end), "target_label", value))
        end.erase()
    for loop, body in loops.items():
        if inside := [each for each in exits if each.branch.block in body]:
            onward = _leave_loop(loop, body, inside, gap.tail, type)
            exits = [*(each for each in exits if each not in inside), onward]
            for outer in loops.values():
                if loop.block in outer:
                    outer[block_of(onward.branch)] = None
    if type.is_void:
        return None
    if len(exits) == 1 and unmergeable_part(type):
        return exits[0].value
    incoming = [(each.value, each.branch.block) for each in exits]
    return module.insert(Op.Phi, incoming, type=type, after=gap.tail) if exits else module.types.get_undef(type)


def _leave_loop(loop: Instruction, body: dict[Block, None], exits: list[_Exit], tail: Block, type: Type) -> _Exit:
    """Give a loop a new merge block that its returns break to, and return the exit by which they leave that block."""
    module, types, old_merge = loop.module, loop.module.types, loop.merge_block
    breaks = [block for block in body if old_merge in block.successors]
    merge = module.insert(Op.Label, before=old_merge)
    for user in old_merge.uses:
        if user.block in body and user.opcode != Op.Phi:
            editor_of(module).retarget(user, old_merge, merge)
    for each in exits:
        each.branch.set_operand(each.operand, merge)

    def phi(of_breaks: list[Instruction], of_exits: list[Instruction | None], type: Type) -> Instruction:
        sources = [*breaks, *(each.branch.block for each in exits)]
        values = [value or types.get_undef(type) for value in (*of_breaks, *of_exits)]
        return module.insert(Op.Phi, list(zip(values, sources, strict=True)), type=type, after=merge)

    nothing: list[Instruction | None] = [None] * len(exits)
    for old in old_merge.phis:
        incoming = {block: value for value, block in old.incoming}
        moved = phi([incoming.pop(block) for block in breaks], nothing, old.result_type)
        old.set_operand("incoming", [(moved, merge), *((value, block) for block, value in incoming.items())])
    # A value of the loop that is used after it no longer dominates that use, since a return can now bypass it.
    pending = [item for block in body for item in block.instructions() if item.type is not None]
    while pending:
        value = pending.pop()
        users = [user for user in value.uses if user.block and user.block not in body and user.block is not merge]
        if users and not unmergeable_part(value.result_type):
            merged = phi([value] * len(breaks), nothing, value.result_type)
            value.replace_uses_with(merged, keep=set(value.uses).difference(users))
        elif users:  # a pointer or an image cannot pass through a phi, so it is made again where it is used
            for user in users:
                editor_of(module).retarget(user, value, module.insert_copy(value, before=user))
            pending += [item for item in value.references if item.block in body]
    truth = types.get_bool()
    no, yes = types.get_constant(truth, False), types.get_constant(truth, True)
    has_returned = phi([no] * len(breaks), [yes] * len(exits), truth)
    result = None if type.is_void else phi([types.get_undef(type)] * len(breaks), [each.value for each in exits], type)
    return _Exit(module.insert(Op.BranchConditional, has_returned, tail, old_merge, into=merge), "true_label", result)  # type: ignore[arg-type]
