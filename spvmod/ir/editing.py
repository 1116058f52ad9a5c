"""The Editor, which carries out a module's edits: inserting, erasing, setting operands and replacing uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from spvmod.binary import Words
from spvmod.enums import Op, StorageClass
from spvmod.errors import EditError, MalformedModuleError, OperandError
from spvmod.grammar import operands as codec
from spvmod.grammar.syntax import syntax_of
from spvmod.ir import debug_info
from spvmod.ir.decorations import WITH_IDS, DecorationIndex
from spvmod.ir.instruction import Block, Function, Instruction, Snapshot, Type
from spvmod.ir.instruction_list import InstructionList, between
from spvmod.ir.names import NameIndex
from spvmod.ir.nodes import new_node, shape_of
from spvmod.ir.order import settle
from spvmod.ir.requirements import Requirements
from spvmod.ir.sections import LINE_MARKERS, MERGES, TERMINATORS, Section, home_of
from spvmod.ir.uses import Uses, used_positions
from spvmod.ir.values import EntryPoint, Variable

# What may stand among the globals as well as in a function.
_GLOBAL_TOO = frozenset(
    {Op.Variable, Op.UntypedVariableKHR, Op.Undef, Op.Line, Op.NoLine, Op.ExtInst, Op.ExtInstWithForwardRefsKHR}
)
_PHI, _FUNCTION, _DECORATE_ID = Op.Phi, Op.Function, Op.DecorateId
_EXTENSIONS, _GLOBALS, _FUNCTIONS = Section.EXTENSIONS, Section.GLOBALS, Section.FUNCTIONS
_NOT_IN_BLOCKS = frozenset({Op.FunctionParameter, Op.FunctionEnd})
# Each of these has rules of its own about where it stands.
_POSITIONED = MERGES | LINE_MARKERS | _NOT_IN_BLOCKS | {Op.Phi, Op.Undef}
_ALWAYS_LISTED = (StorageClass.Input, StorageClass.Output)
_LONG_PHI = 64  # words
_OUTSIDE_BLOCKS = frozenset({Op.Label, Op.FunctionParameter, Op.Line, Op.NoLine})


def _retargeted(user: Instruction, old: Instruction, new: Instruction) -> Words:
    positions, opaque = used_positions(user)
    if opaque and old._id in user._words[opaque:]:
        raise EditError(f"cannot replace {old!r}: {user!r} is newer than the grammar and may use it")
    words = list(user._words)
    for at in positions:
        if words[at] == old._id:
            words[at] = new._id
    return tuple(words)


def _form(words: Words, definitions: codec.Definitions) -> object:
    """What has to stay the same when an instruction's opcode changes. None if the words do not fit the opcode."""
    opcode = codec.opcode_of(words)
    try:
        kinds = [field.kind for field in codec.split(words, definitions)[0]]
    except (MalformedModuleError, IndexError):
        return None
    role = home_of(opcode), opcode in TERMINATORS, opcode in _POSITIONED and opcode
    return len(words) >= syntax_of(opcode).first and (shape_of(opcode)[1:], role, kinds)


class Editor(InstructionList):
    """Holds a module's state. An edit checks its operands and position, and declares the capabilities that it needs."""

    is_unsettled = False  # whether a global may now come before something that it refers to

    @cached_property
    def names(self) -> NameIndex:
        return self.index(NameIndex)

    @cached_property
    def decorations(self) -> DecorationIndex:
        return self.index(DecorationIndex)

    @cached_property
    def requirements(self) -> Requirements:
        return self.index(Requirements)

    @cached_property
    def _long_phis(self) -> dict[Instruction, tuple[list[int], dict[int, list[int]]]]:
        """For `retarget`: the words of each, and where each id is in them."""
        return {}

    def settle(self) -> None:
        """Put the globals back in order of definition before use, if an edit may have disturbed that."""
        if self.is_unsettled:
            settle(self)
            self.is_unsettled = False
            self.ranks.clear()
            for index in self.indexes.values():
                if hasattr(index, "reordered"):
                    index.reordered()

    # Insert

    def translated(self, original: Instruction, replacements: Mapping[Instruction, Instruction]) -> Words:
        if original.is_opaque and (replacements or original.module is not self.module):
            raise EditError(f"cannot copy {original!r}: the grammar does not say which of its words are ids")
        new_ids = {}
        for reference in original.references:
            replacement = replacements.get(reference, reference)
            self.check_present(replacement)
            new_ids[reference._id] = replacement._id
        return codec.with_ids(original._words, original._parent.definitions, new_ids)

    def copy_annotations(
        self, original: Instruction, copy: Instruction, replacements: Mapping[Instruction, Instruction]
    ) -> None:
        source: Any = original._parent.owner
        for naming in source.names.instructions(original._id):
            self.insert_words(self.translated(naming, {original: copy}))
        for member, decoration in list(source.decorations.sources(original._id)):
            words = None
            if decoration._opcode in WITH_IDS:
                target, *others = decoration.references
                words = self.translated(
                    decoration, {item: replacements.get(item, item) for item in others} | {target: copy}
                )
            self.decorations.copy(decoration, copy._id, member, words)

    def encode(self, opcode: int, operands: Sequence[Any], type: Type | None = None) -> Words:
        """The words of an instruction, with 0 for its result id."""
        syntax, definitions = syntax_of(opcode), self.definitions
        words = [int(opcode)]
        if syntax.has_type:
            if not isinstance(type, Type) or definitions.get(type._id) is not type:
                raise OperandError(f"Op{syntax.name} needs a result type of this module, got {type!r}")
            words.append(type._id)
        elif type is not None:
            raise OperandError(f"Op{syntax.name} has no result type")
        if syntax.has_result:
            words.append(0)
        codec.encode(words, syntax.operands, operands, definitions)
        return codec.finish(words)

    def insert_words(
        self,
        words: Words,
        before: Instruction | None = None,
        after: Instruction | None = None,
        into: Block | Function | None = None,
    ) -> Instruction:
        opcode = words[0] & 0xFFFF
        previous = self.position(opcode, before, after, into)
        self.requirements.satisfy(words)
        if previous._parent.section <= _EXTENSIONS:  # `satisfy` may have just added to this section
            previous = self.position(opcode, before, after, into)
        if syntax_of(opcode).has_result:
            words = codec.with_result(words, self.new_id())
        node = new_node(words)
        self.link(node, previous)
        if type(node) is Function:
            self.link(new_node((1 << 16 | Op.FunctionEnd,)), node)
        elif node._parent.function is None and (before or after or opcode in WITH_IDS):
            self.is_unsettled |= node.section == Section.GLOBALS or not (before or after)
        return node

    def position(
        self, opcode: int, before: Instruction | None, after: Instruction | None, into: Block | Function | None
    ) -> Instruction:
        """The instruction that a new one would follow."""
        home = home_of(opcode)
        anchor = before or after or into
        if anchor is None:
            return self._section_end(opcode, home)
        if (before is not None) + (after is not None) + (into is not None) > 1:
            raise EditError("give only one of before, after and into")
        self.check_present(anchor)
        previous: Instruction = anchor
        if before is not None:
            previous = before._previous
        elif isinstance(into, Function):
            previous = into._signature()[-1] if opcode == Op.FunctionParameter else into._parent.last._previous
        elif isinstance(into, Block):
            previous = into._parent.last
        elif into is not None:
            raise EditError(f"`into` takes a block or a function, not {into!r}")
        parent = previous._parent
        if parent.block is not None:
            fits = home is None and opcode not in _NOT_IN_BLOCKS
        elif parent.function is not None and parent.last is not previous:
            fits = opcode in _OUTSIDE_BLOCKS and (opcode != Op.Label or previous is parent.function._signature()[-1])
        else:
            is_free = opcode in _GLOBAL_TOO or syntax_of(opcode).category in ("Unknown", "Graph", "@exclude")
            fits = home == parent.section if home else is_free and parent.section >= Section.GLOBALS
        if not fits:
            raise EditError(
                f"Op{syntax_of(opcode).name} cannot stand {'before' if before else 'after or in'} {anchor!r}"
            )
        return previous

    def _section_end(self, opcode: int, home: Section | None) -> Instruction:
        if home is None and opcode not in _GLOBAL_TOO and syntax_of(opcode).category not in ("Unknown", "@exclude"):
            raise EditError(f"Op{syntax_of(opcode).name} belongs in a function: say where, with before, after or into")
        if home is _FUNCTIONS:
            self.read_functions()
        last: Instruction = self.starts[(home or _GLOBALS) + 1]._previous
        if opcode == _FUNCTION:  # non-semantic instructions after the last function have to stay last
            while last._words and last._parent.function is None:
                last = last._previous
        return last

    # Erase

    def erase(self, *instructions: Instruction) -> None:
        for instruction in instructions:
            self.check_present(instruction)
        doomed = dict.fromkeys(item for instruction in instructions for item in instruction._extent())
        results = [item for item in doomed if item._id]
        for item in doomed:
            if item._opcode == Op.FunctionEnd and item.function not in doomed:
                raise EditError("an OpFunctionEnd goes only with its function")
        listing: dict[Instruction, None] = {}
        described: list[tuple[Instruction, Instruction]] = []
        for item in results:
            for user in self.users(item):
                if user in doomed or (user.section == Section.ANNOTATIONS and user.references[0] in doomed):
                    continue
                if isinstance(user, EntryPoint) and isinstance(item, Variable):
                    listing[user] = None
                elif debug_info.can_lose(user, item, doomed):
                    described.append((user, item))
                else:
                    raise EditError(f"cannot erase {item!r}: {user!r} {'may use' if user.is_opaque else 'uses'} it")
        stand_ins: dict[Instruction, Instruction] = {}
        for user, item in described:
            if debug_info.goes_with(user, item):
                doomed[user] = None
                results += [user] if user._id else []
            else:
                key = item if debug_info.is_literal(item) else user.references[1]  # one DebugInfoNone for each set
                if key not in stand_ins:
                    stand_ins[key] = debug_info.stand_in(user, item)
                self.retarget(user, item, stand_ins[key])
                self.is_unsettled = True
        for entry in listing:
            entry.interface = tuple(variable for variable in entry.interface if variable not in doomed)
        if results:
            applications = [user for item in results if item._opcode == Op.DecorationGroup for user in self.users(item)]
            for application in applications:
                self.unlink(application)
            for item in results:
                self.decorations.clear(item._id)
                for naming in self.names.instructions(item._id):
                    self.unlink(naming)
        # Users are unlinked first: the indexes decode them, which needs the types and imports that they refer to.
        for item in sorted(doomed, key=lambda item: (bool(item._id), -item.section, isinstance(item, Type))):
            if not item.is_erased:
                self.unlink(item)

    # Operands and uses

    def users(self, instruction: Instruction) -> Snapshot[Instruction]:
        return Snapshot(self.index(Uses).users.get(instruction._id, ()) if instruction._id else ())

    def set_operands(self, instruction: Instruction, words: Words) -> None:
        self.check_present(instruction)
        if words != instruction._words:
            self.requirements.satisfy(words)
            if (opcode := codec.opcode_of(words)) == instruction._opcode:
                self.rewrite(instruction, words)
            else:  # other indexes may watch the new opcode
                previous = instruction._previous
                self.unlink(instruction)
                instruction._opcode, instruction._words = Op(opcode), words
                self.link(instruction, previous)
            self.is_unsettled |= instruction._parent.section is _GLOBALS or instruction._opcode is _DECORATE_ID

    def set_opcode(self, instruction: Instruction, opcode: Op) -> None:
        self.check_present(instruction)
        if not isinstance(opcode, Op):
            raise OperandError(f"an opcode is a member of Op, not {opcode!r}")
        old = instruction._words
        words = (old[0] & ~0xFFFF | opcode, *old[1:])
        if words == old:
            return
        if _form(old, self.definitions) != _form(words, self.definitions) or instruction.is_opaque:
            raise EditError(
                f"{instruction!r} cannot become an Op{opcode.name}, which has other operands or another role; "
                "make a new instruction, and use replace_uses_with"
            )
        self.set_operands(instruction, words)

    def replace_uses(self, old: Instruction, new: Instruction, keep: Iterable[Instruction]) -> None:
        self.check_present(old)
        self.check_present(new)
        if not (old._id and new._id):
            raise EditError(f"{new if old._id else old!r} has no result")
        kept = {new, *keep, *(between(old, new) or ())}
        users = [user for user in self.users(old) if user not in kept and debug_info.can_follow(user, old, new)]
        phis = {user: None for user in users if user._opcode == _PHI and not isinstance(old, Type)}
        edits = [(user, _retargeted(user, old, new)) for user in users if user not in phis]
        for phi in phis:
            self.retarget(phi, old, new)
        for user, changed in edits:
            self.rewrite(user, changed)
            if isinstance(user, EntryPoint):
                user.interface = tuple(item for item in dict.fromkeys(user.interface) if self.is_listed(item))
            elif user._parent.function is None:
                self.is_unsettled = True

    def retarget(self, user: Instruction, old: Instruction, new: Instruction) -> None:
        """Make one instruction in a function use `new` wherever it used `old`."""
        self.check_present(user)
        if user._opcode is not _PHI or len(user._words) < _LONG_PHI or isinstance(old, Type):
            self.rewrite(user, _retargeted(user, old, new))
            return
        # After a switch with thousands of cases, every split of a case changes one operand of the same phi. To keep
        # that linear, such a phi's words become a list that changes in place. Only the index of uses depends on them.
        words, positions = self._long_phis.get(user, (None, {}))
        if words is None or words is not user._words:  # type: ignore[comparison-overlap]
            words, positions = self._long_phis[user] = list(user._words), defaultdict(list)
            for at in range(3, len(words)):
                positions[words[at]].append(at)
            user._words = words  # type: ignore[assignment]
        if changed := positions.pop(old._id, None):
            positions[new._id] += changed
            for at in changed:
                words[at] = new._id
            if uses := self.indexes.get(Uses):
                del uses.users[old._id][user]
                uses.users.setdefault(new._id, {})[user] = None

    def holding_any(self, function: Function, ids: set[int]) -> list[Instruction]:
        """What may use one of a function's own values. One sweep costs less than building the index of uses."""
        are_absent, found, item, last = ids.isdisjoint, [], function._next, function._parent.last
        while ids and item is not last:
            if not are_absent(item._words):
                found.append(item)
            item = item._next
        return found

    def replace_within(self, function: Function, new_ids: dict[int, int], keep: Container[Instruction]) -> None:
        """Replace many of a function's own values."""
        for user in self.holding_any(function, set(new_ids)):
            if user in keep:
                continue
            positions, opaque = codec.id_positions(user._words, self.definitions)
            if opaque and not new_ids.keys().isdisjoint(user._words[opaque:]):
                raise EditError(f"{user!r} is newer than the grammar and may use a value that has to be replaced")
            words = list(user._words)
            for at in positions:
                words[at] = new_ids.get(words[at], words[at])
            self.rewrite(user, tuple(words))

    def is_listed(self, variable: Instruction) -> bool:
        """Whether entry points of this version list such a variable in their interface."""
        if not isinstance(variable, Variable) or variable.function is not None:
            return False
        return self.module.version >= (1, 4) or variable.storage_class in _ALWAYS_LISTED

    # Renumber

    def renumber(self) -> None:
        self.settle()
        everything = self.run(1, len(Section))
        if opaque := next((item for item in everything if item.is_opaque), None):
            raise EditError(f"cannot renumber: the grammar does not say which words of {opaque!r} are ids")
        new_ids = {item._id: number for number, item in enumerate((item for item in everything if item._id), 1)}
        rewritten = []
        for item in everything:
            item.references  # noqa: B018 - an undefined id must raise, not turn into another instruction's
            words = codec.with_ids(item._words, self.definitions, new_ids)
            rewritten.append(codec.with_result(words, new_ids[item._id]) if item._id else words)
        self.definitions.clear()
        for item, words in zip(everything, rewritten, strict=True):
            item._words, item._id = words, new_ids.get(item._id, 0)
            if item._id:
                self.definitions[item._id] = item
        self.bound = len(new_ids) + 1
        for index in list(self.indexes.values()):
            index.__init__(self.module)  # in place, so that whoever holds an index keeps a true one
