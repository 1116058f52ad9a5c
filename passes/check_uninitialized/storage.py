"""Sorting variables into groups, and choosing how each group's shadow is kept.

Variables are in one group if some parameter, phi or select can point into more than one of them.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property

import attrs

from spvmod import CallGraph, Function, Instruction, MemoryAnalysis, Op, StorageClass, Type, Variable, trace_pointer
from spvmod.analysis.memory.pointers import PLAIN_CHAINS, literal_index
from spvmod.edit.carrying import sources_of
from spvmod.instrument.shadows.memory import is_overlaid
from spvmod.ir.debug_info import has_no_effect
from spvmod.ir.walk import post_order
from spvmod.types.layout_tree import Sizes, is_composite

from .cells import Values

_OWN = (StorageClass.Function, StorageClass.Private, StorageClass.Output)
_MOST_CARRIERS = 64  # functions that hand a global's cells on. An array costs less than a longer chain of copies.
_HARMLESS = (Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff, Op.LifetimeStart, Op.LifetimeStop)
SHARING_STAGES = ("tessellation_control", "mesh")
"""Their invocations write each other's outputs."""


class Form(Enum):
    CELLS = auto()
    """Every access names its part by constants, so the shadow is followed through the code as values are."""
    MEMORY = auto()
    """The shadow is an array that is indexed as the program runs."""
    UNCHECKED = auto()


@attrs.define(eq=False, slots=False)
class Group:
    roots: list[Instruction]
    """The variables, and the parameters, phis and selects that point into them."""
    form: Form
    obstacle: Instruction | None = None
    """The use that makes it unchecked."""

    @cached_property
    def variables(self) -> list[Variable]:
        """Once the groups are complete."""
        return [root for root in self.roots if isinstance(root, Variable)]

    def name_for(self, root: Instruction) -> str:
        """For people. glslang passes each argument through a variable called `param`, which is none of theirs."""
        parameters = [item for item in self.roots if item.opcode == Op.FunctionParameter]
        names = (item.display_name if isinstance(item, Variable) else item.name for item in (root, *parameters))
        return next((f"`{name}`" for name in names if name and name != "param"), "a variable")


def pointee_of(root: Instruction) -> Type:
    return root.result_type.pointee


class Storage:
    def __init__(self, values: Values, functions: Sequence[Function]) -> None:
        self._values, self._functions = values, set(functions)
        self.groups: dict[Instruction, Group] = {}
        self._pending: list[Instruction] = []
        module = values.probes.module
        local = [item for function in functions for item in function.instructions(Op.Variable)]
        sharing = {item for entry in module.entry_points if entry.stage in SHARING_STAGES for item in entry.interface}
        variables = [
            item
            for item in (*module.types.variables, *local)
            if values.probes.is_original(item)
            and item.storage_class in (*_OWN, StorageClass.Workgroup)
            and not (item in sharing and item.storage_class == StorageClass.Output)
        ]
        for variable in variables:
            self._add(variable)
        blocks = [item for item in variables if isinstance(item, Variable) and is_overlaid(item)]
        for block in blocks:
            self._join(blocks[0], block)
        while self._pending:
            root = self._pending.pop()
            for pointer, user in MemoryAnalysis.uses_below(root):
                if user.function in self._functions:
                    self._consider(root, pointer, user)
        for root in self.groups:
            self._check_sources(root)

    def group_of(self, pointer: Instruction) -> tuple[Instruction, Group | None]:
        """The pointer's root, and its group if that is checked."""
        root = trace_pointer(pointer).root
        group = self.groups.get(root)
        return root, group if group and group.form is not Form.UNCHECKED else None

    def _add(self, root: Instruction) -> None:
        if root not in self.groups:
            type = root.result_type
            self.groups[root] = Group([root], Form.CELLS)
            self._pending.append(root)
            if type.opcode != Op.TypePointer:
                self._give_up(root, root)
            elif type.storage_class not in _OWN or not self._values.count(type.pointee) or _is_far_flung(root):
                self._need_memory(root)

    def _join(self, root: Instruction, other: Instruction) -> None:
        self._add(other)
        kept, merged = sorted((self.groups[root], self.groups[other]), key=lambda group: -len(group.roots))
        if kept is not merged:
            kept.roots += merged.roots
            kept.form = max(kept.form, merged.form, key=lambda form: form.value)
            kept.obstacle = kept.obstacle or merged.obstacle
            self.groups.update(dict.fromkeys(merged.roots, kept))

    def _need_memory(self, root: Instruction) -> None:
        if self.groups[root].form is Form.CELLS:
            self.groups[root].form = Form.MEMORY

    def _give_up(self, root: Instruction, obstacle: Instruction) -> None:
        """A write that went unseen would make a false alarm."""
        group = self.groups[root]
        group.form, group.obstacle = Form.UNCHECKED, group.obstacle or obstacle

    def _consider(self, root: Instruction, pointer: Instruction, user: Instruction) -> None:
        role = MemoryAnalysis.role_of(user.opcode)
        if role == "index":
            if user.opcode.name.startswith("Untyped"):
                self._give_up(root, user)
            elif self.groups[root].form is Form.CELLS and not _is_constant_chain(user):
                self._need_memory(root)
        elif role == "choose":
            self._join(root, user)
            self._need_memory(root)
        elif role == "call" and user.callee.entry_block:
            passed = [item for item in user.arguments if trace_pointer(item).root is root]
            if len(passed) > 1 or root.function is None:  # the callee could reach it under two names
                self._need_memory(root)
            for parameter, argument in zip(user.callee.parameters, user.arguments, strict=True):
                if argument is pointer:
                    self._join(root, parameter)
        elif not _is_understood(pointer, user):
            self._give_up(root, user)

    def _check_sources(self, root: Instruction) -> None:
        """A pointer that may also point outside its group has no place in the group's shadow."""
        for source in (trace_pointer(item).root for item, at in sources_of(root) if at.function in self._functions):
            if self.groups.get(source) is not self.groups[root] and source.opcode not in (Op.ConstantNull, Op.Undef):
                self._give_up(root, root)


def _is_far_flung(root: Instruction) -> bool:
    """Whether it is a global that many functions use, themselves or through their callees."""
    if root.function is not None:
        return False
    graph, seen = CallGraph(root.module), set[Function]()

    def callers(function: Function) -> list[Function]:
        seen.add(function)
        return graph.callers(function) if len(seen) <= _MOST_CARRIERS else []

    users = filter(None, (user.function for user in root.uses if user.block))
    return len(list(post_order(users, callers, allow_cycles=True))) > _MOST_CARRIERS


def _is_constant_chain(chain: Instruction) -> bool:
    if chain.opcode not in PLAIN_CHAINS:
        return False
    for step in trace_pointer(chain).steps:
        if is_composite(step.container) and not step.container.is_struct:
            index, length = literal_index(step.value), Sizes().length_of(step.container)
            if index is None or not isinstance(length, int) or index >= length:
                return False
    return True


def _is_understood(pointer: Instruction, user: Instruction) -> bool:
    if user.opcode == Op.CopyObject or user.opcode in _HARMLESS or has_no_effect(user):
        return True
    accesses = [access for access in MemoryAnalysis.accesses_by(user) if access.operand is pointer]
    return bool(accesses) and all(access.extent == "whole" or access.kind in ("read", "query") for access in accesses)
