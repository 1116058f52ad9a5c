"""Splitting blocks, and making room for control flow in the middle of one.

A split also repairs what depends on the block: phis, loop headers, sampled images, and line and scope markers.
"""

import attrs

from spvmod.analysis.debug_markers import NO_MARKERS, MarkerIndex, Markers
from spvmod.enums import LoopControl, Op
from spvmod.errors import EditError
from spvmod.ir.accessors import next_of, parent_of, previous_of, raw_words
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name, is_debug_information
from spvmod.ir.instruction import Block, Instruction
from spvmod.ir.sections import TERMINATORS
from spvmod.ir.walk import post_order
from spvmod.module import Module

# Their results have to be used in the block that makes them.
SAME_BLOCK = frozenset({Op.SampledImage, Op.Image})
LEADING = frozenset({Op.Phi, Op.Variable, Op.UntypedVariableKHR})
_PASSIVE = frozenset({Op.Line, Op.NoLine, Op.ExtInst, Op.ExtInstWithForwardRefsKHR})
_BEFORE_PHI = _PASSIVE | {Op.Phi}
_OUT_OF_LINE = LEADING | _PASSIVE | TERMINATORS | {Op.Label}


def block_of(instruction: Instruction) -> Block:
    if (block := instruction.block) is None or next_of(instruction) is None:
        raise EditError(f"{instruction!r} is not in a block")
    return block


def has_images(module: Module) -> bool:
    """Whether the module may have images that must stay in the block of their users. If not, a split skips them."""
    return not SAME_BLOCK.isdisjoint(editor_of(module).opcodes)


class _Definitions:
    """The DebugFunctionDefinition of each function, which has to stay in its first block."""

    watches = frozenset({Op.ExtInst}).__contains__

    def __init__(self, module: Module) -> None:
        self.by_function: dict[Instruction | None, Instruction] = {}
        for instruction in editor_of(module).scan(Op.ExtInst) if editor_of(module).index(MarkerIndex).any else ():
            self.added(instruction)

    def added(self, instruction: Instruction) -> None:
        if debug_name(instruction) == "DebugFunctionDefinition":
            self.by_function[instruction.function] = instruction

    def removed(self, instruction: Instruction) -> None:
        if self.by_function.get(instruction.function) is instruction:
            del self.by_function[instruction.function]


def code_point(instruction: Instruction) -> Instruction:
    """The instruction before which code can go, as near as the rules allow to just before `instruction`.

    Phis and variables lead their block, and a merge instruction stays with its branch.
    """
    block = block_of(instruction)
    if instruction.opcode not in _OUT_OF_LINE:
        return instruction
    point: Instruction = next_of(instruction) if instruction is block else instruction
    probe = point
    while probe.opcode in LEADING or is_debug_information(probe):
        if probe.opcode in LEADING:
            point = next_of(probe)
        probe = next_of(probe)
    if parent_of(probe) is not parent_of(block):
        if block.terminator is None:
            raise EditError(f"the block {block!r} has no terminator")
        return code_point(block.terminator)
    return (block.merge or point) if probe.opcode in TERMINATORS else point


def can_split_before(instruction: Instruction) -> bool:
    """Whether `split_block` accepts the instruction."""
    if instruction.block in (None, instruction):
        return False
    return code_point(instruction) is instruction or instruction.opcode in TERMINATORS


def split_block(instruction: Instruction) -> Block:
    """Start a new block at `instruction`, which the old block then branches to, and return it.

    Phis, loop headers, merge instructions, sampled images and line markers are all kept right. A block cannot be
    split among its leading phis and variables.
    """
    if not can_split_before(instruction):
        raise EditError(f"cannot split at {instruction!r}: a block starts with its label, phis and variables")
    point = code_point(instruction)
    if _is_loop_header(point):
        return _leave_header(point)[0]
    head, tail = _cut(point, markers_at(point))
    editor_of(instruction.module).append(head, Op.Branch, tail.id)
    return tail


def markers_at(point: Instruction) -> Markers:
    """The line and scope markers that apply to code that goes before `point`."""
    return editor_of(point.module).index(MarkerIndex).at(previous_of(point))


def _is_loop_header(point: Instruction) -> bool:
    merge = block_of(point).merge
    return merge is not None and merge.opcode == Op.LoopMerge


def _cut(point: Instruction, markers: Markers) -> tuple[Block, Block]:
    """Put a label before `point`. The head is left without a terminator."""
    module, editor, head = point.module, editor_of(point.module), block_of(point)
    phis = [phi for successor in head.successors if next_of(successor).opcode in _BEFORE_PHI for phi in successor.phis]
    index, definitions = editor.index(MarkerIndex), editor.index(_Definitions).by_function
    index.is_repeating = True
    try:
        tail: Block = editor.put(previous_of(point), Op.Label, None, ())
        if index.any:
            _repeat(markers, tail)
    finally:
        index.is_repeating = False
    for phi in phis:
        editor.retarget(phi, head, tail)
    if (definition := definitions.get(point.function)) and definition.block is tail:
        module.move(definition, into=head)
    if has_images(module):
        _remake_images(head, tail)
    return head, tail


def _repeat(markers: Markers, block: Block) -> None:
    for marker in markers:
        if marker is not None:
            block.module.insert_copy(marker, after=block)


def _remake_images(head: Block, tail: Block) -> None:
    # Only the shorter half is searched, or splitting one long block many times would be quadratic.
    early, late = [parent_of(head).last], [tail]
    while early[-1] is not head and late[-1] is not parent_of(tail).last:
        early.append(previous_of(early[-1]))
        late.append(next_of(late[-1]))
    if early[-1] is head:
        late = [user for item in early if item.opcode in SAME_BLOCK for user in item.uses if user.block is tail]
    for user in dict.fromkeys(late):
        if not user.is_erased:
            localize_images(user)


def localize_images(user: Instruction) -> None:
    """Bring the sampled images that an instruction uses into its block: by moving them or making them again."""
    if user.opcode == Op.Phi:
        return
    module = user.module
    list(post_order([user], _images_used))  # raises for an image that is made from itself, which would never end
    pending = [user]
    while pending:
        item = pending.pop()
        for image in _images_used(item):
            if image.block is item.block:
                continue
            if len(image.uses) == 1:
                module.move(image, before=item)
                pending.append(image)
            else:
                pending.append(module.insert_copy(image, before=item))
                editor_of(module).retarget(item, image, pending[-1])


def _images_used(item: Instruction) -> list[Instruction]:
    return [] if item.is_opaque else [other for other in dict.fromkeys(item.references) if other.opcode in SAME_BLOCK]


def _leave_header(point: Instruction) -> tuple[Block, Instruction]:
    """Split a loop header and leave its OpLoopMerge in it. Returns the new block, and where code for `point` goes."""
    module, block = point.module, block_of(point)
    merge, terminator = block.merge, block.terminator
    assert merge is not None and terminator is not None
    is_whole_loop = block in block.successors and merge.continue_target is block
    header, body = _cut(point, markers_at(point))
    module.move(merge, into=header)
    editor_of(module).append(header, Op.Branch, body.id)
    if is_whole_loop:
        merge.continue_target = _cut(terminator, markers_at(terminator))[1]
        editor_of(module).append(body, Op.Branch, merge.continue_target.id)
    return body, terminator if point is merge else point


@attrs.frozen
class BlockGap:
    """Room for control flow: `head` has no terminator yet, and whatever is built has to end up at `tail`."""

    module: Module
    head: Block
    tail: Block
    point: Instruction
    """Where code continues, in `tail`."""
    markers: Markers

    def new_block(self) -> Block:
        """An empty block, after the others in the gap."""
        block: Block = editor_of(self.module).put(previous_of(self.tail), Op.Label, None, ())
        if self.markers is not NO_MARKERS:
            _repeat(self.markers, block)
        return block

    def new_arm(self) -> Instruction:
        """A block that branches to the tail. Returns that branch."""
        return editor_of(self.module).append(self.new_block(), Op.Branch, self.tail.id)

    def select(self, condition: Instruction, true_label: Instruction, false_label: Instruction) -> Instruction:
        """End the head as the header of a selection. Returns its branch."""
        editor = editor_of(self.module)
        editor.append(self.head, Op.SelectionMerge, self.tail.id, 0)
        return editor.append(self.head, Op.BranchConditional, condition.id, true_label.id, false_label.id)


def open_gap(point: Instruction) -> BlockGap:
    """Make room for control flow before an instruction that `code_point` returned."""
    if _is_loop_header(point):  # one block cannot head two constructs
        _, point = _leave_header(point)
    markers = markers_at(point)
    head, tail = _cut(point, markers)
    return BlockGap(point.module, head, tail, point, markers)


def forbid_unrolling(merge: Instruction) -> None:
    """For an OpLoopMerge whose control takes no parameters."""
    editor_of(merge.module).rewrite(merge, (*raw_words(merge)[:3], int(LoopControl.DontUnroll)))


def replace_terminator(block: Block, terminator: Instruction) -> None:
    """Finish an edit that put a new terminator before the block's old one."""
    old = block.terminator
    assert old is not None and old is not terminator
    before = block.successors
    editor_of(block.module).unlink(old)
    for successor in before:
        if successor not in block.successors:
            for phi in successor.phis:
                incoming = [pair for pair in phi.incoming if pair[1] is not block]
                if incoming:
                    phi.incoming = incoming
                else:
                    phi.replace_uses_with(block.module.types.get_undef(phi.result_type))
                    phi.erase()
