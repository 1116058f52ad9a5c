"""For the common operations: what types the operands must have, and what type the result gets.

A result type is derived from the operands, never looked up by shape, since two structs of one shape are two types.
"""

from collections.abc import Callable
from functools import cache
from numbers import Real

from spvmod.analysis.pointers import literal_index
from spvmod.edit.call import Call, count_of, default_type, kind_of, same_bits, shaped_like, widest
from spvmod.enums import Capability, MemoryAccess, MemoryModel, Scope, StorageClass
from spvmod.errors import OperandError
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import (
    ImageType,
    MatrixType,
    NumberType,
    SampledImageType,
    StructType,
    VectorType,
    types_within,
)
from spvmod.ir.values import literal_count

Rule = Callable[[Call], Type | None]

_RULES: dict[str, Rule] = {}
_GLSL_RULES: dict[str, Rule] = {}


def _for(names: str, table: dict[str, Rule] = _RULES) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        table.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def _names(call: Call) -> list[str]:
    return [item.name for item in call.operands]


def _exactly(call: Call, type: Type) -> Type:
    if call.type not in (None, type):
        call.fail(f"the result is {type.spelling}, not {call.type.spelling}")
    return type


def _uniform(kind: str) -> Rule:
    """Operands and result are all of one type; an integer result may have the other signedness."""

    def rule(call: Call) -> Type:
        type = call.peers(_names(call), kind, call.type)
        if type.is_matrix:
            call.fail(f"it takes scalars or vectors, not {type.spelling}")
        if kind == "i" and call.type and (same_bits(call.type, type) or call.title == "bit_count"):
            return call.type
        return _exactly(call, type)

    return rule


def _comparing(kind: str) -> Rule:
    return lambda call: _exactly(call, shaped_like(call.types, call.types.get_bool(), call.peers(_names(call), kind)))


def _converting(source: str, result: str, signed: bool = False) -> Rule:
    def rule(call: Call) -> Type:
        type = call.value(_names(call)[0], kind=source).result_type
        scalar = call.types.get_float(32) if result == "f" else call.types.get_int(32, signed=signed)
        wanted = call.type or shaped_like(call.types, scalar, type)
        if kind_of(wanted) != result or count_of(wanted) != count_of(type):
            call.fail(f"it cannot turn {type.spelling} into {wanted.spelling}")
        if wanted.scalar_type is type.scalar_type or (
            source == result == "i" and wanted.scalar_type.width == type.scalar_type.width
        ):
            call.fail(f"the operand is {type.spelling} already; give a `type` of another width")
        return wanted

    return rule


_for("FAdd FSub FMul FDiv FRem FMod FNegate QuantizeToF16")(_uniform("f"))
_for(" ".join(name + how for name in ("DPdx", "DPdy", "Fwidth") for how in ("", "Fine", "Coarse")))(_uniform("f"))
_for("IAdd ISub IMul SDiv SRem SMod SNegate Not BitwiseAnd BitwiseOr BitwiseXor BitReverse BitCount")(_uniform("i"))
_for("LogicalAnd LogicalOr LogicalNot LogicalEqual LogicalNotEqual")(_uniform("b"))
_ORDERINGS = ("LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual")
_for("IEqual INotEqual " + " ".join(sign + test for sign in "US" for test in _ORDERINGS))(_comparing("i"))
_for(" ".join(nan + test for nan in ("FOrd", "FUnord") for test in ("Equal", "NotEqual", *_ORDERINGS)))(_comparing("f"))
_for("IsNan IsInf IsFinite IsNormal")(_comparing("f"))
_for("ConvertSToF ConvertUToF")(_converting("i", "f"))
_for("ConvertFToU")(_converting("f", "i"))
_for("ConvertFToS")(_converting("f", "i", signed=True))
_for("UConvert")(_converting("i", "i"))
_for("SConvert")(_converting("i", "i", signed=True))
_for("FConvert")(_converting("f", "f"))


@_for("UDiv UMod")
def _unsigned(call: Call) -> Type:
    type = call.peers(_names(call), "i", call.type)
    for name in _names(call):
        if call.value(name).result_type.is_signed:
            call.fail(f"`{name}` has to be unsigned, but it is {call.value(name).result_type.spelling}")
    return _exactly(call, type)


@_for("ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic")
def _shift(call: Call) -> Type:
    type = call.peers(["base"], "i", call.type)
    is_number = not isinstance(call.given("shift"), Instruction)
    shift = call.value("shift", shaped_like(call.types, call.types.get_int(32), type) if is_number else None, "i")
    if count_of(shift.result_type) != count_of(type):
        call.fail(f"{type.spelling} cannot be shifted by {shift.result_type.spelling}")
    return type


@_for("BitFieldInsert BitFieldSExtract BitFieldUExtract")
def _bit_field(call: Call) -> Type:
    return call.peers([name for name in _names(call) if name in ("base", "insert")], "i", call.type)


@_for("Bitcast")
def _bitcast(call: Call) -> None:
    def bits(type: Type) -> int | None:
        return type.scalar_type.width * count_of(type) if isinstance(type.scalar_type, NumberType) else None

    type = call.value("operand").result_type
    if call.type is not None and not (type.is_pointer or call.type.is_pointer) and bits(type) != bits(call.type):
        call.fail(f"{type.spelling} and {call.type.spelling} differ in size")


@_for("Any All")
def _reduce(call: Call) -> Type:
    if not call.value("vector", kind="b").result_type.is_vector():
        call.fail("it takes a vector of booleans, and a scalar needs no reduction")
    return call.types.get_bool()


@_for("Select")
def _select(call: Call) -> Type:
    condition = call.value("condition", kind="b").result_type
    objects, fallback = [call.given("object_1"), call.given("object_2")], call.type
    if fallback is None and all(isinstance(item, Real) for item in objects):
        fallback = shaped_like(call.types, default_type(call.types, objects).scalar_type, condition)
    type = call.peers(["object_1", "object_2"], fallback=fallback)
    if count_of(condition) not in (1, count_of(type)):
        call.fail(f"a {condition.spelling} cannot choose among the components of {type.spelling}")
    return _exactly(call, type)


@_for("CopyObject")
def _copy(call: Call) -> Type:
    return _exactly(call, call.peers(["operand"], fallback=call.type))


@_for("Phi")
def _phi(call: Call) -> Type:
    pairs = call.values["incoming"]
    if not pairs or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        call.fail("it takes pairs of (value, block)")
    lead = next((value for value, _ in pairs if isinstance(value, Instruction)), pairs[0][0])
    type = call.coerce("incoming", lead, call.type).result_type
    call.values["incoming"] = [(call.coerce("incoming", value, type), block) for value, block in pairs]
    return type


@_for("BranchConditional")
def _branch(call: Call) -> None:
    call.value("condition", call.types.get_bool())


# Vectors, matrices and composites


def _float_shape(call: Call, name: str, kind: type[VectorType] | type[MatrixType]) -> Type:
    type = call.value(name, kind="f").result_type
    if not isinstance(type, kind):
        call.fail(f"`{name}` has to be a {'vector' if kind is VectorType else 'matrix'}, but it is {type.spelling}")
    return type


@_for("VectorTimesScalar MatrixTimesScalar")
def _scale(call: Call) -> Type:
    type = call.value(_names(call)[0]).result_type
    call.value("scalar", type.scalar_type)
    return type


@_for("Dot")
def _dot(call: Call) -> Type:
    call.peers(["vector_1", "vector_2"], "f")
    return _float_shape(call, "vector_1", VectorType).scalar_type


@_for("MatrixTimesVector")
def _matrix_times_vector(call: Call) -> Type:
    matrix = _float_shape(call, "matrix", MatrixType)
    call.value("vector", call.types.get_vector(matrix.scalar_type, matrix.column_count))
    return matrix.parts[0]


@_for("VectorTimesMatrix")
def _vector_times_matrix(call: Call) -> Type:
    matrix = _float_shape(call, "matrix", MatrixType)
    call.value("vector", matrix.column_type)
    return call.types.get_vector(matrix.scalar_type, matrix.column_count)


@_for("MatrixTimesMatrix")
def _matrix_times_matrix(call: Call) -> Type:
    left, right = _float_shape(call, "left_matrix", MatrixType), _float_shape(call, "right_matrix", MatrixType)
    if left.column_count != right.row_count:
        call.fail(f"{left.spelling} cannot be multiplied by {right.spelling}")
    return call.types.get_matrix(left.column_type, right.column_count)


@_for("Transpose")
def _transpose(call: Call) -> Type:
    matrix = _float_shape(call, "matrix", MatrixType)
    return call.types.get_matrix(call.types.get_vector(matrix.scalar_type, matrix.column_count), matrix.row_count)


@_for("OuterProduct")
def _outer_product(call: Call) -> Type:
    column, row = _float_shape(call, "vector_1", VectorType), _float_shape(call, "vector_2", VectorType)
    return call.types.get_matrix(column, count_of(row))


@_for("VectorExtractDynamic VectorInsertDynamic")
def _dynamic_component(call: Call) -> Type:
    vector = call.value("vector").result_type
    call.value("index", kind="i")
    if "component" not in _names(call):
        return vector.part(None)
    call.value("component", vector.part(None))
    return vector


@_for("VectorShuffle")
def _shuffle(call: Call) -> Type:
    first, second = call.value("vector_1").result_type, call.value("vector_2").result_type
    if not (first.is_vector() and second.is_vector() and first.scalar_type is second.scalar_type):
        call.fail(f"it takes two vectors of one component type, not {first.spelling} and {second.spelling}")
    for component in call.values["components"]:
        if component != 0xFFFFFFFF and component not in range(count_of(first) + count_of(second)):
            call.fail(f"{first.spelling} and {second.spelling} together have no component {component!r}")
    return call.types.get_vector(first.scalar_type, len(call.values["components"]))


def _descend(call: Call, type: Type, as_ids: bool) -> Type:
    """Follow `indexes`, where a struct's member may be given by name."""
    indexes = call.values["indexes"]
    for at, index in enumerate(indexes):
        try:
            if isinstance(index, str) and isinstance(type, StructType):
                index = type.member_index(index)
            literal = literal_index(index) if isinstance(index, Instruction) else index
            if (
                isinstance(literal, int)
                and isinstance(type, VectorType | MatrixType)
                and not 0 <= literal < literal_count(type)
            ):
                raise OperandError(f"{type.spelling} has no part {literal}")
            if not isinstance(literal, int | None) and not hasattr(literal, "__index__"):
                raise OperandError(f"{type.spelling} cannot be indexed by {literal!r}")
            type = type.part(literal)
        except OperandError as error:
            call.fail(str(error))
        indexes[at] = call.coerce("indexes", index, kind="i") if as_ids else index
    return type


@_for("CompositeExtract")
def _extract(call: Call) -> Type:
    return _exactly(call, _descend(call, call.value("composite").result_type, as_ids=False))


@_for("CompositeInsert")
def _insert(call: Call) -> Type:
    type = call.value("composite").result_type
    call.value("object", _descend(call, type, as_ids=False))
    return _exactly(call, type)


@_for("CompositeConstruct")
def _construct(call: Call) -> Type | None:
    parts, type = call.values["constituents"], call.type
    if type is not None and not type.is_vector():
        if len(parts) != literal_count(type):
            call.fail(f"{type.spelling} takes {literal_count(type)} constituents, not {len(parts)}")
        call.values["constituents"] = [
            call.coerce("constituents", item, type.part(at)) for at, item in enumerate(parts)
        ]
        return type
    if not parts:
        call.fail("it takes constituents")
    lead = next((item for item in parts if isinstance(item, Instruction)), None) or widest(parts)
    scalar = (type or call.coerce("constituents", lead).result_type).scalar_type
    parts[:] = [call.coerce("constituents", item, None if isinstance(item, Instruction) else scalar) for item in parts]
    if not scalar.is_scalar or any(item.result_type.scalar_type is not scalar for item in parts):
        call.fail(
            f"a vector is made of one kind of scalar, not of {', '.join(item.result_type.spelling for item in parts)}"
        )
    return _exactly(call, call.types.get_vector(scalar, sum(count_of(item.result_type) for item in parts)))


# Memory


@_for("AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain")
def _access_chain(call: Call) -> Type:
    pointee = call.pointee("base") or call.fail("an untyped pointer takes untyped_access_chain_khr")
    if "element" in _names(call):
        call.value("element", kind="i")
    target = _descend(call, pointee, as_ids=True)
    base = call.value("base").result_type
    return call.type or (base if target is pointee else call.types.get_pointer(base.storage_class, target))


def _align(call: Call, type: Type) -> None:
    """An access through a device pointer has to state its alignment. The widest scalar's always holds."""
    given = call.values.get("memory_access")
    mask, *parameters = given if isinstance(given, tuple) else (given or 0,)
    is_device = call.value("pointer").result_type.storage_class == StorageClass.PhysicalStorageBuffer
    if is_device and isinstance(mask, int) and not mask & MemoryAccess.Aligned:
        scalars = [part for part in types_within(type) if isinstance(part, NumberType) or part.is_pointer]
        alignment = max(map(call.types.size_of, scalars), default=1)
        call.values["memory_access"] = (MemoryAccess(mask | MemoryAccess.Aligned), alignment, *parameters)


@_for("Load")
def _load(call: Call) -> Type | None:
    pointee = call.pointee("pointer")
    if type := (_exactly(call, pointee) if pointee else call.type):
        _align(call, type)
    return type


def _check_writable(call: Call) -> None:
    storage_class = call.value("pointer").result_type.storage_class
    if storage_class.name in ("Input", "UniformConstant", "PushConstant"):
        call.fail(f"memory in the storage class {storage_class.name} cannot be written")


@_for("Store")
def _store(call: Call) -> None:
    _align(call, call.value("object", call.pointee("pointer")).result_type)
    _check_writable(call)


@_for("ArrayLength")
def _array_length(call: Call) -> Type:
    struct = call.pointee("structure")
    if not (isinstance(struct, StructType) and struct.parts and struct.parts[-1].opcode.name == "TypeRuntimeArray"):
        call.fail("it takes a pointer to a struct that ends in a runtime array")
    if call.values.get("array_member") is None:
        call.values["array_member"] = struct.member_count - 1
    return call.types.get_int(32)


def _atomic(call: Call) -> Type | None:
    """Unless told otherwise, relaxed, and as wide as the device in the way that the memory model allows for free."""
    module, type = call.types._module, call.pointee("pointer") or call.type
    _check_writable(call)
    if type is not None and not isinstance(type, NumberType):
        call.fail(f"it works on a number, and `pointer` points to {type.spelling}")
    if call.values.get("memory") is None:
        is_shared = call.value("pointer").result_type.storage_class == StorageClass.Workgroup
        is_vulkan = module.memory_model.memory_model == MemoryModel.Vulkan
        call.values["memory"] = Scope.Workgroup if is_shared else Scope.QueueFamily if is_vulkan else Scope.Device
    for name in _names(call):
        if name in ("value", "comparator"):
            type = call.value(name, type).result_type
        elif name in ("semantics", "equal", "unequal") and call.values.get(name) is None:
            call.values[name] = 0
    if type is not None and type.is_int and type.width == 64:
        module.require_capability(Capability.Int64Atomics)
    elif type is not None and type.is_float and call.title.startswith("atomic_f_"):
        module.require_capability(Capability[f"AtomicFloat{type.width}{'Add' if 'add' in call.title else 'MinMax'}EXT"])
    return type


# Functions


@_for("FunctionCall")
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


# Images and subgroups


def _image_of(call: Call) -> ImageType:
    type = call.value(_names(call)[0]).result_type
    type = type.image_type if isinstance(type, SampledImageType) else type
    if not isinstance(type, ImageType):
        call.fail(f"`{_names(call)[0]}` has to be an image, but it is {type.spelling}")
    return type


_for("Image")(_image_of)
_for("SampledImage")(lambda call: call.types.get_sampled_image(_image_of(call)))
_for("ImageQueryLevels ImageQuerySamples")(lambda call: call.types.get_int(32, signed=True))
_for("ImageQueryLod")(lambda call: call.types.get_vector(call.types.get_float(32), 2))
_for("ImageTexelPointer")(
    lambda call: call.types.get_pointer(
        StorageClass.Image, (call.pointee("image") or call.fail("it is untyped")).sampled_type
    )
)
_for("GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual")(
    lambda call: call.types.get_bool()
)
_for("GroupNonUniformBallot")(lambda call: call.types.get_vector(call.types.get_int(32), 4))
_for("GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract IsHelperInvocationEXT")(
    lambda call: call.types.get_bool()
)
_for("GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB")(
    lambda call: call.types.get_int(32)
)
_for("CooperativeMatrixLengthKHR CooperativeMatrixLengthNV UntypedArrayLengthKHR")(lambda call: call.types.get_int(32))


def _texel(call: Call) -> Type:
    scalar = _image_of(call).sampled_type
    return scalar if "sample" in call.title and "dref" in call.title else call.types.get_vector(scalar, 4)


def _subgroup_value(call: Call) -> Type | None:
    return call.peers(["value"], fallback=call.type) if "value" in _names(call) else None


@cache
def rule_for(name: str) -> Rule | None:
    if name in _RULES:
        return _RULES[name]
    if name.startswith("Atomic") and "Flag" not in name:
        return _atomic
    if (
        name.startswith(("ImageSample", "ImageFetch", "ImageGather", "ImageDrefGather", "ImageRead"))
        and name[-2:].islower()
    ):
        return _texel
    return _subgroup_value if name.startswith("GroupNonUniform") else None


# GLSL.std.450


def _square(call: Call) -> Type:
    matrix = _float_shape(call, "x", MatrixType)
    if matrix.column_count != matrix.row_count:
        call.fail(f"it takes a square matrix, not {matrix.spelling}")
    return matrix


@_for("Cross", _GLSL_RULES)
def _cross(call: Call) -> Type:
    type = call.peers(["x", "y"], "f", call.type)
    if not type.is_vector(3):
        call.fail(f"it takes vectors of 3 components, not {type.spelling}")
    return type


def _pack(call: Call) -> Type:
    floats, word = (
        call.types.get_vector(call.types.get_float(32), 4 if "4x8" in call.title else 2),
        call.types.get_int(32),
    )
    if "unpack" in call.title:
        call.value(_names(call)[0], kind="i")
        return floats
    call.value("v", floats)
    return word


def _mixed(shared: str, others_kind: str) -> Rule:
    def rule(call: Call) -> Type:
        type = call.peers(shared.split(), "f", call.type)
        last = _names(call)[-1]
        scalar = (
            type.scalar_type
            if others_kind == "f"
            else shaped_like(call.types, call.types.get_int(32, signed=True), type)
        )
        call.value(last, None if isinstance(call.given(last), Instruction) else scalar, others_kind)
        return type

    return rule


_for("SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb FindSMsb FindUMsb", _GLSL_RULES)(_uniform("i"))
_for("Length Distance", _GLSL_RULES)(lambda call: call.peers(_names(call), "f").scalar_type)
_for("Determinant", _GLSL_RULES)(lambda call: _square(call).scalar_type)
_for("MatrixInverse", _GLSL_RULES)(_square)
_for("Modf Frexp", _GLSL_RULES)(lambda call: call.value("x", kind="f").result_type)
_for("Ldexp", _GLSL_RULES)(_mixed("x", "i"))
_for("Refract", _GLSL_RULES)(_mixed("i n", "f"))
_for("PackDouble2x32", _GLSL_RULES)(lambda call: call.types.get_float(64))
_for("UnpackDouble2x32", _GLSL_RULES)(lambda call: call.types.get_vector(call.types.get_int(32), 2))


def glsl_rule_for(name: str) -> Rule | None:
    if name in _GLSL_RULES:
        return _GLSL_RULES[name]
    if name.startswith(("Pack", "Unpack")):
        return _pack
    if name.startswith("Interpolate"):
        return lambda call: call.pointee("interpolant")
    return None if name.endswith("Struct") else _uniform("f")
