#version 460
#include "settings.glsl"
layout(local_size_x = WIDTH) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    target[i] = SCALE * (source[i] + weight * source[i + 1]);
}
