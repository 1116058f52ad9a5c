"""Which followers a run needs, and what they need of the layer."""

from collections.abc import Sequence

import attrs

from spvmod.layer.commands.follower import Follower
from spvmod.layer.context import Context
from spvmod.layer.session import Options
from spvmod.layer.state.barriers import Barriers
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.render_passes import RenderPasses
from spvmod.layer.state.transfers import Transfers


@attrs.frozen
class Wants:
    """What follows from the passes and the options, before there is any device."""

    shadows: bool = False
    """Whether a check keeps shadows of the program's memory."""
    barriers: bool = False
    """Whether commands are held against each other."""
    captures: bool = False

    @property
    def job_points(self) -> bool:
        return self.shadows or self.captures


def step_readers(objects: Objects, wants: Wants) -> list[object]:
    """They add the steps that followers of memory need. They have the `on_` and `in_` methods of a follower."""
    return [Transfers(objects), Barriers(objects), RenderPasses(objects)] if wants.shadows or wants.barriers else []


def wants_of(passes: Sequence[object], options: Options) -> Wants:
    return Wants()


def followers_for(context: Context, wants: Wants) -> list[Follower]:
    return []
