"""What a notebook shows, read back by an HTML parser."""

from html.parser import HTMLParser

import numpy
from support import SAMPLES, glsl

import spvmod
from spvmod import passes, runtime

HOSTILE = "<img src=x onerror=alert(1)>&amp;\x1b"


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_text_from_a_module_stays_text():
    module = glsl("layout(binding = 3) buffer B { float v[]; } b; void main() { b.v[1] = 2; }")
    binding = spvmod.reflect(module).bindings[0]
    binding.variable.name = binding.layout.declaration.name = HOSTILE
    binding.layout.declaration.set_member_name(0, HOSTILE)
    module.entry_points[0].set_operand("name", HOSTILE)
    for page in (Page(module), Page(spvmod.reflect(module))):
        assert "table" in page.tags and "img" not in page.tags
        assert HOSTILE.replace("\x1b", "\\x1b") in page.texts
    assert {"storage_buffer", "write", "float32[]"} <= set(Page(spvmod.reflect(module)).texts)
    assert any("OpStore" in text for text in Page(module).texts)


def test_every_sample_shows_its_entry_points():
    for path in SAMPLES[::3]:
        reflection = spvmod.reflect(spvmod.load(path))
        assert {f"Entry point {item.name}" for item in reflection.entry_points} <= set(Page(reflection).texts)


def test_a_result_shows_its_arrays_pictures_and_findings():
    source = f"""layout(binding = 0) buffer B {{ float v[]; }}; layout(location = 0) out vec4 color;
        void main() {{ color = vec4(v[int(gl_FragCoord.x)]); }} // {HOSTILE[:-1]}"""
    with runtime.Device("cpu") as device:
        inputs = {"size": (4, 2), "buffers": {"B": numpy.ones(2, "f4")}}
        checked = device.draw(glsl(source, "frag"), passes=[passes.CheckBounds()], **inputs)
        unchecked = device.draw(glsl(source, "frag"), **inputs)
    text = "".join(Page(checked).texts)
    assert all(part in text for part in ("float32[2][4][4]", "[buffer-bounds]", "faulty pixels"))
    assert HOSTILE[:-1] in text and checked._repr_html_().count("<img") == 2
    assert HOSTILE[:-1] in "".join(Page(checked.report).texts) and "img" not in Page(checked.report).tags
    assert "nothing was checked" in "".join(Page(unchecked).texts)


def test_a_long_report_keeps_its_end():
    report = spvmod.Report(gaps=[spvmod.Gap(f"gap {at}") for at in range(5000)])
    texts = Page(report).texts
    assert "(3,001 lines are left out)" in texts and texts[-1] == str(report.verdict())
