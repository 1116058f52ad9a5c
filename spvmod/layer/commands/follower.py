"""The ways in which a part of `exec` that needs the program's commands joins in."""

from collections.abc import Callable, Mapping, Sequence

from spvmod.instrument.report.report import Report
from spvmod.layer.commands.submission import Run, Submission
from spvmod.layer.state.pipelines import Variant


class Follower:
    """One for each device. Its methods `on_...(event)` get the device's events after the device's own state has, and
    its methods `in_...(recording, event)` those of recordings, to which it may add steps. `event` is annotated."""

    def begin(self, submission: Submission) -> None:
        pass

    def step(self, submission: Submission, step: object) -> None:
        """Gets the steps that any follower has added, in the order of submission."""

    def run(self, submission: Submission, run: Run) -> None:
        """`submission.jobs` are done just before a dispatch or trace, or before a draw's render pass."""

    def host_words(self, submission: Submission, run: Run, variant: Variant) -> Mapping[int, int]:
        """The values of the module's host words that it is in charge of, by offset. It is asked after `run`."""
        return {}

    def end(self, submission: Submission) -> None:
        pass

    def finished(self, submission: Submission) -> Mapping[Run | None, Report]:
        """What it has found, by command. Submissions mostly come in the order in which they were made."""
        return {}

    def closed(self) -> Report | None:
        return None


def overriding(followers: Sequence[Follower], method: Callable[..., object]) -> list[Follower]:
    """Those that have a method of their own, for one that is called for every command."""
    return [item for item in followers if getattr(type(item), method.__name__) is not method]
