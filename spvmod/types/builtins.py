"""The types of built-in inputs, from the Vulkan specification's chapter "Built-In Variables"."""

# By scalar (b, u or f), components and columns. Vulkan takes integers of either signedness.
_SHAPES = {
    ("b", 1, 1): "FrontFacing HelperInvocation FullyCoveredEXT",
    ("u", 1, 1): """VertexIndex InstanceIndex BaseVertex BaseInstance DrawIndex PrimitiveId InvocationId InstanceId
        PatchVertices Layer ViewportIndex SampleId ViewIndex DeviceIndex LocalInvocationIndex SubgroupSize NumSubgroups
        SubgroupId SubgroupLocalInvocationId ShadingRateKHR FragInvocationCountEXT InstanceCustomIndexKHR HitKindKHR
        IncomingRayFlagsKHR RayGeometryIndexKHR CullMaskKHR""",
    ("u", 2, 1): "FragSizeEXT",
    ("u", 3, 1): "NumWorkgroups WorkgroupId LocalInvocationId GlobalInvocationId LaunchIdKHR LaunchSizeKHR",
    ("u", 4, 1): "SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask",
    ("f", 1, 1): "RayTminKHR RayTmaxKHR",
    ("f", 2, 1): "PointCoord SamplePosition",
    ("f", 3, 1): """TessCoord BaryCoordKHR BaryCoordNoPerspKHR WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR
        ObjectRayDirectionKHR""",
    ("f", 4, 1): "FragCoord",
    ("f", 3, 4): "ObjectToWorldKHR WorldToObjectKHR",
}
INPUT_SHAPES = {name: shape for shape, names in _SHAPES.items() for name in names.split()}
# Arrays of scalars: the scalar and the length.
INPUT_ARRAYS = {"SampleMask": ("u", 1), "TessLevelOuter": ("f", 4), "TessLevelInner": ("f", 2)}

SUBGROUP_INPUTS = [f"Subgroup{name}" for name in ("Size", "LocalInvocationId")]
SUBGROUP_INPUTS += [f"Subgroup{relation}Mask" for relation in ("Eq", "Ge", "Gt", "Le", "Lt")]
# Where a built-in can change during an invocation, which may move to another subgroup while it waits for a ray.
_WAITING = ("RayGenerationKHR", "ClosestHitKHR", "MissKHR", "IntersectionKHR", "CallableKHR")
VOLATILE_STAGES = {"RayTmaxKHR": ("IntersectionKHR",), **dict.fromkeys(SUBGROUP_INPUTS, _WAITING)}
