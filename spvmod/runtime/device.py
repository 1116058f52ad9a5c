"""An open device."""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import attrs

from spvmod.errors import UsageError
from spvmod.files import StrPath
from spvmod.gpu import capture_files
from spvmod.gpu.capture import Capture
from spvmod.module import Pass
from spvmod.runtime.captures.inputs import CapturedInputs
from spvmod.runtime.captures.recording import recorded
from spvmod.runtime.captures.replayed import ReplayResult, captured_source, completed, replay_request
from spvmod.runtime.execute.pipelines import Launch
from spvmod.runtime.execute.programs import Program, ProgramRequest, Programs, StageSource
from spvmod.runtime.execute.running import Run
from spvmod.runtime.execute.shaders import Loader, Shader
from spvmod.runtime.graphics.drawing import Drawing, DrawOptions
from spvmod.runtime.inputs import arguments
from spvmod.runtime.inputs.matching import Inputs
from spvmod.runtime.inputs.resources import BoundInputs
from spvmod.runtime.process.session import Session, every_wish
from spvmod.runtime.process.transfers import Job
from spvmod.runtime.resident import DeviceBuffer, DeviceImage
from spvmod.runtime.result import Result
from spvmod.toolchain.sources import SourceOptions
from spvmod.validation import ValidationOptions

Values = Mapping[Any, Any] | None
Binder = Callable[[Program], BoundInputs]


class Device:
    """A Vulkan device in another process, which keeps its pipelines, buffers and images between calls.

    `device` is "gpu", "cpu" or part of a name; by default SPVMOD_DEVICE, or else the best there is. With
    `subgroup_size`, every shader runs with subgroups of that size. Use it in a `with` block, or call `close`.

    After a crash or a time limit, the next call starts a new process, and the buffers and images that were on the
    device are lost. Threads may share a Device, and take turns.
    """

    def __init__(self, device: str | None = None, *, subgroup_size: int | None = None) -> None:
        arguments.check_subgroup_size(subgroup_size)
        if not isinstance(device, str | None):
            raise UsageError(f"device takes gpu, cpu or part of a name, not {device!r}")
        self._wanted, self._subgroup_size = device, subgroup_size
        self._lock, self._loader, self._programs = threading.RLock(), Loader(), Programs()
        self._session: Session | None = None
        self._is_closed = False
        self._commands = itertools.count(1)
        self._start()

    def _start(self) -> None:
        """This and `_open` are what the device of a single call does differently."""
        self._live_session()

    def _open(self, session: Session) -> None:
        session.open(every_wish())

    def _live_session(self) -> Session:
        if self._is_closed:
            raise UsageError("the device has been closed")
        if self._session is None or not self._session.is_alive:
            if self._session is not None:
                self._finalizer.detach()
                self._session.child.stop()
            self._session = session = Session(self._wanted, self._subgroup_size, self._lock)
            self._finalizer: Any = weakref.finalize(self, session.abandon)
            try:
                self._open(session)
            except BaseException:
                session.abandon()
                raise
        return self._session

    @property
    def name(self) -> str:
        with self._lock:
            return (self._session or self._live_session()).device.name

    @property
    def subgroup_size(self) -> int:
        """The size that was chosen, or else the device's usual one."""
        with self._lock:
            return (self._session or self._live_session()).effective_subgroup_size

    def close(self) -> None:
        """Release the device, with all that is on it."""
        self._close()

    def _close(self) -> str:
        with self._lock:
            self._is_closed, self._loader, self._programs = True, Loader(), Programs()
            return self._session.close() if self._session else ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Device {self._session.device.name if self._session else ''}{', closed' * self._is_closed}>"

    def buffer(self, contents: Any) -> DeviceBuffer:
        """Put the bytes of an array on the device. A call that is given the buffer changes it in place."""
        with self._lock:
            return DeviceBuffer(self._live_session(), contents)

    def image(self, contents: Any) -> DeviceImage:
        """Keep an array or an Image on the device. A call that is given the image changes it in place."""
        with self._lock:
            return DeviceImage(self._live_session(), contents)

    def dispatch(
        self,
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
        timeout: float | None = 60,
        validate: bool | ValidationOptions = True,
        defines: Mapping[str, object] | None = None,
        include_dirs: Sequence[StrPath] = (),
        undefined: Iterable[Any] = (),
        capture: StrPath | None = None,
    ) -> Result:
        """Run a compute shader. Neither the caller's module nor its arrays are changed.

        `shader` is a Module, bytes, source text, or the path of a binary, assembly or source file. Source is compiled
        with `defines` and `include_dirs`, as by `spvmod.load`. `passes` are applied to a copy, which spirv-val judges
        after each unless `validate` is false.

        `buffers` and `images` are by binding name or (set, binding), with a list for an array of descriptors. A buffer
        is an array, or a dictionary by member name. `push` is by member name, and `spec` by id or name. An array or
        dictionary given for a pointer is uploaded, and its address passed. `undefined` lists the keys of buffers and
        images whose first contents the shader must not rely on, for CheckUninitialized. `capture` is a folder to save
        the dispatch in, for `replay`.

        Every one of `repeat` dispatches starts from the same contents. `timeout` is the seconds allowed for compiling
        and for each dispatch. A wrong input raises UsageError, an invalid module ValidationError, and a missing
        feature, a crash or a hang DeviceError.
        """
        counts = arguments.groups_from(groups)
        with self._lock:
            sources = self._load([("compute", shader, entry)], SourceOptions(defines, include_dirs))
            request, bind = self._binder(
                self._request(sources, passes, spec, validate), buffers, images, push, undefined
            )
            return self._run(request, bind, self._launch(counts, repeat, capture=capture), timeout)

    def draw(
        self,
        shader: Shader,
        *,
        size: Iterable[int],
        vertex: Shader | None = None,
        tessellation_control: Shader | None = None,
        tessellation_evaluation: Shader | None = None,
        geometry: Shader | None = None,
        task: Shader | None = None,
        mesh: Shader | None = None,
        passes: Iterable[Pass] = (),
        buffers: Values = None,
        images: Values = None,
        push: Values = None,
        spec: Values = None,
        vertices: Any = None,
        indices: Any = None,
        instances: int = 1,
        topology: str | None = None,
        groups: int | Iterable[int] | None = None,
        attachments: Values = None,
        depth: Any = False,
        blend: Any = None,
        layers: int | None = None,
        views: int | None = None,
        entry: str | Mapping[str, str] | None = None,
        repeat: int = 1,
        timeout: float | None = 60,
        validate: bool | ValidationOptions = True,
        defines: Mapping[str, object] | None = None,
        include_dirs: Sequence[StrPath] = (),
        undefined: Iterable[Any] = (),
    ) -> Result:
        """Draw with the fragment shader `shader` into a picture whose `size` is (width, height).

        Without a vertex or mesh shader, each pixel is drawn once. With a vertex shader, `vertices` is their number (3
        by default) or arrays by the name or location of each input, and `indices` may choose among them. With a mesh
        shader, `groups` is the number of workgroups. The passes are applied to every stage.

        Each output has an attachment that starts as zeros, unless `attachments` gives an image for it by name or
        location. `depth` is True for a depth test, or an image to start from. `blend` is a Blend or a name such as
        `add` or `alpha`, for all outputs or in a dictionary for some. With `layers`, the attachments are layered, and
        the shaders choose the layer. With `views` they are too, and multiview draws into each.

        `entry` names the fragment shader's
        entry point, or is a dictionary by stage. The other arguments are those of `dispatch`.
        """
        stages = {"vertex": vertex, "geometry": geometry, "task": task, "mesh": mesh, "fragment": shader}
        stages |= {"tessellation_control": tessellation_control, "tessellation_evaluation": tessellation_evaluation}
        given = arguments.draw_stages(stages, entry)
        extent = arguments.size_from(size)
        if vertex is None and not (vertices is None and indices is None and topology is None and instances == 1):
            raise UsageError("vertices, indices, instances and topology are for a draw with a vertex shader")
        if mesh is None and groups is not None:
            raise UsageError("groups is for a draw with a mesh shader")
        if layers is not None and views is not None:
            raise UsageError("a draw has either layers or views, not both")
        layers = None if layers is None else arguments.count_from("layers", layers, 1)
        counts = None if mesh is None else arguments.groups_from(1 if groups is None else groups)
        with self._lock:
            sources = self._load(given, SourceOptions(defines, include_dirs))
            request, bind = self._binder(
                self._request(sources, passes, spec, validate), buffers, images, push, undefined
            )
            options = DrawOptions(
                size=extent,
                vertices=vertices,
                indices=indices,
                instances=arguments.count_from("instances", instances, 0) if given[1:] else layers or 1,
                topology=topology,
                attachments=arguments.mapping_from("attachments", attachments),
                depth=False if depth is None else depth,
                blend=blend,
                layers=layers,
                views=None if views is None else arguments.count_from("views", views, 1),
            )
            request = attrs.evolve(request, is_layered=layers is not None)
            return self._run(request, bind, self._launch(counts, repeat), timeout, options)

    def replay(
        self,
        capture: StrPath,
        *,
        passes: Iterable[Pass] = (),
        shader: Shader | None = None,
        entry: str | None = None,
        repeat: int = 1,
        timeout: float | None = 60,
        validate: bool | ValidationOptions = True,
        defines: Mapping[str, object] | None = None,
        include_dirs: Sequence[StrPath] = (),
    ) -> ReplayResult:
        """Run the dispatch that was saved in the folder `capture`, from the contents that it had then.

        `shader` takes the place of the captured one, and has to fit its layout. The rest is as for `dispatch`.
        """
        loaded = capture if isinstance(capture, Capture) else capture_files.load(capture)
        with self._lock:
            given = [] if shader is None else [("compute", shader, entry)]
            replacement = next(iter(self._load(given, SourceOptions(defines, include_dirs))), None)
            return self._replay(loaded, [captured_source(loaded, replacement)], passes, validate, repeat, timeout)

    def _replay(
        self,
        capture: Capture,
        sources: Sequence[StageSource],
        passes: Iterable[Pass],
        validate: bool | ValidationOptions,
        repeat: int,
        timeout: float | None,
    ) -> ReplayResult:
        with self._lock:
            session, made = self._live_session(), list[CapturedInputs]()
            session.check_subgroup_size(session.subgroup_size or capture.subgroup_size)
            request = replay_request(self._request(list(sources), passes, None, validate), capture)

            def bind(program: Program) -> CapturedInputs:
                made[:] = [CapturedInputs(capture, program, session)]
                return made[0]

            how = {name: getattr(capture, name) for name in ("base_group", "subgroup_size", "full_subgroups")}
            result = self._run(request, bind, self._launch(capture.groups, repeat, **how), timeout)
            return completed(result, made[0], session.subgroup_size)

    def _load(self, stages: list[arguments.GivenStage], options: SourceOptions) -> list[StageSource]:
        if wrong := [entry for _, _, entry in stages if not isinstance(entry, str | None)]:
            raise UsageError(f"entry takes the name of an entry point, not {wrong[0]!r}")
        return [
            StageSource(stage, self._loader.load(shader, options._replace(stage=stage, entry_point=entry)), entry)
            for stage, shader, entry in stages
        ]

    def _request(
        self, sources: list[StageSource], passes: Iterable[Pass], spec: Values, validate: bool | ValidationOptions
    ) -> ProgramRequest:
        return ProgramRequest(
            sources=sources,
            passes=arguments.list_from("passes", passes, "passes"),
            spec=arguments.mapping_from("spec", spec),
            target=attrs.evolve(self._live_session().target, gives_sizes=True, gives_shadows=True),
            validation=arguments.validation_from(validate),
        )

    def _launch(self, groups: tuple[int, ...] | None, repeat: int, **options: Any) -> Launch:
        repeat = arguments.count_from("repeat", repeat, 1)
        return Launch(number=next(self._commands), groups=groups, repeat=repeat, **options)

    def _binder(
        self, request: ProgramRequest, buffers: Values, images: Values, push: Values, undefined: Iterable[Any]
    ) -> tuple[ProgramRequest, Binder]:
        """The request with what is undefined in its target, and a function that binds the caller's values."""
        given = [arguments.mapping_from(*pair) for pair in (("buffers", buffers), ("images", images), ("push", push))]
        keys = arguments.list_from("undefined", undefined, "the keys of buffers")

        def bind(program: Program) -> Inputs:
            inputs = Inputs(program, *given)
            inputs.mark_undefined(keys)
            if program.uses_pointers:
                inputs.add_pointees(list(self._live_session().addressed.values()))
            return inputs

        if keys:  # only the program can tell which bindings hold them
            slots = Inputs(self._programs.get(request), *given).mark_undefined(keys)
            request = attrs.evolve(request, target=attrs.evolve(request.target, undefined_buffers=slots))
        return request, bind

    def _run(
        self,
        request: ProgramRequest,
        bind: Binder,
        launch: Launch,
        timeout: float | None,
        draw: DrawOptions | None = None,
    ) -> Result:
        """Where the log loses lines, and no pass has set its size, the run is undone and repeated with a larger one."""
        arguments.check_timeout(timeout)
        program = self._programs.get(request)
        while True:
            inputs = bind(program)
            drawing = Drawing(program, inputs, draw) if draw else None
            with Job(self._live_session(), timeout) as job:
                run = Run(job, program, inputs, launch, drawing)
                with recorded(run, launch.capture):
                    run.perform()
                    if size := run.needed_log_size:
                        target = attrs.evolve(request.target, log_size=size)
                        program = self._programs.get(attrs.evolve(request, target=target))
                    if program.log_words <= run.program.log_words:
                        return run.result(list(request.passes))
                    run.undo()
