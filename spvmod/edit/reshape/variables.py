"""Moving a variable to another type or storage class."""

from collections.abc import Iterable

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.memory.query import MemoryAnalysis
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.conversions import Convert, converted_constant
from spvmod.edit.debug.values import add_debug, real_uses
from spvmod.edit.interfaces import note_use
from spvmod.edit.reshape.retyping import PointerTarget, Retyping
from spvmod.edit.reshape.variable_paths import bind_arguments
from spvmod.enums import Capability, Decoration, Op, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import StructType, types_within, without_arrays
from spvmod.ir.values import Variable
from spvmod.types.layout import missing_layout, obeys
from spvmod.types.variables import declare_aliasing, needs_flat, require_storage

_BUFFERS = ("Uniform", "StorageBuffer", "PushConstant", "ShaderRecordBufferKHR")
_READ_ONLY = ("Input", "UniformConstant", "Uniform", "PushConstant", "ShaderRecordBufferKHR")
_PASSABLE = ("UniformConstant", "Function", "Private", "Workgroup", "AtomicCounter")  # as arguments of a call
_INITIALIZABLE = ("Function", "Private", "Output")
_POINTER_CAPABILITIES = {"StorageBuffer": "VariablePointersStorageBuffer", "Workgroup": "VariablePointers"}
# Decorations of a variable or of its members, by the storage classes that allow them.
_DECORATIONS = {
    ("Uniform", "StorageBuffer", "UniformConstant"): "DescriptorSet Binding InputAttachmentIndex UserTypeGOOGLE "
    "CounterBuffer NonWritable NonReadable Coherent Volatile",
    ("Input", "Output"): "Location Component Index Flat NoPerspective Centroid Sample Patch Invariant Offset Stream "
    "XfbBuffer XfbStride PerPrimitiveEXT PerVertexKHR PerViewNV UserSemantic",
    (): "BuiltIn",
}


def retype_variable(
    variable: Variable | Iterable[Variable],
    type: Type | None = None,
    *,
    storage_class: StorageClass | None = None,
    convert: Convert | None = None,
) -> None:
    """Give a variable another data type, storage class or both. It keeps its id and name.

    Its access chains, phis and the parameters that it is passed to follow. Loads and stores convert between the old
    type and the new; `convert(builder, value, type)` may do that instead, or return None. Give several variables
    where a phi or select chooses between them. If something cannot follow, EditError says so before the code changes.
    """
    variables = [variable] if isinstance(variable, Instruction) else list(variable)
    targets: dict[Instruction, PointerTarget] = {}
    for item in variables:
        if not isinstance(item, Variable) or item.opcode != Op.Variable:
            raise OperandError(f"expected a variable with a typed pointer, got {item!r}")
        editor_of(item.module).check_present(item)
        new_class = item.storage_class if storage_class is None else StorageClass(storage_class)
        targets[item] = PointerTarget(new_class, _fitted(item, type or item.result_type.pointee, new_class))
    change = Retyping(targets, convert)
    change.check()
    moved = [item for item in variables if item.storage_class != targets[item].storage_class]
    for item in moved:
        _check_move(item, targets[item])
    initializers = {
        item: converted_constant(item.initializer, targets[item].pointee) for item in variables if item.initializer
    }
    for item in moved:
        _move(item, targets[item].storage_class)
    change.apply()
    for item in variables:
        if item in initializers:
            item.initializer = initializers[item]
        require_storage(item.module, targets[item].storage_class, targets[item].pointee)
        declare_aliasing(item)
    for item in moved:
        _settle_in(item, targets[item].storage_class)
    for item in variables:
        entries = [entry for entry in item.module.entry_points if item in entry.interface]
        if any(needs_flat(entry, item.storage_class, item.data_type) for entry in entries):
            item.decorate(Decoration.Flat)


def _fitted(variable: Variable, type: Type, storage_class: StorageClass) -> Type:
    """The type with the layout and the Block decoration that a storage class asks for, or without them."""
    types, is_moved = variable.module.types, storage_class != variable.storage_class
    if not isinstance(type, Type) or type.module is not variable.module or type.is_void:
        raise OperandError(f"expected a data type of the variable's module, got {type!r}")
    block = without_arrays(type)
    if storage_class.name not in _BUFFERS:
        may_be_block = storage_class.name in ("Input", "Output", "Workgroup") and not is_moved
        return type if may_be_block or storage_class.name == "UniformConstant" else types.get_without_layout(type)
    if not isinstance(block, StructType):
        raise EditError(f"a {storage_class.name} variable has to hold a struct, not {type.spelling}")
    is_old_buffer = not is_moved and without_arrays(variable.result_type.pointee).has_decoration(Decoration.BufferBlock)
    mark = Decoration.BufferBlock if is_old_buffer else Decoration.Block
    is_uniform = storage_class == StorageClass.Uniform and not is_old_buffer
    fitted: Type = block
    if any(map(missing_layout, types_within(block))) or (is_uniform and is_moved and not obeys(block, "std140")):
        fitted = types.get_with_layout(block, "std140" if is_uniform else "std430")
    if not fitted.has_decoration(mark):
        fitted = variable.module.insert_copy(fitted)  # type: ignore[assignment]
        fitted.undecorate(Decoration.Block if is_old_buffer else Decoration.BufferBlock)
        fitted.decorate(mark)
    return type if fitted is block else types.get_array_like(type, fitted)


def _functions_using(variable: Variable) -> list[Function]:
    return list({user.function: None for user in real_uses(variable) if user.function})


def _check_move(variable: Variable, target: PointerTarget) -> None:
    module, name, title = variable.module, target.storage_class.name, variable.display_name or repr(variable)

    def refuse(reason: str) -> None:
        raise EditError(f"cannot move {title} to {name}: {reason}")

    is_opaque = variable.storage_class == StorageClass.UniformConstant
    if name in ("PhysicalStorageBuffer", "Generic", "Image") or is_opaque or name == "UniformConstant":
        refuse("it cannot live there; use replace_variable")
    if variable.initializer and name not in _INITIALIZABLE:
        refuse("it has an initializer")
    memory = MemoryAnalysis(module)
    for access in memory.accesses_to(variable):
        item = access.instruction
        if access.kind in ("write", "atomic") and name in _READ_ONLY:
            refuse(f"{item!r} writes to it")
        is_plain = item.opcode in (Op.Load, Op.Store, Op.CopyMemory) or (
            item.opcode == Op.ExtInst and access.kind == "write"
        )
        if not is_plain and (name not in _POINTER_CAPABILITIES or item.opcode == Op.ExtInst):
            refuse(f"{item!r} does not work in that storage class")
    if name not in _POINTER_CAPABILITIES and any(map(memory.is_variable_pointer, memory.pointers_from(variable))):
        refuse("a pointer to it is chosen at run time, which only StorageBuffer and Workgroup allow")
    if any(part.opcode == Op.TypeRuntimeArray for part in types_within(target.pointee)) and name != "StorageBuffer":
        refuse("it holds a runtime array")
    functions, graph = _functions_using(variable), CallGraph(module)
    if name == "Function" and (len(functions) != 1 or graph.calls_of(functions[0])):
        refuse("it has to be used by just one entry point's own function")
    for entry in [entry for function in functions for entry in graph.entry_points_of(function)]:
        if name == "PushConstant" and module.types.find_push_constant(entry):
            refuse(f"the entry point {entry.name!r} has a push-constant block already")


def _move(variable: Variable, storage_class: StorageClass) -> None:
    """All that has to happen while the pointers to a variable still have their old types."""
    module, memory = variable.module, MemoryAnalysis(variable.module)
    if any(map(memory.is_variable_pointer, memory.pointers_from(variable))):
        module.require_capability(Capability[_POINTER_CAPABILITIES[storage_class.name]])
    if variable.function is not None:
        _make_global(variable, variable.function)
    is_passable = storage_class.name == "StorageBuffer" and module.has_capability(
        Capability.VariablePointersStorageBuffer
    )
    if storage_class.name not in _PASSABLE and not is_passable:
        bind_arguments(variable)


def _make_global(variable: Variable, function: Function) -> None:
    module, types = variable.module, variable.module.types
    if initializer := variable.initializer:  # it applied each time that the function was entered
        variable.initializer = None
        Builder.at_entry(function).store(variable, initializer)
    module.move(variable, after=variable.result_type)
    for user in variable.uses:
        if debug_name(user) == "DebugDeclare" and user.is_non_semantic and not user.get_operand("indexes"):
            name, type, *place = user.get_operand("local_variable").arguments[:6]
            add_debug(
                user, "DebugGlobalVariable", name, type, *place, name, variable, types.get_zero(types.get_int(32))
            )
        if debug_name(user) == "DebugDeclare":
            user.erase()


def _settle_in(variable: Variable, storage_class: StorageClass) -> None:
    """Bring a variable's place, decorations and interface entries into line with its new storage class."""
    module, old = variable.module, variable.storage_class.name
    variable.storage_class = storage_class
    for classes, names in _DECORATIONS.items():
        for name in () if old in classes and storage_class.name in classes else names.split():
            variable.undecorate(Decoration[name])
    listing = [entry for entry in module.entry_points if variable in entry.interface]
    for entry in listing:
        entry.interface = tuple(item for item in entry.interface if item is not variable)
    functions = _functions_using(variable)
    if storage_class == StorageClass.Function:
        module.erase(*(user for user in variable.uses if debug_name(user) == "DebugGlobalVariable"))
        module.move(variable, after=functions[0].entry_block)
    module.list_in_interface(variable, listing)
    for function in functions:
        note_use(function, variable)
