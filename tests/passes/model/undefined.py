"""Statements that read and write variables which start out undefined, for a twin that knows each undefined bit."""

from typing import NamedTuple

import numpy
from passes.model import control
from passes.model.twin import GROUP_SIZE, GROUPS, MASK, Expression, Program, pick, simple

KIND = "uninitialized-read"
VARIABLES = "uint s0, s1, s2; uvec3 v; uint table[4]; struct Pair { uint a; uint b[2]; } p, q;"
PAIR = ("a", "b[0]", "b[1]")
SCALARS = ("s0", "s1", "s2", "v.x", "v.y", "v.z", *(f"{name}.{part}" for name in "pq" for part in PAIR))


class Value(NamedTuple):
    number: int
    unknown: int = 0
    """The bits that are undefined. They are zero in `number`."""


UNDEFINED = Value(0, MASK)


def _and(a, b):
    return Value(a.number & b.number, (a.unknown | b.unknown) & (a.number | a.unknown) & (b.number | b.unknown))


def _multiply(a, b):
    if Value(0) in (a, b):
        return Value(0)
    return UNDEFINED if a.unknown or b.unknown else Value(a.number * b.number & MASK)


OPERATORS = {
    "+": lambda a, b: UNDEFINED if a.unknown or b.unknown else Value(a.number + b.number & MASK),
    "*": _multiply,
    "&": _and,
    "|": lambda a, b: Value(a.number | b.number, (a.unknown | b.unknown) & ~(a.number | b.number)),
}


def _small(program):
    return pick(program, "small", "uint", "uint32", range(4))


def _place(program):
    """An Expression whose value is the key of a scalar in `Invocation.values`."""
    if program.random.random() < 0.7:
        name = program.random.choice(SCALARS)
        return Expression(name, lambda invocation: name)
    index = _small(program)
    return Expression(f"table[{index.text}]", lambda invocation: f"table[{index.evaluate(invocation)}]")


def _read(invocation, key):
    return invocation.values.get(key, UNDEFINED)


def _tile_key(invocation, distance):
    group, index = divmod(invocation.values["i"], GROUP_SIZE)
    return group, (index + distance) % GROUP_SIZE


def value(program, depth=2, reads_tile=True):
    choice = program.random.random()
    if not depth or choice < 0.3:
        return _leaf(program, reads_tile)
    first, second = (value(program, depth - 1, reads_tile) for _ in range(2))
    if choice < 0.4:
        shift = program.random.choice([8, 16, 24])
        return Expression(f"({first.text} >> {shift})", lambda at: Value(*(x >> shift for x in first.evaluate(at))))
    if choice < 0.55:
        test = _small(program)
        form = program.random.choice(["({0} < 2u ? {1} : {2})", "mix({2}, {1}, {0} < 2u)", "choose({0}, {1}, {2})"])
        text = form.format(test.text, first.text, second.text)
        return Expression(text, lambda at: (first if test.evaluate(at) < 2 else second).evaluate(at))
    symbol, meaning = program.random.choice(list(OPERATORS.items()))
    return Expression(
        f"({first.text} {symbol} {second.text})", lambda at: meaning(first.evaluate(at), second.evaluate(at))
    )


def _leaf(program, reads_tile):
    choice = program.random.random()
    if choice < 0.45:
        word = pick(program, "words", "uint", "uint32", [0, 0, MASK, 0xFF, 0xFFFF0000, 5])
        return Expression(word.text, lambda invocation: Value(int(word.evaluate(invocation))))
    if choice < 0.6 and reads_tile:
        distance = program.random.randrange(GROUP_SIZE)
        text = f"tile[(gl_LocalInvocationIndex + {distance}u) % {GROUP_SIZE}u]"
        return Expression(text, lambda at: at.memory.get(_tile_key(at, distance), UNDEFINED))
    place = _place(program)
    return Expression(place.text, lambda invocation: _read(invocation, place.evaluate(invocation)))


def assign(program):
    place, source = _place(program), value(program, program.random.randint(0, 2))
    return simple(
        f"{place.text} = {source.text};", lambda at: at.values.update({place.evaluate(at): source.evaluate(at)})
    )


def assign_in_callee(program):
    place, source, test = _place(program), value(program, 1), _small(program)

    def run(invocation):
        if test.evaluate(invocation):
            invocation.values[place.evaluate(invocation)] = source.evaluate(invocation)

    return simple(f"set_if({test.text}, {place.text}, {source.text});", run)


def copy(program):
    text, pairs = program.random.choice(
        [
            ("p = q;", {f"p.{part}": f"q.{part}" for part in PAIR}),
            ("q = Pair(v.z, p.b);", {"q.a": "v.z", "q.b[0]": "p.b[0]", "q.b[1]": "p.b[1]"}),
            ("v.xy = v.zx;", {"v.x": "v.z", "v.y": "v.x"}),
            ("table = uint[](s0, table[0], s1, v.y);", dict(zip(_TABLE, ("s0", "table[0]", "s1", "v.y"), strict=True))),
        ]
    )
    return simple(text, lambda at: at.values.update({target: _read(at, source) for target, source in pairs.items()}))


_TABLE = [f"table[{index}]" for index in range(4)]


def share(program):
    source, test = value(program, 1, reads_tile=False), _small(program)

    def run(invocation):
        if test.evaluate(invocation):
            invocation.memory[_tile_key(invocation, 0)] = source.evaluate(invocation)

    return simple(f"barrier(); if ({test.text} != 0u) tile[gl_LocalInvocationIndex] = {source.text}; barrier();", run)


def use(program):
    source = value(program)
    form = program.random.choice(["sink[i] = {};", "if ({} == 12345u) sink[i]++;", "sink[i] += words[{} % 61u];"])
    return simple(form.format(source.text), lambda at: source.evaluate(at).unknown and at.fault(KIND))


class UndefinedProgram(Program):
    """It has statements of its own, since an optimiser may give an undefined value any meaning."""

    def statement(self):
        self.declare("variables", f"{VARIABLES} shared uint tile[{GROUP_SIZE}];")
        self.declare("choose", "uint choose(uint test, uint a, const uint b) { if (test < 2u) return a; return b; }")
        self.declare(
            "set_if", "void set_if(uint test, inout uint place, uint value) { if (test != 0u) place = value; }"
        )
        self.buffer("sink", "uint", numpy.zeros(GROUP_SIZE * GROUPS, "uint32"))
        pick(self, "words", "uint", "uint32", [0, 0, MASK, 0xFF, 0xFFFF0000, 5])
        makers = {assign: 8, assign_in_callee: 2, copy: 2, use: 6, share: 0 if self.depth else 4}
        if self.depth < 2:
            makers |= dict.fromkeys((control.branch, control.loop, control.switch, control.call), 1)
        return self.random.choices(list(makers), list(makers.values()))[0](self)
