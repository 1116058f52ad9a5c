"""Statements that hold others: branches, loops, switches and calls."""

from passes.model.twin import Line, Statement, pick, statement


def _small(program):
    return pick(program, "small", "uint", "uint32", range(4))


@statement(2, nests=True)
def branch(program):
    value, taken, other = _small(program), program.block(), program.block()
    head = Line(f"if ({value.text} < 2u) {{")

    def run(invocation):
        invocation.reach(head)
        (taken if value.evaluate(invocation) < 2 else other).run(invocation)

    return Statement([head, *taken.lines, Line("} else {"), *other.lines, Line("}")], run)


@statement(2, nests=True)
def loop(program):
    turns, test, body, name = _small(program), _small(program), program.block(), f"turn{program.salt()}"
    jump = program.random.choice(["break", "continue"])
    head, leaving = Line(f"for (uint {name} = {turns.text}; {name} > 0u; {name}--) {{"), Line(f"if ({test.text} == 0u)")

    def run(invocation):
        invocation.reach(head)
        for _ in range(turns.evaluate(invocation)):
            invocation.values["k"] += 1
            invocation.reach(leaving)
            if test.evaluate(invocation):
                body.run(invocation)
            elif jump == "break":
                break
            invocation.reach(head)

    return Statement([head, Line("k++;"), leaving, Line(f"{jump};"), *body.lines, Line("}")], run)


@statement(nests=True)
def switch(program):
    value, first, second = _small(program), program.block(), program.block()
    head = Line(f"switch ({value.text}) {{")

    def run(invocation):
        invocation.reach(head)
        case = value.evaluate(invocation)
        for part in {0: (first, second), 1: (second,), 3: (second,)}.get(case, ()):
            part.run(invocation)

    return Statement([head, Line("case 0u:"), *first.lines, Line("case 1u: case 3u:"), *second.lines, Line("}")], run)


@statement(nests=True)
def call(program):
    test, body, name = _small(program), program.block(), f"function{program.salt()}"
    site, leaving = Line(f"{name}(i, k, hash);"), Line(f"if ({test.text} == 0u)")
    program.functions += [Line(f"void {name}(uint i, inout uint k, inout uint hash) {{"), leaving, Line("return;")]
    program.functions += [*body.lines, Line("}")]

    def run(invocation):
        invocation.reach(site)
        invocation.reach(leaving)
        if test.evaluate(invocation):
            body.run(invocation)

    return Statement([site], run)
