"""Getting a module ready for a target. The runtime, the layer and `rewrite` all do it here."""

from collections.abc import Iterable

from spvmod.errors import MissingToolError, ValidationError
from spvmod.gpu.quirks import work_around_faults
from spvmod.module import Module, Pass, apply_independently, new_fault, restore
from spvmod.pipeline import Note
from spvmod.target import Target
from spvmod.validation import ValidationOptions


def prepare(
    module: Module,
    passes: Iterable[Pass],
    target: Target,
    *,
    validation: ValidationOptions | None,
    carry_on: bool = False,
    finish: Pass | None = None,
) -> list[Note]:
    """Apply the passes in place, then `finish`, then work round the driver's faults. Returns the passes' notes.

    With `carry_on`, the module is somebody else's and has to run whatever happens. A pass that raises or makes it
    invalid is then left out, with a note that `is_incomplete`, and the passes and `finish` run again. A fault that the
    input had already is tolerated, and so is a missing spirv-val. A failure after the passes always raises.
    """
    module.target, steps = target, list(passes)
    if not carry_on:
        notes = module.apply(*steps, validate=validation or False)
        _complete(module, finish, module.to_bytes(), validation)
        return notes
    backup = module.copy()
    try:  # spirv-val takes a third of the time, so it sees only the end result unless that is wrong
        notes = apply_independently(module, steps, None)
        _complete(module, finish, backup.to_bytes(), validation)
    except MissingToolError as error:
        notes.append(Note(f"the result was not validated: {error}"))
    except ValidationError:
        restore(module, backup)
        notes = apply_independently(module, steps, validation)
        _complete(module, finish, backup.to_bytes(), validation)
    return notes


def _complete(module: Module, finish: Pass | None, before: bytes, validation: ValidationOptions | None) -> None:
    if finish:
        finish(module)
    work_around_faults(module)
    if validation and (problem := new_fault(module, before, validation)):
        raise ValidationError(f"preparing the module for the device made it invalid. {problem}", diagnostic=problem)
