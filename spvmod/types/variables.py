"""Find, Get and Create for global variables."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from numbers import Integral

from spvmod.enums import BuiltIn, Capability, Decoration, Op, StorageClass
from spvmod.errors import EditError, MalformedModuleError, NotFoundError, OperandError, UsageError
from spvmod.ir.contents import ModuleContents
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.requirements import STORAGE_CAPABILITIES, arithmetic_capability
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import (
    ArrayLikeType,
    NumberType,
    PointerType,
    RuntimeArrayType,
    StructType,
    is_block,
    types_within,
    without_arrays,
)
from spvmod.ir.values import EntryPoint, Variable
from spvmod.ir.walk import post_order
from spvmod.text import listing
from spvmod.types.builtins import ONLY_OUTPUTS, PER_VERTEX, SUBGROUP_INPUTS, VOLATILE_STAGES, builtin_type
from spvmod.types.declare import Types, has_layout
from spvmod.types.keyed import KeyedIndex
from spvmod.types.layout import LayoutRule, missing_layout, uniform_layout_feature

_VARIABLES = frozenset({Op.Variable, Op.UntypedVariableKHR})


class _Variables(KeyedIndex):
    kinds = (Variable,)

    def keys_of(self, instruction: Instruction) -> Iterator[Hashable]:
        if isinstance(instruction, Variable):
            yield instruction.storage_class.name, None
            yield "name", instruction.name or None
            yield "slot", instruction.slot
            yield "builtin", instruction.builtin


class _Blocks(KeyedIndex):
    """For finding a variable by the name of its block, or by a built-in among the block's members."""

    kinds = (Variable, Type)

    def keys_of(self, instruction: Instruction) -> Iterator[Hashable]:
        # The arrays, pointer and variable are each filed under what they hold, so that an edit to any is noticed.
        if isinstance(instruction, Variable | PointerType | ArrayLikeType):
            with suppress(MalformedModuleError):  # one broken type must not hide every variable
                yield from {("holder", item) for item in instruction.references if isinstance(item, Type)}
        elif isinstance(instruction, StructType):
            yield "name", instruction.name
            yield from {
                ("builtin", item.operands[0]) for item in instruction.decorations if item.kind.name == "BuiltIn"
            }


def _require_layout(type: Type) -> None:
    for part in types_within(type):
        if missing := missing_layout(part):
            raise EditError(f"a buffer needs explicit layout throughout, but {missing}; use types.get_with_layout")


def require_storage(module: ModuleContents, storage_class: StorageClass, type: Type) -> None:
    """Declare the capabilities that it takes to keep a type in a storage class."""
    is_old_buffer = any(part.has_decoration(Decoration.BufferBlock) for part in (type, *type.parts[:1]))
    where = "StorageBuffer" if is_old_buffer else storage_class.name
    for part in types_within(type):
        if isinstance(part, NumberType) and (where, part.width) in STORAGE_CAPABILITIES:
            module.require_capability(Capability[STORAGE_CAPABILITIES[where, part.width]])
        elif capability := arithmetic_capability(part):
            module.require_capability(capability)
    if storage_class == StorageClass.Workgroup and is_block(type):
        module.require_capability(Capability.WorkgroupMemoryExplicitLayoutKHR)
    if isinstance(type, RuntimeArrayType):
        module.require_capability(Capability.RuntimeDescriptorArray)


def declare_aliasing(variable: Variable) -> None:
    """A variable that holds device pointers has to say whether they alias; that they may is always safe."""
    held = variable.resource_type
    if held and held.is_device_pointer:
        variable.decorate(Decoration.AliasedPointer)


def builtin_member(block: Type | None, builtin: BuiltIn) -> int | None:
    """The member of a block such as gl_PerVertex that is a built-in."""
    decorations = block.decorations if block else []
    return next((x.member for x in decorations if x.kind == Decoration.BuiltIn and x.operands == (builtin,)), None)


def needs_flat(entry: EntryPoint, storage_class: StorageClass, type: Type) -> bool:
    """Whether it would be a fragment stage's input of a type that cannot be interpolated."""
    is_whole = any(isinstance(part, NumberType) and (part.is_int or part.width == 64) for part in types_within(type))
    return is_whole and entry.stage == "fragment" and storage_class == StorageClass.Input


def check_slot_numbers(slot: tuple[int, int]) -> None:
    if not all(isinstance(number, Integral) and 0 <= int(number) <= 0xFFFFFFFF for number in slot):
        raise OperandError(f"a set and a binding are 32-bit numbers, not {slot}")


class Variables(Types):
    """The part of the TypeManager that finds and makes global variables."""

    def _variables(self, kind: str, key: Hashable) -> list[Variable]:
        return list(self._editor.index(_Variables).lookup((kind, key)))  # type: ignore[arg-type]

    def _of_blocks(self, kind: str, key: Hashable) -> list[Variable]:
        """The variables that hold the structs with that key, or arrays of them."""

        index = self._editor.index(_Blocks)

        def holders(item: Instruction) -> list[Instruction]:
            return [] if isinstance(item, Variable) else list(index.lookup(("holder", item)))

        blocks = list(index.lookup((kind, key)))
        reached = post_order(blocks, holders, allow_cycles=True)
        return [item for item in reached if isinstance(item, Variable) and item.resource_type in blocks]

    @property
    def variables(self) -> list[Variable]:
        """Every global variable."""
        self._editor.settle()
        return self._editor.run(Section.GLOBALS, Section.GLOBALS, _VARIABLES)  # type: ignore[return-value]

    def find_variables(self, name: str | None = None, *, set: int = 0, binding: int | None = None) -> list[Variable]:
        """The global variables with a name (their block's, where they have none), or on a set and binding."""
        if (name is None) == (binding is None):
            raise OperandError("look variables up either by name or by set and binding")
        if name is None:
            return self._variables("slot", (set, binding))
        return self._variables("name", name) or [item for item in self._of_blocks("name", name) if not item.name]

    def find_variable(self, name: str | None = None, *, set: int = 0, binding: int | None = None) -> Variable | None:
        """The first of `find_variables`. There are several where variables alias, as Slang's often do."""
        return next(iter(self.find_variables(name, set=set, binding=binding)), None)

    def variables_on(self, key: str | tuple[int, int]) -> list[Variable]:
        """Every variable on the binding with that name or (set, binding), aliases included.

        For keys that a user typed: an unknown or ambiguous one raises NotFoundError, which lists what exists.
        """
        if isinstance(key, str):
            slots = list(dict.fromkeys(item.slot for item in self.find_variables(key) if item.slot))
            slots = slots or list(
                {item.slot: None for item in self.variables if item.slot and item.display_name == key}
            )
        elif isinstance(key, tuple) and len(key) == 2:
            slots = [key] if self._variables("slot", key) else []
        else:
            raise UsageError(f"a binding is given by its name or as (set, binding), not as {key!r}")
        if len(slots) == 1:
            return self._variables("slot", slots[0])
        known = [item for item in self.variables if item.slot and (not slots or item.slot in slots)]
        names = listing("{} ({}.{})".format(item.display_name or "unnamed", *item.slot or ()) for item in known)
        if slots:
            raise NotFoundError(f"several bindings are called {key!r}; choose by set and binding among: {names}")
        wanted = f"called {key!r}" if isinstance(key, str) else f"at {key[0]}.{key[1]}"
        raise NotFoundError(f"there is no binding {wanted}; the module has: {names}")

    def find_push_constant(self, entry_point: EntryPoint | None = None) -> Variable | None:
        """The push-constant block that an entry point uses; without one, the module's only block."""
        blocks = self._variables("PushConstant", None)
        if blocks and entry_point is not None:
            is_listed = self._module.version >= (1, 4)
            used = entry_point.interface if is_listed else self._module.globals_used_by(entry_point.function)
            blocks = [block for block in blocks if block in used]
        elif len(blocks) > 1:
            raise NotFoundError(f"the module has {len(blocks)} push-constant blocks; say for which entry point")
        return blocks[0] if blocks else None

    # Built-ins

    def find_builtin(
        self, builtin: BuiltIn, entry_point: EntryPoint | None = None, *, output: bool = False
    ) -> Variable | None:
        """The variable of a built-in input or output. For a member of a block such as gl_PerVertex, the block's."""
        storage_class = StorageClass.Output if output else StorageClass.Input
        candidates: Iterable[Variable] = (
            entry_point.interface
            if entry_point
            else chain.from_iterable(find("builtin", builtin) for find in (self._variables, self._of_blocks))
        )
        for variable in candidates:
            is_candidate = isinstance(variable, Variable) and variable.storage_class == storage_class
            if is_candidate and (
                variable.builtin == builtin or builtin_member(variable.resource_type, builtin) is not None
            ):
                return variable
        return None

    def get_builtin(
        self, builtin: BuiltIn, entry_point: EntryPoint | None = None, *, type: Type | None = None
    ) -> Variable:
        """An entry point's built-in input. An existing one keeps its type, which may be signed.

        `entry_point` may be left out where there is at most one. `type` is for built-ins that spvmod does not know.
        """
        if entry_point is None and self._module.entry_points:
            entry_point = self._module.entry_point()
        if found := self.find_builtin(builtin, entry_point):
            return found
        type = self._builtin_type(builtin, type)
        name = BuiltIn(builtin).name
        # The grammar offers a choice of capabilities, not all of which suit an input, or every version.
        if name == "ViewportIndex":
            self._module.require_capability(Capability.MultiViewport)
        elif name in SUBGROUP_INPUTS and self._module.version < (1, 3):
            self._module.require_capability(Capability.SubgroupBallotKHR)
        self._editor.requirements.satisfy(
            (4 << 16 | Op.Decorate, 0, Decoration.BuiltIn, builtin)
        )  # fail before any change
        variable = self.create_variable(StorageClass.Input, type, entry_points=[entry_point] if entry_point else [])
        variable.decorate(Decoration.BuiltIn, builtin)
        stage = entry_point.execution_model.name if entry_point else None
        if entry_point and needs_flat(entry_point, StorageClass.Input, type):
            variable.decorate(Decoration.Flat)
        if name.startswith("TessLevel"):
            variable.decorate(Decoration.Patch)
        # Under the Vulkan memory model it is each load that has to be volatile instead.
        is_volatile = stage in VOLATILE_STAGES.get(name, ())
        if is_volatile and not self._module.has_capability(Capability.VulkanMemoryModel):
            variable.decorate(Decoration.Volatile)
        return variable

    def get_builtin_pointer(self, builtin: BuiltIn) -> PointerType:
        """The pointer type of a built-in input: that of its variable where the module has one."""
        found = self.find_builtin(builtin)
        if found is not None and found.builtin == builtin and isinstance(found.type, PointerType):
            return found.type
        return self.get_pointer(StorageClass.Input, self._builtin_type(builtin))

    def _builtin_type(self, builtin: BuiltIn, given: Type | None = None) -> Type:
        name = BuiltIn(builtin).name
        advice = f"spvmod.builtin_output(builder, BuiltIn.{name})"
        if name in ONLY_OUTPUTS:
            raise EditError(f"{name} is never an input; {advice} gives the output")
        if name in PER_VERTEX and given is None:
            raise EditError(
                f"the type of the input {name} depends on the stage; give its type. For the output, use {advice}"
            )
        return given or builtin_type(self, builtin)

    # Creation

    def create_variable(
        self,
        storage_class: StorageClass,
        type: Type,
        *,
        initializer: Instruction | None = None,
        name: str | None = None,
        entry_points: Iterable[EntryPoint] | None = None,
    ) -> Variable:
        """A global variable, listed in the interfaces of `entry_points` (by default all) if the version asks for it."""
        entry_points = list(self._module.entry_points if entry_points is None else entry_points)
        storage_class = StorageClass(storage_class)
        self._check_variable(storage_class, type, entry_points)
        if initializer is not None and initializer.type is not type:
            raise OperandError(f"a variable of {type.spelling} cannot be initialized with {initializer!r}")
        pointer = self.get_pointer(storage_class, type)
        require_storage(self._module, storage_class, type)
        variable = self._module.insert(Op.Variable, storage_class, initializer, type=pointer)
        assert isinstance(variable, Variable)
        variable.name = name
        declare_aliasing(variable)
        self._module.list_in_interface(variable, entry_points)
        return variable

    def _check_variable(self, storage_class: StorageClass, type: Type, entry_points: Sequence[EntryPoint]) -> None:
        if storage_class in (StorageClass.Function, StorageClass.PhysicalStorageBuffer):
            raise EditError(f"a global variable cannot be in the storage class {storage_class.name}")
        is_shared = storage_class == StorageClass.Workgroup and not is_block(type)
        if (is_shared or storage_class == StorageClass.Private) and has_layout(type):
            raise EditError(
                f"{type.spelling} has explicit layout, which a {storage_class.name} variable must not; "
                "use types.get_without_layout(type)"
            )
        if storage_class.name in ("Uniform", "StorageBuffer", "PushConstant"):
            _require_layout(without_arrays(type))  # an array of descriptors has none
        if storage_class == StorageClass.PushConstant:
            for entry in entry_points:
                if existing := self.find_push_constant(entry):
                    raise EditError(f"an entry point has one push-constant block, and {entry.name!r} has {existing!r}")

    def create_private_variable(
        self, type: Type, *, initializer: Instruction | None = None, name: str | None = None
    ) -> Variable:
        """A variable of which each invocation has its own."""
        return self.create_variable(StorageClass.Private, type, initializer=initializer, name=name)

    def create_uniform_buffer(
        self, block: StructType, *, set: int, binding: int, name: str | None = None, count: int | None = 1
    ) -> Variable:
        """As `create_storage_buffer`, for a uniform buffer and with std140.

        A struct that has offsets keeps them. A warning names the device feature, if they need one.
        """
        self._check_slot((set, binding))
        block = self._as_block(block, "std140")
        if feature := uniform_layout_feature(block):
            message = f"{block.spelling} is not laid out by std140, so as a uniform buffer it needs the device feature"
            warnings.warn(f"{message} {feature}; types.get_with_layout(type, 'std140') avoids that", stacklevel=2)
        return self._create_buffer(StorageClass.Uniform, block, (set, binding), name, count)

    def create_storage_buffer(
        self, block: StructType, *, set: int, binding: int, name: str | None = None, count: int | None = 1
    ) -> Variable:
        """A storage buffer on a free binding; an array of `count` of them where that is not 1, and None is unbounded.

        A struct that is not yet a Block is copied into one, laid out by std430 if it has no offsets.
        """
        self._check_slot((set, binding))
        block = self._as_block(block, "std430")
        if not block.has_decoration(Decoration.BufferBlock):
            return self._create_buffer(StorageClass.StorageBuffer, block, (set, binding), name, count)
        if self._module.version >= (1, 4):
            raise EditError("BufferBlock is gone from SPIR-V 1.4; make the struct with block=True")
        return self._create_buffer(StorageClass.Uniform, block, (set, binding), name, count)

    def _as_block(self, struct: StructType, rule: LayoutRule) -> StructType:
        if not isinstance(struct, StructType):
            raise OperandError(f"a buffer holds a struct, not {struct!r}")
        if not any(item.kind.name.startswith("Offset") for item in struct.decorations):
            return self._relaid(struct, rule, block=True)  # type: ignore[return-value]
        _require_layout(struct)
        if struct.is_block:
            return struct
        copy = self._module.insert_copy(struct)
        assert isinstance(copy, StructType)
        copy.decorate(Decoration.Block)
        self._table.set_exclusive(copy)
        return copy

    def _check_slot(self, slot: tuple[int, int]) -> None:
        if taken := self._variables("slot", slot):
            raise EditError(f"set {slot[0]}, binding {slot[1]} is taken by {taken[0].display_name or taken[0]!r}")
        check_slot_numbers(slot)

    def _create_buffer(
        self, storage_class: StorageClass, block: StructType, slot: tuple[int, int], name: str | None, count: int | None
    ) -> Variable:
        type = self.get_runtime_array(block) if count is None else block if count == 1 else self.get_array(block, count)
        variable = self.create_variable(storage_class, type, name=name)
        variable.slot = slot
        return variable
