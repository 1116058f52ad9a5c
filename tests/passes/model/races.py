"""Statements that touch common memory, for a twin that logs every access and compares each with all the others."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy
from passes.model import control
from passes.model.twin import GROUP_SIZE, GROUPS, Expression, Line, Program, Statement, pick, simple

SHARED, BUFFER = "shared-race", "buffer-race"
INVOCATIONS = GROUP_SIZE * GROUPS
DECLARATIONS = f"shared uint tile[{GROUP_SIZE}]; shared uvec2 pairs[{GROUP_SIZE}];"
# What each barrier counts for: the writes to a space, and any read; in the workgroup, or else only in the subgroup.
BARRIERS = {
    "barrier();": ((SHARED, "read"), True),
    "memoryBarrierBuffer(); barrier();": ((SHARED, BUFFER, "read"), True),
    "subgroupBarrier();": ((SHARED, BUFFER, "read"), False),
}


class Access(NamedTuple):
    line: int
    invocation: int
    kind: str
    """read, write or atomic."""
    passed: tuple[str, ...]
    """The barriers before it."""


def _index(program, is_global):
    """Mostly the invocation's own element, so that races are few and one cannot stand in for another."""
    own, count = ("i", INVOCATIONS) if is_global else ("gl_LocalInvocationIndex", GROUP_SIZE)
    choice = program.random.random()
    if choice < 0.7:
        flip = program.random.choice([0, 0, 1, 3])
        return Expression(f"{own} ^ {flip}u", lambda at: at.values["i"] % count ^ flip)
    step = pick(program, "steps", "uint", "uint32", [0] * 12 + [1, 5, GROUP_SIZE])
    return Expression(f"({own} + {step.text}) % {count}u", lambda at: (at.values["i"] + int(step.evaluate(at))) % count)


def access(program):
    name, member, words = program.random.choice(
        [("tile", "", [0]), ("field", "", [0]), ("pairs", "", [0, 1]), ("pairs", ".x", [0]), ("pairs", ".y", [1])]
    )
    kind = program.random.choice(["read", "write", *["atomic"] * (len(words) == 1)])
    index = _index(program, name == "field")
    place, is_pair = f"{name}[{index.text}]{member}", len(words) == 2
    text = {
        "read": f"hash = hash * 31u + {f'uint(dot({place}, vec2(1)))' if is_pair else place};",
        "write": f"{place} = {'uvec2' if is_pair else 'uint'}(i + {100 * program.salt()}u);",
        "atomic": f"atomicAdd({place}, 1u);",
    }[kind]

    def run(at):
        number = at.values["i"]
        region = (BUFFER, None) if name == "field" else (SHARED, number // GROUP_SIZE)
        made = Access(statement.lines[0].number, number, kind, at.values.get("passed", ()))
        for word in words:
            program.log[(*region, name, index.evaluate(at), word)].append(made)

    statement = simple(text, run)
    return statement


def barrier(program):
    text = program.random.choice(list(BARRIERS))
    return simple(text, lambda at: at.values.update(passed=(*at.values.get("passed", ()), text)))


def uniform_loop(program):
    """All invocations take the same turns, so it may hold barriers."""
    parts, name = [program.random.choice([access, barrier])(program) for _ in range(3)], f"round{program.salt()}"

    def run(at):
        for part in parts * 2:
            part.run(at)

    head = Line(f"for (uint {name} = 0u; {name} < 2u; {name}++) {{")
    return Statement([head, *(line for part in parts for line in part.lines), Line("}")], run)


def _is_ordered(space, first, second, subgroup_size):
    first, second = sorted((first, second), key=lambda access: len(access.passed))
    (group, index), (other_group, other_index) = (divmod(item.invocation, GROUP_SIZE) for item in (first, second))
    is_near = index // subgroup_size == other_index // subgroup_size
    needed = "read" if first.kind == "read" else space
    between = [BARRIERS[text] for text in second.passed[len(first.passed) :]]
    return group == other_group and any(needed in orders and (is_wide or is_near) for orders, is_wide in between)


class RaceProgram(Program):
    def __init__(self, seed, length):
        self.log = defaultdict(list)
        """The accesses to each word."""
        super().__init__(seed, length)

    def _write(self):
        # Or an optimiser drops the writes to an array that nothing reads.
        self.statements.append(simple("barrier(); hash += tile[0] + pairs[0].x;", lambda at: None))
        return super()._write().replace("GL_EXT_nonuniform_qualifier", "GL_KHR_shader_subgroup_basic")

    def statement(self):
        self.declare("shared", DECLARATIONS)
        self.buffer("field", "uint", numpy.zeros(INVOCATIONS, "uint32"))
        makers = {access: 12} | ({} if self.depth else {barrier: 5, uniform_loop: 2})
        if not self.depth:
            makers |= dict.fromkeys((control.branch, control.loop, control.switch, control.call), 0.5)
        return self.random.choices(list(makers), list(makers.values()))[0](self)

    def races(self, subgroup_size):
        """For each word that has any: its kind of finding, and the pairs of accesses that race."""
        self.predict()
        for (space, *_), accesses in self.log.items():
            pairs = [
                (first, second)
                for first, second in combinations(accesses, 2)
                if first.invocation != second.invocation
                and (first.kind != second.kind or first.kind == "write")
                and not _is_ordered(space, first, second, subgroup_size)
            ]
            if pairs:
                yield space, pairs
