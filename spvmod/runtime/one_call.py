"""`dispatch`, `draw` and `replay`, which open a Device for a single call."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from spvmod.files import StrPath
from spvmod.gpu import capture_files
from spvmod.module import Pass
from spvmod.runtime.captures.replayed import ReplayResult
from spvmod.runtime.device import Device, Values
from spvmod.runtime.execute.shaders import Shader
from spvmod.runtime.process.session import Session
from spvmod.runtime.result import Result
from spvmod.validation import ValidationOptions


class _DeviceForOneCall(Device):
    """It starts when it is first needed, and enables only what the one pipeline requires."""

    def _start(self) -> None:
        pass

    def _open(self, session: Session) -> None:
        pass

    def with_last_messages(self, result: Result) -> Result:
        return attrs.evolve(result, messages=result.messages + self._close())


def dispatch(
    shader: Shader,
    *,
    passes: Iterable[Pass] = (),
    buffers: Values = None,
    images: Values = None,
    push: Values = None,
    spec: Values = None,
    groups: int | Iterable[int] = (1, 1, 1),
    entry: str | None = None,
    repeat: int = 1,
    device: str | None = None,
    timeout: float | None = 60,
    validate: bool | ValidationOptions = True,
    subgroup_size: int | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[StrPath] = (),
    undefined: Iterable[Any] = (),
    capture: StrPath | None = None,
) -> Result:
    """Run a compute shader on a device that is opened for this call alone. See `Device` and `Device.dispatch`."""
    with _DeviceForOneCall(device, subgroup_size=subgroup_size) as opened:
        result = opened.dispatch(
            shader,
            passes=passes,
            buffers=buffers,
            images=images,
            push=push,
            spec=spec,
            groups=groups,
            entry=entry,
            repeat=repeat,
            timeout=timeout,
            validate=validate,
            defines=defines,
            include_dirs=include_dirs,
            undefined=undefined,
            capture=capture,
        )
        return opened.with_last_messages(result)


def draw(
    shader: Shader, *, size: Iterable[int], device: str | None = None, subgroup_size: int | None = None, **options: Any
) -> Result:
    """Draw on a device that is opened for this call alone. `options` are the other arguments of `Device.draw`."""
    with _DeviceForOneCall(device, subgroup_size=subgroup_size) as opened:
        return opened.with_last_messages(opened.draw(shader, size=size, **options))


def replay(
    capture: StrPath, *, device: str | None = None, subgroup_size: int | None = None, **options: Any
) -> ReplayResult:
    """Run a captured dispatch on a device that is opened for this call alone. `options` are those of `Device.replay`.

    By default the subgroup size is the one that the captured pipeline required, if it required one.
    """
    loaded: Any = capture_files.load(capture)
    with Device(device, subgroup_size=subgroup_size or loaded.subgroup_size) as opened:
        return opened.replay(loaded, **options)
