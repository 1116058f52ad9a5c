"""Getting a module ready for a target. The runtime, the layer and `rewrite` all do it here."""

from collections.abc import Callable, Iterable

from spvmod.errors import MissingToolError, ValidationError
from spvmod.gpu.quirks import work_around_faults
from spvmod.module import Module, Pass, apply_independently, new_fault
from spvmod.pipeline import Note
from spvmod.target import Target
from spvmod.toolchain.programs import find_program
from spvmod.validation import ValidationOptions


def prepare(
    module: Module,
    passes: Iterable[Pass],
    target: Target,
    *,
    validation: ValidationOptions | None,
    carry_on: bool = False,
    finish: Callable[[Module], object] | None = None,
) -> list[Note]:
    """Apply the passes in place, then `finish`, then work round the driver's faults. Returns the passes' notes.

    With `carry_on`, the module is somebody else's and has to run whatever happens. A pass that raises or makes it
    invalid is then left out, with a note that `is_incomplete`. A fault that the input had already is tolerated, and so
    is a missing spirv-val. A failure after the passes always raises.
    """
    module.target, notes = target, []
    if carry_on and validation:
        try:
            find_program("spirv-val")
        except MissingToolError as error:
            validation, notes = None, [Note(f"the result was not validated: {error}")]
    if carry_on:
        notes += apply_independently(module, list(passes), validation)
    else:
        notes += module.apply(*passes, validate=validation or False)
    before = module.to_bytes()
    if finish:
        finish(module)
    work_around_faults(module)
    if validation and (problem := new_fault(module, before, validation)):
        raise ValidationError(f"preparing the module for the device made it invalid. {problem}", diagnostic=problem)
    return notes
