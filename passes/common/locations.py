"""Inputs and outputs that would share a component of a location."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from spvmod import Reflection, Variable


def overlaps(reflection: Reflection, shifts: Mapping[Variable, int]) -> Iterator[tuple[Variable, Variable, int]]:
    """Two variables and a location that both take, once each has been moved by its shift."""
    for stage in reflection.entry_points:
        lanes: dict[object, list[tuple[int, int, Variable]]] = defaultdict(list)
        for item in (*stage.inputs, *stage.outputs):
            variable, shift = item.variable, shifts.get(item.variable, 0)
            for locations, components in item.occupied():
                for component in components:
                    lane = lanes[variable.storage_class, item.blend_index or 0, component]
                    lane.append((locations.start + shift, locations.stop + shift, variable))
        for lane in lanes.values():
            reach, owner = 0, lane[0][2]
            for start, end, variable in sorted(lane, key=lambda span: span[0]):
                if start < reach:
                    yield owner, variable, start
                if end > reach:
                    reach, owner = end, variable
