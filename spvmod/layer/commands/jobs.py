"""Work that the device does for Python, at a job point or at the end of a submission. jobs.glsl does it.

The buffers and the counts are known only at submission, long after the commands were recorded. So a recording holds
a dispatch of one shader, which reads a list of jobs from the submission's tables.
"""

from pathlib import Path
from typing import NamedTuple

from spvmod.enums import Op
from spvmod.gpu.prepare import prepare
from spvmod.layer.rewrite.lookup import with_numbers
from spvmod.module import load
from spvmod.target import Target

FILL, COPY, DRAIN, COPY_BYTES, RESAMPLE, SKIP_IF, SKIP_UNLESS_COUNTED, CHECK_DRAWS = range(8)
_LOW = 0xFFFFFFFF


class Job(NamedTuple):
    """`source` and `target` are device addresses.

    FILL                 sets `count` words to `value`.
    COPY, COPY_BYTES     copy `count` words, or bytes.
    DRAIN                reads a number n at the source, cuts it down to `count` and adds `value`. It moves the n words
                         that follow behind the same number at the target, and leaves zeros.
    RESAMPLE             sets `count` words, in groups of `value >> 16`, each group to one word of the source. Those
                         lie `value & 0xFFFF` words apart.
    SKIP_IF              passes over `count` jobs if the word at the source is not 0.
    SKIP_UNLESS_COUNTED  does so unless the record at the source has a count in one of the slots that are listed, behind
                         their number, at the word `value`.
    CHECK_DRAWS          holds the arguments of `count` draws against the plan at the word `value`.
    """

    kind: int
    count: int  # type: ignore[assignment]
    source: int
    target: int
    value: int = 0
    is_to_outbox: bool = False
    """Whether the target is an offset in the submission's outbox."""

    def words(self, outbox_word: int) -> tuple[int, ...]:
        """`outbox_word` is where the outbox's address stands. Words 0 and 1 of the record buffer are always 0."""
        addresses = self.source & _LOW, self.source >> 32, self.target & _LOW, self.target >> 32
        return self.kind, self.count, *addresses, self.value, outbox_word * self.is_to_outbox


def jobs_shader(target: Target, records_address: int) -> bytes:
    module = load(Path(__file__).with_suffix(".spv"))
    names = {item.name: item.id for item in module.instructions(Op.SpecConstant)}
    prepare(module, [], target, validation=None)
    constants = {"low": names["RECORDS_LOW"], "high": names["RECORDS_HIGH"]}
    return with_numbers(module.to_bytes(), constants, records_address, 0, 0)
