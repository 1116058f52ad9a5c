"""Which followers a run needs, and what they need of the layer."""

from collections.abc import Sequence

import attrs

from spvmod import passes as stock
from spvmod.layer.capturing.follower import Capturing
from spvmod.layer.commands.follower import Follower
from spvmod.layer.context import Context
from spvmod.layer.session import Options
from spvmod.layer.shadows.follower import Shadows
from spvmod.layer.state.barriers import Barriers
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.render_passes import RenderPasses
from spvmod.layer.state.swapchains import Swapchains
from spvmod.layer.state.transfers import Transfers
from spvmod.layer.state.vertices import Vertices
from spvmod.layer.sync.follower import MissingBarriers
from spvmod.layer.sync.schedule import Schedule
from spvmod.layer.vertex_bounds import VertexBounds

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


def _checks_in(passes: Sequence[object]) -> set[str]:
    """The stock checks among them, by the names that Sanitize has for its own."""
    kinds = {stock.CheckBounds: "bounds", stock.CheckRaces: "races", stock.CheckUninitialized: "uninitialized"}
    kinds |= {stock.CheckBarriers: "barriers"}
    found = {name for step in passes for kind, name in kinds.items() if isinstance(step, kind)}
    for step in passes:
        found |= set(kinds.values()) - set(step.skip) if isinstance(step, stock.Sanitize) else set()
    return found


def wants_of(passes: Sequence[object], options: Options) -> Wants:
    checks = _checks_in(passes)
    return Wants(
        shadows=bool(checks & {"races", "uninitialized"}),
        barriers="barriers" in checks,
        vertices="bounds" in checks,
        captures=options.captures is not None,
    )


def step_readers(objects: Objects, wants: Wants) -> list[object]:
    """They add what followers need to the recordings. They have the `on_` and `in_` methods of a follower."""
    follows_memory = wants.shadows or wants.barriers or wants.captures
    readers: list[object] = [Transfers(objects), Barriers(objects), RenderPasses(objects)] if follows_memory else []
    readers += [Swapchains(objects)] if wants.barriers else []
    return [*readers, Vertices(objects)] if wants.vertices or wants.barriers else readers


def followers_for(context: Context, wants: Wants) -> list[Follower]:
    schedule, shadows = Schedule(), Shadows(context)
    followers: list[Follower] = [schedule] if wants.shadows or wants.barriers else []
    followers += [Capturing(context, shadows)] if wants.captures else []
    followers += [shadows] if wants.shadows or wants.captures else []
    followers += [MissingBarriers(context, schedule)] if wants.barriers else []
    return [*followers, VertexBounds()] if wants.vertices else followers
