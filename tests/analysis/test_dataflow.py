"""The solver, against plain iteration on random graphs."""

import math
import random

import pytest

from spvmod.analysis.dataflow import Solver, values_of


@pytest.mark.parametrize("is_lazy", [False, True], ids=["every source", "sources that depend on values"])
def test_it_finds_the_least_fixed_point(is_lazy):
    for seed in range(200):
        rng = random.Random(seed)
        count = rng.randrange(1, 25)
        sources = [rng.choices(range(count), k=rng.randrange(4)) for _ in range(count)]
        made, kept = ([rng.getrandbits(6) & rng.getrandbits(6) for _ in range(count)] for _ in range(2))

        def equation(node, sources=sources, made=made, kept=kept):
            value = made[node]
            for source in sources[node]:
                value |= (yield source) & ~kept[node]
                if is_lazy and not value & 1:
                    break
            return value

        expected, before = [0] * count, None
        while expected != before:
            before = list(expected)
            for node in range(count):
                steps, answer = equation(node), None
                try:
                    while True:
                        answer = expected[steps.send(answer)]
                except StopIteration as end:
                    expected[node] = end.value
        solver = Solver(equation, start=0)
        found = {node: solver[node] for node in rng.sample(range(count), count)}
        assert found == dict(enumerate(expected)), seed


def test_a_long_cycle_takes_no_stack_and_linear_time():
    count, evaluations = 20_000, []

    def equation(node):
        evaluations.append(node)
        return (yield (node + 1) % count) or node == 0

    solver = Solver(equation, start=False)
    assert solver[0] and solver[count - 1]
    assert len(evaluations) <= 2 * count + 1


@pytest.mark.parametrize("first", ["phi", "next", "after"])
def test_a_cycle_is_widened_at_its_merge_wherever_it_is_entered(first):
    def equation(node):
        if node == "zero":
            return 0, 0
        if node == "phi":
            ranges = [item for item in (yield from values_of(["zero", "next"])) if item]
            return min(low for low, _ in ranges), max(high for _, high in ranges)
        found = yield "phi"
        return found and (found[0] + 1, min(found[1] + 1, 100))

    def widen(old, new):
        return old[0] if old[0] <= new[0] else -math.inf, old[1] if old[1] >= new[1] else math.inf

    solver = Solver(equation, start=None, widen=widen, is_merge="phi".__eq__)
    solver[first]
    assert (solver["phi"], solver["next"], solver["after"]) == ((0, math.inf), (1, 100), (1, 100))
