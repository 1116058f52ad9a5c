"""Pipeline stages and access types, and the scopes that a dependency's masks stand for."""

from functools import lru_cache

import attrs

from spvmod.layer.state.barriers import Masks

STAGE_BITS = {
    **{"TOP_OF_PIPE": 0, "DRAW_INDIRECT": 1, "VERTEX_INPUT": 2, "VERTEX_SHADER": 3, "TESSELLATION_CONTROL_SHADER": 4},
    **{"TESSELLATION_EVALUATION_SHADER": 5, "GEOMETRY_SHADER": 6, "FRAGMENT_SHADER": 7, "EARLY_FRAGMENT_TESTS": 8},
    **{"LATE_FRAGMENT_TESTS": 9, "COLOR_ATTACHMENT_OUTPUT": 10, "COMPUTE_SHADER": 11, "TRANSFER": 12},
    **{"BOTTOM_OF_PIPE": 13, "HOST": 14, "ALL_GRAPHICS": 15, "ALL_COMMANDS": 16, "CONDITIONAL_RENDERING": 18},
    **{"TASK_SHADER": 19, "MESH_SHADER": 20, "RAY_TRACING_SHADER": 21, "FRAGMENT_SHADING_RATE_ATTACHMENT": 22},
    **{"FRAGMENT_DENSITY_PROCESS": 23, "TRANSFORM_FEEDBACK": 24, "ACCELERATION_STRUCTURE_COPY": 28},
    **{"COPY": 32, "RESOLVE": 33, "BLIT": 34, "CLEAR": 35, "INDEX_INPUT": 36, "VERTEX_ATTRIBUTE_INPUT": 37},
    **{"PRE_RASTERIZATION_SHADERS": 38},
}
ACCESS_BITS = {
    **{"INDIRECT_COMMAND_READ": 0, "INDEX_READ": 1, "VERTEX_ATTRIBUTE_READ": 2, "UNIFORM_READ": 3},
    **{"INPUT_ATTACHMENT_READ": 4, "SHADER_READ": 5, "SHADER_WRITE": 6, "COLOR_ATTACHMENT_READ": 7},
    **{"COLOR_ATTACHMENT_WRITE": 8, "DEPTH_STENCIL_ATTACHMENT_READ": 9, "DEPTH_STENCIL_ATTACHMENT_WRITE": 10},
    **{"TRANSFER_READ": 11, "TRANSFER_WRITE": 12, "MEMORY_READ": 15, "MEMORY_WRITE": 16},
    **{"COLOR_ATTACHMENT_READ_NONCOHERENT": 19},
    **{"SHADER_SAMPLED_READ": 32, "SHADER_STORAGE_READ": 33, "SHADER_STORAGE_WRITE": 34},
}


def stages(names: str) -> int:
    return sum(1 << STAGE_BITS[name] for name in names.split())


def accesses(names: str) -> int:
    return sum(1 << ACCESS_BITS[name] for name in names.split())


TOP, BOTTOM, ALL_COMMANDS = stages("TOP_OF_PIPE"), stages("BOTTOM_OF_PIPE"), stages("ALL_COMMANDS")
_EVERY_STAGE = (1 << 64) - 1
_PRIMITIVES = "VERTEX_SHADER TESSELLATION_CONTROL_SHADER TESSELLATION_EVALUATION_SHADER GEOMETRY_SHADER"
_FRAGMENTS = "EARLY_FRAGMENT_TESTS FRAGMENT_SHADER LATE_FRAGMENT_TESTS COLOR_ATTACHMENT_OUTPUT"
_RATE, _VERTICES = "FRAGMENT_SHADING_RATE_ATTACHMENT", "INDEX_INPUT VERTEX_ATTRIBUTE_INPUT"
_GRAPHICS = (
    f"DRAW_INDIRECT {_VERTICES} {_PRIMITIVES} TRANSFORM_FEEDBACK {_RATE} {_FRAGMENTS}",
    f"DRAW_INDIRECT TASK_SHADER MESH_SHADER {_RATE} {_FRAGMENTS}",
    f"FRAGMENT_DENSITY_PROCESS {_FRAGMENTS}",
    "CONDITIONAL_RENDERING",
)
_LOGICAL_ORDERS = [
    list(map(stages, names.split()))
    for names in (*_GRAPHICS, "DRAW_INDIRECT COMPUTE_SHADER", "DRAW_INDIRECT RAY_TRACING_SHADER")
]
_STAGE_GROUPS = {
    ALL_COMMANDS: _EVERY_STAGE,
    stages("ALL_GRAPHICS"): sum(map(stages, set(" ".join(_GRAPHICS).split()))),
    stages("VERTEX_INPUT"): stages(_VERTICES),
    stages("PRE_RASTERIZATION_SHADERS"): stages(f"{_PRIMITIVES} TASK_SHADER MESH_SHADER"),
    stages("TRANSFER"): stages("COPY RESOLVE BLIT CLEAR ACCELERATION_STRUCTURE_COPY"),
}
_ACCESS_GROUPS = {
    accesses("MEMORY_READ"): accesses(" ".join(name for name in ACCESS_BITS if "READ" in name)),
    accesses("MEMORY_WRITE"): accesses(" ".join(name for name in ACCESS_BITS if "WRITE" in name)),
    accesses("SHADER_READ"): accesses("SHADER_SAMPLED_READ SHADER_STORAGE_READ"),
    accesses("SHADER_WRITE"): accesses("SHADER_STORAGE_WRITE"),
    accesses("COLOR_ATTACHMENT_READ_NONCOHERENT"): accesses("COLOR_ATTACHMENT_READ"),
}


def _expanded(mask: int, groups: dict[int, int]) -> int:
    for group, members in groups.items():
        mask |= members if mask & group else 0
    return mask


def _with_neighbours(mask: int, direction: int) -> int:
    """With the stages that are logically later (1) or earlier (-1). The host is no link in a chain."""
    found = mask = _expanded(mask, _STAGE_GROUPS)
    for order in _LOGICAL_ORDERS:
        for at, stage in enumerate(ordered := order[::direction]):
            found |= sum(ordered[at:]) if mask & stage else 0
    return found & ~stages("HOST")


@lru_cache(1024)
def first_scope(mask: int) -> int:
    """The stages that a source stage mask waits for. TOP is in every one, so it continues a chain that holds all."""
    return _with_neighbours(ALL_COMMANDS if mask & BOTTOM else mask, -1) | TOP


@lru_cache(1024)
def second_scope(mask: int) -> int:
    """The stages that a target stage mask holds back. BOTTOM is in every one, so waiting for all continues a chain."""
    return _with_neighbours(ALL_COMMANDS if mask & TOP else mask, 1) | BOTTOM


def pairs(stage_mask: int, access_mask: int) -> int:
    """A bit for each pair of a stage and an access type."""
    return sum(stage_mask << 64 * bit for bit in ACCESS_BITS.values() if access_mask >> bit & 1)


@attrs.frozen(eq=False)
class Scope:
    """One dependency. Logical order widens its synchronization scopes, and not its access scopes."""

    before: int
    after: int
    makes_available: int
    """As `pairs`, and so is the next."""
    makes_visible: int


@lru_cache(4096)
def scope_of(masks: Masks) -> Scope:
    source = pairs(_expanded(masks.source_stages, _STAGE_GROUPS), _expanded(masks.source_accesses, _ACCESS_GROUPS))
    target = pairs(_expanded(masks.target_stages, _STAGE_GROUPS), _expanded(masks.target_accesses, _ACCESS_GROUPS))
    return Scope(first_scope(masks.source_stages), second_scope(masks.target_stages), source, target)


def execution_of(masks: Masks) -> Scope:
    """What a barrier for one resource means for all others."""
    return scope_of(Masks(masks.source_stages, 0, masks.target_stages, 0))
