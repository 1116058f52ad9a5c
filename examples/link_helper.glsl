// Functions for link_helper.py. A file like this needs no `main`.
#version 460

layout(set = 3, binding = 0) buffer Repairs { uint count; } repairs;

bool is_finite(float x) {
    // By its bits, since a driver may assume that there are no NaNs.
    return (floatBitsToUint(x) & 0x7F800000u) != 0x7F800000u;
}

float finite_or(float x, float fallback) {
    if (is_finite(x))
        return x;
    atomicAdd(repairs.count, 1u);
    return fallback;
}
