"""What a replay asks for, and what it leaves behind."""

from typing import Any

import attrs

from spvmod.errors import UsageError
from spvmod.gpu.capture import Capture
from spvmod.gpu.fitting import fit
from spvmod.module import load
from spvmod.passes import ExtractEntryPoint  # type: ignore[import-not-found]
from spvmod.runtime.captures.comparing import Difference, Tolerance, differences
from spvmod.runtime.captures.contents import Contents, Views
from spvmod.runtime.captures.inputs import CapturedInputs
from spvmod.runtime.captures.relocation import relocate_pointers
from spvmod.runtime.execute.programs import ProgramRequest, StageSource
from spvmod.runtime.execute.shaders import LoadedShader
from spvmod.runtime.result import Result


@attrs.frozen(kw_only=True, eq=False)
class Replay:
    """How a capture was run, which is enough to run it so again, and what came of it."""

    capture: Capture
    request: ProgramRequest
    subgroup_size: int | None
    local_size: tuple[int, ...]
    views: Views
    contents: Contents


@attrs.frozen(kw_only=True, eq=False)
class ReplayResult(Result):
    """`buffers` has each buffer twice: as one array by (set, binding), and as the shader's members by name."""

    _replay: Replay = attrs.field(repr=False)

    @property
    def has_outputs(self) -> bool:
        """False if the program or the device died before the captured dispatch had finished."""
        return self._replay.capture.is_finished

    def differences(self, *, rtol: float | None = None, atol: float = 0) -> list[Difference]:
        """Where the buffers and images differ from what the captured dispatch left in them.

        Floats are compared as by numpy.isclose. By default `rtol` is 2e-3, 1e-5 and 1e-14 for 16, 32 and 64 bits.
        """
        replay = self._replay
        if not self.has_outputs:
            raise UsageError("the captured dispatch never finished, so the capture has no outputs to compare with")
        return list(
            differences(replay.views, replay.contents, Contents.captured(replay.capture), Tolerance(rtol, atol))
        )

    def assert_matches(self, *, rtol: float | None = None, atol: float = 0) -> None:
        """Raise AssertionError if there are `differences`, or if a check found an error or the run was incomplete."""
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self.report.verdict().passes:
            raise AssertionError(
                f"the replay was not clean:\n{attrs.evolve(self.report, logs=[], blocks=[], counts=[])}"
            )
        if found := self.differences(rtol=rtol, atol=atol):
            raise AssertionError("\n".join(["the replay differs from its capture:", *map(str, found)]))

    def _listed(self, arrays: dict[Any, Any]) -> dict[Any, Any]:
        return {key: value for key, value in arrays.items() if isinstance(key, str)}


def captured_source(capture: Capture, replacement: StageSource | None) -> StageSource:
    """The captured shader, or a replacement that fits its layout."""
    name, module = capture.command.shaders[0].entry_point, load(capture.code)
    if replacement:
        original, module = module, replacement.shader.module.copy()
        if replacement.entry is not None:
            ExtractEntryPoint(name=replacement.entry)(module)
        fit(module, original, name, push_end=len(capture.command.push_bytes))
    return StageSource("compute", LoadedShader(module), name)


def replay_request(request: ProgramRequest, capture: Capture) -> ProgramRequest:
    has_mirrors = any(item.written for item in capture.spans) or any(item.written for item in capture.images)
    return attrs.evolve(
        request,
        passes=[*request.passes, relocate_pointers],
        spec=capture.command.shaders[0].specialization,
        target=attrs.evolve(request.target, follows_memory=has_mirrors),
        may_be_invalid=True,
    )


def completed(result: Result, inputs: CapturedInputs, subgroup_size: int | None) -> ReplayResult:
    """The result of a run of these inputs, with their contents."""
    replay = Replay(
        capture=inputs.capture,
        request=inputs.program.request,
        subgroup_size=subgroup_size,
        local_size=inputs.program.stages[0].stage.local_size or (1, 1, 1),
        views=(views := Views(inputs)),
        contents=(contents := Contents.left_in(inputs)),
    )
    fields: dict[str, Any] = {str(field.alias): getattr(result, field.name) for field in attrs.fields(Result)}
    fields |= {"buffers": views.buffers(contents), "images": views.images(contents)}
    return ReplayResult(**fields, replay=replay)
