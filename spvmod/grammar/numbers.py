"""Integer and floating-point literals of every width, between Python values, bit patterns and words."""

import math
import operator
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from spvmod.binary import Words
from spvmod.enums import Op
from spvmod.errors import LayoutError, OperandError

_BFLOAT16, _E4M3, _E5M2 = 0, 4214, 4215
# By width and FPEncoding.
_FRACTION_BITS = {(16, None): 10, (32, None): 23, (64, None): 52, (16, _BFLOAT16): 7, (8, _E4M3): 3, (8, _E5M2): 2}
_MAX_WIDTH = 1 << 16


class NumberFormat(NamedTuple):
    """How the literals of one scalar type are stored."""

    width: int
    signed: bool = False
    floating: bool = False
    encoding: int | None = None

    @property
    def word_count(self) -> int:
        return (self.width + 31) // 32

    def bits_in(self, words: Sequence[int]) -> int:
        bits = words[0] if len(words) == 1 else int.from_bytes(struct.pack(f"<{len(words)}I", *words), "little")
        return bits & (1 << self.width) - 1

    def words_of(self, bits: int) -> Words:
        """Narrow signed integers are sign-extended to a word, all others zero-extended."""
        number = self.as_signed(bits) if self.signed else bits
        return tuple(number >> 32 * index & 0xFFFFFFFF for index in range(self.word_count))

    def as_signed(self, bits: int) -> int:
        return bits - (bits >> self.width - 1 << self.width)

    def value_of(self, bits: int) -> int | float:
        if not self.floating:
            return self.as_signed(bits) if self.signed else bits
        fraction_bits, top, bias = self._geometry()
        sign = -1.0 if bits >> self.width - 1 else 1.0
        exponent, fraction = bits >> fraction_bits & top, bits & (1 << fraction_bits) - 1
        if exponent == top and (self.encoding != _E4M3 or fraction == 7):  # E4M3 has one NaN and no infinity
            return math.copysign(math.nan if fraction else math.inf, sign)
        return sign * math.ldexp(fraction | bool(exponent) << fraction_bits, max(exponent, 1) - bias - fraction_bits)

    def is_denormal(self, bits: int) -> bool:
        return self.floating and 0 < bits & (1 << self.width - 1) - 1 < 1 << self._geometry()[0]

    def bits_of(self, value: Any) -> int:
        """The bit pattern of `value`, rounded to nearest even. A value that does not fit raises."""
        try:
            if isinstance(value, str | bytes):
                raise TypeError
            if self.floating:
                return self._float_bits(float(value))
            number = operator.index(value)
            low = -(1 << self.width - 1) if self.signed else 0
            if not low <= number < low + (1 << self.width):
                raise OverflowError
        except TypeError:
            raise OperandError(f"{value!r} is not a value of {self.name}") from None
        except OverflowError:
            raise OperandError(f"{value!r} does not fit in {self.name}") from None
        return number & (1 << self.width) - 1

    @property
    def name(self) -> str:
        special: dict[int | None, str] = {_BFLOAT16: "bfloat16", _E4M3: "float8e4m3", _E5M2: "float8e5m2"}
        return special.get(
            self.encoding, f"{'float' if self.floating else 'int' if self.signed else 'uint'}{self.width}"
        )

    def text_of(self, bits: int) -> str:
        """The literal as spirv-dis prints it and spirv-as reads it back, bit for bit."""
        if not self.floating:
            return str(self.value_of(bits))
        fraction_bits, top, bias = self._geometry()
        exponent, fraction = bits >> fraction_bits & top, bits & (1 << fraction_bits) - 1
        if self.width >= 32 and (0 < exponent < top or not (exponent or fraction)):
            return f"{self.value_of(bits):.{9 if self.width == 32 else 17}g}"
        sign = "-" * (bits >> self.width - 1)
        if not (exponent or fraction):
            return f"{sign}0x0p+0"
        if not exponent:
            shift = fraction_bits + 1 - fraction.bit_length()
            exponent, fraction = 1 - shift, fraction << shift & (1 << fraction_bits) - 1
        digits = f"{fraction << -fraction_bits % 4:0{(fraction_bits + 3) // 4}x}".rstrip("0")
        return f"{sign}0x1{'.' * bool(digits)}{digits}p{exponent - bias:+}"

    def _geometry(self) -> tuple[int, int, int]:
        """The number of fraction bits, the largest exponent field and the bias."""
        fraction_bits = _FRACTION_BITS.get((self.width, self.encoding))
        if fraction_bits is None:
            raise LayoutError(f"there is no known {self.width}-bit floating-point format of this encoding")
        top = (1 << self.width - 1 - fraction_bits) - 1
        return fraction_bits, top, top >> 1

    def _float_bits(self, value: float) -> int:
        fraction_bits, top, bias = self._geometry()
        sign = (math.copysign(1, value) < 0) << self.width - 1
        infinity = top << fraction_bits
        if math.isnan(value):
            return sign | infinity | (7 if self.encoding == _E4M3 else 1 << fraction_bits - 1)
        if math.isinf(value) and self.encoding != _E4M3:
            return sign | infinity
        exponent = max(math.frexp(value)[1] - 1 + bias, 1) if value else 1
        # The leading one, and any carry out of rounding, land in the exponent field.
        bits = (exponent - 1 << fraction_bits) + round(math.ldexp(abs(value), fraction_bits + bias - exponent))
        if bits >= (infinity | 7 if self.encoding == _E4M3 else infinity):
            raise OverflowError
        return sign | bits


def number_format(words: Sequence[int]) -> NumberFormat | None:
    """The format that an OpTypeInt or OpTypeFloat declares; None for anything else."""
    opcode = words[0] & 0xFFFF
    if opcode == Op.TypeInt and 0 < words[2] <= _MAX_WIDTH:
        return NumberFormat(words[2], signed=bool(words[3]))
    if opcode == Op.TypeFloat and 0 < words[2] <= _MAX_WIDTH:
        return NumberFormat(words[2], floating=True, encoding=words[3] if len(words) > 3 else None)
    return None
