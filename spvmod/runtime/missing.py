"""The error for inputs that a shader uses and was not given."""

from spvmod.errors import UsageError


class MissingInputError(UsageError):
    """`buffers` and `push` hold the keys that are missing, each with whether the caller decides its length."""

    def __init__(
        self,
        message: str,
        buffers: dict[str | tuple[int, int], bool] | None = None,
        push: dict[str, bool] | None = None,
    ) -> None:
        super().__init__(message)
        self.buffers, self.push = buffers or {}, push or {}
