"""How a draw combines its colors with those in the attachments."""

from typing import Any

import attrs

from spvmod.errors import UsageError
from spvmod.runtime.process.protocol import BlendEquation

_OPERANDS = [f"{side}_{part}" for side in ("src", "dst", "src1") for part in ("color", "alpha")]
_FACTORS = "zero", "one", *_OPERANDS, *(f"one_minus_{name}" for name in _OPERANDS), "src_alpha_saturate"
_OPS = "add", "subtract", "reverse_subtract", "min", "max"


@attrs.frozen
class Blend:
    """The shader's output times `source`, combined with the attachment times `destination`.

    The values are Vulkan's names of VkBlendFactor and VkBlendOp in lower case, such as `one_minus_src_alpha`.
    """

    source: str
    destination: str
    op: str = "add"
    alpha: "Blend | None" = attrs.field(default=None, kw_only=True)
    """For the alpha channel, where that differs."""

    def __attrs_post_init__(self) -> None:
        for value, noun, choices in (
            (self.source, "factor", _FACTORS),
            (self.destination, "factor", _FACTORS),
            (self.op, "op", _OPS),
        ):
            if value not in choices:
                raise UsageError(f"a blend {noun} is one of {', '.join(choices)}, not {value!r}")


_OVER = Blend("one", "one_minus_src_alpha")
_NAMED = {
    "add": Blend("one", "one"),
    "alpha": Blend("src_alpha", "one_minus_src_alpha", alpha=_OVER),
    "premultiplied": _OVER,
    "multiply": Blend("dst_color", "zero"),
    "min": Blend("one", "one", "min"),
    "max": Blend("one", "one", "max"),
}


def equations(given: Any) -> tuple[BlendEquation, BlendEquation] | None:
    """For the color and the alpha, from a Blend, the name of a common one, or None."""
    blend = _NAMED.get(given) if isinstance(given, str) else given
    if given is None:
        return None
    if not isinstance(blend, Blend):
        raise UsageError(f"blend takes a runtime.Blend or one of {', '.join(_NAMED)}, not {given!r}")
    color, alpha = (BlendEquation(item.source, item.destination, item.op) for item in (blend, blend.alpha or blend))
    return color, alpha
