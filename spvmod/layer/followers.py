"""Which followers a run needs, and what they need of the layer."""

from collections.abc import Sequence

import attrs

from spvmod.layer.capturing.follower import Capturing
from spvmod.layer.commands.follower import Follower
from spvmod.layer.context import Context
from spvmod.layer.session import Options
from spvmod.layer.state.barriers import Barriers
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.render_passes import RenderPasses
from spvmod.layer.state.transfers import Transfers

_BOUND_USAGE = 0x2003C  # texel, uniform and storage buffers, and those with addresses
_DRAW_USAGE = 0x140  # index and indirect buffers


@attrs.frozen
class Wants:
    """What follows from the passes and the options, before there is any device."""

    shadows: bool = False
    """Whether a check keeps shadows of the program's memory."""
    barriers: bool = False
    """Whether commands are held against each other."""
    vertices: bool = False
    """Whether draws are held against their index and vertex buffers."""
    captures: bool = False

    @property
    def addressed_usage(self) -> int:
        """The usages of the buffers that jobs may have to read."""
        return _BOUND_USAGE * self.captures | _DRAW_USAGE * (self.vertices or self.captures)


def step_readers(objects: Objects, wants: Wants) -> list[object]:
    """They add the steps that followers of memory need. They have the `on_` and `in_` methods of a follower."""
    return [Transfers(objects), Barriers(objects), RenderPasses(objects)] if wants.shadows or wants.barriers else []


def wants_of(passes: Sequence[object], options: Options) -> Wants:
    return Wants(captures=options.captures is not None)


def followers_for(context: Context, wants: Wants) -> list[Follower]:
    return [Capturing(context)] if wants.captures else []
