"""The error for inputs that a shader uses and was not given."""

from collections.abc import Mapping, Sequence

from spvmod.errors import UsageError
from spvmod.reflection import Binding, Member


class MissingInputError(UsageError):
    """It holds what is missing, so that the command line can suggest its own options."""

    def __init__(
        self, message: str, bindings: Sequence[Binding] = (), push: Mapping[str, Member] | None = None
    ) -> None:
        super().__init__(message)
        self.bindings, self.push = bindings, push or {}

    def __reduce__(self) -> tuple[type[UsageError], tuple[object, ...]]:
        return UsageError, self.args  # the records lead back to a whole module
