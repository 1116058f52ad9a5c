"""Holding each draw against its index and vertex buffers, by the rule in gpu/vertex_bounds.py.

Indexes and indirect arguments are only known on the device. There a job looks through them before the render pass, and
returns the first draw that goes too far.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence

import attrs

from spvmod.command import Resource
from spvmod.gpu.images import FORMATS, block_bytes
from spvmod.gpu.vertex_bounds import DrawRange, IndexBuffer, VertexStream, vertex_faults
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.findings import Finding
from spvmod.instrument.report.report import Report
from spvmod.layer.channel.messages import words_of
from spvmod.layer.commands import jobs
from spvmod.layer.commands.describing import resource_of
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.jobs import Job
from spvmod.layer.commands.submission import Run, Submission
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.state.regions import Bytes
from spvmod.layer.state.vertices import Fetch, Fetching

_LARGEST = 0xFFFFFFFF
# What the job returns: the run's position; count, instances, first, vertex offset and first instance; the first index
# that leads outside, and how many do.
_FAULT = struct.Struct("=4Ii3I")
_FAULT_WORDS = _FAULT.size // 4
_MOST_FAULTS = 1 << 14


@attrs.define
class _Draws:
    """Those of one submission."""

    findings: dict[Run, list[Finding]] = attrs.Factory(dict)
    faults: range | None = None
    part: int = 0


def _resource(region: Bytes, type: str) -> Resource:
    return resource_of(region.buffer, type=type, offset=region.offset, size=region.size)


def _streams(state: Fetching, variant: Variant) -> list[VertexStream]:
    """An attribute that the shader does not take is not fetched, and a null buffer gives zeros."""
    if variant not in state.memo:
        extents: dict[int, int] = {}
        for item in state.input.attributes if state.input else ():
            if item.location in variant.input_locations and 0 < item.format < len(FORMATS):
                extents[item.binding] = max(
                    extents.get(item.binding, 0), item.offset + block_bytes(FORMATS[item.format])
                )
        state.memo[variant] = [
            VertexStream(
                resource=_resource(region, "vertex_buffer"),
                stride=state.strides.get(number, 0),
                extent=extent,
                divisor=binding.divisor if binding.is_per_instance else None,
            )
            for number, extent in extents.items()
            if (region := state.buffers.get(number)) and state.input and (binding := state.input.bindings.get(number))
        ]
    return state.memo[variant]  # type: ignore[return-value]


def _vertex_stage(run: Run) -> Variant | None:
    return next((variant for variant in run.call.variants if variant.stage == "vertex"), None)


def _halves(address: int) -> tuple[int, int]:
    return address & _LARGEST, address >> 32


def _address(region: Bytes | None) -> int:
    return region.buffer.address + region.offset if region and region.buffer.address else 0


class VertexBounds(Follower):
    def begin(self, submission: Submission) -> None:
        submission.state[self] = _Draws()

    def _draws(self, submission: Submission) -> _Draws:
        return submission.state[self]  # type: ignore[return-value]

    def run(self, submission: Submission, run: Run) -> None:
        if not (isinstance(fetch := run.call.fetch, Fetch) and run.is_chosen and (variant := _vertex_stage(run))):
            return
        if not (variant.shader and variant.shader.is_selected):
            return
        streams, is_indexed = _streams(fetch.state, variant), "Indexed" in run.call.name
        if (is_indexed and not fetch.state.indexes) or not (streams or is_indexed):
            return
        if run.call.name == "vkCmdDraw":
            count, instances, first, first_instance = words_of(run.call.arguments)
            draw = DrawRange(count=count, instances=instances, first=first, first_instance=first_instance)
            if found := list(vertex_faults(draw, streams)):
                self._draws(submission).findings[run] = found
        elif not self._add_job(submission, run, fetch, streams, is_indexed):
            submission.gaps.append(Gap("some draws' indexes or arguments could not be read on the device", "limit"))

    def _add_job(
        self, submission: Submission, run: Run, fetch: Fetch, streams: Sequence[VertexStream], is_indexed: bool
    ) -> bool:
        state, draws, arguments = fetch.state, self._draws(submission), words_of(run.call.arguments)
        if draws.faults is None and (region := submission.region("vertex faults", 1 + _FAULT_WORDS * _MOST_FAULTS)):
            draws.faults, draws.part = region, submission.drain(region.start, len(region) - 1)
        regions = [state.indexes] * is_indexed + [x for x in (fetch.indirect, fetch.count) if x]
        if not (draws.faults and submission.has_job_point and all(map(_address, regions))):
            return False
        size = 4 + is_indexed
        if fetch.indirect:
            source, stride = _address(fetch.indirect), arguments[3] // 4
            count = min(arguments[2], (fetch.indirect.size // 4 - size) // max(stride, 1) + 1)
        else:
            listed = (
                memoryview(fetch.multi_draws).cast("I")
                if "Multi" in run.call.name
                else [x & _LARGEST for x in arguments]
            )
            source, stride, count = (
                submission.records.address_of(submission.add_words(listed)),
                size,
                len(listed) // size,
            )
        index_bytes = state.index_bytes * is_indexed
        per_instance = [word for x in streams if x.divisor is not None for word in (min(x.length, _LARGEST), x.divisor)]
        plan = [
            *(len(submission.runs) - 1, stride, *_halves(_address(fetch.count))),
            *(
                index_bytes,
                *_halves(_address(state.indexes)),
                state.indexes.size // index_bytes if state.indexes and index_bytes else 0,
            ),
            *(state.restarts, min([_LARGEST, *(x.length for x in streams if x.divisor is None)])),
            *(len(draws.faults) - 1, len(per_instance) // 2, *per_instance),
        ]
        target = submission.records.address_of(draws.faults.start)
        submission.jobs.append(Job(jobs.CHECK_DRAWS, max(0, count), source, target, submission.add_words(plan)))
        return True

    def finished(self, submission: Submission) -> Mapping[Run | None, Report]:
        draws, gaps = self._draws(submission), []
        if draws.faults:
            for position, *fields in _FAULT.iter_unpack(words := submission.returned[draws.part]):
                draws.findings[submission.runs[position]] = list(_explained(submission.runs[position], *fields))
            if len(words) == len(draws.faults) - 1:
                gaps.append(Gap(f"more than {_MOST_FAULTS:,} draws of one submission went past their buffers"))
        reports: dict[Run | None, Report] = {None: Report(gaps=gaps)} if gaps else {}
        for run, found in draws.findings.items():
            variant = _vertex_stage(run)
            assert variant and variant.shader
            module = {"module": variant.shader.number, "module_name": variant.shader.hash}
            reports[run] = Report(findings=[attrs.evolve(item, **module) for item in found])  # type: ignore[arg-type]
        return reports


def _explained(
    run: Run, count: int, instances: int, first: int, vertex_offset: int, first_instance: int, index: int, outside: int
) -> Iterator[Finding]:
    fetch, variant = run.call.fetch, _vertex_stage(run)
    assert isinstance(fetch, Fetch) and variant
    state, indexes = fetch.state, None
    draw = DrawRange(
        count=count, instances=instances, first=first, first_instance=first_instance, vertex_offset=vertex_offset
    )
    if state.indexes and "Indexed" in run.call.name:
        length = state.indexes.size // state.index_bytes
        indexes = IndexBuffer(
            resource=_resource(state.indexes, "index_buffer"), values=[index] * bool(outside), length=length
        )
    for finding in vertex_faults(draw, _streams(state, variant), indexes):
        yield attrs.evolve(finding, count=outside) if indexes and "vertex" in finding.values else finding
