#version 460
// Smooths a signal by averaging each sample with the next. The last sample has no next.
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Signal { float samples[]; } signal;
layout(binding = 1) writeonly buffer Smoothed { float samples[]; } smoothed;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= signal.samples.length()) return;
    float next = signal.samples[i + 1];
    smoothed.samples[i] = 0.5 * (signal.samples[i] + next);
}
