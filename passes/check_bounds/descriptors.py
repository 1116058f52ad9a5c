"""Whether the descriptor that an access goes through exists, and was written.

Merely loading a wrong descriptor can crash a driver, so a wrong index is replaced where its chain is made.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from spvmod import (
    Builder,
    Capability,
    Check,
    Constant,
    Decoration,
    Instruction,
    MemoryAnalysis,
    Op,
    StorageClass,
    Type,
    Variable,
    trace_pointer,
)
from spvmod.analysis.memory.pointers import Step
from spvmod.edit.routes import Route, set_index
from spvmod.edit.words import ALL_BITS, as_word
from spvmod.enums import Dim
from spvmod.ir.type_kinds import without_arrays

from .bounds import DESCRIPTOR, UNWRITTEN, Bound
from .workspace import Workspace


class Descriptors:
    def __init__(self, space: Workspace) -> None:
        self._space, self._probes = space, space.probes
        self._chosen: dict[Instruction, tuple[Instruction, list[Bound]]] = {}  # by chain, with its original index

    def element_of(self, route: Route) -> Instruction | None:
        """The program's own index into an array of descriptors."""
        return self._choice(route, step)[0] if (step := route.descriptor) else None

    def bounds_of(self, route: Route, at: Instruction, *, is_sized: bool) -> list[Bound]:
        """If the access `is_sized`, a buffer that is not there fails that check, and the host then names the cause."""
        if step := route.descriptor:
            return self._choice(route, step)[1]
        root, target = route.root, self._space.target
        may_be_unwritten = target.gives_sizes and target.follows_commands and not is_sized
        if may_be_unwritten and isinstance(root, Variable) and root.slot and not _is_array(root):
            return [self._written(route, root, None, at)]
        return []

    def size(self, variable: Variable, element: Instruction | None, at: Instruction) -> Instruction:
        """The bytes that the host says are bound."""
        return self._space.once(
            ("bound", variable, element),
            at,
            lambda builder: self._probes.bound_size(builder, variable, element or 0),
            at_entry=element is None,
        )

    def can_run(self, item: Instruction, bounds: Iterable[Bound]) -> Instruction | None:
        """Whether each descriptor of an access is written, or has been replaced by one that is. None if it always is.

        Invocations that choose different descriptors still agree on this.
        """
        builder, conditions = Builder.before(item), []
        for bound in bounds:
            if bound.is_substituted and bound.check.resource:
                has_substitute = self._substitute(bound.check.resource, item)[1]
                conditions.append(builder.logical_or(bound.check.condition, has_substitute))
            elif bound.check.kind == UNWRITTEN:
                conditions.append(bound.check.condition)
        return reduce(builder.logical_and, conditions) if conditions else None

    def _written(self, route: Route, variable: Variable, element: Instruction | None, at: Instruction) -> Bound:
        size = self.size(variable, element, at)
        holds = self._space.once(("written", size), at, lambda builder: builder.i_not_equal(size, 0))
        name = variable.display_name or self._space.name(route, 0)
        label = f"{'a' if element else 'the'} descriptor of {name} was never written, or its resource is destroyed"
        check = Check(holds, UNWRITTEN, label, resource=variable, element=element)
        return Bound(check, is_substituted=element is not None and not isinstance(element, Constant))

    def _choice(self, route: Route, step: Step) -> tuple[Instruction, list[Bound]]:
        if step.chain not in self._chosen:
            bounds = list(self._judge(route, step))
            self._chosen[step.chain] = step.value, bounds
            if bounds:
                set_index(step, self._safe_index(route, step, bounds))
        return self._chosen[step.chain]

    def _judge(self, route: Route, step: Step) -> Iterator[Bound]:
        space, variable, chain = self._space, route.resource, step.chain
        declared = space.layouts.sizes.length_of(step.container)
        is_described = variable is not None and space.target.gives_sizes

        def bound_count(builder: Builder) -> Instruction:
            count = self._probes.descriptor_count(builder, variable)  # type: ignore[arg-type]
            return count if declared is None else builder.glsl.u_min(count, as_word(builder, declared))

        if variable and (is_described or declared is None):
            count = space.once(("count", variable), chain, bound_count, at_entry=True)
        elif declared is None:
            is_heap = isinstance(route.root, Variable) and route.root.builtin is not None
            reason = (
                "only the host knows how large a descriptor heap is" if is_heap else "its binding is not known here"
            )
            space.note(chain, f"an index into {space.name(route, 0)} is not checked: {reason}")
            return
        elif space.ranges(chain).is_below(step.value, declared, chain):
            return
        else:
            count = declared  # type: ignore[assignment]
        holds, values = space.below(step.value, count, chain)
        label = f"an index is outside {space.name(route, 0)}"
        yield Bound(Check(holds, DESCRIPTOR, label, values, resource=variable, element=step.value))
        if variable and is_described:
            yield self._written(route, variable, step.value, chain)

    def _substitute(self, variable: Variable, at: Instruction) -> tuple[Instruction, Instruction]:
        """The index of a written descriptor, and whether there is one."""

        def ask(builder: Builder) -> tuple[Instruction, Instruction]:
            index = self._probes.written_element(builder, variable)
            declared = self._space.layouts.sizes.length_of(variable.result_type.pointee)
            exists = builder.u_less_than(index, as_word(builder, declared or ALL_BITS))
            return builder.select(exists, index, 0), exists

        return self._space.once(("substitute", variable), at, ask, at_entry=True)

    def _safe_index(self, route: Route, step: Step, bounds: list[Bound]) -> Instruction:
        """A constant stays one where it can, since any other index into descriptors needs a feature of the device."""
        module, index, builder = self._space.module, step.value, Builder.before(step.chain)
        is_described = bounds[-1].check.kind == UNWRITTEN
        if isinstance(index, Constant) and step.container.opcode == Op.TypeArray:
            if self._space.ranges(step.chain).is_below(index, step.container.length, step.chain):
                return index
            if index.result_type.width == step.container.length.result_type.width:
                operands = Op.ULessThan, index, step.container.length
                holds = module.insert(Op.SpecConstantOp, *operands, type=module.types.get_bool())
                zero = module.types.get_zero(index.result_type)
                return module.insert(Op.SpecConstantOp, Op.Select, holds, index, zero, type=index.result_type)
        if isinstance(index, Constant):
            if is_described:  # every use goes behind a branch, on which all invocations agree
                return index
            if capability := _dynamic_indexing_capability(step.chain.result_type.storage_class, step.container):
                module.require_capability(capability)
        holds = reduce(builder.logical_and, [bound.check.condition for bound in bounds])
        if is_described and route.resource:
            safe = builder.select(holds, as_word(builder, index), self._substitute(route.resource, step.chain)[0])
        else:
            safe = builder.select(holds, index, 0)
        if is_non_uniform(step.chain):
            safe.decorate(Decoration.NonUniform)
        return safe


def _is_array(variable: Variable) -> bool:
    return variable.data_type is not None and variable.data_type.is_array


def is_storage_block(storage: StorageClass, block: Type | None) -> bool:
    """Before SPIR-V 1.3, a storage buffer is a BufferBlock in the storage class Uniform."""
    return storage == StorageClass.StorageBuffer or bool(block and block.has_decoration(Decoration.BufferBlock))


def is_non_uniform(pointer: Instruction) -> bool:
    """Whether invocations may choose different descriptors. Compilers mark the index, or any one of the chains."""
    if not pointer.module.has_capability(Capability.ShaderNonUniform):
        return False
    path = trace_pointer(pointer)
    related = [pointer, *(step.chain for step in path.steps), *(step.value for step in path.steps[:1])]
    related += [user for _, user in MemoryAnalysis.uses_below(pointer) if user.id]
    return any(item.has_decoration(Decoration.NonUniform) for item in related)


def _dynamic_indexing_capability(storage: StorageClass, array: Type) -> Capability | None:
    """What a module needs in order to index that array of descriptors with something other than a constant."""
    element = without_arrays(array)
    if element.is_struct:
        kind = "StorageBuffer" if is_storage_block(storage, element) else "UniformBuffer"
    elif element.opcode in (Op.TypeImage, Op.TypeSampledImage):
        image = element.image_type if element.opcode == Op.TypeSampledImage else element
        is_storage = image.get_operand("sampled") == 2
        if image.dim == Dim.Buffer:
            kind = "StorageTexelBuffer" if is_storage else "UniformTexelBuffer"
        else:
            kind = (
                "InputAttachment" if image.dim == Dim.SubpassData else "StorageImage" if is_storage else "SampledImage"
            )
    elif element.opcode == Op.TypeSampler:
        kind = "SampledImage"
    else:
        return None
    return Capability[f"{kind}ArrayDynamicIndexing"]
