"""Giving a program another shader in place of one of its modules."""

from collections.abc import Mapping

from spvmod.errors import SpvmodError
from spvmod.gpu.fitting import fit
from spvmod.layer.rewrite.shaders import Shader, Shaders
from spvmod.layer.state.descriptors import TYPES
from spvmod.layer.state.pipelines import PipelineLayout
from spvmod.module import load


class Replacements:
    def __init__(self, codes: Mapping[str, bytes], shaders: Shaders) -> None:
        """`codes` are by the beginning of the hash of the module that each stands in for."""
        self._codes, self._shaders = codes, shaders
        self.unused = dict.fromkeys(codes)
        self.refusals: dict[tuple[str, str], None] = {}
        """The hash of each module that stayed, and why."""

    def __call__(self, shader: Shader, entry_point: str, layout: PipelineLayout) -> Shader:
        """The replacement is a module of its own, with its own hash, findings and captures."""
        start = next((start for start in self._codes if shader.hash.startswith(start)), None)
        if start is None:
            return shader
        self.unused.pop(start, None)
        bindings = {
            (number, binding): (TYPES.get(item.type, "other"), item.count)
            for number, found in enumerate(layout.sets)
            for binding, item in (found.bindings.items() if found else ())
        }
        try:
            replacement = load(self._codes[start])
            fit(replacement, load(shader.code), entry_point, layout=bindings, push_end=layout.push_end)
        except SpvmodError as error:
            self.refusals[shader.hash, str(error)] = None
            return shader
        made = self._shaders.of(replacement.to_bytes(byte_order="little"))
        made.names, made.replaces = shader.names | made.names, shader.hash
        return made
