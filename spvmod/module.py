"""The Module as users meet it: loading, its TypeManager, applying passes, validating and saving."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from spvmod import binary
from spvmod.enums import AddressingModel, Capability, MemoryModel, Op
from spvmod.errors import MalformedModuleError, NotFoundError, SpvmodError, UsageError, ValidationError
from spvmod.files import StrPath, is_stream, read_file, write_files
from spvmod.ir.collector import paused_collector
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.parse import parse
from spvmod.pipeline import Note, name_of, run_pass
from spvmod.target import Target
from spvmod.text import listing
from spvmod.toolchain.sources import SourceOptions, is_text, language_of
from spvmod.validation import ValidationOptions, diagnose

if TYPE_CHECKING:
    from spvmod.types.manager import TypeManager

Pass = Callable[["Module"], object]


class Companion(Protocol):
    """What a higher layer keeps with a module, and needs copied and saved with it: the state of its probes."""

    notes: list[Note]
    """Those that go into the manifest."""

    def settle(self) -> None:
        """Catch up with what a pass has changed."""

    def copied(self, twins: Mapping[Instruction, Instruction]) -> Companion: ...
    def files(self, path: str) -> dict[str, bytes]: ...


class Module(ModuleContents):
    """A mutable SPIR-V module. One that is loaded and written unedited comes back byte for byte.

    `Module()` is an empty shader module, with a capability and a memory model. `load` reads an existing one.
    """

    target: Target = Target()
    """What is known of the device, the host and the pipeline. The runtime and `exec` set it before any pass runs."""
    _validation: ValidationOptions | None = None  # that of the `apply` that is running
    _diagnosed: tuple[bytes, ValidationOptions, str | None] | None = None  # spirv-val's last answer
    _original: bytes | None = None  # as loaded, to tell a faulty input from a faulty edit
    _companion: Companion | None = None

    def __init__(
        self,
        version: tuple[int, int] = (1, 3),
        *,
        addressing_model: AddressingModel | None = None,
        memory_model: MemoryModel | None = None,
    ) -> None:
        super().__init__(version)
        memory_model = MemoryModel.GLSL450 if memory_model is None else memory_model
        self.require_capability(Capability.Kernel if memory_model == MemoryModel.OpenCL else Capability.Shader)
        self.insert(Op.MemoryModel, addressing_model or AddressingModel.Logical, memory_model)

    @cached_property
    def types(self) -> TypeManager:
        from spvmod.types.manager import TypeManager  # a script that only reflects never pays for it

        return TypeManager(self)

    def to_bytes(self, *, byte_order: binary.ByteOrder | None = None) -> bytes:
        """The binary. It is never validated, and needs no outside program."""
        if self._companion:  # a pass may have been called directly, and not through `apply`
            self._companion.settle()
        return super().to_bytes(byte_order=byte_order)

    def copy(self) -> Module:
        """An independent module with the same bytes, and the same probes if it is instrumented."""
        twin = Module.__new__(Module)
        restore(twin, self)
        return twin

    def _parse(self, data: bytes) -> None:
        with paused_collector():
            ModuleContents.__init__(self)
            parse(editor_of(self), data)
        self._original = data

    def __deepcopy__(self, memo: object) -> Module:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _parsed, (self.to_bytes(),)

    def _repr_html_(self) -> str:
        from spvmod.display import Heading, Listing, Row, line, table, to_html

        names = [item.capability.name for item in self.instructions(Op.Capability)]
        entries = [Row((item.name, item.stage)) for item in self.entry_points]
        return to_html(
            [
                Heading("Module", repr(self).removeprefix("<Module ").removesuffix(">")),
                line(f"capabilities: {listing(names)}"),
                line(f"extensions: {listing(self.extensions)}"),
                *table("entry stage", entries),
                Listing(self.disassemble().split("\n"), "Disassembly"),
            ]
        )

    def apply(self, *passes: Pass, validate: bool | ValidationOptions = False, carry_on: bool = False) -> list[Note]:
        """Run passes in order, and return the notes that they made.

        With `validate`, spirv-val judges each step, and a ValidationError names the guilty pass. An input that is
        invalid already is reported as such, unless the passes mend it.

        `carry_on` is for passes that do not depend on each other. One that fails is then undone and left out, with a
        note that `is_incomplete`; instructions that you took from the module before are no longer part of it. A wrong
        option still raises. Called from within a pass, this validates if the outer `apply` does.
        """
        options = _options(validate) if validate else None
        if carry_on:
            return apply_independently(self, passes, options or self._validation, fatal=(UsageError, NotFoundError))
        if options is None:
            return [note for step in passes for note in self._run(step)]
        notes = []
        inherited = self._diagnose(options)
        for step in passes:
            notes += self._run(step, options)
            problem = self._diagnose(options)
            if problem and not inherited:
                name = name_of(step)
                raise ValidationError(
                    f"the pass {name} made the module invalid. {problem}", diagnostic=problem, guilty_pass=name
                )
            inherited = inherited if problem else None
        if inherited:
            raise _invalid_input(inherited)
        return notes

    def _run(self, step: Pass, validation: ValidationOptions | None = None) -> list[Note]:
        outer, self._validation = self._validation, validation or self._validation
        try:
            notes = run_pass(step, self)
        finally:
            self._validation = outer
        if self._companion:
            self._companion.settle()
        return notes

    def _diagnose(self, options: ValidationOptions) -> str | None:
        data = self.to_bytes()
        if self._diagnosed is None or self._diagnosed[:2] != (data, options):
            self._diagnosed = data, options, diagnose(self, options)
        return self._diagnosed[2]

    def validate(self, options: ValidationOptions | None = None) -> None:
        """Raise ValidationError unless spirv-val accepts the module. It blames either the input or the edits."""
        options = options or ValidationOptions()
        problem = self._diagnose(options)
        if problem is None:
            return
        if self._original is None or self._original == self.to_bytes():
            is_input = self._original is not None
            raise ValidationError(f"the module is invalid. {problem}", diagnostic=problem, input_invalid=is_input)
        if inherited := diagnose(_parsed(self._original), options):
            raise _invalid_input(inherited)
        raise ValidationError(f"the input was valid, but the edited module is not. {problem}", diagnostic=problem)

    def save(self, path: StrPath, *, validate: bool | ValidationOptions = True) -> None:
        """Validate, then write the binary. On any failure, a file that was at `path` stays as it was.

        An instrumented module's manifest is written beside it.
        """
        name = os.fspath(path)
        if self._companion and is_stream(name):
            raise UsageError(f"an instrumented module needs its manifest beside it, and {name} is not a file")
        if validate:
            self.validate(_options(validate))
        write_files({name: self.to_bytes(), **(self._companion.files(name) if self._companion else {})})


def restore(module: Module, source: Module) -> None:
    """Drop all that `module` holds, and make it a copy of `source`."""
    data = source.to_bytes()
    validation = module._validation
    vars(module).clear()
    module._validation = validation
    module._parse(data)
    module.target, module._original, module._diagnosed = source.target, source._original, source._diagnosed
    if data == source._original and not source._companion:
        return
    editor_of(module).has_additions = editor_of(source).has_additions
    twins = dict(zip(source.instructions(), module.instructions(), strict=True))
    for original, copy in twins.items():
        copy.word_offset = original.word_offset
    module._companion = source._companion.copied(twins) if source._companion else None


def replace_contents(module: Module, data: bytes) -> None:
    """Make a module without probes become another binary, which counts as an edit of its input."""
    kept = module.target, module._original, module._validation
    restore(module, _parsed(data))
    module.target, module._original, module._validation = kept


def apply_independently(
    module: Module,
    passes: Sequence[Pass],
    validation: ValidationOptions | None,
    *,
    fatal: tuple[type[Exception], ...] = (),
) -> list[Note]:
    """Apply each pass that works, and leave a note for each that raises anything but `fatal` or breaks the module."""
    backup = module.copy()
    with suppress(Exception):  # failures are rare, so only look for the culprit after one
        return _applied_or_undone(module, passes, backup, validation)
    notes, errors, failures = [], [], []
    for step in passes:
        try:
            notes += _applied_or_undone(module, [step], module.copy(), validation)
        except fatal:
            raise
        except Exception as error:
            reason = error if isinstance(error, SpvmodError) else f"{type(error).__name__}: {error}"
            failures.append(Note(f"the pass {name_of(step)} was not applied: {reason}", is_incomplete=True))
            errors.append(error)
    if fatal and len(errors) == len(passes):  # the fault is then the module's, and there is nothing to carry on with
        raise errors[0]
    if module._companion:
        module._companion.notes += failures
    notes += failures
    return notes


def _applied_or_undone(
    module: Module, passes: Sequence[Pass], backup: Module, validation: ValidationOptions | None
) -> list[Note]:
    try:
        notes = [note for step in passes for note in module._run(step, validation)]
        if validation and (problem := new_fault(module, backup.to_bytes(), validation)):
            raise ValidationError(f"it made the module invalid. {problem}", diagnostic=problem)
    except Exception:
        restore(module, backup)
        raise
    return notes


def new_fault(module: Module, before: bytes, options: ValidationOptions) -> str | None:
    """What spirv-val has against the module, unless it broke the same rule `before`, as shipping modules can."""
    problem = module._diagnose(options) if module.to_bytes() != before else None
    inherited = problem and diagnose(_parsed(before), options)
    return None if problem and inherited and _rule(problem) == _rule(inherited) else problem


def _rule(problem: str) -> str:
    """What a message of spirv-val is about, without the ids and positions that passes change."""
    named = re.search(r"VUID-[\w-]+", problem)
    return named[0] if named else re.sub(r"'[^']*'|\d+", "", problem.partition("\n")[0])


def companion_of(module: Module) -> Companion | None:
    return module._companion


def attach_companion(module: Module, companion: Companion | None) -> None:
    module._companion = companion


def linked_sources(module: Module) -> dict[bytes, Any]:
    """Where `link` remembers what it has brought into a module, by the bytes of the source module."""
    return vars(module).setdefault("_linked", {})  # type: ignore[no-any-return]


def _options(validate: bool | ValidationOptions) -> ValidationOptions:
    return validate if isinstance(validate, ValidationOptions) else ValidationOptions()


def _invalid_input(problem: str) -> ValidationError:
    return ValidationError(f"the input was already invalid. {problem}", diagnostic=problem, input_invalid=True)


def _parsed(data: bytes) -> Module:
    module = Module.__new__(Module)
    module._parse(data)
    return module


def assemble(text: str, *, version: tuple[int, int] | None = None) -> Module:
    """Read assembly text, through spirv-as. The version is that of its `; Version:` comment, or else 1.6."""
    from spvmod.toolchain import compilers

    return _parsed(compilers.assemble(text, version))


def load(
    source: StrPath | bytes | bytearray | memoryview,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[StrPath] = (),
    stage: str | None = None,
    entry_point: str | None = None,
    language: str | None = None,
    target_env: str | None = None,
    compiler: str | None = None,
    compiler_flags: Sequence[str] = (),
) -> Module:
    """Read a module from a path, a string or bytes. Only a binary, in either byte order, needs no outside program.

    A file, or a string with a line break or a brace in it, may also be assembly text, GLSL, HLSL or Slang. Bytes are
    taken for source only if `language` is given. The keyword arguments say how source is compiled:

    - `defines` gives macros by name, where None defines one without a value. `include_dirs` are the folders of `-I`.
    - `stage`, such as `fragment`, is for a source that does not say its own.
    - `entry_point` is the function to compile, in HLSL or Slang.
    - `language` is `glsl`, `hlsl` or `slang`, in place of what the suffix or the text suggests.
    - `target_env`, such as `vulkan1.3` or `spv1.4`, sets the version of SPIR-V. The default is `vulkan1.2`.
    - `compiler` is `dxc`, `glslang` or `slang`, for HLSL. `compiler_flags` go to the compiler as they are.
    """
    options = SourceOptions(defines, include_dirs, stage, entry_point, language, target_env, compiler, compiler_flags)
    if isinstance(source, bytes | bytearray | memoryview):
        return load_data(bytes(source), None, options, may_be_source=language is not None)
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"load takes a path, bytes or a shader's text, not {type(source).__name__}")
    if is_text(source):
        return load_data(str(source).encode(errors="replace"), None, options)
    try:
        return load_data(read_file(source), os.fspath(source), options)
    except MalformedModuleError as error:
        error.args = (f"{os.fspath(source)}: {error}",)
        raise


def load_data(data: bytes, path: str | None, options: SourceOptions, *, may_be_source: bool = True) -> Module:
    """`load` for what has been read already, from the file at `path` if from any."""
    if may_be_source and (language := language_of(data, path, options.language)):
        from spvmod.toolchain import compiling  # it is slow to import, and a binary does not need it

        # A pipe, such as the shell's <(...), cannot be read a second time.
        path = path if path is not None and os.path.isfile(path) else None
        return _parsed(compiling.compile_shader(data, language, options, path=path, is_saved=path is not None).code)
    module = assemble(data.decode(errors="surrogateescape")) if binary.is_assembly(data) else _parsed(data)
    if options.defines:
        raise UsageError("macros can be defined only for GLSL, HLSL or Slang source, and this is SPIR-V already")
    return module
