"""Which followers a run needs, and what they need of the layer."""

from collections.abc import Sequence

import attrs

from spvmod.layer.commands.follower import Follower
from spvmod.layer.context import Context
from spvmod.layer.session import Options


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


def wants_of(passes: Sequence[object], options: Options) -> Wants:
    return Wants()


def followers_for(context: Context, wants: Wants) -> list[Follower]:
    return []
