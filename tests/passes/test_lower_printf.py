"""LowerPrintf, against the C library's printf."""

import ctypes
import itertools
import re
from math import inf, nan

import numpy
import pytest
import support
from instrument.kit import f32, kernel, manifest, run, storage, u32

from spvmod import Op, passes, runtime

PRINTF = passes.LowerPrintf()
FLAGS = ["", "-", "+", " ", "#", "0", "+0", "-0", "#0"]
SIZES = ["", "12", ".0", ".3", "12.3"]


def c_printf(format, argument):
    text = ctypes.create_string_buffer(2000)
    ctypes.CDLL(None).snprintf(text, ctypes.c_size_t(len(text)), format.encode(), argument)
    return text.value.decode()


REALS = [0, -0.0, 1, -2.5, 0.5, 1.9999, 123456.789, 1e-5, 3e38, inf, -inf, nan]


@pytest.mark.parametrize(
    ("type", "c_type", "letters", "values"),
    [
        ("int", ctypes.c_int32, "d i x", [0, 7, -7, 2**31 - 1, -(2**31)]),
        ("uint", ctypes.c_uint32, "u o X d", [0, 8, 255, 2**32 - 1]),
        ("int64_t", ctypes.c_int64, "ld lx", [0, -5_000_000_000, -(2**63)]),
        ("uint64_t", ctypes.c_uint64, "lu", [1, 2**64 - 1]),
        ("uint16_t", ctypes.c_uint16, "u d", [1, 40000]),
        ("int16_t", ctypes.c_int16, "d hx", [-7, 300]),
        ("float", ctypes.c_float, "f E g a", REALS),
        ("double", ctypes.c_double, "F e G A", [*REALS, 0.1, 1e300, 5e-324]),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_flags_width_and_precision_as_in_c(type, c_type, letters, values):
    formats = [
        f"%{flags}{size}{letter}"
        for flags, size, letter in itertools.product(FLAGS, SIZES, letters.split())
        if "#" not in flags or letter[-1] not in "diu"  # undefined in C
    ]
    lines = [formats[at : at + 15] for at in range(0, len(formats), 15)]
    calls = "".join(f'debugPrintfEXT("{"|".join(line)}"{", v" * len(line)});\n' for line in lines)
    module = kernel(f"for (uint k = 0; k < x.length(); k++) {{ {type} v = x[k];\n{calls}}}", storage(x=type))
    x = numpy.array(values, c_type)
    printed = "|".join(run(module, PRINTF, x=x).prints).split("|")
    promoted = ctypes.c_double if x.dtype.kind == "f" else ctypes.c_int if x.itemsize < 4 else c_type
    cases = [(format, value, c_printf(format, promoted(value))) for value in x.tolist() for format in formats]
    assert [(*case, text) for case, text in zip(cases, printed, strict=True) if case[2] != text] == []


CALLS = {
    '"%v2f and %1.1v3f", vec2(1, 2), vec3(0.25, 2, -3)': "1.000000, 2.000000 and 0.2, 2.0, -3.0",
    '"%v4d|%03v2u|%v2x", ivec4(-1, 2, 3, 4), uvec2(5, 6), uvec2(255, 16)': "-1, 2, 3, 4|005, 006|ff, 10",
    '"%v2lu %v2lx %ul", u64vec2(1, 5000000000ul), u64vec2(1ul << 40), 7ul': "1, 5000000000 10000000000, 10000000000 7",
    '"%uloops", 12u': "12loops",
    '"%.1v2f %v2d %u", f16vec2(1.5, -2), i16vec2(-3, 4), uint8_t(200)': "1.5, -2.0 -3, 4 200",
    '"%.10v2f", dvec2(0.1lf, 2)': "0.1000000000, 2.0000000000",
    '"%d %u %c", true, false, 65': "1 0 A",
    '"100%% of %d%%", 5': "100% of 5%",
    '"a\\tb\\n"': "a\tb\n",
    '""': "",
}


def test_vectors_narrow_and_wide_values_and_plain_text():
    result = run(kernel("".join(f"debugPrintfEXT({call});\n" for call in CALLS)), PRINTF)
    assert (result.prints, result.notes) == (list(CALLS.values()), [])


def test_the_texts_are_those_of_the_validation_layer(monkeypatch, tmp_path):
    body = """
        uint64_t x = 0x2000000000000001ul + a[0];
        debugPrintfEXT("> %ul %lu %lx %ulms %020lu %20lx %ld", x, x, x, x, x, x, -int64_t(x));
        debugPrintfEXT("> %v2ul %v2lu", u64vec2(x, 255), u64vec2(x, 255));
        debugPrintfEXT("> %x %u %d %o", int16_t(a[0] - 1), int8_t(a[0] - 1), uint8_t(200 + a[0]), int16_t(-1));
        debugPrintfEXT("> %v2x %v2d %1.2v2f %a %g", i16vec2(-1), i8vec2(-3), vec2(1.5, 2.25), 1.5, 1e10);
    """
    module = kernel(body, storage(a="uint"))
    ours = run(module, PRINTF, a=u32(1)).prints
    monkeypatch.setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
    monkeypatch.setenv("VK_LAYER_PRINTF_ENABLE", "1")
    monkeypatch.setenv("VK_LAYER_REPORT_FLAGS", "info")
    monkeypatch.setenv("VK_LAYER_LOG_FILENAME", str(tmp_path / "layer.log"))
    runtime.dispatch(module, buffers={"a": u32(1)})
    assert ours == re.findall("^> .*", (tmp_path / "layer.log").read_text(), re.MULTILINE)
    assert ours[0].startswith("> 2000000000000001 2305843009213693953 2000000000000001 2000000000000001ms")


def test_pointers():
    declarations = "layout(buffer_reference) buffer Words { uint v[]; };"
    result = run(kernel('Words p = Words(0x123456789A0ul);\ndebugPrintfEXT("%p %lx", p, p);', declarations), PRINTF)
    assert result.prints == ["0x123456789a0 123456789a0"]


def test_arguments_that_do_not_fit_the_format_are_printed_anyway_and_noted():
    result = run(kernel('debugPrintfEXT("%d and %d", 1);\ndebugPrintfEXT("%d %f", 1.5, 2);'), PRINTF)
    assert result.prints == ["1 and %d", "1.5 2.000000"]
    assert len(result.notes) == 3


def test_every_line_arrives_with_its_invocation_and_in_each_invocations_order():
    module = kernel('for (uint k = 0; k < 3; k++) debugPrintfEXT("%u %u", i, k);  // here', size=64)
    result = run(module, PRINTF, groups=16)
    by_invocation = {}
    for line in result.logs:
        by_invocation.setdefault(line.invocation.coordinates["GlobalInvocationId.x"], []).append(line.text)
    assert by_invocation == {i: [f"{i} {k}" for k in range(3)] for i in range(1024)}
    assert result.logs[0].source_text.endswith("// here")


def test_a_full_log_says_how_many_lines_were_lost_and_its_remedy_works():
    module = kernel(
        'debugPrintfEXT("%u", i);\nif (i % 3 == 0) debugPrintfEXT("%v4u", uvec4(i));\na[i] = 1;  // x',
        storage(a="uint"),
        size=60,
    )
    result = run(module, passes.LowerPrintf(log_size=1001), passes.CheckBounds(), groups=5, a=u32(299))
    assert result.prints
    assert len(result.prints) + result.lost_lines == 400
    assert all(re.fullmatch(r"(\d+)(, \1, \1, \1)?", text) for text in result.prints)
    assert [item.count for item in result.findings] == [1]
    (warning,) = result.report.warnings
    assert f"{result.lost_lines} lines were lost" in warning
    size = int(re.search(r"log-size=(\d+)", warning)[1])
    result = run(module, passes.LowerPrintf(log_size=size), groups=5, a=u32(300))
    assert (len(result.prints), result.lost_lines, result.report.warnings) == (400, 0, [])


def test_the_lowered_module_needs_no_layer_and_no_extension():
    module = kernel('debugPrintfEXT("%f", x[0]);', storage(x="float"))
    module.apply(PRINTF, validate=True)
    assert "DebugPrintf" not in [item.name.rpartition(".")[2] for item in module.instructions(Op.ExtInstImport)]
    assert module.extensions == ()
    assert run(module, x=f32([2])).prints == ["2.000000"]


def test_debug_information_keeps_its_extension():
    module = kernel('debugPrintfEXT("x");  // here', flags=("-gVS",))
    (line,) = run(module, PRINTF).logs
    assert line.source_text.endswith("// here")


def test_hlsl_printf():
    source = '[numthreads(2, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { printf("id %u", id.x); }'
    module = support.glsl(source, flags=("-D", "-e", "main"))
    assert sorted(run(module, PRINTF).prints) == ["id 0", "id 1"]


def test_a_shader_without_printf_gets_no_log():
    module = kernel("a[i] = 1;", storage(a="uint"))
    module.apply(PRINTF, passes.CheckBounds())
    assert manifest(module).log is None
    assert manifest(module).size < 100


def test_a_constant_string_argument():
    module = kernel('debugPrintfEXT("[%-6s] %d", 1, 2);')
    (call,) = module.instructions(Op.ExtInst)
    format, _, number = call.arguments
    module.insert(
        Op.ExtInst, call.set, 1, format, module.insert(Op.String, "100%"), number, type=call.type, before=call
    )
    call.erase()
    assert run(module, PRINTF).prints == ["[100%  ] 2"]
