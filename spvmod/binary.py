"""The header, words and strings of a SPIR-V binary, and telling it from what people mistake for one."""

import array
import re
import struct
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple

from spvmod.errors import LimitError, MalformedModuleError, OperandError

Words = tuple[int, ...]
ByteOrder = Literal["little", "big"]

MAGIC = 0x07230203
HEADER_WORDS = 5
MAX_BOUND = 0x3FFFFF
MAX_INSTRUCTIONS = 1 << 22
MAX_INSTRUCTION_WORDS = 0xFFFF

_ORDERS: dict[bytes, ByteOrder] = {MAGIC.to_bytes(4, "little"): "little", MAGIC.to_bytes(4, "big"): "big"}
_ASSEMBLY = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*Op(?:Capability|MemoryModel)\s+\w"
_GLSL = rb"#\s*version\s+\d|\blayout\s*\("
_HLSL = rb"(?i:\bSV_\w+)|\[numthreads|\bcbuffer\b|\bregister\s*\(|\[\[vk::|\bfloat[234]\b|Buffer\s*<"
_WIDE_TEXT = (
    rb"(\xff\xfe\0\0|\0\0\xfe\xff|\0{0,3}(?:[\t-~]\0\0\0){8})"  # UTF-32
    rb"|\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){8}"
)
_FOREIGN = (
    (rb"\Aversion https://git-lfs", "a Git LFS pointer; run `git lfs pull` to fetch the real file"),
    (rb"\ADXBC", "DXIL or DXBC; compile with `dxc -spirv`"),
    (rb"\ABC\xc0\xde", "LLVM bitcode"),
    (rb"\A\x7fELF", "an ELF object"),
    (rb"\A(?:PK\x03\x04|\x1f\x8b|\x28\xb5\x2f\xfd)", "compressed; unpack it first"),
    (
        rb"(?i)0x0?7230203|119734787|(?:0x0?3|\b3),\s*(?:0x0?2|2),\s*(?:0x23|35),\s*(?:0x0?7|7)\b",
        "a C array of SPIR-V words; write the binary itself (glslang without -x or --vn, glslc without -mfmt)",
    ),
    (_GLSL, "GLSL source; compile it first, as with `glslang -V`"),
    (rb"\b(?:__)?kernel\s+void\b", "OpenCL C source; compile it first, as with clspv"),
    (rb"@(?:compute|vertex|fragment|group)\b", "WGSL source; compile it first"),
    (_HLSL, "HLSL or Slang source; compile it first, as with `dxc -spirv` or `slangc -target spirv`"),
)


class Header(NamedTuple):
    version: int
    generator: int
    bound: int
    schema: int
    byte_order: ByteOrder


def is_binary(data: bytes) -> bool:
    """Whether it starts with the magic number, in either byte order."""
    return data[:4] in _ORDERS


def is_assembly(data: bytes) -> bool:
    return not is_binary(data) and b"\0" not in data[:4096] and re.search(_ASSEMBLY, data) is not None


def refuse_wide_text(data: bytes) -> None:
    """Raise for text in UTF-16 or UTF-32. Its first characters show that, with or without a byte-order mark."""
    if wide := re.match(_WIDE_TEXT, data):
        raise MalformedModuleError(
            f"it is text in {'UTF-32' if wide[1] else 'UTF-16'}; save source or assembly as UTF-8. "
            "If it was a binary, PowerShell's `>` has spoiled it; write it with the tool's -o option"
        )


def source_language(data: bytes) -> str | None:
    """`glsl` or `hlsl` where data that is not SPIR-V looks like that language more than like anything else."""
    pattern = next((pattern for pattern, _ in _FOREIGN if re.search(pattern, data)), b"")
    return {_GLSL: "glsl", _HLSL: "hlsl"}.get(pattern)


def unpack(data: bytes) -> tuple[Header, Words]:
    """The header, and every word of the file, the header's included."""
    if not data:
        raise MalformedModuleError("the input is empty")
    order = _ORDERS.get(data[:4])
    if order is None and not any(magic.startswith(data) for magic in _ORDERS):
        refuse_wide_text(data)
        kinds = (f"it looks like {kind}" for pattern, kind in _FOREIGN if re.search(pattern, data[:65536]))
        otherwise = f"it starts with the bytes {data[:4].hex(' ')}, not the magic number {MAGIC:#010x}"
        raise MalformedModuleError(f"not a SPIR-V binary: {next(kinds, otherwise)}")
    count, spare = divmod(len(data), 4)
    if order is None or count < HEADER_WORDS:
        raise MalformedModuleError(f"truncated: {len(data)} bytes do not hold the 20-byte header", word_offset=count)
    if spare:
        raise MalformedModuleError(
            f"truncated, or copied as text: {len(data)} bytes are not a whole number of words", word_offset=count
        )
    if count > MAX_INSTRUCTIONS:
        _check_instruction_count(data, order)
    words = struct.unpack(f"{'<' if order == 'little' else '>'}{count}I", data)
    return Header(words[1], words[2], words[3], words[4], order), words


def _check_instruction_count(data: bytes, order: ByteOrder) -> None:
    """Before anything is built, since a four-byte instruction takes over 200 bytes once it is loaded."""
    at = 4 * HEADER_WORDS + (2 if order == "little" else 0)  # the half of a first word that is the word count
    for _ in range(MAX_INSTRUCTIONS + 1):
        if not (count := int.from_bytes(data[at : at + 2], order)):
            return  # the end, or damage that the parser describes
        at += 4 * count
    raise LimitError(f"the module has more than the limit of {MAX_INSTRUCTIONS:,} instructions")


def pack(words: Sequence[int], byte_order: ByteOrder) -> bytes:
    packed = array.array("I", words)
    if byte_order != sys.byteorder:
        packed.byteswap()
    return packed.tobytes()


def string_end(words: Sequence[int], start: int) -> int | None:
    """The index after the string at `start`, or None where it is not terminated."""
    for index in range(start, len(words)):
        word = words[index]
        if word < 0x1000000 or not (word & 0xFF and word & 0xFF00 and word & 0xFF0000):
            return index + 1
    return None


def string_bytes(words: Sequence[int]) -> bytes:
    # The first character is the lowest byte of the word, whatever the file's byte order.
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0]


def decode_string(words: Sequence[int]) -> str:
    return string_bytes(words).decode("utf-8", "replace")


def encode_string(text: str) -> Words:
    if "\0" in text:
        raise OperandError(f"a SPIR-V string cannot hold a NUL character: {text!r}")
    data = text.encode(errors="replace")
    count = len(data) // 4 + 1
    return struct.unpack(f"<{count}I", data.ljust(4 * count, b"\0"))
