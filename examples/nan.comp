#version 460
// Softmax over one row of scores. It forgets to subtract the largest score first, so a large one overflows.
layout(local_size_x = 4) in;

layout(binding = 0) readonly buffer Scores { float values[]; } scores;
layout(binding = 1) writeonly buffer Weights { float values[]; } weights;

void main() {
    uint i = gl_GlobalInvocationID.x;
    float total = 0.0;
    for (uint k = 0; k < scores.values.length(); k++) {
        total += exp(scores.values[k]);
    }
    float own = exp(scores.values[i]);
    weights.values[i] = own / total;
}
