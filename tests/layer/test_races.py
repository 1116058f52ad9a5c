"""CheckRaces in a program that gives it no help."""

SOURCE = """#version 460
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[]; };
layout(push_constant) uniform Push { uint index; };
shared uint tile[4];
void main() {
    uint l = gl_LocalInvocationIndex;
    tile[l] = l;
    if (index == 0) barrier();
    words[l] = tile[3 - l];
}
"""


def test_shared_memory_is_checked(plain, host):
    steps = ["device", f"module={plain.shader(SOURCE)}", "run", "run", "index=1", "run"]
    run = plain(["-p", "check-races"], [host, *steps])
    assert (run.status, run.results[:2]) == (1, [3, 3])
    assert [(item["kind"], item["line"], item["count"]) for item in run.report["findings"]] == [("shared-race", 10, 4)]
