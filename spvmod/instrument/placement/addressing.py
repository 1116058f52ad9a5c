"""Making a module reach its record buffer by a device address, so that it needs no descriptor.

Probes are always built on the buffer's variable, and use it only as the base of access chains. Those chains are
rebuilt here on a pointer. The address is a vector of two words, so no 64-bit integers are needed.
"""

from spvmod.edit.building.builder import Builder
from spvmod.enums import AddressingModel, Capability, Decoration, MemoryAccess, Op, StorageClass
from spvmod.errors import EditError
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable
from spvmod.module import Module


def reach_by_address(variable: Variable) -> tuple[Instruction, Instruction]:
    """Erase the variable. Returns the specialization constants, as yet without a SpecId, for the low and high word."""
    module: Module = variable.module
    types, chains = module.types, [user for user in variable.uses if user.opcode != Op.EntryPoint]
    for chain in chains:
        if chain.opcode != Op.AccessChain or not all(user.has_operand("pointer") for user in chain.uses):
            raise EditError(f"{chain!r} hands the record buffer on, so the buffer cannot be reached by its address")
    module.require_capability(Capability.PhysicalStorageBufferAddresses)
    if module.version < (1, 5):
        module.require_extension("SPV_KHR_physical_storage_buffer")
    module.memory_model.addressing_model = AddressingModel.PhysicalStorageBuffer64
    block, word = variable.result_type.pointee, types.get_int(32)
    block.undecorate(Decoration.BufferBlock)
    block.decorate(Decoration.Block)
    pointer = types.get_pointer(StorageClass.PhysicalStorageBuffer, block)
    low, high = (module.insert(Op.SpecConstant, 0, type=word) for _ in range(2))
    address = module.insert(Op.SpecConstantComposite, low, high, type=types.get_vector(word, 2))
    for chain in chains:
        builder, users = Builder.before(chain), chain.uses
        chain.replace_uses_with(builder.access_chain(builder.bitcast(address, type=pointer), *chain.indexes))
        chain.erase()
        for user in users:
            if user.opcode in (Op.Load, Op.Store) and not (mask := user.memory_access or 0) & MemoryAccess.Aligned:
                scopes = user.get_parameters("memory_access") if mask else ()
                user.memory_access = (MemoryAccess(mask | MemoryAccess.Aligned), 4, *scopes)
    for entry in module.entry_points:
        entry.interface = tuple(item for item in entry.interface if item is not variable)
    old_pointer = variable.result_type
    module.erase(variable, old_pointer)
    return low, high
