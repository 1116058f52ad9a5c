"""The distinct modules that a program makes, and what became of each."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import cached_property

import attrs

from spvmod.enums import Capability, Op
from spvmod.errors import SpvmodError
from spvmod.gpu.push_constants import PushField, push_fields
from spvmod.ir.instruction import Instruction
from spvmod.layer.rewrite.cache import Cache
from spvmod.layer.rewrite.rewriting import Job, Plan, Rewritten
from spvmod.layer.rewrite.workers import SLOW_SECONDS, Workers
from spvmod.module import Module, load
from spvmod.reflection import Reflection, reflect

HASH_DIGITS = 16
_CONTEXT_BEFORE, _CONTEXT_AFTER = 4, 2


class Shader:
    """One distinct module, however many devices and processes make it."""

    def __init__(self, code: bytes, number: int) -> None:
        self.code, self.number = code, number
        self.hash = hashlib.sha256(code).hexdigest()[:HASH_DIGITS]
        self.names: dict[str, None] = {}
        """Its debug names and those of its pipelines, in the order in which they came."""
        self.is_in_pipeline = False
        self.is_selected = True
        self.is_changed = False
        """Whether any pipeline got it with a pass applied."""
        self.reason: str | None = None
        """Why it ran unchanged or without a pass, in one pipeline at least."""
        self.site_count = 0
        self.replaces: str | None = None
        """The hash of the module that the user has put it in place of."""

    @property
    def title(self) -> str:
        return f'"{next(iter(self.names))}" {self.hash}' if self.names else self.hash

    @cached_property
    def _module(self) -> Module:
        return load(self.code)

    @cached_property
    def reflection(self) -> Reflection | None:
        try:
            return reflect(self._module)
        except SpvmodError:
            return None

    @cached_property
    def has_pointers(self) -> bool:
        return self.reflection is None or self._module.has_capability(Capability.PhysicalStorageBufferAddresses)

    @cached_property
    def push_fields(self) -> list[PushField]:
        blocks = self.reflection.push_constants if self.reflection else ()
        return [field for block in blocks for field in push_fields(block.members)]

    @cached_property
    def entry_points(self) -> list[tuple[str, str]]:
        try:
            return [(entry.name or "", entry.stage) for entry in load(self.code).entry_points]
        except SpvmodError:
            return []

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
        if word_offset is None or word_offset not in self._code_by_offset:
            return []
        at = list(self._code_by_offset).index(word_offset)
        return list(self._code_by_offset.values())[max(0, at - _CONTEXT_BEFORE) : at + _CONTEXT_AFTER + 1]


@attrs.frozen
class HashChoice:
    """The beginnings of the hashes that the user asked for, and of those to leave out."""

    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()

    def allows(self, hash: str) -> bool:
        return hash.startswith(self.only or "") and not hash.startswith(self.skip)


class Shaders:
    """Rewrites each distinct module once for each target. Many threads may use it at a time."""

    def __init__(self, plan: Plan, choice: HashChoice, cache: Cache | None, say: Callable[[str], None]) -> None:
        self.all: list[Shader] = []
        self._by_code: dict[bytes, Shader] = {}
        self._results: dict[Hashable, Future[Rewritten]] = {}
        self._plan, self._choice, self._cache, self._say = plan, choice, cache, say
        self._workers = Workers(plan)
        self._lock = threading.Lock()

    def of(self, code: bytes) -> Shader:
        with self._lock:
            if code not in self._by_code:
                self._by_code[code] = Shader(code, len(self.all))
                self.all.append(self._by_code[code])
            return self._by_code[code]

    def rewritten(self, shader: Shader, job: Job) -> Rewritten:
        """The job has the shader's code."""
        mine: Future[Rewritten] = Future()
        result = self._results.setdefault((shader, job.target.cache_key(), job.push_offset), mine)
        if result is mine:
            try:
                mine.set_result(self._rewrite(shader, job))
            except Exception as error:  # other threads may be waiting
                mine.set_exception(error)
        return result.result()

    def _rewrite(self, shader: Shader, job: Job) -> Rewritten:
        def when_slow() -> None:
            passes = ", ".join(self._plan.passes)
            self._say(
                f"{passes} has taken {SLOW_SECONDS} seconds over {shader.title}; --skip {shader.hash} leaves it out"
            )

        if not self._choice.allows(shader.hash):
            return Rewritten(reason="its hash was not chosen", is_selected=False)
        if self._cache and (found := self._cache.find(job)):
            return found
        result = self._workers.rewrite(job, when_slow)
        if self._cache:
            self._cache.add(job, result)
        return result

    def close(self) -> None:
        self._workers.stop()
        if self._cache:
            self._cache.trim()
