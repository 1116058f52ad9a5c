"""Depth-first order without recursion, since legal modules nest deeper than Python's stack."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import TypeVar

from spvmod.errors import MalformedModuleError

T = TypeVar("T", bound=Hashable)


def post_order(
    roots: Iterable[T], children: Callable[[T], Iterable[T]], *, done: Container[T] = (), allow_cycles: bool = False
) -> Iterator[T]:
    """Each reachable node once, after its children, leaving out those in `done`. A cycle raises, unless allowed."""
    finished: dict[T, bool] = {}
    for root in roots:
        if root in finished or root in done:
            continue
        finished[root] = False
        stack = [(root, iter(children(root)))]
        while stack:
            for child in stack[-1][1]:
                if child not in finished:
                    if child not in done:
                        finished[child] = False
                        stack.append((child, iter(children(child))))
                        break
                elif not (finished[child] or allow_cycles):
                    offset = getattr(child, "word_offset", None)
                    raise MalformedModuleError(f"{child!r} is defined in terms of itself", word_offset=offset)
            else:
                node = stack.pop()[0]
                finished[node] = True
                yield node
