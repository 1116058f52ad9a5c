"""Generated modules: how time grows with size, and the memory that a very large one takes."""

import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import spvmod
from benchmarks.measuring import JOBS, duration, fastest, paragraph, ratio, seconds, table
from spvmod.toolchain import compilers
from spvmod.toolchain.programs import call, find_program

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


def _growth(instructions: int, rounds: int) -> None:
    sizes = instructions // 10, instructions
    binaries = {f"{size:,} instructions": generated(size) for size in sizes}
    spvmod.load(generated(sizes[0])).validate()
    rows = []
    for title, job in JOBS.items():
        timers = {name: partial(seconds, partial(job, binary)) for name, binary in binaries.items()}
        small, large = fastest(timers, rounds).values()
        rows.append((title, duration(small), duration(large), ratio(large / small)))
    table(("Work", *binaries, "Growth"), rows)


def _load_reflect_and_write(path: Path) -> tuple[float, int]:
    """The seconds, and the peak resident bytes of the process."""
    import resource  # Windows lacks it, and can still run the other parts

    def work() -> None:
        module = spvmod.load(path)
        spvmod.reflect(module).to_dict()
        module.save(path.with_suffix(".out"), validate=False)

    time = seconds(work)
    return time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _memory(instructions: int) -> None:
    # A process that this one forks or spawns would start with this one's peak.
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        path = Path(folder, "large.spv")
        size = path.write_bytes(generated(instructions))
        time, peak = pool.submit(_load_reflect_and_write, path).result()
        opt = seconds(partial(call, find_program("spirv-opt"), ["--skip-validation", str(path), "-o", os.devnull]))
    table(
        (f"{instructions:,} instructions in {size / 1e6:.1f} MB, once", "Time", "Against spirv-opt", "Peak memory"),
        [("Load, reflect, `to_dict` and save", duration(time), ratio(time / opt), f"{peak / 1e6:,.0f} MB")],
    )


def report(instructions: int, rounds: int) -> None:
    paragraph("## Scale")
    paragraph(f"A generated shader of one block, with a buffer access in every three instructions; {rounds} rounds.")
    _growth(instructions // 10, rounds)
    _memory(instructions)
