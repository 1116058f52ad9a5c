"""Wrong inputs, invalid modules, missing features and exceeded limits each get an error that names the cause."""

import random
import subprocess
import sys

import numpy
import pytest
from support import glsl, sample

import spvmod
from spvmod import Capability, Op, runtime

SHADER = """
layout(constant_id = 3) const uint SIZE = 1;
layout(local_size_x_id = 0) in;
struct Item { vec2 place; int kind; };
layout(binding = 0) buffer Data { vec2 head; vec2 v[]; } data;
layout(binding = 1) uniform Params { vec4 scale; Item items[2]; } params;
layout(binding = 2) buffer Bank { uint v[]; } banks[2];
layout(push_constant) uniform Push { uint n; vec2 shift; };
shared float scratch[SIZE];
void main() {
    scratch[n] = params.scale.x + params.items[1].kind;
    data.v[0] = data.head + shift * scratch[0];
    banks[1].v[0] = n;
}
"""
BUFFERS = {"data": numpy.zeros(4, "float32"), "params": numpy.zeros(12, "float32"), "banks": [[0], [0]]}
PUSH = {"n": 0, "shift": (1, 2)}


def attempt(buffers=(), push=(), **options):
    buffers, push = (
        {key: value for key, value in (usual | dict(changed)).items() if value is not ...}
        for usual, changed in ((BUFFERS, buffers), (PUSH, push))
    )
    return runtime.dispatch(glsl(SHADER), buffers=buffers, push=push, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"buffers": {"data": ...}, "push": {"n": ...}}, r"for the buffer data \(0, 0\), the push constant n \(uint32"),
        ({"buffers": {"date": [1]}}, r"no binding is 'date'; there are: data \(0, 0\), params"),
        ({"buffers": {(0, 0): bytes(8)}}, r"'data' and \(0, 0\) are the same binding"),
        ({"buffers": {"data": numpy.zeros(4)}}, "data holds float32, not float64"),
        ({"buffers": {"data": numpy.zeros(4, "int32")}}, "data holds float32, not int32"),
        ({"buffers": {"data": numpy.array(["a"])}}, "data cannot hold an array of str"),
        ({"buffers": {"data": numpy.zeros(1, "float32")}}, "data takes at least 8 bytes, and was given 4"),
        ({"buffers": {"data": numpy.zeros(5, "float32")}}, "8 bytes and then whole elements of 8 bytes.* given 20"),
        ({"buffers": {"data": [1, 2]}}, "data takes an array, or values by member name: head, v"),
        ({"buffers": {"data": {"head": (1, 2)}}}, r"uses v \(float32x2\[\]\) in data"),
        ({"buffers": {"params": {"scale": [0] * 4}}}, r"uses items \(Item\[\]\) in params"),
        ({"buffers": {"params": {"scale": [0] * 4, "items": [{}]}}}, "params.items takes a list of 2"),
        ({"buffers": {"banks": numpy.zeros((2, 1), "uint32")}}, "banks is an array of descriptors"),
        ({"buffers": {"banks": [[0]]}}, "banks is an array of 2 descriptor.*given 1"),
        ({"buffers": {"banks": [[0], []]}}, r"banks\[1\] is empty"),
        ({"push": {"n": ..., "m": 1}}, "no member m in the push constants; there are: n, shift"),
        ({"push": {"n": -1}}, "n: -1 does not fit in uint32"),
        ({"push": {"n": 1.5}}, "n: 1.5 is not a value of uint32"),
        ({"push": {"shift": 1}}, r"shift takes the shape \(2,\)"),
        ({"spec": {"SIZ": 1}}, r"no specialization constant is 'SIZ'; there are: .*SIZE \(id 3\)"),
        ({"spec": {"SIZE": 1, 3: 1}}, "SIZE is given twice"),
        ({"spec": {3: 2.5}}, "2.5 is not a value of uint32"),
        ({"spec": {0: 0}}, "the local size is"),
        ({"spec": {"SIZE": 0}}, r"float32\[SIZE\] has a length of 0"),
        ({"groups": (1, 1, 1, 1)}, "groups takes"),
        ({"groups": -1}, "groups takes"),
        ({"repeat": 0}, "repeat takes"),
        ({"timeout": 0}, "timeout takes"),
        ({"passes": print}, "passes takes a list"),
    ],
)
def test_wrong_inputs(options, message):
    with pytest.raises(spvmod.UsageError, match=message):
        attempt(**options)


def test_bits_for_floats_are_allowed_with_a_note():
    result = attempt(buffers={"data": numpy.zeros(4, "uint32")})
    assert list(map(str, result.notes)) == ["data holds float32, so the uint32 values given for it are taken as bits"]


def test_any_value_is_packed_or_refused():
    from spvmod.runtime.execute.programs import ProgramRequest, Programs, StageSource
    from spvmod.runtime.execute.shaders import LoadedShader
    from spvmod.runtime.inputs.matching import Inputs
    from spvmod.runtime.inputs.member_values import Pattern

    generator = random.Random(1)
    leaves = [0, -1, 2**70, 1.5, "a", b"ab", None, 1j, object(), Pattern(2), Pattern(None), numpy.float32(1), set()]
    records = [("head", "f8", 2), ("v", "f4", (3, 2))], [("place", "f4", 2), ("kind", "i8")], [("scale", "U2")]
    leaves += [
        numpy.zeros(shape, dtype)
        for shape in ((), 0, 2, (2, 2), 12)
        for dtype in ("f4", "u1", "O", "V4", "M8[s]", *records)
    ]
    names = ["head", "v", "scale", "items", "place", "kind", "kids", "leaf", "weight", "owner", "trees", 0]

    def value(depth):
        if not depth or (choice := generator.random()) < 0.5:
            return generator.choice(leaves)
        items = [value(depth - 1) for _ in range(generator.randrange(3))]
        return items if choice < 0.75 else {generator.choice(names): item for item in items}

    outcomes = set()
    for module, buffers, push in [
        (glsl(SHADER), BUFFERS, PUSH),
        (sample("cases/buffer-reference-cycle"), {"forest": [0]}, dict.fromkeys(["root", "other", "depth", "tail"], 0)),
        (sample("cases/slang-pointer-to-scalar"), {}, {"src": 0, "slots": 0, "count": 0}),
    ]:
        sources = [StageSource("compute", LoadedShader(module), None)]
        program = Programs().get(
            ProgramRequest(sources=sources, passes=[], spec={}, target=module.target, validation=None)
        )
        for _ in range(1500):
            key = generator.choice([*buffers, *push])
            given = [{**usual, key: value(3)} if key in usual else usual for usual in (buffers, push)]
            try:
                outcomes.add(set(Inputs(program, given[0], {}, given[1]).results({})["buffers"]) >= set(buffers))
            except spvmod.UsageError:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"groups": (1, 1 << 31, 1)}, "maxComputeWorkGroupCount"),
        ({"spec": {0: 1 << 20}}, "maxComputeWorkGroupSize"),
        ({"spec": {"SIZE": 1 << 22}}, "maxComputeSharedMemorySize"),
    ],
)
def test_limits(options, limit):
    with pytest.raises(spvmod.DeviceError, match=rf"allows [\d,]+ \({limit}\)"):
        attempt(**options)


def test_lavapipe_has_eight_descriptor_sets():
    module = glsl("layout(set = 8, binding = 0) buffer Data { uint v; }; void main() { v = 1; }")
    with pytest.raises(spvmod.DeviceError, match=r"the number of descriptor sets is 9, and llvmpipe.* allows 8"):
        runtime.dispatch(module, buffers={"v": 0}, device="lavapipe")


def test_a_missing_feature_is_named():
    module = glsl("void main() {}")
    module.require_capability(Capability.CoreBuiltinsARM)
    with pytest.raises(spvmod.DeviceError, match=r"shaderCoreBuiltins \(VK_ARM_shader_core_builtins\), for the capab"):
        runtime.dispatch(module, device="cpu")


def test_cooperative_matrices_of_a_shape_that_the_device_lacks():
    module = glsl(
        """
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        layout(local_size_x = 8) in;
        layout(constant_id = 0) const uint N = 8;
        layout(binding = 0) buffer Data { float v[]; };
        void main() {
            coopmat<float, gl_ScopeSubgroup, N, N, gl_MatrixUseAccumulator> m;
            coopMatLoad(m, v, 0, N, gl_CooperativeMatrixLayoutRowMajor);
            coopMatStore(m + m, v, 0, N, gl_CooperativeMatrixLayoutRowMajor);
        }""",
        version=(1, 6),
    )
    buffers = {"v": numpy.ones(64, "float32")}
    with pytest.raises(spvmod.DeviceError, match=r"no cooperative matrix accumulator of float32 3x3.*; it has: "):
        runtime.dispatch(module, buffers=buffers, spec={"N": 3}, device="lavapipe")
    assert runtime.dispatch(module, buffers=buffers, device="lavapipe").buffers["v"][0] == 2


def test_what_cannot_be_run():
    with pytest.raises(spvmod.NotFoundError, match=r"no compute entry point; there are: main \(Fragment\)"):
        runtime.dispatch(sample("cases/big-endian"))
    with pytest.raises(spvmod.UsageError, match="descriptor heap"):
        runtime.dispatch(sample("cases/descriptor-heap"))
    with pytest.raises(spvmod.DeviceError, match=r"no device matches 'abacus'.*llvmpipe"):
        runtime.dispatch(glsl("void main() {}"), device="abacus")


def test_an_invalid_module_never_reaches_the_driver():
    def spoil(module):
        module.instructions(Op.ExecutionMode)[0].erase()

    with pytest.raises(spvmod.ValidationError, match="the pass spoil made the module invalid"):
        runtime.dispatch(glsl("void main() {}"), passes=[spoil])


@pytest.mark.parametrize("package", ["numpy", "vulkan"])
def test_a_missing_package_names_the_extra(package):
    script = f"import sys; sys.modules[{package!r}] = None; from spvmod.cli.main import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, "run", "x.comp"], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"spvmod: error: running a shader needs {package}: install spvmod with its `run`")
