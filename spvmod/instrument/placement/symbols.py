"""The numbers in a module's code that depend on where its records lie in the buffer.

Each is the initial value of a Private variable that nothing writes, which a driver folds into a constant. So a module
can join a set after its passes have run, and no pass in between can mistake the number for another.
"""

from collections.abc import Mapping

from spvmod.errors import LimitError, UsageError
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.descriptions import Region

BASE = "base"  # where the module's own slots start
HOST = "host"  # where the words start that the host gives the module
FIRST_SITE = "first site"
VERSION = "version"  # of the format, which decides the form of the address table

# The regions that all modules of a set share. Any other name is a check's scratch memory.
LOG, ADDRESS_TABLE = "log", "address table"


def capacity_of(region: str) -> str:
    """The symbol for a region's capacity. That for its offset is the region's name."""
    return f"{region} capacity"


def region_words(name: str, capacity: int, version: int) -> int:
    if name == ADDRESS_TABLE:
        return layout.table_words(capacity, version)
    return capacity + layout.LOG_HEADER_WORDS * (name == LOG)


def values(base: int, host: int, first_site: int, version: int, regions: Mapping[str, Region]) -> dict[str, int]:
    found = {BASE: base, HOST: host, FIRST_SITE: first_site, VERSION: version}
    for name, region in regions.items():
        found |= {name: region.offset, capacity_of(name): region.capacity}
    return found


def check_size(words: int, limit: int = layout.MAX_BYTES) -> None:
    if 4 * words > limit:
        amount = f"{limit >> 20} MiB" if limit >> 20 else f"{limit} bytes"
        raise LimitError(f"the record buffer would pass the limit of {amount}")


def checked_size(name: str, number: int) -> int:
    """A size that a user gave for a region."""
    if not (isinstance(number, int) and 0 < number <= layout.MAX_BYTES):
        raise UsageError(f"{name} is a number from 1 to {layout.MAX_BYTES}, not {number}")
    return number
