"""Rules for pointers, accesses, atomics and calls."""

from spvmod.edit.building.call import Call
from spvmod.edit.rules.composites import descend
from spvmod.edit.rules.table import exactly, rule_of
from spvmod.enums import Capability, MemoryModel, Scope, StorageClass
from spvmod.ir.instruction import Function, Type
from spvmod.ir.type_kinds import NumberType, StructType


@rule_of("AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain")
def _access_chain(call: Call) -> Type:
    pointee = call.pointee("base") or call.fail("an untyped pointer takes untyped_access_chain_khr")
    if "element" in call.names:
        call.value("element", kind="i")
    target = descend(call, pointee, as_ids=True)
    base = call.value("base").result_type
    return call.type or (base if target is pointee else call.types.get_pointer(base.storage_class, target))


@rule_of("Load")
def _load(call: Call) -> Type | None:
    pointee = call.pointee("pointer")
    return exactly(call, pointee) if pointee else call.type


def _check_writable(call: Call) -> None:
    storage_class = call.value("pointer").result_type.storage_class
    if storage_class.name in ("Input", "UniformConstant", "PushConstant"):
        call.fail(f"memory in the storage class {storage_class.name} cannot be written")


@rule_of("Store")
def _store(call: Call) -> None:
    call.value("object", call.pointee("pointer"))
    _check_writable(call)


@rule_of("ArrayLength")
def _array_length(call: Call) -> Type:
    struct = call.pointee("structure")
    if not (isinstance(struct, StructType) and struct.parts and struct.parts[-1].opcode.name == "TypeRuntimeArray"):
        call.fail("it takes a pointer to a struct that ends in a runtime array")
    if call.value("structure").result_type.is_device_pointer:
        call.fail("the array behind a device pointer has no length")
    if call.values.get("array_member") is None:
        call.values["array_member"] = struct.member_count - 1
    return call.types.get_int(32)


def atomic(call: Call) -> Type | None:
    """An atomic is relaxed by default. Its scope is the widest that needs no further capability."""
    module, type = call.value("pointer").module, call.pointee("pointer") or call.type
    _check_writable(call)
    if type is not None and not isinstance(type, NumberType):
        call.fail(f"it works on a number, and `pointer` points to {type.spelling}")
    if call.values.get("memory") is None:
        is_shared = call.value("pointer").result_type.storage_class == StorageClass.Workgroup
        is_vulkan = module.memory_model.memory_model == MemoryModel.Vulkan
        call.values["memory"] = Scope.Workgroup if is_shared else Scope.QueueFamily if is_vulkan else Scope.Device
    for name in call.names:
        if name in ("value", "comparator"):
            type = call.value(name, type).result_type
        elif name in ("semantics", "equal", "unequal") and call.values.get(name) is None:
            call.values[name] = 0
    if type is not None and type.is_int and type.width == 64:
        module.require_capability(Capability.Int64Atomics)
    elif type is not None and type.is_float and call.title.startswith("atomic_f_"):
        module.require_capability(Capability[f"AtomicFloat{type.width}{'Add' if 'add' in call.title else 'MinMax'}EXT"])
    return type


@rule_of("FunctionCall")
def _function_call(call: Call) -> Type:
    callee = call.given("callee")
    if not isinstance(callee, Function):
        call.fail(f"`callee` has to be a function, not {callee!r}")
    wanted, arguments = callee.function_type.parameter_types, call.values["arguments"]
    if len(arguments) != len(wanted):
        signature = ", ".join(type.spelling for type in wanted)
        call.fail(f"{callee.name or 'the function'} takes ({signature}), but was given {len(arguments)} arguments")
    arguments[:] = [call.coerce(f"argument {at}", item, wanted[at]) for at, item in enumerate(arguments)]
    return callee.return_type
