"""The HLSL resource types that UserTypeGOOGLE spells."""

import re
from typing import NamedTuple

_TEXTURES = ("1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D")
_WRITABLE = ("Buffer", "ByteAddressBuffer", "StructuredBuffer", *(f"Texture{shape}" for shape in _TEXTURES))
KINDS = (
    *(access + kind for access in ("", "RW", "RasterizerOrdered") for kind in _WRITABLE),
    *("AppendStructuredBuffer", "ConsumeStructuredBuffer", "ConstantBuffer", "TextureBuffer", "cbuffer", "tbuffer"),
    *("TextureCube", "TextureCubeArray", "FeedbackTexture2D", "FeedbackTexture2DArray", "SubpassInput"),
    *("SubpassInputMS", "SamplerState", "SamplerComparisonState", "RaytracingAccelerationStructure"),
)
_BY_LOWER_CASE = {kind.lower(): kind for kind in KINDS}


class UserType(NamedTuple):
    """An HLSL resource type. `str()` gives DXC's spelling, such as `rwstructuredbuffer:<float4>`."""

    kind: str
    """As in HLSL source, such as `RWStructuredBuffer`."""
    arguments: str | None = None
    """What stands between the angle brackets."""
    globally_coherent: bool = False

    @staticmethod
    def parse(text: str) -> "UserType | None":
        """Read DXC's, Slang's or HLSL's own spelling. An array gives its element. None for an unknown kind."""
        text = text.strip()
        if arrays := re.match(r"(?:(?:runtime_)?array:?<)+", text):
            text = text[arrays.end() :].rsplit(">", arrays[0].count("<"))[0]
            text = re.sub(r",\d++\Z", "", text)
        parts = re.fullmatch(r"(?is)(globallycoherent[:\s]++)?(\w++)\s*+(?::?\s*+<(.*)>)?", text)
        if parts is None or parts[2].lower() not in _BY_LOWER_CASE:
            return None
        arguments = ",".join(item.strip() for item in (parts[3] or "").split(","))
        return UserType(_BY_LOWER_CASE[parts[2].lower()], arguments or None, bool(parts[1]))

    def __str__(self) -> str:
        arguments = f":<{self.arguments}>" if self.arguments else ""
        return "globallycoherent " * self.globally_coherent + self.kind.lower() + arguments
