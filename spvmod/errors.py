"""Every error that spvmod raises on purpose."""


class SpvmodError(Exception):
    """The root of every error raised on purpose."""


class MalformedModuleError(SpvmodError):
    """The input is not SPIR-V, or breaks a rule that the work at hand depends on."""

    def __init__(self, message: str, *, word_offset: int | None = None) -> None:
        super().__init__(message if word_offset is None else f"{message} (at word {word_offset})")
        self.word_offset = word_offset


class OperandError(SpvmodError, AttributeError):
    """An instruction has no such operand, or was given one of the wrong kind."""


class EditError(SpvmodError):
    """An edit was refused because it would break the module."""


class LayoutError(SpvmodError):
    """A size, offset or constant value cannot be worked out."""


class NotFoundError(SpvmodError, LookupError):
    """Nothing, or more than one thing, answers to a name, id or binding. The message lists what exists."""


class LimitError(SpvmodError):
    """The input is past one of the documented limits."""


class FileError(SpvmodError):
    """A file cannot be read or written."""


class ToolError(SpvmodError):
    """An outside program failed."""


class MissingToolError(ToolError):
    """An outside program cannot be found."""


class UsageError(SpvmodError):
    """A call or command line is wrong, whatever the module."""


class DeviceError(SpvmodError):
    """A Vulkan device is missing, lacks a feature, crashed or ran out of time."""


class ValidationError(SpvmodError):
    """spirv-val rejected a module.

    `diagnostic` is the validator's own text. `guilty_pass` names the pass that broke the module, where that is
    known. `input_invalid` is true where the module was invalid before any edit.
    """

    def __init__(
        self, message: str, *, diagnostic: str = "", guilty_pass: str | None = None, input_invalid: bool = False
    ) -> None:
        super().__init__(message)
        self.diagnostic = diagnostic
        self.guilty_pass = guilty_pass
        self.input_invalid = input_invalid
