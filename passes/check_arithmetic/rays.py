"""The rules that Vulkan's SPIR-V appendix sets for the arguments of a ray.

A ray that breaks one can hang or crash a device, so it is replaced by a ray that hits nothing.
"""

from collections.abc import Callable
from functools import reduce

from spvmod import Builder, Instruction, Op
from spvmod.enums import RayFlags

from .components import any_component, literals
from .float_bits import is_nan, is_not_finite
from .operations import Operation, named
from .tested import Fault, Tested

# The grammar spells the same operands differently from one extension to the next.
_OPERANDS = {
    "flags": ("ray_flags",),
    "mask": ("cull_mask", "cullmask"),
    "origin": ("ray_origin", "origin"),
    "tmin": ("ray_t_min", "ray_tmin", "t_min"),
    "direction": ("ray_direction", "direction"),
    "tmax": ("ray_t_max", "ray_tmax", "t_max"),
    "time": ("time", "current_time"),
}
_HARMLESS = {"flags": 0, "mask": 0, "origin": 0.0, "tmin": 0.0, "direction": 1.0, "tmax": 0.0, "time": 0.0}
# A ray may have at most one flag of each group.
_EXCLUSIVE_FLAGS = (
    RayFlags.SkipTrianglesKHR | RayFlags.SkipAABBsKHR,
    RayFlags.SkipTrianglesKHR | RayFlags.CullBackFacingTrianglesKHR | RayFlags.CullFrontFacingTrianglesKHR,
    RayFlags.OpaqueKHR | RayFlags.NoOpaqueKHR | RayFlags.CullOpaqueKHR | RayFlags.CullNoOpaqueKHR,
)
_TRACING = named(
    """RayQueryInitializeKHR TraceRayKHR TraceNV TraceMotionNV TraceRayMotionNV HitObjectTraceRayNV
    HitObjectTraceRayMotionNV HitObjectTraceRayEXT HitObjectTraceRayMotionEXT HitObjectTraceReorderExecuteEXT
    HitObjectTraceMotionReorderExecuteEXT"""
)


def _check_ray(site: Tested) -> None:
    if "undefined-argument" not in site.kinds:
        return
    trace, builder = site.instruction, site.builder
    names = {role: name for role, spellings in _OPERANDS.items() for name in spellings if trace.has_operand(name)}
    ray = {role: trace.get_operand(name) for role, name in names.items()}
    wrong = [any_component(builder, is_not_finite, ray[role])[0] for role in ("origin", "direction")]
    wrong += [is_nan(builder, ray[role]) for role in ("tmin", "tmax", "time") if role in ray]
    wrong += [builder.f_ord_less_than(ray["tmin"], 0), builder.f_ord_greater_than(ray["tmin"], ray["tmax"])]
    rule = "a ray needs a finite origin and direction, 0 <= tmin <= tmax, and flags that do not exclude each other"
    if "time" in ray:
        wrong += [builder.f_ord_less_than(ray["time"], 0), builder.f_ord_greater_than(ray["time"], 1)]
        rule += ", at a time from 0 to 1"
    for group in _EXCLUSIVE_FLAGS:
        if any((flags & group).bit_count() > 1 for flags in literals(ray["flags"]) or (group,)):
            wrong.append(builder.u_greater_than(builder.bit_count(builder.bitwise_and(ray["flags"], int(group))), 1))
    is_wrong = reduce(builder.logical_or, wrong)
    values = {role: value for role, value in ray.items() if role != "mask"}
    site.report(Fault(is_wrong, "undefined-argument", rule), values=values)
    for role, name in names.items():
        trace.set_operand(name, builder.select(is_wrong, _HARMLESS[role], ray[role]))


def _check_hit_kind(site: Tested) -> None:
    kind: Instruction = site.instruction.hit_kind
    if "undefined-argument" in site.kinds and site.range_of(kind)[1] > 127:
        # Before the instruction, because it does not return if the hit ends the ray.
        site.builder = Builder.before(site.instruction)
        is_reserved = site.builder.u_greater_than(kind, 127)
        site.report(Fault(is_reserved, "undefined-argument", "a hit kind is at most 127"), values={"kind": kind})


CHECKS: dict[Operation, Callable[[Tested], None]] = {
    **dict.fromkeys(_TRACING, _check_ray),
    Op.ReportIntersectionKHR: _check_hit_kind,
}
