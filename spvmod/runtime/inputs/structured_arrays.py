"""Matching a structured array to the struct that a shader declares, field by field and by name."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.reflection.model.layouts import Member
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.formats import checked_integers
from spvmod.runtime.inputs.member_values import member_keys
from spvmod.text import listing, plain


@attrs.frozen
class FieldPair:
    """Views of the same numbers in the caller's array and in the shader's layout."""

    title: str
    given: Array
    laid_out: Array


def leaves(array: Array) -> Iterator[tuple[tuple[str, ...], Array]]:
    """Each field that holds numbers, with the names that lead to it."""
    pending: list[tuple[tuple[str, ...], Array]] = [((), array)]
    while pending:
        path, view = pending.pop()
        if view.dtype.names is None:
            yield path, view
        else:
            pending += [((*path, name), view[name]) for name in view.dtype.names]


def _byte_map(dtype: numpy.dtype[Any]) -> tuple[Array, dict[tuple[str, ...], int]]:
    """For each byte of a record, a code for the kind and size of its number, or 0; and where each field starts."""
    codes = numpy.zeros(dtype.itemsize, numpy.uint8)
    starts = {}
    for path, view in leaves(numpy.ndarray((1,), dtype, codes)):
        size = view.itemsize // (2 if view.dtype.kind == "c" else 1)
        code = min(size, 16) + {"f": 32, "c": 32, "i": 64, "u": 64}.get(view.dtype.kind, 96)
        view[..., None].view(numpy.uint8)[...] = code
        starts[path] = view.ctypes.data - codes.ctypes.data
    return codes, starts


def has_same_bytes(given: numpy.dtype[Any], wanted: numpy.dtype[Any]) -> bool:
    """Whether records of `given` can be copied as they are: like numbers in the same places, under no wrong name.

    Names need not agree for this, so that a module without names can be given any.
    """
    if given == wanted:
        return True
    if given.itemsize != wanted.itemsize or not given.itemsize:
        return False
    (ours, our_starts), (theirs, their_starts) = _byte_map(given), _byte_map(wanted)
    is_misplaced = any(their_starts.get(path, start) != start for path, start in our_starts.items())
    return not is_misplaced and bool(((ours == theirs) | (theirs == 0)).all())


def pair_fields(title: str, given: Array, laid_out: Array, members: tuple[Member, ...]) -> list[FieldPair]:
    """`laid_out` holds records of `members`. The caller may leave out those that the shader does not use."""
    pairs = []
    pending: list[tuple[str, Array, Array, tuple[Member, ...] | None]] = [(title, given, laid_out, members)]
    while pending:
        title, given, laid_out, parts = pending.pop()
        if parts is None:
            # Layout.dtype wraps each number that has padding after it in a record of one field.
            (_, given), *others = leaves(given)
            laid_out = next(leaves(laid_out))[1]
            if others or given.size != laid_out.size:
                raise UsageError(f"{title} takes {laid_out.size:,} numbers in all, and was given {given.size:,}")
            pairs.append(FieldPair(title, given, laid_out))
            continue
        keys = dict(zip(member_keys(parts), parts, strict=True))
        names = given.dtype.names or ()
        missing = [key for key, item in keys.items() if key not in names]
        if any(keys[key].used for key in missing) or (missing and set(names) - set(keys)):
            raise UsageError(f"{title} has the members {listing(keys)}, and was given the fields {listing(names)}")
        for key in keys.keys() & set(names):
            pending.append((f"{title[-200:]}.{plain(key)}", given[key], laid_out[key], keys[key].members))
    return pairs


def copy_in(pair: FieldPair) -> None:
    title, given, laid_out = pair.title, pair.given, pair.laid_out
    if given.dtype.kind not in ("fuib" if laid_out.dtype.kind == "f" else "uib"):
        raise UsageError(f"{title} holds {laid_out.dtype.name}, not {given.dtype.name}")
    numbers = given if laid_out.dtype.kind == "f" else checked_integers(title, given, laid_out.dtype)
    try:
        with numpy.errstate(over="raise"):
            laid_out[...] = numbers.reshape(laid_out.shape)
    except FloatingPointError:
        raise UsageError(f"{title} was given a number that does not fit in {laid_out.dtype.name}") from None


def copy_out(pair: FieldPair) -> None:
    with numpy.errstate(all="ignore"):
        pair.given[...] = pair.laid_out.reshape(pair.given.shape)


def leaf_dtypes(dtype: numpy.dtype[Any]) -> set[numpy.dtype[Any]]:
    return {view.dtype for _, view in leaves(numpy.empty(0, dtype))}
