"""The ways in which programs use Vulkan. host.c fills its buffers with 100, 101 and so on."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from layer.conftest import build_host
from support import ROOT, tool

from spvmod.layer import building
from spvmod.toolchain.c_compiler import find_c_compiler

pytestmark = pytest.mark.slow

READ = "words[0] = words[index];"
POINTER = """#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(binding = 0) buffer Data { uint words[]; };
layout(push_constant) uniform Push { uint index; Words pointer; };
void main() { %s }
"""


def test_modules_arrive_three_ways_and_keep_their_names(sanitized, host):
    first, second, third = (sanitized.shader(f"words[0] = words[index] + {number};") for number in (1, 2, 3))
    steps = [f"module={first}", "name=one", "run", f"inline={second}", "run", f"object={third}", "name=three", "run"]
    run = sanitized([], [host, "device", "index=16", *steps, f"inline={first}", "run", "index=15", "run"])
    assert (run.status, run.results) == (1, [1, 2, 3, 1, 116])
    assert run.counts == {
        (first.hash, "buffer-bounds"): 2,
        (second.hash, "buffer-bounds"): 1,
        (third.hash, "buffer-bounds"): 1,
    }
    assert [(item["hash"], item["names"]) for item in run.report["modules"]] == [
        (first.hash, ["one"]),
        (second.hash, []),
        (third.hash, ["three"]),
    ]
    assert {item["line"] for item in run.report["findings"]} == {5}
    commands = [(item["command"]["number"], item["command"]["pipeline"]) for item in run.report["findings"]]
    assert commands == [(1, "one"), (2, None), (3, "three")]
    assert f'"one" {first.hash}' in run.text


def test_devices_of_every_version_and_form_of_features_add_up(sanitized, host):
    shader = sanitized.shader(READ, version=(1, 0))
    work = [f"module={shader}", "run"]
    steps = ["device=bare", *work, "destroy", "device=1.0", *work, "device=1.1", *work, "device", *work, "destroy"]
    run = sanitized(["--strict"], [host, "index=99", *steps])
    assert (run.counts, len(run.report["devices"])) == ({(shader.hash, "buffer-bounds"): 4}, 4)
    assert (len(run.report["modules"]), run.report["warnings"]) == (1, [])


def test_a_struct_that_is_newer_than_the_layer_is_kept(sanitized, host):
    del sanitized.variables["VK_INSTANCE_LAYERS"]  # which does not know it either
    shader = sanitized.shader(READ, version=(1, 0))
    run = sanitized([], [host, "device=unknown", "index=99", f"module={shader}", "run"])
    assert run.counts == {(shader.hash, "buffer-bounds"): 1}


def test_every_stage(sanitized, host):
    def stage(suffix, head, body=""):
        declarations = "layout(binding = 0) readonly buffer Data { float words[]; };"
        push = "layout(push_constant) uniform Push { uint index; };"
        return sanitized.shader(f"#version 460\n{head}\n{declarations} {push}\nvoid main() {{ {body} }}", suffix)

    position, meshes = "gl_Position = vec4(words[index]);", "#extension GL_EXT_mesh_shader : require\n"
    classic = [
        stage("vert", "", position),
        stage("tesc", "layout(vertices = 3) out;", "for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = 1;"
              "gl_TessLevelInner[0] = 1 + words[index];"),
        stage("tese", "layout(triangles) in;", position),
        stage("geom", "layout(triangles) in; layout(points, max_vertices = 1) out;",
              position + "EmitVertex();"),
    ]  # fmt: skip
    task = stage("task", meshes, "EmitMeshTasksEXT(1 + uint(words[index]), 1, 1);")
    mesh = stage("mesh", meshes + "layout(triangles, max_vertices = 3, max_primitives = 1) out;",
                 "SetMeshOutputsEXT(uint(words[index]), 0);")  # fmt: skip
    rays = sanitized.shader(READ, "rgen")
    steps = [f"inline={','.join(map(str, classic))}", "run", f"module={task},{mesh}", "run=suspended"]
    run = sanitized(["--strict"], [host, "device", "index=16", f"inline={rays}", "run", *steps])
    assert {module for module, _ in run.counts} == {item.hash for item in (*classic, task, mesh, rays)}
    commands = {(item["command"]["number"], item["command"]["name"]) for item in run.report["findings"]}
    assert commands == {(1, "vkCmdTraceRaysKHR"), (2, "vkCmdDraw"), (3, "vkCmdDrawMeshTasksEXT")}


def test_threads_and_child_processes(sanitized, host):
    shaders = [sanitized.shader(f"words[0] = words[index] + {number};") for number in (1, 2, 3)]
    files = ",".join(map(str, shaders * 2))
    run = sanitized(
        [], ["sh", "-c", f"{host} fork device index=16 threads={files} & {host} device threads={files}; wait"]
    )
    assert run.counts == {(shader.hash, "buffer-bounds"): 4 for shader in shaders}
    assert (len(run.report["devices"]), len(run.results), run.report["warnings"]) == (3, 18, [])


def test_a_pointer_is_good_until_its_buffer_or_its_memory_is_freed(sanitized, host):
    shader = sanitized.shader(POINTER % "words[0] = pointer.at[index];")
    busy = sanitized.shader(
        POINTER % "words[0] = 0; for (uint i = 0; i < 60000; i++) words[0] += pointer.at[i & index];"
    )
    steps = ["pointer", "index=15", "run", "index=16", "run", "index=1", "free-buffer", "run"]
    steps += ["pointer", "run", "free-memory", "run", "pointer", f"module={busy}", *["run=churn"] * 5]
    run = sanitized([], [host, "device", f"module={shader}", *steps])
    assert run.results == [115, 0, 0, 101, 0, *[30000 * 201] * 5]
    assert run.counts == {(shader.hash, "device-address"): 3}


def test_any_number_of_buffers_may_have_addresses(plain, host):
    del plain.variables["VK_INSTANCE_LAYERS"]  # which is slow with so many
    shader = plain.shader(POINTER % "words[0] = pointer.at[index];")
    run = plain([], [host, "device", "addresses=66000", f"module={shader}", "index=15", "run", "index=16", "run"])
    assert (run.counts, run.report["warnings"]) == ({(shader.hash, "device-address"): 1}, [])
    assert run.report["findings"][0]["command"]["number"] == 2


def test_threads_share_the_layer_without_races(plain, tmp_path):
    compiler = [*find_c_compiler(), "-g1", "-fsanitize=thread"]
    host = build_host(tmp_path, compiler)
    # The driver is not built for ThreadSanitizer, which therefore cannot see how it orders its own threads.
    options = {
        "SPVMOD_CC": " ".join(compiler),
        "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 report_thread_leaks=0",
        "VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING": "1",
    }
    plain.variables = plain.variables | options | {"VK_INSTANCE_LAYERS": ""}
    (plain.folder / "driver.supp").write_text("called_from_lib:libvulkan_lvp.so\ncalled_from_lib:libLLVM\n")
    plain.variables["TSAN_OPTIONS"] += " suppressions=driver.supp"
    shaders = [plain.shader(f"words[0] = words[index] + {number};") for number in (1, 2)]
    steps = ["device", "index=16", f"threads={','.join(map(str, shaders * 2))}", "run=churn", "destroy"]
    run = plain([], ["setarch", "--addr-no-randomize", host, *steps])
    assert (run.report["status"], sum(run.counts.values())) == (0, 5)


def test_checks_read_their_records_safely_where_no_lane_is_active(sanitized, host):
    body = "uint i = gl_LocalInvocationIndex; if (i < index) return; words[i - 1] = pointer.at[i] + pointer.at[i - 1];"
    shader = sanitized.shader(POINTER.replace("void", "layout(local_size_x = 16) in; void") % body)
    run = sanitized([], [host, "device", "pointer", f"module={shader}", "index=1", "run"])
    assert (run.status, run.results, run.counts) == (0, [201], {})


def test_an_unbounded_descriptor_array_has_the_count_of_the_set_that_is_bound(sanitized, host):
    source = """#version 460
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer Data { uint words[]; } all[];
        layout(push_constant) uniform Push { uint index; };
        void main() { all[0].words[0] = all[index].words[%d]; }"""
    first, second = sanitized.shader(source % 1), sanitized.shader(source % 2)
    steps = ["descriptors=3", f"module={first}", "index=2", "run", "index=3", "run", f"object={second}", "run"]
    run = sanitized([], [host, "device", *steps, "descriptors=5", f"inline={first}", "index=4", "run"])
    assert run.results == [101, 0, 0, 101]
    assert run.counts == {(first.hash, "descriptor-index"): 1, (second.hash, "descriptor-index"): 1}
    assert run.report["warnings"] == []


def test_checked_and_plain_code_never_meet_in_what_a_program_saves(sanitized, host):
    shader = sanitized.shader(READ)

    def unchecked(*steps):
        driver = {"VK_DRIVER_FILES": str(next(Path(os.environ["SPVMOD_TOOLS"]).glob("share/vulkan/icd.d/lvp*.json")))}
        options = {"cwd": sanitized.folder, "env": sanitized.variables | driver, "capture_output": True, "text": True}
        return subprocess.run([host, "device", *steps], **options).stdout

    before = unchecked("uuid", f"object={shader}", "save=plain", "binary=plain")
    steps = [f"object={shader}", "save=checked", "binary=checked", "index=16", "run", "binary=plain"]
    # The validation layer would object to the freed pipeline cache, if that got past ours.
    run = sanitized([], [host, "device", "uuid", *steps, "free-cache", f"module={shader}", "device", "binary=checked"])
    uuid, *lines = run.output.splitlines()
    assert lines == ["result 0", "refused", "refused"] and run.counts == {(shader.hash, "buffer-bounds"): 1}
    assert re.fullmatch(r"uuid \w+\n", before) and uuid != before.strip()
    assert unchecked("binary=checked") == "refused\n"
    assert "Validation Error" in unchecked("free-cache", f"module={shader}")


@pytest.mark.parametrize("is_whole", [True, False])
def test_records_in_memory_that_python_cannot_map(sanitized, host, is_whole):
    shader = sanitized.shader(POINTER % "words[0] = pointer.at[index];")
    work = ["device", "pointer", f"module={shader}", "index=3", "run", "index=16", "run"]
    times, ending = (2, ["destroy", *work]) if is_whole else (1, ["pause", "signal=9"])
    process = sanitized.start(["--copy-records"], [host, *work, *ending])
    if not is_whole:
        assert "[device-address]" in process.stderr.readline()
    run = sanitized.finish(process)
    assert (run.results, run.counts) == ([103, 0] * times, {(shader.hash, "device-address"): times})
    assert run.report["warnings"] == []


def test_the_layer_is_warning_free_and_needs_libc_alone(tmp_path):
    warnings = ["-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers", "-Werror"]
    subprocess.run(
        [*find_c_compiler(), *building.FLAGS, *warnings, *building.SOURCES, "-o", tmp_path / "so"], check=True
    )
    needed = re.findall(r"(\S+) => ", tool("ldd", tmp_path / "so").stdout.decode())
    assert set(needed) <= {"libc.so.6", "libpthread.so.0"}


def test_the_generated_declarations_are_current_and_agree_with_vulkans_headers(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools/generate_layer.py", "--check"], check=True)
    header = building.PACKAGE / "generated/vulkan.h"
    text = header.read_text()
    shown = [f"sizeof({name})" for name in re.findall(r"(?m)^struct (Vk\w+) {", text)]
    shown += re.findall(r"#define (VK_\w+)", text)
    sizes = re.findall(r"{\d+, (\d+)}, /\* (\w+) \*/", text)
    official = Path(os.environ["SPVMOD_TOOLS"], "include/vulkan/vulkan_core.h")
    portable = set(re.findall(r"typedef struct (\w+)", official.read_text()))
    claims = [f'_Static_assert(sizeof({name}) == {size}, "{name}");' for size, name in sizes if name in portable]
    assert len(claims) > 200

    def printed(path, extra):
        calls = "".join(f'printf("{item} %lld\\n", (long long){item});' for item in shown)
        source = f'#include "{path}"\n#include <stdio.h>\n{"".join(extra)}\nint main(void) {{ {calls} }}'
        command = [*find_c_compiler(), f"-I{official.parents[1]}", "-xc", "-", "-o", tmp_path / "show"]
        subprocess.run(command, input=source, text=True, check=True)
        return subprocess.check_output([tmp_path / "show"], text=True)

    assert printed(header, ()) == printed(official, claims)


def test_the_layer_frees_what_it_allocates(sanitized, host):
    shader = sanitized.shader(POINTER % "words[0] = pointer.at[index];")
    sanitized.variables |= {"ASAN_OPTIONS": "detect_leaks=1:exitcode=0:log_path=leaks", "VK_INSTANCE_LAYERS": ""}
    run = sanitized([], [host, "device", "pointer", f"inline={shader}", "name=one", "run", "destroy"])
    assert run.results == [100]
    # The driver has leaks of its own.
    assert not any("layer/c/structs.c" in path.read_text() for path in sanitized.folder.glob("leaks*"))
