#version 460
// Half of a quad returns before the other half takes a derivative.
layout(location = 0) out vec4 color;
void main() {
    color = vec4(0);
    if (gl_FragCoord.x < 1.0) return;
    color = vec4(fwidth(gl_FragCoord.x));
}
