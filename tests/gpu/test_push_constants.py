import struct

from support import glsl

import spvmod
from spvmod.gpu.push_constants import push_fields, push_values


def test_the_members_in_use_are_read_by_their_paths():
    module = glsl("""
        struct Light { int kind; };
        layout(push_constant) uniform Push { layout(row_major) mat2 m; float spare; Light lights[2]; uint last; };
        layout(binding = 0) buffer Data { float v; };
        void main() { v = m[0][1] + lights[last].kind; }""")
    fields = push_fields(spvmod.reflect(module).push_constants[0].members)
    data = struct.pack("<5f2iI", 1, 2, 3, 4, 9, -5, 6, 1)
    expected = {"m": ((1, 3), (2, 4)), "lights[0].kind": -5, "lights[1].kind": 6}
    assert push_values(fields, data) == expected | {"last": 1}
    assert push_values(fields, data[:-1]) == expected
