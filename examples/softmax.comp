#version 460
// nan.comp, mended: with the largest score subtracted first, no exponential can overflow.
layout(local_size_x = 4) in;

layout(binding = 0) readonly buffer Scores { float values[]; } scores;
layout(binding = 1) writeonly buffer Weights { float values[]; } weights;

void main() {
    uint i = gl_GlobalInvocationID.x;
    float largest = scores.values[0];
    for (uint k = 1; k < scores.values.length(); k++) {
        largest = max(largest, scores.values[k]);
    }
    float total = 0.0;
    for (uint k = 0; k < scores.values.length(); k++) {
        total += exp(scores.values[k] - largest);
    }
    float own = exp(scores.values[i] - largest);
    weights.values[i] = own / total;
}
