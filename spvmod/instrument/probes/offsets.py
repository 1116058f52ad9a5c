"""Where in its buffer or variable an access lies, in bytes."""

from spvmod.analysis.layout import DenseLayout, address_of
from spvmod.edit.building.builder import Builder
from spvmod.edit.carrying import Carrier, sources_of
from spvmod.edit.words import Word, apply, as_word, offset_of
from spvmod.enums import Op, StorageClass
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import is_block, without_arrays
from spvmod.module import Module
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Layout, Size, Sizes, is_composite

_EXPLICIT = (
    StorageClass.Uniform,
    StorageClass.StorageBuffer,
    StorageClass.PushConstant,
    StorageClass.PhysicalStorageBuffer,
    StorageClass.ShaderRecordBufferKHR,
)


class _PackedLayout(DenseLayout):
    """Bytes with no padding, for memory whose layout the driver chooses."""

    def size_of(self, node: Layout) -> Size:
        if is_composite(node.type):
            return super().size_of(node)
        return 8 if node.type.is_pointer else node.type.width // 8 if node.type.is_int or node.type.is_float else 4


class ByteOffsets:
    """Follows pointers back through calls, phis and selects."""

    def __init__(self, module: Module) -> None:
        self._explicit, self._packed = ExplicitLayout(sizes=Sizes()), _PackedLayout(Sizes())
        shared = (item.data_type for item in module.types.variables if item.storage_class == StorageClass.Workgroup)
        self._has_shared_blocks = any(type and is_block(without_arrays(type)) for type in shared)
        self._carrier = Carrier(1, lambda builder, pointer: [self.of(builder, pointer)])

    def of(self, builder: Builder, pointer: Instruction) -> Instruction:
        storage = pointer.result_type.storage_class
        is_explicit = storage in _EXPLICIT or (storage == StorageClass.Workgroup and self._has_shared_blocks)
        address = address_of(pointer, self._explicit if is_explicit else self._packed)
        offset: Word = offset_of(builder, address)[0]
        if not pointer.result_type.is_device_pointer and sources_of(address.root):
            offset = apply(builder, Op.IAdd, offset, *self._carrier.beside(address.root))
        return as_word(builder, offset)
