"""What a draw has beyond a dispatch: its vertices, and the attachments that it draws into."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.reflection import ImageTraits, Stage
from spvmod.runtime.execute.placement import Placement
from spvmod.runtime.execute.programs import Program
from spvmod.runtime.graphics import blending, faulty_pixels
from spvmod.runtime.graphics.vertices import Located, Vertices, locations_of, vertex_data
from spvmod.runtime.inputs import formats
from spvmod.runtime.inputs.images import ArrayForm, Texture
from spvmod.runtime.inputs.resources import BoundImage, BoundInputs, Descriptor, bind_image
from spvmod.runtime.process.protocol import Draw, GraphicsInfo, ImageInfo
from spvmod.text import listing, plain

# The topology that each kind of input to a geometry shader needs, unless the caller names a strip.
_GEOMETRY_INPUTS = {
    "InputPoints": "point_list",
    "InputLines": "line_list",
    "InputLinesAdjacency": "line_list_with_adjacency",
    "Triangles": "triangle_list",
    "InputTrianglesAdjacency": "triangle_list_with_adjacency",
}
TOPOLOGIES = (
    *("triangle_list", "triangle_strip", "triangle_fan", "line_list", "line_strip", "point_list"),
    *(f"{kind}_{form}_with_adjacency" for kind in ("line", "triangle") for form in ("list", "strip")),
)


def _topology(stages: Mapping[str, Stage], given: str | None) -> str:
    if given is not None and given not in TOPOLOGIES:
        raise UsageError(f"the topologies are {', '.join(TOPOLOGIES)}, not {given!r}")
    if "tessellation_control" in stages:
        if given is not None:
            raise UsageError("a draw with tessellation takes patches, so give it no topology")
        return "patch_list"
    if "geometry" not in stages:
        if given and "adjacency" in given:
            raise UsageError(f"the topology {given} is for a geometry shader")
        return given or "triangle_list"
    needed = next((item for mode, item in _GEOMETRY_INPUTS.items() if mode in stages["geometry"].execution_modes), "")
    if given and given.replace("strip", "list").replace("fan", "list") != needed:
        raise UsageError(f"the geometry shader takes a {needed}, not a {given}")
    return given or needed


@attrs.frozen(kw_only=True)
class DrawOptions:
    """The arguments of `Device.draw` that a dispatch lacks."""

    size: tuple[int, int]
    vertices: Any
    indices: Any
    instances: int
    topology: str | None
    attachments: Mapping[Any, Any]
    depth: Any
    blend: Any
    layers: int | None
    views: int | None


class Drawing:
    def __init__(self, program: Program, inputs: BoundInputs, options: DrawOptions) -> None:
        stages = {item.stage.stage: item.stage for item in program.stages}
        fragment = stages["fragment"]
        self.size, self.instances, depth = options.size, options.instances, options.depth
        self.layers = options.layers or options.views
        """Of each attachment, or None where it has no axis for them."""
        self._shape = (self.layers, *self.size[::-1]) if self.layers else self.size[::-1]
        self.vertices = (
            vertex_data(stages["vertex"], options.vertices, options.indices) if "vertex" in stages else Vertices()
        )
        is_checked = program.manifest and any(member.is_checked for member in program.manifest.members)
        if self.vertices.faults and not is_checked:
            values = self.vertices.faults[0].values
            raise UsageError(f"the index {values['vertex']} is past the {values['length']} vertices")
        self.marks = faulty_pixels.empty_marks(self.size) if program.marks_slot else None
        outputs = [item for item in locations_of(fragment.outputs) if not item.variable.blend_index]
        self._colors = self._color_attachments(outputs, options.attachments)
        self._depth = None
        if depth is not False or any(item.builtin == "FragDepth" and item.used for item in fragment.outputs):
            self._depth = self._attachment("the depth attachment", None if isinstance(depth, bool) else depth, None)
        read = self._input_attachments(inputs)
        self.attachments = [*self._colors.values(), *filter(None, [self._depth, *read])]
        """In the order of the render pass."""
        masks = [0] * (max(self._colors, default=-1) + 1)
        for item in outputs:
            masks[item.location] |= ((1 << item.format.channels) - 1) << item.component
        patches = [stages[name].output_vertices for name in stages if name.startswith("tessellation")]
        if isinstance(options.blend, Mapping):
            blends = _by_location(outputs, options.blend)
        else:  # integers cannot be blended
            blends = {item.location: options.blend for item in outputs if item.format.seen_as == "float"}
        self.info = GraphicsInfo(
            attributes=self.vertices.attributes,
            topology=_topology(stages, options.topology),
            patch_size=next(filter(None, patches), 3),
            colors=tuple(_format_of(self._colors.get(location)) for location in range(len(masks))),
            write_masks=tuple(masks),
            blends=tuple(blending.equations(blends.get(location)) for location in range(len(masks))),
            depth=_format_of(self._depth),
            inputs=tuple(map(_format_of, read)),
            views=options.views or 0,
        )

    def _color_attachments(self, outputs: list[Located], given: Mapping[Any, Any]) -> dict[int, BoundImage]:
        values = _by_location(outputs, given)
        colors = {}
        for item in sorted(outputs, key=lambda item: item.location):
            title = f"the attachment {plain(item.variable.name or str(item.location))}"
            if item.location not in colors:
                colors[item.location] = self._attachment(title, values.get(item.location), item.format.seen_as)
        return colors

    def _attachment(self, title: str, value: Any, seen_as: str | None) -> BoundImage:
        """For colors of the kind `seen_as`, or else for depth. Without a value it starts cleared."""
        shape = self._shape
        if value is None:
            dtype = numpy.dtype(f"{seen_as or 'float'}32")
            format = formats.plain_format(dtype, 4, seen_as) if seen_as else formats.format_named("D32_SFLOAT")
            form = ArrayForm(dtype, (*shape, 4) if seen_as else shape)
            info = ImageInfo(
                title=title, format=format.name, dimensions=2, extent=(*self.size, 1), layers=self.layers or 1
            )
            return BoundImage(title, Texture(info, format, [form], len(shape), []), None, is_written=True)
        traits = ImageTraits("2d", bool(self.layers), False, seen_as is None, None, f"{seen_as or 'float'}32")
        image = self._checked(title, bind_image(title, value, traits, is_written=True))
        if image.texture.format.name.startswith("D") != traits.depth:
            wanted = "one depth for each pixel" if traits.depth else "colors"
            raise UsageError(f"{title} takes {wanted}, and was given an image of {image.texture.format.name}")
        return image

    def _checked(self, title: str, image: BoundImage) -> BoundImage:
        texture = image.texture
        if texture.forms[0].shape[: texture.axes] != self._shape or texture.info.levels > 1:
            axes = "(layers, height, width)" if self.layers else "(height, width)"
            raise UsageError(
                f"{title} takes one level of the picture's size, which is {axes} = {self._shape}, "
                f"and was given {texture.forms[0].shape}"
            )
        return image

    def _input_attachments(self, inputs: BoundInputs) -> list[BoundImage | None]:
        """By their InputAttachmentIndex."""
        found = {}
        for binding in inputs.bindings.values():
            if (first := binding.variables[0].input_attachment_index) is not None:
                for index, image in enumerate((item.content for item in binding.descriptors), first):
                    assert isinstance(image, BoundImage)
                    found[index] = self._checked(image.texture.info.title, image)
        return [found.get(index) for index in range(max(found, default=-1) + 1)]

    @property
    def call(self) -> tuple[str, tuple[int, ...]]:
        """The name and the counts of the command that draws the vertices."""
        return "vkCmdDrawIndexed" if self.vertices.indices else "vkCmdDraw", (self.vertices.length, self.instances)

    def placed(self, placement: Placement) -> Draw:
        vertices = self.vertices
        return Draw(
            self.size,
            tuple(map(placement.place, self.attachments)),
            tuple(placement.element(Descriptor(buffer), is_written=False) for buffer in vertices.buffers),
            placement.element(Descriptor(vertices.indices), is_written=False) if vertices.indices else None,
            vertices.length,
            self.instances,
            self.layers,
        )

    def results(self) -> dict[str, Any]:
        """After the run: the attributes of a Result."""
        colors = {location: image.value for location, image in self._colors.items()}
        marked = faulty_pixels.marked(self.marks, self.size) if self.marks else None
        return {"attachments": colors, "depth": self._depth and self._depth.value, "faulty_pixels": marked}


def _by_location(outputs: list[Located], given: Mapping[Any, Any]) -> dict[int, Any]:
    values = {}
    for key, value in given.items():
        found = [item.location for item in outputs if key in (item.location, item.variable.name)]
        if not found:
            known = listing(f"{item.variable.name or 'unnamed'} (location {item.location})" for item in outputs)
            raise UsageError(f"the fragment shader has no output {key!r}; there are: {known}")
        values[found[0]] = value
    return values


def _format_of(image: BoundImage | None) -> str | None:
    return image.texture.format.name if image else None
