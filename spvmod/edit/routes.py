"""The way from a variable to a pointer or handle, for the checks that care which descriptor an access goes through."""

import attrs

from spvmod.analysis.dataflow import Equation, Solver
from spvmod.analysis.memory.operands import HANDLES
from spvmod.analysis.memory.pointers import TEXEL_POINTERS, Step, root_of, trace_pointer
from spvmod.edit.carrying import sources_of
from spvmod.enums import Op, StorageClass
from spvmod.ir.accessors import raw_words
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import PointerType, is_block, without_arrays
from spvmod.ir.values import Variable
from spvmod.ir.walk import post_order

BUFFERS = (StorageClass.Uniform, StorageClass.StorageBuffer)
_PASSED_ON = (Op.FunctionParameter, Op.FunctionCall, Op.Phi, Op.Select)
_IMAGE, _BUFFER_POINTER = StorageClass.Image, Op.BufferPointerEXT
_NOWHERE = (Op.ConstantNull, Op.Undef)
# By opcode, the operands that a handle or pointer is made from.
_MADE_FROM = {
    Op.SampledImage: ("image", "sampler"),
    Op.Image: ("sampled_image",),
    Op.BufferPointerEXT: ("buffer",),
    **dict.fromkeys(TEXEL_POINTERS, ("image",)),
}


@attrs.define(eq=False)
class Route:
    """The access chains that lead to a pointer within its function."""

    pointer: Instruction
    """Or a handle that was passed in as a value."""
    root: Instruction
    steps: tuple[Step, ...]
    """With the indexes as they were when the route was first asked for."""
    variables: tuple[Variable, ...]
    """Those that the root is known to come from."""
    is_carried: bool
    """Whether the root is a parameter, phi, select or call, beside which a `Carrier` can bring words."""
    has_unknown: bool = False
    """Whether it can come from elsewhere too, such as from memory or a heap."""
    resource: Variable | None = attrs.field(init=False)
    """The variable of its binding, if there is exactly one."""
    is_in_buffer: bool = attrs.field(init=False)
    descriptor: Step | None = attrs.field(init=False)
    """The step that chooses from an array of descriptors."""

    def __attrs_post_init__(self) -> None:
        type, variables, steps = self.pointer.result_type, self.variables, self.steps
        self.resource = variables[0] if len(variables) == 1 and variables[0].slot else None
        self.is_in_buffer = type.is_pointer and type.storage_class in BUFFERS
        self.descriptor = steps[0] if steps and holds_descriptors(steps[0]) else None


def holds_descriptors(step: Step) -> bool:
    if not step.container.is_array:
        return False
    storage = step.chain.result_type.storage_class
    return storage == StorageClass.UniformConstant or (storage in BUFFERS and is_block(without_arrays(step.container)))


def set_index(step: Step, index: Instruction) -> None:
    """Give a step's chain another index in its place. The step keeps the old one."""
    words = list(raw_words(chain := step.chain))
    words[step.position - len(chain.indexes)] = index.id
    editor_of(chain.module).rewrite(chain, tuple(words))


def is_handle(type: Type | None) -> bool:
    return type is not None and without_arrays(type).opcode in HANDLES


class Routes:
    """`routes[value]` has one route for a pointer, and two for an image that was combined with a sampler."""

    def __init__(self) -> None:
        self._known: dict[Instruction, list[Route]] = {}
        self._origins = Solver(_origins, start=frozenset[Instruction]())

    def __getitem__(self, value: Instruction) -> list[Route]:
        if value not in self._known:
            self._known[value] = list(map(self._route, _pointers_behind(value)))
        return self._known[value]

    def _route(self, pointer: Instruction) -> Route:
        root, steps, _ = trace_pointer(pointer)
        if isinstance(root, Variable):
            return Route(pointer, root, steps, (root,), is_carried=False)
        if not _is_passed_on(root):
            return Route(pointer, root, steps, (), is_carried=False, has_unknown=True)
        origins = self._origins[root]
        variables = tuple(sorted((item for item in origins if isinstance(item, Variable)), key=lambda item: item.id))
        is_whole = isinstance(root.type, PointerType) and [root.type] == [item.type for item in origins]
        if is_whole and variables and variables[0].slot:  # it is only another name for that variable
            return Route(pointer, variables[0], steps, variables, is_carried=False)
        has_unknown = any(not isinstance(item, Variable) and item.opcode not in _NOWHERE for item in origins)
        return Route(pointer, root, steps, variables, is_carried=True, has_unknown=has_unknown)


def _is_passed_on(root: Instruction) -> bool:
    """A device pointer is not followed, since its address says all."""
    return root.opcode in _PASSED_ON and not root.result_type.is_device_pointer


def _made_from(pointer: Instruction) -> list[Instruction]:
    root = root_of(pointer)
    if root.opcode == Op.Load and is_handle(root.type):
        return [root.pointer]
    return [root.get_operand(name) for name in _MADE_FROM.get(root.opcode, ())]


def _pointers_behind(value: Instruction) -> list[Instruction]:
    type = value.result_type
    if type.is_pointer and type.storage_class is not _IMAGE:
        root = root_of(value)
        return [root.buffer, value] if root.opcode is _BUFFER_POINTER else [value]
    return [item for item in post_order([value], _made_from) if not _made_from(item)]


def _origins(root: Instruction) -> Equation[Instruction, frozenset[Instruction]]:
    """The roots that are not passed on from elsewhere."""
    if not _is_passed_on(root):
        return frozenset({root})
    found = frozenset[Instruction]()
    for source, _ in sources_of(root):
        for pointer in _pointers_behind(source):
            found |= yield root_of(pointer)
    return found
