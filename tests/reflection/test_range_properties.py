"""Generated shaders are run by a model in Python, and every word that they touch has to be in a byte range."""

import random
import re

import attrs
import pytest
from support import compiled, tool

import spvmod

pytestmark = pytest.mark.slow

MASK = 0xFFFFFFFF
NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 255, MASK, MASK - 3, MASK - 11, 1 << 31, 2654435761]


def signed(value):
    return value - (value >> 31 << 32)


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# The GLSL, and what it computes before wrapping. `c` is a constant from 1 to 24.
FORMS = [
    ("({a} + {b})", lambda a, b, c: signed(a) + signed(b)),
    ("({a} + {c}u)", lambda a, b, c: signed(a) + c),
    ("({a} - {b})", lambda a, b, c: signed(a) - signed(b)),
    ("({a} * {b})", lambda a, b, c: signed(a) * signed(b)),
    *[("({a} * {c}u)", lambda a, b, c: signed(a) * c)] * 4,
    ("({a} / {c}u)", lambda a, b, c: a // c),
    ("({a} / ({b} | 1u))", lambda a, b, c: a // (b | 1)),
    ("uint(int({a}) / {c})", lambda a, b, c: truncated(signed(a), c)),
    ("({a} % {c}u)", lambda a, b, c: a % c),
    ("({a} << ({c}u & 3u))", lambda a, b, c: signed(a) << (c & 3)),
    ("({a} << ({b} & 3u))", lambda a, b, c: signed(a) << (b & 3)),
    ("({a} >> ({c}u & 3u))", lambda a, b, c: a >> (c & 3)),
    ("uint(int({a}) >> ({c} & 3))", lambda a, b, c: signed(a) >> (c & 3)),
    ("({a} & {b})", lambda a, b, c: a & b),
    ("({a} & ~{c}u)", lambda a, b, c: signed(a) & ~c),
    ("({a} | {b})", lambda a, b, c: signed(a | b)),
    ("({a} ^ {c}u)", lambda a, b, c: signed(a) ^ c),
    ("(~{a})", lambda a, b, c: ~signed(a)),
    ("uint(-int({a}))", lambda a, b, c: -signed(a)),
    ("min({a}, {b})", lambda a, b, c: signed(min(a, b))),
    ("({a} > {c}u ? {a} : {b})", lambda a, b, c: signed(a if a > c else b)),
    ("uint(uint8_t({a}))", lambda a, b, c: a & 255),
    ("uint(uint8_t({a}) * uint8_t({c}))", lambda a, b, c: a * c & 255),
    ("uint(int(int8_t({a})))", lambda a, b, c: (a + 128 & 255) - 128),
    ("uint(uint64_t({a}) * {c}ul)", lambda a, b, c: a * c),
    ("uvec2({a}, {b}).yx[{c} & 1]", lambda a, b, c: signed(a if c & 1 else b)),
    ("scaled({a}, {c}u)", lambda a, b, c: signed(a) * c + 4),
]
PLACES = ["u", "v", "w", "pair.x", "pair.y", "list[0]", "list[2]"]
SOURCE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(push_constant) uniform Inputs { uint x; uint y; };
%s
uint w;
uint scaled(uint value, uint factor) { return value * factor + 4u; }
void advance(inout uint value, uint step) { value += step; }
void main() {
    uint u = x, v = 8u; w = y * 12u; uvec2 pair = uvec2(4u, x * 16u); uint list[3] = uint[](0u, 24u, y * 8u);
    %s
}"""


class Program:
    """Each part is GLSL text together with a function of the state."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.buffers = self.loops = 0
        text, self.run = self.block(14, 2)
        declarations = (f"layout(binding = {k}) buffer B{k} {{ uint b{k}[]; }};" for k in range(self.buffers))
        self.source = SOURCE % ("\n".join(declarations), text)

    def expression(self, depth):
        choose = self.random.choice
        if not depth:
            if self.random.random() < 0.3:
                number = choose(NUMBERS)
                return f"{number}u", lambda state: number
            name = choose(["x", "y", *PLACES])
            return name, lambda state: state[name]
        (a, first), (b, second) = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        (text, compute), c = choose(FORMS), self.random.randint(1, 24)

        def evaluate(state):
            left = first(state)
            value = compute(left, second(state), c)
            # Odd factors of a stride are promised only while nothing overflows, or is divided from below zero.
            state["overflowed"] |= abs(value) > 1 << 31 or (left >> 31 and bool(re.search("/|>>|64", text)))
            return value & MASK

        return text.format(a=a, b=b, c=c), evaluate

    def block(self, count, depth):
        parts = [self.statement(depth) for _ in range(count)]
        return "\n".join(text for text, _ in parts), lambda state: [run(state) for _, run in parts]

    def statement(self, depth):
        kind = self.random.choice(["touch"] * 4 + ["set", "add", "advance", "any"] + ["if", "for"] * bool(depth))
        (text, value), name = self.expression(self.random.randrange(4)), self.random.choice(PLACES)
        if kind == "touch":
            buffer, self.buffers = self.buffers, self.buffers + 1
            # Through a variable, since glslang refuses a constant index that is negative.
            touch = f"{{ uint at = {text}; b{buffer}[at] = 1u; }}"
            return touch, lambda state: state["touched"].add((buffer, value(state), state["overflowed"]))
        if kind == "set":
            return f"{name} = {text};", lambda state: state.update({name: value(state)})
        if kind == "any":
            return f"list[x % 3u] = {text};", lambda state: state.update({f"list[{state['x'] % 3}]": value(state)})
        if kind in ("add", "advance"):

            def add(state):
                total = signed(state[name]) + signed(value(state))
                state.update({name: total & MASK, "overflowed": state["overflowed"] or abs(total) > 1 << 31})

            return f"{name} += {text};" if kind == "add" else f"advance({name}, {text});", add
        body, run = self.block(3, depth - 1)
        if kind == "if":
            return f"if ((({text}) & 1u) == 0u) {{ {body} }}", lambda state: value(state) & 1 or run(state)
        self.loops += 1
        head = "for (uint i = 0u; i < y % 4u; i++)".replace("i ", f"i{self.loops} ").replace("i+", f"i{self.loops}+")
        return f"{head} {{ {body} }}", lambda state: [run(state) for _ in range(state["y"] % 4)]

    def touched(self):
        found = set()
        for x, y in [(x, y) for x in (0, 1, 2, 3, 5, 8, 31, 100, 1 << 30, MASK) for y in (0, 1, 2, 3, 7, 22)]:
            values = dict(zip(PLACES, [x, 8, y * 12, 4, x * 16 & MASK, 0, y * 8], strict=True))
            self.run({"x": x, "y": y, **values, "overflowed": x == 1 << 30, "touched": found})
        return found


def check(seed):
    """Gives how many buffers have ranges that say more than "any word"."""
    program = Program(seed)
    binary, touched = compiled(program.source), program.touched()
    optimized = tool("spirv-opt", "-O", "-", "-o", "-", data=binary)
    assert optimized.returncode == 0, optimized.stderr
    for module in map(spvmod.load, (binary, optimized.stdout)):
        spans = {}
        for span in spvmod.reflect(module).entry_point().byte_ranges:
            spans.setdefault(span.binding, []).append(span)
        for buffer, word, overflowed in touched:
            if word < 1 << 28:
                held = [
                    attrs.evolve(span, stride=span.stride & -span.stride) if overflowed else span
                    for span in spans[buffer]
                ]
                assert any(span.overlaps(4 * word, 4 * word + 1) for span in held), (buffer, word, held, program.source)
    return sum(all(span.stride != 4 for span in found) for binding, found in spans.items() if binding is not None)


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_no_touched_word_is_left_out(first):
    informative = sum(check(seed) for seed in range(first, first + 10))
    assert informative >= 10, "ranges that cover everything would pass too"
