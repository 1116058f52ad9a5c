"""CheckUninitialized on the device. A comment at the end of a line says what has to be found there, and how often."""

import re

import numpy
import pytest
from instrument.kit import optimized
from support import glsl

from spvmod.passes import CheckUninitialized

HEADER = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_shared_memory_block : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint v[4]; uvec4 wide[4]; uint zero; } result;
#define i gl_LocalInvocationIndex
#define R result.v[i]
#define ZERO result.zero
"""
KINDS = {"error": ("uninitialized-read", "error"), "warning": ("uninitialized-read", "warning")}
KINDS["lane"] = "undefined-lane", "error"

CASES = {
    "effects": """
        void main() {
            uint u, table[2] = {1, 2};
            if (i == 0) u = 1;
            uint copy = u, unused = u * 3;
            R = 0;
            if (copy == 77) R = 1; // error 3
            if (copy == 77 && ZERO + i > 8) R = 1; // error 3
            R = table[copy % 2]; // error 3
            atomicAdd(R, u); // error 3
            switch (u) { case 77: R = 2; } // error 3
        }""",
    "decided by the defined operand": """
        void main() {
            uint u; bool b; uint64_t w;
            R = (u & 0) + u * ZERO + (u & ZERO) + (u | ~ZERO) + uint(w & uint64_t(ZERO));
            bool no = ZERO == 1, yes = ZERO == 0, one = i == 1;
            R += uint(b && no) + uint(no && b) + uint(b || yes) + uint(all(bvec2(b, no))) + uint(any(bvec2(b, yes)));
            R += mix(u, 5u, yes) + mix(uvec2(u, 1), uvec2(2, u), bvec2(yes, no)).y;
            result.wide[i].x = u * i; // error 3
            result.wide[i].y = uint(b && one); // error 1
            result.wide[i].z = mix(u, 1u, i < 2); // error 2
        }""",
    "fields of an integer": """
        uint put(uint word, uint at) { return bitfieldInsert(word, i, int(at), 4); }
        void main() {
            uint a, b, c[2], flags; float f; uint8_t byte;
            for (uint at = 0; at < 32; at += 4) a = put(a, at);
            b = (b & 0xFFFF0000u) | i;
            R = a + (b & 0xFF) + (b << 16);
            c[ZERO] = (c[ZERO] & ~7u) | 5;
            R += c[ZERO] & 7;
            R += uint(unpackHalf2x16(packHalf2x16(vec2(i, f))).x) + (pack32(u8vec4(1, 2, byte, 4)) >> 24);
            result.wide[i].x = b >> 15; // error 4
            result.wide[i].y = c[ZERO] & (1 << i); // error 1
            flags |= 1 << i;
            result.wide[i].z = flags; // error 4
            result.wide[i].w = packHalf2x16(vec2(i, f)); // warning 4
        }""",
    "composites": """
        struct Pair { uvec2 a; float b[2]; };
        void main() {
            uvec4 v; Pair p; mat2 m; vec3 n;
            v.xz = uvec2(1, i);
            p.a.y = 1; p.b[1] = 2; m[0] = vec2(1); m[1].x = 2; n.xy = vec2(1);
            Pair q = p;
            R = (v * 2).z + v.zwxy.z + q.a.y + uint(q.b[1] + (m * vec2(1)).x + transpose(m)[0].y + cross(n, n).z);
            result.wide[i] = v; // warning 4
            result.wide[i].x = (v + 1)[i]; // error 2
            result.wide[i].y = uint((vec2(1) * m).y); // error 4
            result.wide[i].z = uint(normalize(n).x); // error 4
            uvec4 none;
            result.wide[i] = none; // error 4
        }""",
    "calls": """
        uint counter, late;
        void set(out uint x, uint when) { if (i < when) x = 1; }
        void bump(inout uvec2 x) { x.x += 1; counter++; }
        uint pick(uint a, const uint b) { return i == 0 ? a : b; }
        void finish() { if (i > 0) late = 1; }
        void main() {
            uint all, some; uvec2 pair;
            counter = 0; pair.x = 1;
            set(all, 4); set(some, 3); bump(pair); finish();
            R = all + pair.x + counter + pick(1, 2);
            result.wide[i].x = some; // error 1
            result.wide[i].y = pick(1, pair.y); // error 3
            result.wide[i].z = late; // error 1
        }""",
    "arrays": """
        layout(constant_id = 0) const uint N = 5;
        struct Stack { uint size; uvec2 items[100]; };
        uint top(Stack s) { return s.items[s.size - 1].x; }
        uint fresh(uint at) { uint a[4]; a[at] = 1; return a[0]; }
        void main() {
            float grid[N][3]; Stack stack;
            for (uint k = 0; k <= i; k++) { grid[k][1] = k; stack.items[k].x = k; }
            stack.size = i + 1;
            R = uint(grid[i][1]) + top(stack) + fresh(ZERO);
            result.wide[i].x = uint(grid[2][1]); // error 2
            stack.size = 4;
            result.wide[i].y = top(stack); // error 3
            result.wide[i].z = fresh(i); // error 3
        }""",
    "loops": """
        void main() {
            uint previous, sum = 0, total;
            for (uint k = 0; k < 3 + ZERO; k++) { if (k > 0) sum += previous; previous = k; total += k; }
            R = sum;
            result.wide[i].x = total; // error 4
        }""",
    "shared memory": """
        layout(constant_id = 0) const uint N = 8;
        shared uvec2 tile[N]; shared uint count, cleared; shared uint zeros[4] = {}; shared f16vec4 halves[8];
        void main() {
            uint u;
            tile[i] = uvec2(i, u);
            halves[i] = f16vec4(i);
            if (i == 0) cleared = 0;
            barrier();
            atomicAdd(count, 1); atomicAdd(cleared, 1);
            uvec2 copy = tile[3 - i];
            barrier();
            tile[4 + i] = copy;
            barrier();
            R = tile[7 - i].x + cleared + zeros[i] + uint(halves[3 - i].w);
            result.wide[i].x = tile[7 - i].y; // error 4
            result.wide[i].y = count; // error 4
            result.wide[i].z = uint(halves[i + 1].y); // error 1
        }""",
    "shared blocks overlay each other": """
        shared Bytes { uint8_t bytes[16]; }; shared Words { uint words[4]; };
        void main() {
            for (uint k = 0; k < 4; k++) if (4 * i + k != 9) bytes[4 * i + k] = uint8_t(k);
            barrier();
            R = words[3 - i]; // error 1
        }""",
    "a tile that the workgroup does not cover": """
        shared uint twice[4], longer[5];
        void main() {
            twice[i / 2 * 2] = 1; longer[i] = 1;
            barrier();
            R = longer[3 - i];
            result.wide[i].x = twice[i]; // error 2
            result.wide[i].y = longer[i + 1]; // error 1
        }""",
    "lanes": """
        void main() {
            uint up = subgroupShuffleUp(i, 1), down = subgroupShuffleDown(i, 2), u;
            R = (i > 0 ? up : 0) + (i < 2 ? down : 0) + subgroupQuadSwapDiagonal(i) + subgroupClusteredRotate(i, 1, 4);
            result.wide[i].x = up; // lane 1
            result.wide[i].y = subgroupAdd(down); // lane 4
            if (i == 2) u = 1;
            R += subgroupBroadcast(u, 2) + subgroupShuffle(u, 2 + ZERO);
            result.wide[i].z = subgroupShuffleXor(u, 1); // error 3
            if (i == 0) u = 1;
            result.wide[i].w = subgroupExclusiveAdd(u); // error 2
            if (i != 3) result.wide[i].x = subgroupQuadSwapHorizontal(i); // lane 1
            if (subgroupAny(u == 77)) R = 0; // error 4
        }""",
}


def expected(source):
    lines = enumerate(source.splitlines(), 1)
    marked = [(number, re.search(r"// (\w+) (\d+)$", line)) for number, line in lines]
    return [(number, *KINDS[mark[1]], int(mark[2])) for number, mark in marked if mark]


def run(device, module, *passes):
    return device.dispatch(module, passes=passes, buffers={(0, 0): numpy.zeros(24, "uint32")})


def found(result):
    return sorted((item.line, item.kind, item.severity, item.count) for item in result.findings)


@pytest.mark.parametrize("name", CASES)
def test_it_finds_the_marked_lines_and_no_others(spvmod_device, name):
    source = HEADER + CASES[name]
    assert found(run(spvmod_device, glsl(source), CheckUninitialized())) == expected(source)


@pytest.mark.parametrize("name", CASES)
def test_the_correct_lines_stay_silent_and_right_when_optimised(spvmod_device, name):
    source = re.sub(r".*// \w+ \d+\n", "\n", HEADER + CASES[name])
    module = optimized(glsl(source))
    checked = run(spvmod_device, module, CheckUninitialized())
    assert not checked.findings
    assert (checked.buffers[0, 0] == run(spvmod_device, module).buffers[0, 0]).all()
