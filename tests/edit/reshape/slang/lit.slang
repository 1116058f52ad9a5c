// Slang 2026.12: slangc lit.slang -target spirv -O0 -o lit.spv, and with -g2 -o lit-g2.spv
struct Light { float3 dir; float power; };
struct P { float4x4 m; Light light; float k[2]; };
struct Varyings { float4 position : SV_Position; float2 uv : UV; };
[[vk::push_constant]] ConstantBuffer<P> pc;
ConstantBuffer<P> ubo;
Sampler2D tex;
Sampler2D many[3];

[noinline] float4 get(Sampler2D s, float2 p, Light l) { if (p.x > 1) return 0; return s.Sample(p) * l.power; }
[noinline] float4 pick(Sampler2D s[3], int i, float2 p) { return s[i].Sample(p); }

[shader("vertex")] Varyings place(float3 position : POSITION) {
    return { mul(float4(position, 1), pc.m), position.xy };
}

[shader("fragment")] float4 shade(float2 uv : UV) : SV_Target {
    Light l = ubo.light;
    l.power += 1;
    Sampler2D t = tex;
    return mul(get(t, uv, l), pc.m) * pc.k[1] + get(many[1], uv, pc.light) + pick(many, int(ubo.k[0]), uv);
}
