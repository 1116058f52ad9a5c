"""A generated program twice over: as GLSL, and as Python that knows what the checks have to find.

Every expression and statement is made by one function, which returns its text together with its meaning. To add a
kind of statement, write such a function in any file that `test_model.py` imports, and register it with `@statement`.
It declares the memory that it needs with `program.buffer` or `program.declare`, and calls `invocation.fault` wherever
a check should fire. Top-level statements run for all invocations before the next one starts, as if a barrier stood
between them, and `Invocation.memory` is common to all invocations.
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy

MASK = 0xFFFFFFFF
GROUP_SIZE, GROUPS = 12, 2  # so that one subgroup is partly filled
STATEMENTS = []
_EXTENSIONS = ("GL_EXT_shader_explicit_arithmetic_types", "GL_EXT_nonuniform_qualifier")


def statement(weight=1, nests=False, top_level_only=False):
    """Register a function that takes the Program and returns a Statement."""

    def register(make):
        STATEMENTS.append((make, weight, nests, top_level_only))
        return make

    return register


@dataclass
class Expression:
    text: str
    evaluate: Callable  # of an Invocation


@dataclass(eq=False)
class Line:
    text: str
    number: int = 0
    """Set when the source is written."""
    survives_optimizing: bool = False
    """Whether its count of executions is the same in optimised code, as it is for a store to a buffer."""


@dataclass
class Statement:
    lines: list[Line]
    run: Callable  # of an Invocation


@dataclass
class Outcome:
    memory: dict
    findings: Counter = field(default_factory=Counter)
    """By line number and kind."""
    executions: Counter = field(default_factory=Counter)
    """By Line."""


class Invocation:
    """`values` holds its variables: `i` is its number, `k` the sum of the loop counters, and `hash` its result."""

    def __init__(self, number, outcome):
        self.values = {"i": number, "k": 0, "hash": 0}
        self.memory, self._outcome, self._line = outcome.memory, outcome, None

    def reach(self, line):
        self._line = line
        self._outcome.executions[line] += 1

    def fault(self, kind):
        self._outcome.findings[self._line.number, kind] += 1

    def mix(self, value):
        self.values["hash"] = (self.values["hash"] * 31 + int(value)) & MASK


class Program:
    def __init__(self, seed, length=14):
        self.random = random.Random(seed)
        self.inputs = {}
        self.unpredictable = set()
        """The buffers that take undefined results."""
        self.depth = 0
        self.functions = []
        self._declarations = {}
        self._salt = 0
        self.buffer("results", "uint", numpy.zeros(GROUP_SIZE * GROUPS, "uint32"))
        self.statements = [self.statement() for _ in range(length)]
        self.source = self._write()

    def declare(self, name, text):
        self._declarations.setdefault(name, text)

    def buffer(self, name, type, contents):
        """Declare `name[]` once, however often this is called, and return its first contents."""
        self.declare(name, f"layout(binding = {len(self.inputs)}) buffer {name}_block {{ {type} {name}[]; }};")
        return self.inputs.setdefault(name, contents)

    def salt(self):
        """A number that is new each time, which keeps an optimiser from merging two statements' operations."""
        self._salt += self.random.randint(1, 5)
        return self._salt

    def statement(self):
        allowed = [
            (make, weight)
            for make, weight, nests, top_level_only in STATEMENTS
            if not (nests and self.depth >= 2) and not (top_level_only and self.depth)
        ]
        return self.random.choices(*zip(*allowed, strict=True))[0](self)

    def block(self):
        """A few statements, to stand inside another."""
        self.depth += 1
        parts = [self.statement() for _ in range(self.random.randint(1, 3))]
        self.depth -= 1

        def run(invocation):
            for part in parts:
                part.run(invocation)

        return Statement([line for part in parts for line in part.lines], run)

    def _write(self):
        head = ["#version 460", *(f"#extension {name} : require" for name in _EXTENSIONS)]
        head += [f"layout(local_size_x = {GROUP_SIZE}) in;", *self._declarations.values()]
        lines = [*map(Line, head), *self.functions]
        lines += [Line("void main() {"), Line("uint i = gl_GlobalInvocationID.x, k = 0, hash = 0;")]
        lines += [line for item in self.statements for line in item.lines]
        lines += [Line("results[i] = hash;"), Line("}")]
        for number, line in enumerate(lines, 1):
            line.number = number
        return "".join(line.text + "\n" for line in lines)

    def predict(self):
        memory = {
            name: [part.copy() for part in value] if isinstance(value, list) else value.copy()
            for name, value in self.inputs.items()
        }
        outcome = Outcome(memory)
        invocations = [Invocation(number, outcome) for number in range(GROUP_SIZE * GROUPS)]
        with numpy.errstate(all="ignore"):
            for item in self.statements:
                for invocation in invocations:
                    item.run(invocation)
        memory["results"][:] = [invocation.values["hash"] for invocation in invocations]
        return outcome


def simple(text, action, survives_optimizing=False):
    """A statement of one line."""
    line = Line(text, survives_optimizing=survives_optimizing)

    def run(invocation):
        invocation.reach(line)
        action(invocation)

    return Statement([line], run)


def mixed(value):
    """A statement that takes a uint into the invocation's result."""
    return simple(f"hash = hash * 31u + {value.text};", lambda invocation: invocation.mix(value.evaluate(invocation)))


def pick(program, name, type, dtype, candidates):
    """One of `candidates`, read from a buffer, and different for each invocation and each turn of a loop."""
    contents = program.buffer(name, type, numpy.array(program.random.choices(candidates, k=61), dtype))
    salt = program.salt()
    return Expression(
        f"{name}[(i + k + {salt}u) % 61u]",
        lambda invocation: contents[(invocation.values["i"] + invocation.values["k"] + salt) % 61],
    )


def signed(value, width=32):
    value = int(value) & (1 << width) - 1
    return value - (value >> width - 1 << width)
