#define SCALE 0.5
layout(push_constant) uniform Settings { float weight; };
