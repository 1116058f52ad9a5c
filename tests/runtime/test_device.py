"""An open device: what it keeps, what it frees, and how it recovers."""

import gc
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from support import DATA, glsl, sample

import spvmod
from spvmod import Op, passes, runtime
from spvmod.runtime.execute import pipelines, programs

SAXPY = DATA / "kernels/saxpy.spv"
ONES = numpy.ones(256, "float32")


def saxpy(device, x=ONES, y=ONES, a=1, **options):
    return device.dispatch(SAXPY, buffers={"x": x, "y": y}, push={"a": a}, **options)


def test_a_repeated_call_neither_validates_nor_compiles_again(device, monkeypatch):
    saxpy(device, passes=[passes.CheckBounds()])
    monkeypatch.setattr(programs, "_prepare", None)
    monkeypatch.setattr(pipelines, "compile_pipeline", None)
    assert saxpy(device, a=3, passes=[passes.CheckBounds()]).buffers["y"][0] == 4
    assert saxpy(device, y=ONES[:250], passes=[passes.CheckBounds()]).findings[0].count == 6
    assert saxpy(device, passes=[passes.CheckBounds()]).findings == []


def test_an_edit_a_pass_with_state_and_a_new_constant_all_take_effect(device):
    module = glsl("""layout(constant_id = 0) const float K = 1; layout(binding = 0) buffer Data { float v; };
        void main() { v = 2 / K; }""")

    def run(**options):
        return float(device.dispatch(module, buffers={"v": 0}, **options).buffers["v"])

    def store(copy):
        (last,) = copy.instructions(Op.Store)
        last.object = copy.types.get_constant(last.object.type, next(numbers))

    numbers = iter([5, 6, 7])
    assert [run(), run(spec={0: 0.0}), run(spec={0: -0.0})] == [2, numpy.inf, -numpy.inf]
    assert [run(passes=[store]), run(passes=[store]), run()] == [5, 6, 2]
    store(module)
    assert run() == 7


def test_buffers_stay_on_the_device_and_one_can_be_bound_twice(device):
    x, y = device.buffer(ONES.reshape(16, 16)), device.buffer(ONES)
    assert saxpy(device, x, y).buffers["y"] is y
    result = saxpy(device, y, y, a=2, repeat=3)  # each repeat starts from the same contents
    assert len(result.samples) == 3 and result.seconds == sorted(result.samples)[1] > 0
    assert y.read().tolist() == [6] * 256 and x.read().shape == (16, 16)
    y.write(ONES * 4)
    assert saxpy(device, y).buffers["y"][0] == 5
    with pytest.raises(spvmod.UsageError, match="x holds float32, not float64"):
        saxpy(device, device.buffer(numpy.ones(256)))
    with pytest.raises(spvmod.UsageError, match=r"<DeviceBuffer float32\[256\]> cannot take float32\[4\]"):
        y.write(ONES[:4])


def test_pointers_lead_to_buffers_on_the_device(device):
    module = glsl("""
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference, std430) buffer Words { uint v[]; };
        layout(binding = 0) buffer Table { Words far; };
        layout(push_constant) uniform Push { Words near; };
        void main() { near.v[1] += 1; far.v[1] += 10; far.v[2] = 1; }""")
    near, far = device.buffer(numpy.zeros(2, "uint32")), device.buffer(numpy.zeros(2, "uint32"))
    table = device.buffer(numpy.array([far.address], "uint64"))
    result = device.dispatch(module, passes=[passes.CheckBounds()], buffers={"far": table}, push={"near": near})
    assert [(str(item.kind), item.count) for item in result.findings] == [("device-address", 1)]
    assert result.buffers["near"].read().tolist() == [0, 1] and far.read().tolist() == [0, 10]


def test_an_image_stays_on_the_device(device):
    double = glsl("""layout(binding = 0, r32f) uniform image2D a;
        void main() { imageStore(a, ivec2(1, 0), 2 * imageLoad(a, ivec2(1, 0))); }""")
    image = device.image(numpy.array([[1, 2]], "float32"))
    assert image.read().tolist() == [[1, 2]]
    for repeat in (1, 2):
        assert device.dispatch(double, images={"a": image}, repeat=repeat).images["a"] is image
    assert image.read().tolist() == [[1, 8]]
    image.write(numpy.array([[3, 4]], "float32"))
    device.dispatch(double, images={"a": image})
    assert image.read().tolist() == [[3, 8]]
    with pytest.raises(spvmod.UsageError, match="its image was first used as one of another kind"):
        layers = "layout(binding = 0, r32f) uniform image1DArray a; void main() { imageStore(a, ivec2(0), vec4(0)); }"
        device.dispatch(glsl(layers), images={"a": image})


def test_large_buffers_cross_and_the_shared_memory_shrinks_again(device):
    large = numpy.arange(10 << 20, dtype="float32")
    assert numpy.array_equal(saxpy(device, y=large, a=0).buffers["y"], large)
    assert saxpy(device).buffers["y"][0] == 2
    assert len(device._session.child.shared.view) == 1 << 20


def test_a_long_log_arrives_whole_and_leaves_nothing_for_the_next_run(device):
    module = glsl("""
        #extension GL_EXT_debug_printf : require
        void main() { debugPrintfEXT("%u", gl_WorkGroupID.x); }""")
    for count in (2000, 3):
        result = device.dispatch(module, passes=[passes.LowerPrintf()], groups=count)
        assert sorted(map(int, result.prints)) == list(range(count))
    assert pickle.loads(pickle.dumps(result)).records == result.records


def resident_kib(device):
    """Of the session, which is the only child of the process that the device started."""
    pid = device._session.child._process.pid
    (session,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(Path(f"/proc/{session}/statm").read_text().split()[1]) * 4


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_what_is_dropped_is_freed():
    module, large = spvmod.load(SAXPY), numpy.ones(1 << 18, "float32")

    def churn(device, count):
        for turn in range(count):
            x = device.buffer(large) if turn % 10 == 0 else ONES
            device.dispatch(module, buffers={"x": x, "y": ONES}, push={"a": turn})
        gc.collect()
        return resident_kib(device), len(gc.get_objects())

    with runtime.Device("cpu") as device:
        before, after = churn(device, 100), churn(device, 400)
    assert after[0] - before[0] < 2000 and after[1] - before[1] < 100


def test_after_a_crash_the_next_call_works_and_buffers_say_that_they_are_lost():
    with runtime.Device("cpu") as device:
        buffer, image = device.buffer(ONES), device.image(ONES)
        with pytest.raises(spvmod.DeviceError, match=r"crashed while running the shader, with the signal SIGSEGV"):
            device.dispatch(sample("kernels/device-address"), push={"words": 4096})
        assert saxpy(device).buffers["y"][0] == 2
        for use in (buffer.read, image.read, lambda: saxpy(device, buffer)):
            with pytest.raises(spvmod.DeviceError, match="was lost when the device's process crashed"):
                use()
        kept = device.buffer(ONES)
    for use in (kept.read, lambda: saxpy(device)):
        with pytest.raises(spvmod.UsageError, match="has been closed"):
            use()


def test_a_time_limit_keeps_what_was_printed():
    module = glsl("""
        #extension GL_EXT_debug_printf : require
        layout(binding = 0) buffer Data { uint v; };
        void main() {
            if (gl_WorkGroupID == uvec3(0)) debugPrintfEXT("got here with %u", v);
            while (atomicOr(v, 0) == 7) {}
        }""")
    with runtime.Device("cpu") as device:
        options = {"passes": [passes.LowerPrintf()], "buffers": {"v": 0}}
        device.dispatch(module, **options)
        with pytest.raises(runtime.TimeLimitError, match=r"(?s)ran out.*limit-loops.*got here with 7") as caught:
            device.dispatch(module, **options | {"buffers": {"v": 7}}, groups=(65535, 65535), timeout=0.5)
        assert caught.value.report.prints == ["got here with 7"]
        assert pickle.loads(pickle.dumps(caught.value)).report.prints == ["got here with 7"]
        assert device.dispatch(module, **options).prints == ["got here with 0"]


def test_a_device_that_is_dropped_ends_its_process():
    device = runtime.Device("cpu")
    process = device._session.child._process
    del device
    assert process.poll() is not None


def test_threads_take_turns_and_a_buffer_keeps_to_its_device(device):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda a: saxpy(device, a=a).buffers["y"][0], range(20))) == list(range(1, 21))
    with pytest.raises(spvmod.UsageError, match="belongs to another Device"):
        saxpy(runtime, device.buffer(ONES))


def test_the_subgroup_size_can_be_chosen():
    module = glsl("""
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data { uint v; };
        void main() { v = subgroupAdd(1); }""")
    for size in (4, 16):
        assert runtime.dispatch(module, buffers={"v": 0}, subgroup_size=size, device="lavapipe").buffers["v"] == size
    with pytest.raises(spvmod.DeviceError, match="has no subgroups of 64; its sizes are: 4, 8, 16"):
        runtime.Device("lavapipe", subgroup_size=64)
    with pytest.raises(spvmod.UsageError, match="takes a power of two"):
        runtime.Device(subgroup_size=6)


def test_assert_clean(device):
    saxpy(device, passes=[passes.CheckBounds()]).assert_clean(strict=True)
    with pytest.raises(AssertionError, match=r"(?s)not clean.*buffer-bounds"):
        saxpy(device, y=ONES[:8], passes=[passes.CheckBounds()]).assert_clean()
    with pytest.raises(AssertionError, match="nothing was checked"):
        saxpy(device, passes=[passes.Coverage()]).assert_clean()


def test_a_run_that_could_not_look_is_not_clean(device):
    def noted(is_incomplete):
        def step(module):
            spvmod.Instrumenter(module).note(None, "out of sight", incomplete=is_incomplete)

        return saxpy(device, passes=[passes.CheckBounds(), step])

    noted(False).assert_clean()
    noted(True).assert_clean(allow_incomplete=True)
    failed = saxpy(device, passes=[lambda module: module.apply(lambda _: 1 / 0, passes.CheckBounds(), carry_on=True)])
    for result, options in ((noted(False), {"strict": True}), (noted(True), {}), (failed, {})):
        with pytest.raises(AssertionError, match=r"out of sight|was not applied: ZeroDivisionError"):
            result.assert_clean(**options)
    assert len(failed.report.gaps) == 1
