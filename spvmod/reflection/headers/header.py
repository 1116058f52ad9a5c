"""Writing the whole header: binding numbers, specialization ids, locations, and a struct for each block."""

from spvmod.enums import StorageClass
from spvmod.module import Module
from spvmod.reflection.compare.fingerprints import interface_fingerprint
from spvmod.reflection.extract.reflector import reflection_of
from spvmod.reflection.headers.identifiers import Scope, comment, identifier, words_of
from spvmod.reflection.headers.structs import ASSERT, Structs
from spvmod.reflection.model.layouts import Layout
from spvmod.reflection.model.resources import Binding, InlineBlock
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import Stage, declared_blocks
from spvmod.reflection.model.vocabulary import with_dims

_PREAMBLE = f"""
#include <stddef.h>
#include <stdint.h>

#ifndef {ASSERT}
#if defined(__cplusplus)
#define {ASSERT}(condition) static_assert(condition, #condition)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define {ASSERT}(condition) _Static_assert(condition, #condition)
#else
#define {ASSERT}(condition) extern char spvmod_static_assert[(condition) ? 1 : -1]
#endif
#endif
"""


def c_header(module: Module | Reflection, prefix: str = "shader") -> str:
    """A header for C99 and C++11 or newer. Each type and macro in it starts with `prefix`, macros in upper case."""
    return _Header(header_prefix(prefix)).text(reflection_of(module))


def header_prefix(text: str) -> str:
    """The identifier that stands for a prefix. Headers can be included together if these differ in more than case."""
    return identifier(text, "shader").rstrip("_")


class _Header:
    def __init__(self, prefix: str) -> None:
        self._prefix, self._scope = prefix, Scope()
        self._lines: list[str] = []
        self._structs = Structs(prefix, self._scope, self._lines)
        self._variables = Scope()
        self._written: set[object] = set()

    def text(self, reflection: Reflection) -> str:
        guard = self._scope.claim(f"{self._prefix.upper()}_SPVMOD_H")
        self._lines += [comment("Written by spvmod from a shader's reflection. Edits will be lost.")]
        self._lines += [f"#ifndef {guard}", f"#define {guard}", _PREAMBLE]
        self._macro("FINGERPRINT", f'"{interface_fingerprint(reflection)}"')
        for stage in reflection.entry_points:
            self._stage(stage, is_only=len(reflection.entry_points) == 1)
        if reflection.spec_constants:
            self._heading("Specialization constants. Sizes in this header hold for the values shown.")
        for constant in reflection.spec_constants:
            name = words_of(constant.name, f"constant{constant.spec_id}")
            self._macro(f"{name}_SPEC_ID", constant.spec_id, f"{constant.type} = {constant.value}")
        for binding in reflection.bindings:
            self._binding(binding)
        for block in reflection.push_constants:
            self._push_constants(block)
        others: list[Layout] = []
        for stage in reflection.entry_points:
            others += [block.layout for block in declared_blocks(stage, StorageClass.ShaderRecordBufferKHR)]
            others += [layout for access in stage.resource_heap_accesses for layout in access.layouts]
        for layout in (*others, *reflection.pointees):
            self._layout(layout, "struct")
        for problem in reflection.problems:
            self._heading(f"Not worked out: {problem}")
        return "\n".join([*self._lines, "", "#endif", ""])

    def _heading(self, text: str) -> None:
        self._lines += ["", comment(text)]

    def _macro(self, name: str, value: object, remark: str = "") -> None:
        name = self._scope.claim(f"{self._prefix}_{name}".upper())
        self._lines.append(f"#define {name} {value}" + f" {comment(remark)}" * bool(remark))

    def _stage(self, stage: Stage, is_only: bool) -> None:
        self._heading(f"Entry point {stage.name}: {stage.stage}")
        owner = "" if is_only else f"{words_of(stage.name, 'entry')}_{words_of(stage.stage, 'stage')}_"
        for axis, size in zip("XYZ", stage.local_size or (), strict=False):
            self._macro(f"{owner}LOCAL_SIZE_{axis}", size)
        for axis, spec_id in zip("XYZ", stage.local_size_spec_ids or (), strict=False):
            if spec_id is not None:
                self._macro(f"{owner}LOCAL_SIZE_{axis}_SPEC_ID", spec_id)
        # The host meets only these: vertex attributes, and colour attachments.
        for item in {"vertex": stage.inputs, "fragment": stage.outputs}.get(stage.stage, ()):
            if item.location is not None:
                name = words_of(item.name, f"location{item.location}")
                self._macro(f"{owner}{name}_LOCATION", item.location, item.format or item.type_name)

    def _binding(self, binding: Binding) -> None:
        name = words_of(binding.name, f"set{binding.set}_binding{binding.binding}")
        name += self._variables.claim(name.upper())[len(name) :]  # so that its macros share one number
        self._heading(f"{name}: {with_dims(binding.type or 'unknown', binding.dims)}")
        self._macro(f"{name}_SET", binding.set)
        self._macro(f"{name}_BINDING", binding.binding)
        if binding.dims and binding.count is not None:
            self._macro(f"{name}_COUNT", binding.count)
        if binding.layout:
            self._layout(binding.layout, name)

    def _push_constants(self, block: InlineBlock) -> None:
        self._heading("Push constants. The struct starts at byte 0, and the range to push at OFFSET.")
        if block.offset is not None and block.size is not None:
            self._macro("PUSH_CONSTANT_OFFSET", block.offset)
            self._macro("PUSH_CONSTANT_SIZE", block.size)
        self._layout(block.layout, words_of(block.name, "push_constants"))

    def _layout(self, layout: Layout, fallback: str) -> None:
        if layout.declaration in self._written:
            return
        self._written.add(layout.declaration)
        name = words_of(layout.declaration.name, fallback)
        if layout.size is None:
            self._heading(f"The module does not decide the layout of {name}, so it has no struct here.")
            return
        self._structs.struct(name, layout.members, layout.size)
        # C++ has no flexible array members, so a runtime array gets its offset, its stride and its element's type.
        for at, member in enumerate(layout.members):
            if member.dims[:1] == (None,):
                element = self._structs.array(member, 1)
                array = f"{name}_{words_of(member.name, f'member{at}')}"
                self._heading(f"The runtime array {array}: {with_dims(member.type_name, member.dims)}")
                self._macro(f"{array}_OFFSET", member.offset)
                if element:
                    self._macro(f"{array}_STRIDE", element.size)
                    alias = self._scope.claim(f"{self._prefix}_{array}_element")
                    self._lines.append(f"typedef {element.declare(alias)};")
                    self._lines.append(f"{ASSERT}(sizeof({alias}) == {member.array_stride});")
