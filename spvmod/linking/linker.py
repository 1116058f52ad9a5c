"""Linking a function into a module.

A private copy of the source is cut down to the function and converted to the module's version and memory model, once
for each process. That is copied twice: into a copy of the module, so that an error changes nothing, and then for real.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

from spvmod.edit.cloning import Cloner, Code
from spvmod.enums import AddressingModel, BuiltIn, Decoration, MemoryModel, Op, StorageClass
from spvmod.errors import EditError, UsageError
from spvmod.ir.contents import ModuleContents
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import EntryPoint, Variable
from spvmod.ir.walk import post_order
from spvmod.linking import sharing
from spvmod.linking.capabilities import is_implicit, trim_capabilities
from spvmod.linking.glsl import SIZE_SPEC_IDS
from spvmod.linking.memory_models import convert_memory_model
from spvmod.linking.sources import Source, binary_of, choose_function, isolate, needed_by
from spvmod.linking.stages import check_stages
from spvmod.linking.versions import convert_version
from spvmod.module import Module, linked_sources, load

# What earlier calls brought in from one source. The key is its `_identity` in the source, with the variables and
# callees that a function was linked to, since the same function may be linked again to others.
_Known = dict[tuple[Hashable, tuple[Instruction, ...]], Instruction]


def link(
    module: Module, source: Source, name: str | None = None, *, entry_point: EntryPoint | str | None = None
) -> Function:
    """Bring a function into the module with everything that it needs, and return it, ready for `Builder.call`.

    `source` is GLSL, as text or a path and with no need for a `main`; or SPIR-V, as a Module, bytes or a path. `name`
    may be left out where the source has one outermost function. `entry_point` is the one that will call the function;
    by default any may. Linking the same source again reuses what is there. On any error the module is unchanged.
    """
    if not isinstance(module, Module):
        raise UsageError(f"link takes the module to link into first, not {type(module).__name__}")
    if isinstance(entry_point, str):
        entry_point = module.entry_point(entry_point)
    entries = [entry for entry in module.entry_points if entry_point in (None, entry)]
    if entry_point is not None and not entries:
        raise UsageError(f"{entry_point!r} is no entry point of this module")
    return link_function(module, source, name, entries, {})


def link_function(
    module: Module,
    source: Source,
    name: str | None,
    entries: Sequence[EntryPoint],
    blocks: Mapping[str, Variable],
    *,
    is_trusted: bool = False,
) -> Function:
    """As `link`. `blocks` gives, by the name of a block in the source, the module's variable that it stands for.

    A trusted source, such as spvmod's own routines, gets no trial run, so an error may leave the module half changed.
    """
    code, model = binary_of(source, module.version, entries), module.memory_model
    has_storage_class = module.version >= (1, 3) or "SPV_KHR_storage_buffer_storage_class" in module.extensions
    root = _extracted(code, name, module.version, has_storage_class, model.memory_model, model.addressing_model)
    check_stages(root.module, entries)
    known: _Known = linked_sources(module).setdefault(code, {})
    if not is_trusted:  # any insertion may raise, and only a trial finds that out before the module has changed
        trial = load(ModuleContents.to_bytes(module))
        twins = dict(zip(module.entry_points, trial.entry_points, strict=True))
        known_there = {
            (identity, tuple(trial[other.id] for other in others)): trial[item.id]
            for (identity, others), item in known.items()
            if not any(each.is_erased for each in (item, *others))
        }
        blocks_there = {title: trial[variable.id] for title, variable in blocks.items()}
        _Linker(trial, root.module, [twins[entry] for entry in entries], blocks_there, known_there).run(root)
    return _Linker(module, root.module, entries, blocks, known).run(root)


@lru_cache(maxsize=128)
def _extracted(
    code: bytes,
    name: str | None,
    version: tuple[int, int],
    has_storage_class: bool,
    memory_model: MemoryModel,
    addressing_model: AddressingModel,
) -> Function:
    """The function, alone in a module that suits the target. It is shared between calls, so it must not be edited."""
    source = load(code)
    root = choose_function(source, name)
    isolate(source, root)
    convert_memory_model(source, memory_model, addressing_model)
    convert_version(source, version, has_storage_class)
    isolate(source, root)  # again, to remove the types that the conversions left unused
    trim_capabilities(source)
    return root


def _identity(foreign: Instruction) -> Hashable:
    """Its id, which is the same for every function of one source, unless a conversion made it."""
    return foreign if foreign.word_offset is None else foreign.id


class _Linker(Cloner):
    """Decides, for each variable and function of the source, whether to share, reuse or copy it."""

    def __init__(
        self,
        module: Module,
        source: Module,
        entries: Sequence[EntryPoint],
        blocks: Mapping[str, Instruction],
        known: _Known,
    ) -> None:
        super().__init__(module)
        self.source, self.entries, self.blocks, self.known = source, entries, blocks, known
        self.strings = {item.string: item for item in module.instructions(Op.String)}
        self.shared = {item: self._shared(item) for item in source.types.variables}
        self.new_users: dict[Instruction, list[Instruction]] = {}  # of each shared variable

    def _earlier(self, foreign: Instruction, others: tuple[Instruction, ...] = ()) -> Instruction | None:
        found = self.known.get((_identity(foreign), others))
        return None if found is None or found.is_erased else found

    def _shared(self, variable: Variable) -> sharing.Shared | None:
        if isinstance(given := self.blocks.get(getattr(variable.resource_type, "name", "")), Variable):
            return sharing.share_block(variable, given)
        if variable.slot and (earlier := self._earlier(variable)):  # even if its binding or name changed since
            assert isinstance(earlier, Variable)
            block = earlier.data_type
            return sharing.Shared(earlier, tuple(range(block.member_count if isinstance(block, StructType) else 0)))
        return sharing.find_shared(self.module, variable, self.entries)

    def run(self, root: Function) -> Function:
        for capability in self.source.capabilities:
            self.module.require_capability(capability)
        for extension in self.source.extensions:
            if not is_implicit(extension):
                self.module.require_extension(extension)
        size = self._adopt_local_size()
        of_size = set(self.copies)
        for item in self.source.section(Section.GLOBALS) if size else ():
            of_size.update(() if of_size.isdisjoint(item.references) else [item])
        for item in self.source.types.variables:
            self.copies[item] = self._variable(item)
        needs = {function: needed_by(function) for function in self.source.functions}
        callees = {key: [item for item in items if isinstance(item, Function)] for key, items in needs.items()}
        for function in post_order([root], callees.__getitem__, allow_cycles=True):
            if not all(callee in self.copies for callee in callees[function]):
                raise EditError(f"cannot link {function.name or function!r}: it is recursive")
            variables = [item for item in needs[function] if isinstance(item, Variable)]
            bound = tuple(self.copies[item] for item in (*variables, *callees[function]))
            bound += () if of_size.isdisjoint(needs[function]) else size
            copy = self._earlier(function, bound) or self._function(function)
            self.copies[function] = self.known[_identity(function), bound] = copy
        for variable, shared in self.shared.items():
            if shared:
                sharing.adopt(shared, variable, self.new_users.get(variable, []))
        return self.copies[root]  # type: ignore[return-value]

    def _adopt_local_size(self) -> tuple[Instruction, ...]:
        """The source's WorkgroupSize must never come along: it would override the module's local size."""
        constants, types = self.source.types.constants, self.module.types
        whole = [item for item in constants if item.get_decoration(Decoration.BuiltIn) == BuiltIn.WorkgroupSize]
        parts = [item for item in constants if item.spec_id in SIZE_SPEC_IDS]
        if not (whole or parts):
            return ()
        size = sharing.size_constants(self.module, self.entries)
        if all(self._earlier(item, size) for item in (*whole, *parts)):
            self.copies.update({item: self.known[_identity(item), size] for item in (*whole, *parts)})
            return size
        u32 = types.get_int(32)
        unsigned = [
            n if n.type is u32 else self.module.insert(Op.SpecConstantOp, Op.IAdd, n, types.get_zero(u32), type=u32)
            for n in size
        ]
        opcode = Op.ConstantComposite if {n.opcode for n in unsigned} == {Op.Constant} else Op.SpecConstantComposite
        for item in whole:
            self.copies[item] = self.module.insert(opcode, unsigned, type=types.get_vector(u32, 3))
        for item in parts:
            self.copies[item] = unsigned[SIZE_SPEC_IDS.index(item.spec_id)]
        self.known.update({(_identity(item), size): self.copies[item] for item in (*whole, *parts)})
        return size

    def bring_in(self, foreign: Instruction) -> Instruction:
        return self._string(foreign) if foreign.opcode == Op.String else super().bring_in(foreign)

    def _string(self, item: Instruction) -> Instruction:
        """The name of a file brings the file's text, so that diagnostics can quote linked lines."""
        texts = [user for user in item.uses if user.opcode == Op.Source]
        found = self._earlier(item) or (None if texts else self.strings.get(item.string))
        if found is None:
            name, number = item.string, 1
            while texts and name in self.strings:  # two texts under one name would mix up their lines
                name = f"{item.string} ({(number := number + 1)})"
            found = self.known[_identity(item), ()] = self.strings[name] = self.module.insert(Op.String, name)
            text = texts[0] if texts else None
            while text is not None and (text is texts[0] or text.opcode == Op.SourceContinued):
                self.module.insert_copy(text, {item: found})
                text = text.following
        return found

    def _variable(self, foreign: Variable) -> Instruction:
        is_per_entry = foreign.builtin is not None or foreign.storage_class == StorageClass.PushConstant
        if shared := self.shared[foreign]:
            variable: Instruction = shared.variable
        elif not is_per_entry and (earlier := self._earlier(foreign)):
            variable = earlier
        else:
            self._own_block(foreign)
            variable = self.known[_identity(foreign), ()] = self.counterpart(foreign)
            if foreign.builtin is not None:
                variable.undecorate(Decoration.Flat)
                if sharing.is_flat(foreign, self.entries):
                    variable.decorate(Decoration.Flat)
        if is_per_entry:  # so that the next function to be linked finds it, and does not bring a second
            self.module.list_in_interface(variable, self.entries)  # type: ignore[arg-type]
        return variable

    def _own_block(self, variable: Variable) -> None:
        """Copy a block's type without merging it with an equal one, since a host finds its members by their names."""
        block = variable.resource_type
        if isinstance(block, StructType) and block.is_block and block not in self.copies:
            for item in needed_by(block):
                self.counterpart(item)
            if block not in self.copies:
                self.copies[block] = self.module.insert_copy(block, self.copies)

    def _function(self, foreign: Function) -> Instruction:
        function = self.copy_function(foreign, Code.of(foreign, [*foreign.parameters, *foreign.blocks]))
        for item in foreign.instructions():
            for other in dict.fromkeys(item.references):
                if isinstance(other, Variable) and self.shared.get(other):
                    self.new_users.setdefault(other, []).append(self.copies[item])
        return function
