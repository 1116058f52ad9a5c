"""Generated shaders that grow in one way each, to show where a pass's time grows faster than its input."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import spvmod
from spvmod import passes
from spvmod.toolchain import compilers

_DECLARATIONS = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %invocation %data
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %invocation BuiltIn LocalInvocationIndex
OpDecorate %floats ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%floats = OpTypeRuntimeArray %float
%Data = OpTypeStruct %floats
%to_uint = OpTypePointer Input %uint
%to_data = OpTypePointer StorageBuffer %Data
%to_float = OpTypePointer StorageBuffer %float
%invocation = OpVariable %to_uint Input
%data = OpVariable %to_data StorageBuffer
"""
_START = """
%main = OpFunction %void None %signature
%entry = OpLabel
%index = OpLoad %uint %invocation
"""
# data[index + k] *= data[index + k]. With its constant, that is six instructions.
_STATEMENT = """
%i{k} = OpIAdd %uint %index %c{k}
%p{k} = OpAccessChain %to_float %data %c0 %i{k}
%x{k} = OpLoad %float %p{k}
%y{k} = OpFMul %float %x{k} %x{k}
OpStore %p{k} %y{k}"""


def generated(instructions: int) -> bytes:
    """A valid compute shader of at least so many instructions, whose code is all in one block."""
    numbers = range(instructions // 6)
    constants = "".join(f"%c{k} = OpConstant %uint {k}\n" for k in numbers)
    code = "".join(_STATEMENT.format(k=k) for k in numbers)
    return compilers.assemble(f"{_DECLARATIONS}{constants}{_START}{code}\nOpReturn\nOpFunctionEnd\n", (1, 5))


def _shader(code: str, *, declarations: str = "", head: str = _DECLARATIONS) -> bytes:
    return compilers.assemble(f"{head}%c0 = OpConstant %uint 0\n{declarations}{code}", (1, 5))


def entry_points(count: int) -> bytes:
    """Each has a function of its own, with one load and one store."""
    entry = 'OpEntryPoint GLCompute %main "main" %invocation %data\n'
    mode = "OpExecutionMode %main LocalSize 64 1 1\n"
    preamble = "".join(line.replace("main", f"main{k}") for line in (entry, mode) for k in range(count))
    function = f"{_START}{_STATEMENT.format(k=0)}\nOpReturn\nOpFunctionEnd\n"
    code = "".join(re.sub(r"%(main|entry|index|[ipxy]0)\b", rf"%\g<1>{k}", function) for k in range(count))
    return _shader(code, head=_DECLARATIONS.replace(entry + mode, preamble))


def switch_cases(count: int) -> bytes:
    """Each case stores to the buffer, and gives a value to one phi."""
    cases = range(1, count + 1)
    code = f"{_START}OpSelectionMerge %merge None\nOpSwitch %index %merge " + " ".join(f"{k} %case{k}" for k in cases)
    code += "".join(f"\n%case{k} = OpLabel{_STATEMENT.format(k=k)}\nOpBranch %merge" for k in cases)
    code += "\n%merge = OpLabel\n%value = OpPhi %float %none %entry " + " ".join(f"%x{k} %case{k}" for k in cases)
    constants = "%none = OpConstant %float 0\n" + "".join(f"%c{k} = OpConstant %uint {k}\n" for k in cases)
    return _shader(f"{code}\nOpReturn\nOpFunctionEnd\n", declarations=constants)


def chained_constants(count: int) -> bytes:
    """Each OpSpecConstantOp adds 1 to the one before it, and is the length of an array.

    Its value is also there twice as an ordinary constant, as a linker may leave it.
    """
    link = "%c{k} = OpConstant %uint {k}\n%d{k} = OpConstant %uint {k}\n"
    link += "%n{k} = OpSpecConstantOp %uint IAdd %n{before} %one\n%a{k} = OpTypeArray %float %n{k}\n"
    chain = "".join(link.format(k=k + 1, before=k) for k in range(count))
    constants = f"%one = OpConstant %uint 1\n%n0 = OpSpecConstant %uint 1\n{chain}"
    return _shader(f"{_START}OpReturn\nOpFunctionEnd\n", declarations=constants)


def _glsl(declarations: str, body: str) -> bytes:
    """A kernel with the buffer `data`, the shared array `tile` and the invocation's number `i`."""
    head = "layout(local_size_x = 64) in; layout(binding = 0) buffer Data { float data[]; }; shared float tile[64];"
    main = f"void main() {{ tile[i] = data[i]; barrier();\n{body}\n}}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shape.comp")
        path.write_text(f"#define i gl_LocalInvocationIndex\n{head}\n{declarations}\n{main}\n")
        return spvmod.load(path).to_bytes()


def _repeated(text: str, count: int) -> str:
    return "\n".join(text.format(k=k + 1, before=k) for k in range(count))


def small_functions(count: int) -> bytes:
    """Each reads and writes shared memory."""
    functions = _repeated("void f{k}() {{ tile[i] += tile[i] * {k}; }}", count)
    return _glsl(functions, _repeated("f{k}();", count) + "barrier(); data[i] = tile[i ^ 1];")


def call_depth(count: int) -> bytes:
    chain = _repeated("void f{k}(out float x) {{ float y; f{before}(y); x = y + 1; }}", count)
    return _glsl(f"void f0(out float x) {{ if (i > 0) x = 1; }}\n{chain}", f"float x; f{count}(x); data[i] = x;")


def _variables(count: int, declaration: str, *, is_global: bool) -> bytes:
    """Each is written on one path only, and then read."""
    declared = _repeated(declaration + " v{k};", count)
    code = _repeated("if (i == {k}) v{k} = data[{k}]; data[i] += v{k};", count)
    return _glsl(declared, code) if is_global else _glsl("", declared + code)


local_variables = partial(_variables, declaration="float", is_global=False)
private_variables = partial(_variables, declaration="float", is_global=True)
shared_variables = partial(_variables, declaration="shared float", is_global=True)


def nested_loops(count: int) -> bytes:
    """Each holds a barrier, and has a bound from the buffer."""
    return _glsl("", _repeated("for (int k{k} = 0; k{k} < data[i]; k{k}++) {{ barrier();", count) + "}" * count)


# By title: what makes a module of that shape, the pass to time, and the size for each million instructions asked for.
SHAPES: dict[str, tuple[Callable[[int], bytes], Callable[[spvmod.Module], object], int]] = {
    "CheckBounds, by entry points": (entry_points, passes.CheckBounds(), 1000),
    "Coverage, by entry points": (entry_points, passes.Coverage(), 1000),
    "CheckBounds, by the cases of a switch with a phi": (switch_cases, passes.CheckBounds(), 10_000),
    "Specialize, by chained array lengths": (chained_constants, passes.Specialize(), 4000),
    "Sanitize, by small functions that touch shared memory": (small_functions, passes.Sanitize(), 500),
    "CheckUninitialized, by private variables": (private_variables, passes.CheckUninitialized(), 2000),
    "CheckUninitialized, by local variables": (local_variables, passes.CheckUninitialized(), 2000),
    "CheckUninitialized, by the depth of calls": (call_depth, passes.CheckUninitialized(), 500),
    "CheckRaces, by shared variables": (shared_variables, passes.CheckRaces(), 1000),
    "CheckArithmetic, by local variables": (local_variables, passes.CheckArithmetic(), 2000),
    "CheckDivergence, by the nesting of loops": (nested_loops, passes.CheckDivergence(), 400),
    "LimitLoops, by the nesting of loops": (nested_loops, passes.LimitLoops(), 400),
}
