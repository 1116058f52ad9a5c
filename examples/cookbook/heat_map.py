"""Show what each fragment costs, from blue through green to red, in place of its color."""

import spvmod
from spvmod import Builder

RAMP = "vec4 ramp(const float t) { return vec4(clamp(vec3(2 * t - 1, 1 - abs(2 * t - 1), 1 - 2 * t), 0, 1), 1); }"


def heat_map(module: spvmod.Module, hottest: int = 1000) -> None:
    """The cost is the number of values that the invocation computes. `hottest` and more are red."""
    types, f32 = module.types, module.types.get_float(32)
    for stage in spvmod.reflect(module).entry_points:
        for color in stage.outputs if stage.stage == "fragment" else ():
            if color.location == 0 and color.type_name == "float32x4" and not color.blend_index:
                cost = types.create_private_variable(f32, initializer=types.get_zero(f32))
                for function in spvmod.CallGraph(module).reachable(stage.instruction):
                    for block in function.blocks:
                        b, values = Builder.before(block), [x for x in block.instructions() if x.type]
                        b.store(cost, b.f_add(b.load(cost), sum(not x.type.is_void for x in values)))
                ramp = spvmod.link(module, RAMP, entry_point=stage.instruction)
                for b in spvmod.at_final_outputs(stage.instruction):
                    heat = b.call(ramp, b.divide(b.load(cost), hottest))
                    b.store(b.access_chain(color.variable, *[0] * len(color.dims)), heat)
