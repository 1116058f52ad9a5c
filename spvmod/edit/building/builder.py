"""The Builder: where code goes, and functions, variables, calls and structured control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.control_flow import ControlFlow
from spvmod.edit.blocks import BlockGap, block_of, code_point, open_gap
from spvmod.edit.building.arithmetic import Arithmetic
from spvmod.edit.building.call import Call, default_type, is_value
from spvmod.enums import BuiltIn, Decoration, FunctionControl, Op, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.accessors import next_of, parent_of, previous_of, raw_words
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import is_debug_information
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.ir.requirements import arithmetic_capability
from spvmod.ir.sections import ABANDONING, MERGES, RETURNS, TERMINATORS
from spvmod.ir.type_kinds import ArrayType, PointerType, types_within
from spvmod.ir.values import Constant, EntryPoint, Variable, literal_count
from spvmod.ir.walk import post_order
from spvmod.module import Module
from spvmod.text import listing
from spvmod.types.variables import builtin_member, declare_aliasing


@attrs.define
class Branch:
    """An `if_`, with its `else_` if it has one."""

    _builder: Builder
    _gap: BlockGap
    _header: Instruction  # the conditional branch
    _ends: list[Instruction]  # for the true and the false side, the instruction that branches to the merge block

    def value(self, if_true: Any, if_false: Any, *, type: Type | None = None) -> Instruction:
        """A phi that gives the value from whichever side ran. Call it after the `with` blocks."""
        sides = zip((if_true, if_false), self._ends, strict=True)
        incoming = [(value, block_of(end)) for value, end in sides if not end.is_erased]
        made = Builder(next_of(self._gap.tail), self._gap.point).phi(*incoming, type=type)
        self._builder._point.made.append(made)
        return made


class Builder(Arithmetic):
    """Makes instructions at one point of a function, with a method for every opcode: `builder.i_add(x, 1)`.

    Python numbers become constants, result types are inferred where they can be, and capabilities, extensions,
    imports and interface entries are added. Make one with `before`, `after`, `at_entry`, `at_exits`, `at_end` or
    `new_function`.
    """

    _loops: tuple[tuple[Block, Block], ...] = ()  # merge block and continue target

    # Where

    @classmethod
    def before(cls, instruction: Instruction) -> Builder:
        """Just before an instruction; for a block, phi or variable, at the first place in the block that takes code."""
        return cls(code_point(instruction), instruction)

    @classmethod
    def after(cls, instruction: Instruction) -> Builder:
        """Just after an instruction, or after the phis or variables that it stands among."""
        if instruction.opcode in TERMINATORS or instruction.opcode in MERGES:
            raise EditError(f"nothing can follow {instruction!r} in its block")
        if instruction.opcode == Op.FunctionParameter and instruction.function:
            return cls(cls.at_entry(instruction.function)._point.before, instruction)
        if instruction.block is None or instruction.following is None:
            raise EditError(f"{instruction!r} is not in a block")
        return cls(code_point(instruction.following), instruction)

    @classmethod
    def at_entry(cls, function: Function | EntryPoint) -> Builder:
        """At the start of a function, after its variables."""
        block = _function_of(function).entry_block
        if block is None:
            raise EditError(f"{function!r} has no body")
        point = probe = code_point(block)
        while is_debug_information(probe):  # so that the code is in the function's scope
            probe = next_of(probe)
        return cls(code_point(probe) if probe is not point else point, probe)

    @classmethod
    def at_exits(cls, function: Function | EntryPoint, *, abandoning: bool = False) -> list[Builder]:
        """A Builder before each return. With `abandoning`, also before each OpKill and its like in this function."""
        exits = _function_of(function).instructions(*RETURNS, *(ABANDONING if abandoning else ()))
        return [cls.before(item) for item in exits]

    @classmethod
    def at_end(cls, block: Block) -> Builder:
        """Before a block's terminator. Making another terminator there replaces it."""
        return cls.before(block.terminator or block.module.insert(Op.Unreachable, into=block))

    # Functions

    @classmethod
    @contextmanager
    def new_function(
        cls,
        module: Module,
        return_type: Type | None = None,
        parameters: Sequence[Type] | Mapping[str, Type] = (),
        *,
        name: str | None = None,
    ) -> Iterator[Builder]:
        """Build a function in a `with` block. The Builder's `function` is the result; a void one returns by itself."""
        types = list(parameters.values() if isinstance(parameters, Mapping) else parameters)
        signature = module.types.get_function(return_type or module.types.get_void(), types)
        function = module.insert(Op.Function, FunctionControl.None_, signature, type=signature.return_type)
        assert isinstance(function, Function)
        function.name = name
        for title, type in zip(parameters, types, strict=True):
            parameter = module.insert(Op.FunctionParameter, type=type, into=function)
            parameter.name = title if isinstance(title, str) else None
            if type.is_device_pointer:
                parameter.decorate(Decoration.Aliased)
        block = editor_of(module).put(previous_of(parent_of(function).last), Op.Label, None, ())
        end = editor_of(module).append(block, Op.Return if signature.return_type.is_void else Op.Unreachable)
        builder = cls(end, end)
        try:
            yield builder
            if end.opcode == Op.Unreachable and not end.is_erased and ControlFlow(function).is_reachable(builder.block):
                raise EditError(
                    f"the function {name or ''} can end without returning its {signature.return_type.spelling}"
                )
        except Exception:
            if not function.uses:
                function.erase()
            raise

    @property
    def parameters(self) -> tuple[Instruction, ...]:
        """Those of the function that code goes into."""
        return self.function.parameters

    def call(self, function: Function, *arguments: Any) -> Instruction:
        """Call a function. A value given for a pointer parameter, which is what glslang makes, goes in a variable."""
        if not isinstance(function, Function):
            raise OperandError(f"call: expected a function, got {function!r}")
        passed = list(arguments)
        for at, (type, value) in enumerate(zip(function.function_type.parameter_types, arguments, strict=False)):
            is_local = isinstance(type, PointerType) and type.storage_class == StorageClass.Function
            if is_local and not (isinstance(value, Instruction) and is_value(value) and value.result_type.is_pointer):
                value = self._coerce("call", f"argument {at}", value, type.pointee)
                passed[at] = self._local(type)
                self.store(passed[at], value)
        return self._emit_core("call", Op.FunctionCall, (function, *passed), {})

    # Values

    def constant(self, value: Any, type: Type | None = None) -> Constant:
        """A constant. Without `type` it is a bool, float32, uint32 or, if negative, int32, or a vector of those."""
        return self.types.get_constant(type or default_type(self.types, value), value)

    def zero(self, type: Type) -> Instruction:
        """The zero of a type. Device pointers have no null constant, so a zero that holds one is computed here."""
        made: dict[Type, Instruction] = {}
        for part in types_within(type):
            if part.is_device_pointer:
                if self._can_bitcast(part):
                    made[part] = self.bitcast((0, 0), type=part)
                else:
                    made[part] = self.convert_u_to_ptr(self.constant(0, self.types.get_int(64)), type=part)
            elif any(inner in made for inner in part.parts):
                inners = part.parts * (literal_count(part) if isinstance(part, ArrayType) else 1)
                made[part] = self.composite_construct(
                    *[made.get(t) or self.types.get_zero(t) for t in inners], type=part
                )
        return made.get(type) or self.types.get_zero(type)

    def address_of(self, pointer: Instruction) -> Instruction:
        """The address in a device pointer, as a vector of its low and high word."""
        type = self._coerce("address_of", "pointer", pointer).result_type
        if not type.is_device_pointer:
            raise OperandError(f"address_of: only a device pointer has an address, and {pointer!r} is none")
        bits = pointer if self._can_bitcast(type) else self.convert_ptr_to_u(pointer, type=self.types.get_int(64))
        return self.bitcast(bits, type=self.types.get_vector(self.types.get_int(32), 2))

    def _can_bitcast(self, pointer: Type) -> bool:
        """A bitcast needs no 64-bit integers, but spirv-val refuses it if the pointee holds a storage-only type."""
        reached = post_order(
            [pointer], lambda item: (item.pointee,) if isinstance(item, PointerType) else item.parts, allow_cycles=True
        )
        if not all(map(self.module.has_capability, filter(None, map(arithmetic_capability, reached)))):
            return False
        if self.module.version < (1, 5):  # the older EXT extension casts pointers to 64-bit integers only
            self.module.require_extension("SPV_KHR_physical_storage_buffer")
        return True

    def variable(self, type: Type, value: Any = None, *, name: str | None = None) -> Variable:
        """Add a variable to the function. `value` is stored in it here, each time that this point is reached."""
        if self.types.get_without_layout(type) is not type and self.module.version >= (1, 5):
            raise EditError(
                f"{type.spelling} has explicit layout, which a function's variable must not; "
                "use types.get_without_layout(type)"
            )
        value = None if value is None else self._coerce("variable", "value", value, type)
        variable = self._local(self.types.get_pointer(StorageClass.Function, type))
        variable.name = name
        if value is not None:
            self.store(variable, value)
        return variable

    def _local(self, pointer: Type) -> Variable:
        self.types.require_arithmetic(pointer.pointee)
        variable = self.module.insert(Op.Variable, StorageClass.Function, type=pointer, after=self.function.entry_block)
        assert isinstance(variable, Variable)
        declare_aliasing(variable)
        return variable

    def builtin(self, builtin: BuiltIn) -> Instruction:
        """Load a built-in input. It keeps the type that the module gave it, which may be signed."""
        entries = CallGraph(self.module).entry_points_of(self.function)
        if len({entry.execution_model for entry in entries}) > 1:
            stages = listing(entry.execution_model.name for entry in entries)
            raise EditError(f"this function serves the stages {stages}, so it cannot read a stage's built-in")
        present = {variable: None for entry in entries if (variable := self.types.find_builtin(builtin, entry))}
        if len(present) > 1:
            raise EditError(f"the entry points that share this function each have their own {builtin.name} variable")
        anywhere = next(iter(present), None) if entries else self.types.find_builtin(builtin)
        variable = anywhere or self.types.get_builtin(builtin, entries[0] if entries else None)
        if variable.builtin is not None:
            return self.load(variable)
        if (member := builtin_member(variable.data_type, builtin)) is None:
            raise EditError(f"{builtin.name} is a member of the per-vertex array {variable!r}; index that")
        return self.load(self.access_chain(variable, member))

    # Control flow

    def new_block(self) -> Block:
        """A block after this one, for control flow by hand. It ends in OpUnreachable until `at_end` replaces that."""
        block = self.module.insert(Op.Label, after=parent_of(self.block).last)
        assert isinstance(block, Block)
        self.module.insert(Op.Unreachable, into=block)
        return block

    @contextmanager
    def _inside(self, point: Instruction, then: Instruction) -> Iterator[None]:
        self._point.before, made = point, len(self._point.made)
        try:
            yield
        finally:
            self._point.out_of_scope.update(self._point.made[made:])
            del self._point.made[made:]
            self._point.move_to(then)

    @contextmanager
    def if_(self, condition: Any) -> Iterator[Branch]:
        """Code in the `with` block runs only where the condition holds."""
        value = self._point.condition("if_", condition)
        gap = open_gap(self._point.require_open())
        end = gap.new_arm()
        header = gap.select(value, block_of(end), gap.tail)
        branch = Branch(self, gap, header, [end, header])
        with self._inside(end, gap.point):
            yield branch
        self._point.last_branch = branch

    @contextmanager
    def else_(self) -> Iterator[Branch]:
        """The other side of the `if_` that has just ended."""
        branch = self._point.last_branch
        if (
            branch is None
            or self.block is not branch._gap.tail
            or any(item.block is self.block for item in self._point.made[-1:])
        ):
            raise EditError("else_ has to follow an if_ directly")
        branch._ends[1] = end = branch._gap.new_arm()
        branch._header.false_label = end.block
        with self._inside(end, self._point.before):
            yield branch

    @contextmanager
    def while_(self, condition: Callable[[], Any] | None = None) -> Iterator[None]:
        """Repeat the `with` block while `condition()`, which builds the test, holds; without one, until `break_`."""
        with self._loop():
            if condition is not None:
                self._leave_unless(self._point.condition("while_", condition()))
            yield

    @contextmanager
    def for_(self, start: Any, stop: Any = None, step: int = 1) -> Iterator[Instruction]:
        """Repeat the `with` block as `range` would, and give the counter."""
        start, stop = (0, start) if stop is None else (start, stop)
        call = Call("for_", self.types)
        call.values.update(start=start, stop=stop)
        signed = self.types.get_int(32, signed=True) if step < 0 else None
        type = call.peers(["start", "stop"], "i", signed)
        if not step or not type.is_scalar:
            call.fail("it counts with a scalar, by a step that is not 0")
        first, limit = call.value("start", type), call.value("stop")
        self._point.check_reach(call, [first, limit])
        with self._loop() as (entry, header, back_edge):
            editor, pair = self._point.editor, (first.id, entry.id)
            counter = editor.put(header, Op.Phi, type, pair * 2)  # until its next value is there
            self._point.made.append(counter)
            operands = counter.id, call.coerce("step", abs(step), type).id
            following = editor.put(previous_of(back_edge), Op.IAdd if step > 0 else Op.ISub, type, operands)
            editor.rewrite(counter, (*raw_words(counter)[:-2], following.id, block_of(back_edge).id))
            test = f"{'S' if type.is_signed or step < 0 else 'U'}{'Less' if step > 0 else 'Greater'}Than"
            self._leave_unless(self._point.put(Op[test], self.types.get_bool(), counter.id, limit.id))
            yield counter

    @contextmanager
    def _loop(self) -> Iterator[tuple[Block, Block, Instruction]]:
        append, gap = self._point.editor.append, open_gap(self._point.require_open())
        header, body, continuing = gap.new_block(), gap.new_block(), gap.new_block()
        append(gap.head, Op.Branch, header.id)
        append(header, Op.LoopMerge, gap.tail.id, continuing.id, 0)
        append(header, Op.Branch, body.id)
        end, back_edge = append(body, Op.Branch, continuing.id), append(continuing, Op.Branch, header.id)
        self._loops += ((gap.tail, continuing),)
        try:
            with self._inside(end, gap.point):
                yield gap.head, header, back_edge
        finally:
            self._loops = self._loops[:-1]

    def _leave_unless(self, condition: Instruction) -> None:
        gap = open_gap(self._point.require_open())
        self._point.editor.append(gap.head, Op.BranchConditional, condition.id, gap.tail.id, self._loops[-1][0].id)

    def break_(self) -> None:
        """Leave the innermost loop that this Builder is making."""
        self.branch(self._innermost("break_")[0])

    def continue_(self) -> None:
        """Go on to the next iteration of the innermost loop that this Builder is making."""
        self.branch(self._innermost("continue_")[1])

    def _innermost(self, title: str) -> tuple[Block, Block]:
        if not self._loops:
            raise EditError(f"{title} belongs inside this Builder's for_ or while_")
        return self._loops[-1]


def _function_of(function: Function | EntryPoint) -> Function:
    if not isinstance(function, Function | EntryPoint):
        raise OperandError(f"expected a function or an entry point, got {function!r}")
    return function.function if isinstance(function, EntryPoint) else function
