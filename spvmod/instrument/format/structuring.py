"""Reading JSON into attrs classes, with errors that say where a file is wrong."""

from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import cattrs

Record = TypeVar("Record")


def _scalar(data: Any, kind: Any) -> Any:
    """cattrs would convert what it is given, and so take 1.5 for an offset."""
    if type(data) is not kind or (isinstance(data, int) and not 0 <= data < 1 << 32):
        raise ValueError(data)
    return data


@cache
def _converter() -> "cattrs.Converter":
    import cattrs  # it is slow to import, and writing needs none of it

    converter = cattrs.Converter()
    for kind in (bool, int, str):
        converter.register_structure_hook(kind, _scalar)
    return converter


def structure(data: Any, kind: type[Record]) -> Record:
    """Raises ValueError. Unknown keys are ignored, so that a release may add some."""
    import cattrs

    try:
        return _converter().structure(data, kind)
    except (cattrs.BaseValidationError, TypeError) as error:
        raise ValueError(cattrs.transform_error(error)[0]) from None
