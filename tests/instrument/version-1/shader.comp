#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_nonuniform_qualifier : require
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };
layout(push_constant) uniform Push { Words words; };
layout(binding = 0) buffer Bank { float v[]; } banks[];
void main() {
    for (uint i = 0; i < 3; i++) {
        float x = banks[nonuniformEXT(i)].v[1];
        words.v[i] = i * 3;
        debugPrintfEXT("%d %v2f %.2f", int(i) - 1, vec2(1.0 / x, 0.5), 0.25lf);
    }
}
