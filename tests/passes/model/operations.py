"""Statements that compute, with operands at the edges of what is defined."""

import operator
from math import inf, nan

import numpy
from passes.model.twin import GROUP_SIZE, GROUPS, MASK, Expression, mixed, pick, signed, simple, statement

_INTEGERS = [0, 0, 1, 2, 7, 15, 16, 31, 32, 33, 64, 128, 256, 2**15, 2**31, 2**31 - 1, MASK, MASK, MASK - 6]
_FLOATS = [0, 0, 1, -1, -0.5, 2.5, 300, 7e4, 2**31, -(2**31), 2**32, 1e30, -1e30, 3e38, inf, -inf, nan]
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def _integer(program):
    return pick(program, "integers", "uint", "uint32", _INTEGERS)


def _float(program):
    return pick(program, "floats", "float", "float32", _FLOATS)


def _sunk(program, text, action):
    """A statement whose value may be undefined, and so goes to a buffer that is not compared."""
    program.buffer("sink", "uint", numpy.zeros(GROUP_SIZE * GROUPS, "uint32"))
    program.unpredictable.add("sink")
    return simple(f"sink[i] = {text};", action, survives_optimizing=True)


@statement(2)
def unsigned_division(program):
    a, b = _integer(program), _integer(program)
    sign, width = program.random.choice("/%"), program.random.choice([8, 16, 32, 64])

    def divide(invocation):
        x, y = (int(item.evaluate(invocation)) % (1 << width) for item in (a, b))
        if not y:
            invocation.fault("divide-by-zero")
        return divmod(x, y)[sign == "%"] if y else 0

    return mixed(Expression(f"uint(uint{width}_t({a.text}) {sign} uint{width}_t({b.text}))", divide))


@statement()
def signed_division(program):
    a, b = _integer(program), _integer(program)
    sign, width = program.random.choice("/%"), program.random.choice([8, 16, 32])

    def divide(invocation):
        x, y = signed(a.evaluate(invocation), width), signed(b.evaluate(invocation), width)
        if not y:
            invocation.fault("divide-by-zero")
        elif min(x, y) < 0 if sign == "%" else (x, y) == (-(1 << width - 1), -1):
            invocation.fault("undefined-argument")

    return _sunk(program, f"uint(int{width}_t({a.text}) {sign} int{width}_t({b.text}))", divide)


@statement()
def shift(program):
    a, b = _integer(program), _integer(program)
    sign, width = program.random.choice(["<<", ">>"]), program.random.choice([16, 32, 64])
    mask = program.random.choice([MASK, MASK, 15, 31, 63])

    def run(invocation):
        if b.evaluate(invocation) & mask >= width:
            invocation.fault("shift-range")

    return _sunk(program, f"uint(uint{width}_t({a.text}) {sign} ({b.text} & {mask}u))", run)


@statement()
def bit_field(program):
    offset, count = _integer(program), _integer(program)

    def run(invocation):
        if int(offset.evaluate(invocation)) + int(count.evaluate(invocation)) > 32:
            invocation.fault("undefined-argument")

    return _sunk(program, f"bitfieldExtract(i, int({offset.text}), int({count.text}))", run)


def _compute(invocation, sign, a, b):
    result, operands = _OPERATORS[sign](a, b), numpy.array([a, b])
    if numpy.isnan(result).any() and not numpy.isnan(operands).any():
        invocation.fault("nan")
    if numpy.isinf(result).any() and numpy.isfinite(operands).all():
        invocation.fault("infinity")
    return result


@statement(2)
def exact_float_operation(program):
    """These are correctly rounded, so all but a NaN's payload can be compared."""
    a, b, sign = _float(program), _float(program), program.random.choice("+-*")

    def bits(invocation):
        result = _compute(invocation, sign, a.evaluate(invocation), b.evaluate(invocation))
        return min(int(result.view("uint32")) & 0x7FFFFFFF, 0x7F800001)

    return mixed(Expression(f"min(floatBitsToUint({a.text} {sign} {b.text}) & 0x7FFFFFFFu, 0x7F800001u)", bits))


@statement()
def vector_operation(program):
    parts, sign = [_float(program) for _ in range(4)], program.random.choice("+*/")

    def run(invocation):
        _compute(invocation, sign, *numpy.array([part.evaluate(invocation) for part in parts]).reshape(2, 2))

    text = "floatBitsToUint(vec2({}, {}) {sign} vec2({}, {}))".format(*(part.text for part in parts), sign=sign)
    return _sunk(program, f"uint(packUint2x32({text}) % 1021ul)", run)


@statement()
def selected_quotient(program):
    """Both sides of the select are computed, and only the one that it picks counts."""
    a, b, test = _float(program), _float(program), _integer(program)

    def run(invocation):
        if test.evaluate(invocation) < 32:
            _compute(invocation, "/", a.evaluate(invocation), b.evaluate(invocation))

    return _sunk(program, f"floatBitsToUint(mix(1.0, {a.text} / {b.text}, {test.text} < 32u))", run)


@statement()
def conversion(program):
    value, name = _float(program), program.random.choice(["int8", "uint16", "int32", "uint32", "int64", "half"])

    def run(invocation):
        x = value.evaluate(invocation)
        if name == "half":
            if numpy.isfinite(x) and numpy.isinf(numpy.float16(x)):
                invocation.fault("infinity")
        elif not (numpy.isfinite(x) and numpy.iinfo(name).min <= int(x) <= numpy.iinfo(name).max):
            invocation.fault("conversion-range")

    text = f"packHalf2x16(vec2(1, {value.text}))" if name == "half" else f"uint({name}_t({value.text}))"
    return _sunk(program, text, run)


@statement()
def library_call(program):
    rules = {"sqrt": lambda x: x < 0, "log": lambda x: x <= 0, "asin": lambda x: abs(x) > 1}
    value, name = _float(program), program.random.choice(list(rules))

    def run(invocation):
        if rules[name](value.evaluate(invocation)):
            invocation.fault("undefined-argument")

    return _sunk(program, f"floatBitsToUint({name}({value.text}))", run)
