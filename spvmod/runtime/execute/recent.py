"""A cache of limited size."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps the values that were used last. `on_drop` is told of each that has to make room."""

    def __init__(self, capacity: int, on_drop: Callable[[Value], object] = lambda value: None) -> None:
        self._capacity, self._on_drop = capacity, on_drop
        self._values: dict[Key, Value] = {}  # from the one used longest ago

    def __contains__(self, key: Key) -> bool:
        return key in self._values

    def get(self, key: Key, make: Callable[[], Value]) -> Value:
        self._values[key] = value = self._values.pop(key) if key in self._values else make()
        if len(self._values) > self._capacity:
            self._on_drop(self._values.pop(next(iter(self._values))))
        return value
