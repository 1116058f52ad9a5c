"""Answering the layer, and watching the records of its devices while the program runs."""

import os
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from spvmod.errors import FileError
from spvmod.files import write_files
from spvmod.instrument.report import watched
from spvmod.instrument.report.findings import Finding, LogLine
from spvmod.layer import protocol
from spvmod.layer.devices import ADDRESS_RANGES, Device
from spvmod.layer.outcome import Outcome
from spvmod.layer.protocol import Kind, Reply, Request
from spvmod.layer.shaders import Shader, Shaders

_PATIENCE_SECONDS = 1
Watcher = Callable[[Shader, Finding | LogLine], None]


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


class Server:
    """Each connection gets a thread. One lock guards the devices and the outcome; passes run outside it."""

    def __init__(self, path: Path, shaders: Shaders, watcher: Watcher, dump_folder: str | None) -> None:
        self._shaders, self._watcher, self._dump_folder = shaders, watcher, dump_folder
        self._dumped: set[Shader] = set()
        self._outcome = Outcome()
        self._devices: dict[int, Device] = {}
        self._held: deque[tuple[float, Shader, Finding | LogLine]] = deque()
        self._lock = threading.Lock()
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen(socket.SOMAXCONN)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        # When this ends, the listener closes, so that the layer is refused and does not wait for ever.
        with self._listener, suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection:
            try:
                protocol.send(connection, self._answer(protocol.receive(connection)))
            except ConnectionError:  # the program has ended
                pass
            except Exception as error:  # the program carries on, and the report must not look clean
                self._outcome.warn(f"something ran unchecked, as the layer got no answer: {error!r}", is_gap=True)

    def _answer(self, request: Request) -> Reply:
        if request.kind == Kind.MODULE:
            return self._exchange(self._devices[request.token], request.payload)
        with self._lock:
            if request.kind == Kind.DEVICE:
                device = Device(request)
                self._devices[device.token] = device
                self._outcome.devices.append(device.name)
            else:
                device = self._devices[request.token]
                self._note(device, request)
            return device.reply()

    def _exchange(self, device: Device, original: bytes) -> Reply:
        shader = self._shaders.rewritten(original, device.driver)
        with self._lock:
            code = device.code_for(shader)
        self._dump(shader, code)
        return Reply(number=shader.number, payload=code)

    def _dump(self, shader: Shader, after: bytes) -> None:
        if self._dump_folder is None or shader in self._dumped:
            return
        self._dumped.add(shader)
        stem = os.path.join(self._dump_folder, shader.hash)
        try:
            write_files({f"{stem}.before.spv": shader.code, f"{stem}.after.spv": after})
        except FileError as error:
            self._outcome.warn(str(error))

    def _note(self, device: Device, request: Request) -> None:
        handle, numbered = request.handle, self._shaders.by_number
        match request.kind:
            case Kind.SET_LAYOUT:
                device.set_layouts[handle] = request.descriptor_counts
            case Kind.PIPELINE_LAYOUT:
                device.pipeline_layouts[handle] = [device.set_layouts.get(item, {}) for item in request.handles]
            case Kind.SHADER_MODULE | Kind.SHADER_OBJECT:
                device.shaders.pop(handle, None)
                if shader := numbered.get(request.detail):
                    device.shaders[handle] = shader
                    if request.kind == Kind.SHADER_OBJECT:
                        device.use(shader, [device.set_layouts.get(item, {}) for item in request.handles])
            case Kind.PIPELINE:
                self._note_pipeline(device, request)
            case Kind.NAME:
                for shader in device.named(handle, request.detail) if request.detail else [numbered.get(handle)]:
                    if shader and request.text:
                        shader.names[request.text] = None
            case Kind.REFUSED:
                numbered[handle].reason = f"the driver refused it, with VkResult {request.result}"
            case Kind.TABLE_FULL:
                text = f"device addresses were not checked while more than {ADDRESS_RANGES:,} buffers had one"
                self._outcome.warn(text, is_gap=True)
            case Kind.LAST_COPY:
                device.needs_last_copy = False
            case Kind.CLOSED:
                self._retire(device)

    def _note_pipeline(self, device: Device, request: Request) -> None:
        layout, *stages = request.handles
        found = [*map(device.shaders.get, stages[::2]), *map(self._shaders.by_number.get, stages[1::2])]
        device.pipelines[request.handle] = shaders = [shader for shader in found if shader]
        for shader in shaders:
            device.use(shader, device.pipeline_layouts.get(layout, []))
        if request.result < 0 and not request.handle and not all(shader.reason for shader in shaders):
            hashes = ", ".join(shader.hash for shader in shaders)
            self._outcome.warn(
                f"a pipeline with {hashes} failed with VkResult {request.result}; "
                "if it works in a plain run, leave its modules out with --skip"
            )

    def _read_news(self, device: Device) -> None:
        """Findings and watched values are in the report too. They wait for a moment, so that a program that is about
        to end does not show them twice."""
        if device.live is None:
            return
        news: list[Finding | LogLine] = [*device.live.new_findings()]
        with suppress(FileError):  # a shader has overwritten the log, and the outcome will say so
            news += device.live.new_lines()
        for item in news:
            if isinstance(item, LogLine) and item.kind != watched.KIND:
                self._watcher(*device.traced(item))
            else:
                self._held.append((time.monotonic() + _PATIENCE_SECONDS, *device.traced(item)))

    def _retire(self, device: Device) -> None:
        self._read_news(device)
        self._outcome.add(device)
        del self._devices[device.token]

    def poll(self) -> None:
        """Show what is new, and read the devices of processes that have ended for the last time."""
        with self._lock:
            for device in list(self._devices.values()):
                if _is_running(device.process):
                    self._read_news(device)
                else:
                    self._retire(device)
            while self._held and self._held[0][0] <= time.monotonic():
                self._watcher(*self._held.popleft()[1:])

    def finish(self) -> Outcome:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        with self._lock:
            for device in list(self._devices.values()):
                if _is_running(device.process):
                    text = f"process {device.process} outlived the program; what it does from now on is not reported"
                    self._outcome.warn(text, is_gap=True)
                self._retire(device)
            self._outcome.shaders = list(self._shaders.by_number.values())
        return self._outcome
