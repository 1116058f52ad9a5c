"""The base of the Builder, which makes one instruction at a time and checks its operands."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.edit import interfaces
from spvmod.edit.accesses import align
from spvmod.edit.blocks import SAME_BLOCK, localize_images, replace_terminator
from spvmod.edit.building.call import Call, count_of
from spvmod.edit.building.insertion_point import InsertionPoint
from spvmod.edit.building.opcodes import CoreMethods, GlslMethods
from spvmod.edit.rules import Rule, glsl_rule_for, rule_for
from spvmod.edit.rules.images import set_flags
from spvmod.enums import Capability, Decoration, MemoryModel, Op, Scope
from spvmod.errors import EditError, OperandError
from spvmod.grammar.flags import flags_of
from spvmod.grammar.operands import flatten
from spvmod.grammar.syntax import ID_KINDS, extended_syntax, syntax_of
from spvmod.ir.accessors import next_of
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.ir.nodes import shape_of
from spvmod.ir.sections import MERGES, TERMINATORS, home_of
from spvmod.ir.type_kinds import NumberType
from spvmod.ir.values import Constant, Variable, literal_count
from spvmod.module import Module
from spvmod.types.manager import TypeManager

# The 8- and 16-bit storage capabilities allow only these. Any other use of such a type needs its full capability.
_STORAGE_ONLY = frozenset({Op.Load, Op.Store, Op.CopyObject, Op.FConvert, Op.UConvert, Op.SConvert})
_PASS_NON_UNIFORM = (
    frozenset({Op.AccessChain, Op.InBoundsAccessChain, Op.Load, Op.CopyObject, Op.Select, Op.Phi}) | SAME_BLOCK
)
_ONLY_IN = {
    **dict.fromkeys(
        (Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.IsHelperInvocationEXT), "Fragment"
    ),
    **dict.fromkeys((Op.EmitVertex, Op.EndPrimitive, Op.EmitStreamVertex, Op.EndStreamPrimitive), "Geometry"),
}
_RARE = TERMINATORS | MERGES | set(_ONLY_IN) | {Op.Phi, Op.Select, Op.FunctionCall}
_PHI, _RETURN_VALUE = Op.Phi, Op.ReturnValue


class Emitter(CoreMethods):
    """Infers, checks and declares whatever an instruction needs."""

    def __init__(self, point: Instruction, origin: Instruction) -> None:
        self._point = InsertionPoint(point, origin)
        self.module: Module = self._point.module
        self.types: TypeManager = self.module.types

    @property
    def block(self) -> Block:
        """The block that code goes into now."""
        return self._point.block

    @property
    def function(self) -> Function:
        """The function that code goes into."""
        return self._point.function

    @property
    def glsl(self) -> GlslMethods:
        """A method for every GLSL.std.450 instruction: `builder.glsl.f_max(x, 0.0)`."""
        return GlslMethods(self._emit_glsl)

    def emit(self, opcode: Op, *operands: Any, **named: Any) -> Instruction:
        """Any instruction by its opcode, as its own method would make it."""
        return self._emit_core(f"Op{syntax_of(opcode).name}", opcode, operands, named)

    def _coerce(self, title: str, name: str, value: Any, type: Type | None = None, kind: str = "") -> Instruction:
        return Call(title, self.types).coerce(name, value, type, kind)

    def _emit_core(self, title: str, opcode: int, positional: tuple[Any, ...], named: dict[str, Any]) -> Instruction:
        member, syntax = shape_of(opcode)[0], syntax_of(opcode)
        call = Call(title, self.types, syntax.operands, named.pop("type", None))
        flags = {name: named.pop(name) for name in list(named) if name in flags_of(opcode)} if named else None
        call.bind(positional, named)
        if flags:
            member = set_flags(call, member, flags)
        if member is _RETURN_VALUE and not self.function.return_type.is_void:
            call.value("value", self.function.return_type)
        operands, type = self._resolve(call, rule_for(syntax.name), syntax.has_type)
        if home_of(opcode) is None:
            return self._place(call, member, operands, type)
        if syntax.name.startswith("Type") and syntax.has_result:
            return self.types.get_type(member, *operands)
        return self.module.insert(member, *operands, type=type)

    def _emit_glsl(self, title: str, number: int, positional: tuple[Any, ...], named: dict[str, Any]) -> Instruction:
        syntax = extended_syntax("GLSL.std.450", number)
        call = Call(f"glsl.{title}", self.types, syntax.operands, named.pop("type", None))
        call.bind(positional, named)
        operands, type = self._resolve(call, glsl_rule_for(syntax.name), True)
        return self._place(call, Op.ExtInst, [self.module.require_import("GLSL.std.450"), number, *operands], type)

    def _resolve(self, call: Call, rule: Rule | None, has_type: bool) -> tuple[list[Any], Type | None]:
        self._point.require_open()
        inferred = rule(call) if rule else None
        type = call.type or (inferred if has_type else None)
        if has_type and type is None:
            call.fail("its result type does not follow from the operands; give `type=`")
        operands = []
        for kind, name, quantifier in call.operands:
            if (value := call.values.get(name)) is None and not quantifier and kind != "ImageOperands":
                call.given(name)
            if kind in ID_KINDS and quantifier == "*":
                value = [item if isinstance(item, Instruction) else call.coerce(name, item) for item in value or ()]
            elif kind in ID_KINDS and not isinstance(value, Instruction) and value is not None:
                value = call.coerce(name, value)
            if kind == "IdScope" and name == "memory":
                self._allow_scope(call, value)
            operands.append(value)
        return flatten(operands), type

    def _allow_scope(self, call: Call, scope: object) -> None:
        value = scope.value if isinstance(scope, Constant) and not scope.is_specialization else None
        is_vulkan = self.module.memory_model.memory_model == MemoryModel.Vulkan
        if value == Scope.Device and is_vulkan:
            self.module.require_capability(Capability.VulkanMemoryModelDeviceScope)
        elif value == Scope.QueueFamily and not is_vulkan:
            call.fail("the QueueFamily scope exists only under the Vulkan memory model; use Scope.Device")

    def _place(self, call: Call, opcode: Op, operands: list[Any], type: Type | None) -> Instruction:
        point = self._point
        used = [item for item in operands if isinstance(item, Instruction)]
        if opcode is not _PHI:
            point.check_reach(call, used)
        before = self._prepare(call, opcode, operands, type) if opcode in _RARE else point.before
        try:
            made = point.editor.insert_words(point.editor.encode(opcode, operands, type), before)
        except OperandError as error:
            call.fail(str(error))
        point.made.append(made)
        types = {type: None}
        for item in used:
            types[item.type] = None
            if item.opcode in SAME_BLOCK:
                localize_images(made)
            elif isinstance(item, Variable) and item.function is None:
                interfaces.note_use(point.function, item)
        for each in filter(None, types):
            if each.is_pointer and each.is_device_pointer:
                align(made)
            elif (
                isinstance(scalar := each.scalar_type, NumberType) and scalar.width < 32 and opcode not in _STORAGE_ONLY
            ):
                self.types.require_arithmetic(scalar)
        may_differ = opcode in _PASS_NON_UNIFORM and self.module.has_capability(Capability.ShaderNonUniform)
        if may_differ and any(item.has_decoration(Decoration.NonUniform) for item in used):
            made.decorate(Decoration.NonUniform)
        if opcode in TERMINATORS:
            replace_terminator(self.block, made)
            point.before, point.is_ended = made, True
        return made

    def _prepare(self, call: Call, opcode: Op, operands: list[Any], type: Type | None) -> Instruction:
        """What a few opcodes need done first. Returns the instruction that the new one goes before."""
        if opcode in _ONLY_IN:
            for entry in CallGraph(self.module).entry_points_of(self.function):
                if entry.execution_model.name != _ONLY_IN[opcode]:
                    call.fail(
                        f"it is for the {_ONLY_IN[opcode]} stage, and {entry.name!r} is {entry.execution_model.name}"
                    )
        if opcode == Op.Phi:
            return next_of(self.block)  # type: ignore[no-any-return]
        if opcode == Op.FunctionCall:
            if self.function in CallGraph(self.module).reachable(operands[0]) and self.module.has_capability(
                Capability.Shader
            ):
                call.fail("a shader cannot call a function recursively")
            interfaces.note_call(self.function, operands[0])
        elif opcode == Op.Select and type is not None and self.module.version < (1, 4):
            if not (type.is_scalar or type.is_vector or type.is_pointer):
                call.fail(f"below SPIR-V 1.4 it cannot choose a {type.spelling}; use if_ and branch.value()")
            if count_of(operands[0].result_type) != count_of(type):
                operands[0] = self.composite_construct(*[operands[0]] * literal_count(type))
        elif opcode in TERMINATORS or opcode in MERGES:
            if self._point.before is not self.block.terminator or (
                self.block.merge and self.block.merge not in self._point.made
            ):
                raise EditError(f"{call.title} would cut off the code after it; put it inside `with builder.if_(...)`")
            if opcode in (Op.Return, Op.ReturnValue) and self.function.return_type.is_void != (opcode == Op.Return):
                call.fail(f"the function returns {self.function.return_type.spelling}")
        return self._point.before


point_of: Callable[[Emitter], InsertionPoint] = attrgetter("_point")
"""How the rest of the library moves a Builder, or adds unchecked code where it stands."""
