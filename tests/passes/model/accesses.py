"""Statements that index memory, in range and out of it, with indexes of every width."""

import numpy
from passes.model.twin import MASK, Expression, Line, Statement, mixed, pick, signed, simple, statement

from spvmod import Op

_NUMBERS = [*range(8), *range(8), 9, 100, 127, 128, 199, 200, 255, 256, 258, 32768, 65535, 65537, 2**30, 2**31, MASK]


def _index(program):
    """GLSL converts an index to 32 bits. `keep_index_widths` takes that out again, so it is read as signed."""
    value = pick(program, "numbers", "uint", "uint32", _NUMBERS)
    sign, width = program.random.choice(["", "u"]), program.random.choice([8, 16, 32, 32, 64])
    if width == 64:
        high = pick(program, "highs", "uint", "uint32", [0, 0, 0, 1, MASK])
        text = f"{sign}int({sign}int64_t(packUint2x32(uvec2({value.text}, {high.text}))))"
        return Expression(text, lambda at: signed(int(high.evaluate(at)) << 32 | int(value.evaluate(at)), 64))
    return Expression(f"{sign}int({sign}int{width}_t({value.text}))", lambda at: signed(value.evaluate(at), width))


def keep_index_widths(module):
    def unconverted(index):
        source = index.operand if index.opcode == Op.Bitcast else index
        return source.operands[0] if source.opcode in (Op.UConvert, Op.SConvert) else index

    for chain in module.instructions(Op.AccessChain):
        chain.indexes = [unconverted(index) for index in chain.indexes]


def _is_within(invocation, index, length, kind):
    if not 0 <= index < length:
        invocation.fault(kind)
    return 0 <= index < length


def _contents(program, length):
    return numpy.array([program.random.getrandbits(32) for _ in range(length)], "uint32")


@statement(2)
def buffer_read(program):
    table, index = program.buffer("table", "uint", _contents(program, 200)), _index(program)

    def read(invocation):
        at = index.evaluate(invocation)
        return table[at] if _is_within(invocation, at, len(table), "buffer-bounds") else 0

    return mixed(Expression(f"table[{index.text}]", read))


@statement(2)
def buffer_write(program):
    """Both kinds of write give a result that does not depend on the order of the invocations."""
    name, index = program.random.choice(["marks", "bins"]), _index(program)
    program.buffer(name, "uint", numpy.zeros(program.random.choice([1, 6, 256]), "uint32"))

    def write(invocation):
        at, memory = index.evaluate(invocation), invocation.memory[name]
        if _is_within(invocation, at, len(memory), "buffer-bounds"):
            memory[at] = 7 if name == "marks" else memory[at] + invocation.values["i"]

    text = f"marks[{index.text}] = 7u;" if name == "marks" else f"atomicAdd(bins[{index.text}], i);"
    return simple(text, write, survives_optimizing=True)


@statement(2)
def descriptor_read(program):
    count = program.random.choice(["", "3"])
    program.declare("parts", f"layout(binding = {len(program.inputs)}) buffer Part {{ uint v[]; }} parts[{count}];")
    parts = program.inputs.setdefault("parts", [_contents(program, length) for length in (2, 7, 130)])
    choice, index = pick(program, "choices", "uint", "uint32", [0, 1, 2, 0, 1, 2, 3, MASK]), _index(program)

    def read(invocation):
        which, at = choice.evaluate(invocation), index.evaluate(invocation)
        if not _is_within(invocation, which, len(parts), "descriptor-index"):
            return 0
        return parts[which][at] if _is_within(invocation, at, len(parts[which]), "buffer-bounds") else 0

    return mixed(Expression(f"parts[nonuniformEXT({choice.text})].v[{index.text}]", read))


@statement(2)
def local_array(program):
    name, written, read = f"local{program.salt()}", _index(program), _index(program)
    is_vector = program.random.random() < 0.4
    length = 4 if is_vector else 6
    type = "uvec4" if is_vector else "uint[6]"

    def write(invocation):
        at = written.evaluate(invocation)
        invocation.values[name] = [invocation.values["i"] + n for n in range(length)]
        if _is_within(invocation, at, length, "array-bounds"):
            invocation.values[name][at] = invocation.values["hash"]

    def value(invocation):
        at = read.evaluate(invocation)
        return invocation.values[name][at] if _is_within(invocation, at, length, "array-bounds") else 0

    first = Line(f"{type} {name} = {type}({', '.join(f'i + {n}u' for n in range(length))});")
    parts = simple(f"{name}[{written.text}] = hash;", write), mixed(Expression(f"{name}[{read.text}]", value))
    return Statement([first, *parts[0].lines, *parts[1].lines], lambda at: [part.run(at) for part in parts])
