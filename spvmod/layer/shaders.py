"""The distinct modules that a program creates, and what became of each."""

import hashlib
import threading
from functools import cached_property
from typing import NamedTuple

from spvmod.enums import Op
from spvmod.instrument.placement.relocatable import Part
from spvmod.ir.instruction import Instruction
from spvmod.layer.cache import Cache
from spvmod.layer.rewriting import Driver, Plan, Rewritten
from spvmod.layer.workers import Workers
from spvmod.module import Module, load

HASH_DIGITS = 16
_CONTEXT_BEFORE, _CONTEXT_AFTER = 4, 2


class Shader:
    """One distinct module, however many devices and processes create it."""

    def __init__(self, code: bytes, number: int) -> None:
        self.code, self.number = code, number
        self.hash = hashlib.sha256(code).hexdigest()[:HASH_DIGITS]
        self.lock = threading.Lock()
        self.rewritten: Rewritten | None = None
        self.parts: dict[Driver, Part | None] = {}
        """None where it runs unchanged."""
        self.reason: str | None = "the program ended before the passes did"
        """Why it ran unchanged, on one device at least."""
        self.names: dict[str, None] = {}
        """Its debug-utils names and those of its pipelines, in the order in which they came."""
        self.is_in_pipeline = False

    @property
    def is_selected(self) -> bool:
        return self.rewritten is None or self.rewritten.is_selected

    @property
    def entry_points(self) -> tuple[tuple[str, str], ...]:
        return self.rewritten.entry_points if self.rewritten else ()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.rewritten.notes if self.rewritten and any(self.parts.values()) else ()

    @property
    def site_count(self) -> int:
        return max((len(part.member.sites) for part in self.parts.values() if part), default=0)

    @property
    def title(self) -> str:
        return f'"{next(iter(self.names))}" {self.hash}' if self.names else self.hash

    @cached_property
    def _module(self) -> Module:
        return load(self.code)

    def function_name(self, name: str | None) -> str | None:
        """A function without a name of its own goes by its entry point's, which says more than its id."""
        if name is None or not name.startswith("%"):
            return name
        return next((entry.name for entry in self._module.entry_points if f"%{entry.function.id}" == name), name)

    @cached_property
    def _code_by_offset(self) -> dict[int | None, Instruction]:
        listed = (item for function in self._module.functions for item in function.instructions())
        return {item.word_offset: item for item in listed if item.opcode not in (Op.Line, Op.NoLine)}

    def instructions_around(self, word_offset: int | None) -> list[Instruction]:
        """The original instruction at an offset, between a few of its neighbours."""
        if word_offset not in self._code_by_offset:
            return []
        at = list(self._code_by_offset).index(word_offset)
        return list(self._code_by_offset.values())[max(0, at - _CONTEXT_BEFORE) : at + _CONTEXT_AFTER + 1]


class HashChoice(NamedTuple):
    """The beginnings of the hashes that the user asked for, and of those to leave out."""

    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()

    def allows(self, hash: str) -> bool:
        return hash.startswith(self.only or "") and not hash.startswith(self.skip)


class Shaders:
    """Rewrites each distinct module once for each kind of driver. Many threads may call `rewritten` at a time."""

    def __init__(self, plan: Plan, choice: HashChoice, uses_cache: bool) -> None:
        self.by_number: dict[int, Shader] = {}
        self._by_code: dict[bytes, Shader] = {}
        self._choice = choice
        self._cache = Cache(plan) if uses_cache else None
        self._workers = Workers(plan)
        self._lock = threading.Lock()
        self._is_closed = False

    def rewritten(self, code: bytes, driver: Driver) -> Shader:
        with self._lock:
            if code not in self._by_code:
                number = len(self.by_number) + 1
                self._by_code[code] = self.by_number[number] = Shader(code, number)
            shader = self._by_code[code]
        with shader.lock:
            if driver not in shader.parts:
                result = self._rewrite(shader, driver)
                if not self._is_closed:
                    shader.reason = result.reason or (shader.reason if shader.parts else None)
                    shader.parts[driver] = Part.from_bytes(result.part) if result.part else None
                    shader.rewritten = result._replace(part=b"")
        return shader

    def _rewrite(self, shader: Shader, driver: Driver) -> Rewritten:
        if not self._choice.allows(shader.hash):
            return Rewritten(reason="its hash was not chosen", is_selected=False)
        if self._cache and (found := self._cache.find(shader.code, driver)):
            return found
        result, stamps = self._workers.rewrite(shader.code, driver)
        if self._cache:
            self._cache.add(shader.code, driver, result, stamps)
        return result

    def close(self) -> None:
        self._is_closed = True
        self._workers.stop()
        if self._cache:
            self._cache.trim()
