"""Kernels for the tests of CheckRaces. Each can be run correct or faulty without being compiled again."""

from instrument import kit
from instrument.kit import storage, tag, u32

import spvmod
from spvmod.passes import CheckRaces

SWITCH = "layout(push_constant) uniform Switch { bool faulty; };\n"
CHECK = CheckRaces()
BUFFER_BARRIER = "memoryBarrierBuffer(); barrier();"


def kernel(body, declarations="", size=16, **options):
    """With the buffers `a` and `b`, the switch `faulty`, and the local index `l` and workgroup `g`."""
    start = "uint l = gl_LocalInvocationIndex, g = gl_WorkGroupID.x;\n"
    return kit.kernel(start + body, declarations + "\n" + storage(a="uint", b="uint") + SWITCH, size, **options)


def run(device, module, faulty=False, check=CHECK, words=256, **options):
    """Binding 0 starts with the numbers from 1 up, and binding 1 with zeros."""
    shape = spvmod.reflect(module)
    contents = u32(range(1, words + 1)), u32(words)
    buffers = {(0, item.binding): contents[item.binding] for item in shape.bindings}
    push = {"faulty": faulty} if shape.push_constants else None
    return device.dispatch(module, passes=[check], buffers=buffers, push=push, **options)


def races(result, severity="error"):
    """The tags of each race's two lines. Which of them has the finding is up to the schedule, so they are sorted."""
    # Where workgroups run at the same moment, the other access's line may not be known.
    found = [item for item in result.findings if item.severity == severity and item.related and item.related.line]
    return {" and ".join(sorted({tag(item), tag(item.related)})) for item in found}


def judged(device, module, **options):
    """The races when it is faulty. It has to be silent when it is correct."""
    correct = run(device, module, **options)
    assert not correct.findings and not correct.report.warnings
    return races(run(device, module, faulty=True, **options))
