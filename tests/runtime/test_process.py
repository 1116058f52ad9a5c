"""The device's process: crashes, hangs, orphans, threads, forks and layers."""

import multiprocessing
import os
import select
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import numpy
import pytest
from support import compiled, glsl, sample

import spvmod
from spvmod import runtime
from spvmod.runtime.process import discovery
from spvmod.runtime.process.session import Session

INCREMENT = "layout(binding = 0) buffer Data { uint v; }; void main() { v++; }"
ENDLESS = "layout(binding = 0) buffer Data { uint v; }; void main() { while (atomicOr(v, 0) == 0) {} }"


def increment(value):
    return runtime.dispatch(compiled(INCREMENT), buffers={"v": value}).buffers["v"]


def test_a_python_without_memfd_create_runs_shaders():
    """conda-forge's builds lack that function."""
    script = f"""if True:
        import os
        vars(os).pop("memfd_create", None)
        from spvmod import runtime
        print(runtime.dispatch({compiled(INCREMENT)!r}, buffers={{"v": 1}}).buffers["v"])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2\n"


def test_a_driver_crash_is_an_error_and_the_next_dispatch_works():
    with pytest.raises(
        spvmod.DeviceError, match=r"(?s)crashed while running the shader, with the signal SIGSEGV.*check-bounds"
    ):
        runtime.dispatch(sample("kernels/device-address"), push={"words": 4096}, device="cpu")
    assert increment(1) == 2


def test_a_hang_ends_at_the_time_limit():
    with pytest.raises(spvmod.DeviceError, match=r"the time limit of 1 s ran out while"):
        runtime.dispatch(glsl(ENDLESS), buffers={"v": 0}, groups=(65535, 65535), timeout=1, device="cpu")
    assert increment(2) == 3


@pytest.mark.parametrize("ending", ["os._exit(0)", "sys.exit()"])
@pytest.mark.skipif(sys.platform == "win32", reason="it passes a file descriptor to a child")
def test_no_process_outlives_its_caller(ending):
    """The device's processes are made to inherit a pipe, which reads as closed once the last of them has gone."""
    script = f"""if True:
        import os, subprocess, sys, threading, time
        from spvmod import runtime
        from spvmod.runtime.process.session import Session
        start = subprocess.Popen
        subprocess.Popen = lambda *a, pass_fds=(), **k: start(*a, pass_fds=[*pass_fds, int(sys.argv[1])], **k)
        running, call = threading.Event(), Session.call
        Session.call = lambda *given: (given[1] == "running the shader" and running.set()) or call(*given)
        options = dict(buffers={{"v": 0}}, groups=(65535, 65535), timeout=None, device="cpu")
        threading.Thread(target=runtime.dispatch, args=[sys.stdin.buffer.read()], kwargs=options, daemon=True).start()
        assert running.wait(120)
        time.sleep(0.1)
        {ending}"""
    reading, writing = os.pipe()
    subprocess.run(
        [sys.executable, "-c", script, str(writing)], input=compiled(ENDLESS), pass_fds=[writing], check=True
    )
    os.close(writing)
    assert select.select([reading], [], [], 60)[0] and os.read(reading, 1) == b""
    os.close(reading)


@pytest.mark.skipif(sys.platform == "win32", reason="it hides the drivers from the loader of Linux")
def test_without_a_driver_the_error_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setenv("VK_DRIVER_FILES", str(tmp_path / "absent.json"))
    with pytest.raises(spvmod.DeviceError, match=r"there is no Vulkan device.*spvmod setup"):
        increment(0)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")  # forking with threads is the point
def test_threads_and_forks_each_get_their_own_process():
    assert increment(0) == 1
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(increment, range(4))) == [1, 2, 3, 4]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(increment, [5]) == [6]
    assert increment(7) == 8


def test_only_what_the_module_needs_is_enabled_and_robust_buffer_access_is_off(device):
    def features(module):
        session = Session("cpu", None, threading.RLock())
        session.require(spvmod.reflection.device_requirements(module))
        session.close()
        return {name for name in session.met if name[:1].isalpha()}

    layouts = {"scalarBlockLayout", "uniformBufferStandardLayout"}
    widths = ("Int8", "Int16", "Int64", "Float16", "Float64")
    assert features(glsl(INCREMENT)) == layouts
    assert features(sample("cases/spec-constant-widths")) - layouts == {f"shader{name}" for name in widths}
    assert not [name for name in device._session.met if "robust" in name.lower()]


def test_the_validation_layer_loads_though_the_caller_has_loaded_numpy(validated, monkeypatch):
    """This also shows that the layer is active in the other tests."""
    module = glsl("layout(binding = 0) buffer Data { double v; }; void main() { v = 1; }")
    monkeypatch.setattr(Session, "require", lambda session, _: session.open([]))  # without the module's feature
    try:
        messages = runtime.dispatch(module, buffers={"v": 0}).messages
    except spvmod.DeviceError as error:
        messages = str(error)
    assert "Validation Error" in messages and "shaderFloat64" in messages


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_system_without_fork_starts_a_process_for_each_device(monkeypatch):
    """As macOS does, where the loader has another name too."""
    assert increment(0) == 1
    pinned = next(item for item in discovery._installations() if dict(item.settings).get("VK_DRIVER_FILES"))
    monkeypatch.setattr(sys, "platform", "darwin")
    (system, *_) = discovery._installations()
    assert system.launch.variable == "DYLD_FALLBACK_LIBRARY_PATH" and "/opt/homebrew/lib" in system.launch.library_path
    monkeypatch.setattr(
        discovery, "_installations", lambda: (attrs.evolve(pinned, launch=attrs.evolve(pinned.launch, preloads=())),)
    )
    with runtime.Device() as device:
        process = device._session.child._process
        assert device.dispatch(compiled(INCREMENT), buffers={"v": 1}).buffers["v"] == 2
        assert Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text() == ""
    assert process.returncode == 0


def test_our_vulkan_calls_are_clean_under_the_validation_layer(validated):
    module = glsl(
        """
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_null_initializer : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_shader_subgroup_extended_types_int16 : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        layout(local_size_x_id = 0) in;
        layout(buffer_reference, scalar) buffer Points { vec3 v[]; };
        layout(set = 1, binding = 0, scalar) uniform Params { uint8_t small[3]; float16_t scale; } params;
        layout(set = 3, binding = 2) buffer Bank { float sum; } banks[];
        layout(set = 3, binding = 3) buffer Spare { float unused; };
        layout(push_constant) uniform Push { layout(offset = 8) Points points; int16_t last; };
        shared uint zero = {};
        void main() {
            uint i = gl_LocalInvocationIndex;
            atomicAdd(banks[nonuniformEXT(i)].sum, points.v[i].z * params.scale + params.small[2] + zero);
            points.v[i].x = subgroupAdd(last);
        }""",
        version=(1, 6),
    )
    result = runtime.dispatch(
        module,
        buffers={"params": {"small": [1, 2, 3], "scale": 2}, "banks": [{}, {}]},
        push={"points": numpy.ones((2, 3), "float32"), "last": 4},
        spec={0: 2},
        repeat=2,
    )
    assert result.messages == ""
    assert result.buffers["banks"] == [{"sum": 5}, {"sum": 5}]
    assert result.buffers["points"][:, 0].tolist() == [8, 8]
    older = sample("kernels/device-address")
    older.require_extension("SPV_EXT_physical_storage_buffer")
    assert runtime.dispatch(older, push={"words": numpy.zeros(20, "uint32")}).messages == ""
    clspv = sample("clspv/pod_ssbo_clustered")  # stores 16-bit numbers without the capability
    buffers = {(item.set, item.binding): bytes(256) for item in spvmod.reflect(clspv).bindings}
    assert runtime.dispatch(clspv, buffers=buffers).messages == ""
    assert runtime.dispatch(glsl("void main() {}", version=(1, 0))).messages == ""
