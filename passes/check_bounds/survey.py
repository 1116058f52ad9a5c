"""What the functions of a module share while they are checked."""

from operator import attrgetter

from spvmod import ImageType, Instruction, MemoryAnalysis, SampledImageType, Selection, StorageClass, Variable

from .descriptors import innermost, is_storage_block
from .short_buffers import FixedMembers, has_fixed_members
from .verdicts import Mailboxes


class Survey:
    """It asks its questions before anything is edited, so that the module is traced only once."""

    def __init__(self, selection: Selection) -> None:
        self.selection, module = selection, selection.probes.module
        self.memory, self.mailboxes, self.members = MemoryAnalysis(module), Mailboxes(), FixedMembers(selection.probes)
        self.sources: dict[Instruction, dict[Instruction, list[Variable]]] = {}
        """By instruction and operand, the images and the buffers with fixed members that it can access."""
        uniform: list[Variable] = []
        for variable in selection.variables or module.types.variables:
            if variable.data_type is None or not selection.probes.is_original(variable):
                continue
            held = innermost(variable.data_type)
            if isinstance(held, ImageType | SampledImageType) or has_fixed_members(variable):
                for access in self.memory.accesses_to(variable):
                    self.sources.setdefault(access.instruction, {}).setdefault(access.operand, []).append(variable)
            elif variable.storage_class == StorageClass.Uniform and not is_storage_block(variable.storage_class, held):
                uniform += [variable] if any(user.block for user in variable.uses) else []
        if uniform:
            first = min(uniform, key=attrgetter("id"))
            reason = "whether uniform buffers are as long as their blocks is not checked: a shader cannot ask"
            selection.probes.note(next(user for user in first.uses if user.block), reason)
