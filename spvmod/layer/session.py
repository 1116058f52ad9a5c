"""What all the devices and processes of one `exec` share: the user's choices, the modules, and the report so far."""

import threading
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Protocol

import attrs

from spvmod.instrument.report import watched
from spvmod.instrument.report.findings import Finding, LogLine
from spvmod.instrument.report.report import Report
from spvmod.layer.outcome import Outcome
from spvmod.layer.rewrite.replacing import Replacements
from spvmod.layer.rewrite.shaders import HashChoice, Shaders
from spvmod.layer.suppressions import Suppression


@attrs.frozen
class CommandChoice:
    """A command is chosen if it meets one condition of each kind that is given."""

    numbers: tuple[range, ...] = ()
    labels: tuple[str, ...] = ()
    """Patterns, as are `pipelines`."""
    pipelines: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.numbers or self.labels or self.pipelines)

    def allows(self, number: int, labels: Sequence[str], pipeline: str | None) -> bool:
        def matches(texts: Sequence[str], patterns: Sequence[str]) -> bool:
            return not patterns or any(text == x or fnmatchcase(text, x) for text in texts for x in patterns)

        is_numbered = not self.numbers or any(number in numbers for numbers in self.numbers)
        return is_numbered and matches(labels, self.labels) and matches([pipeline or ""], self.pipelines)


@attrs.frozen
class CaptureChoice:
    folder: str
    numbers: frozenset[int] = frozenset()
    takes_failure: bool = False
    """Whether to capture the first dispatch in which a check finds an error."""


@attrs.frozen(kw_only=True)
class Options:
    modules: HashChoice = attrs.Factory(HashChoice)
    commands: CommandChoice = attrs.Factory(CommandChoice)
    captures: CaptureChoice | None = None
    replacements: Mapping[str, bytes] = attrs.Factory(dict)
    suppressions: Sequence[Suppression] = ()
    dump_folder: str | None = None
    pass_keys: Sequence[str] | None = None
    """What the cache knows each pass by. None turns the cache off."""
    records_size: int | None = None
    copies_records: bool = False
    uses_lavapipe: bool = False
    takes_stacks: bool = False
    stops_on_error: bool = False
    keeps_logs: bool = True
    """Whether log lines stay in the report after they have been shown."""
    keeps_commands: int = 0
    """How many of the first commands the outcome lists."""


class Watcher(Protocol):
    """Gets the news while the program runs."""

    def __call__(self, outcome: Outcome, news: Sequence[Finding | LogLine]) -> None: ...

    def say(self, text: str) -> None: ...


class Session:
    def __init__(self, options: Options, passes: Sequence[object], shaders: Shaders, watcher: Watcher) -> None:
        """`passes` are the parent's own copies, for their host sides."""
        self.options, self.passes, self.shaders, self.say = options, passes, shaders, watcher.say
        self._watcher = watcher
        self.outcome = Outcome(shaders=shaders.all, suppressions=options.suppressions)
        self.replacements = Replacements(options.replacements, shaders)
        self.lock = threading.RLock()
        """Guards the outcome and every device."""
        self.is_stopping = False
        self.offered_captures: set[int] = set()
        """The numbers of the commands that were captured, or refused with a reason."""

    def add(self, report: Report) -> None:
        shown = [line for line in report.logs if line.kind != watched.KIND]
        if shown and not self.options.keeps_logs:
            report = attrs.evolve(report, logs=[line for line in report.logs if line.kind == watched.KIND])
        new = [item for item in self.outcome.sum.add(report) if not self.outcome.is_suppressed(item)]
        if self.options.keeps_commands:
            self.outcome.note_faults(report.findings, self.options.keeps_commands)
        if shown or new:
            self._watcher(self.outcome, [*shown, *new])
        self.is_stopping |= self.options.stops_on_error and any(item.severity == "error" for item in new)
