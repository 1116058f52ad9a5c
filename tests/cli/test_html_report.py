"""The page of `--html`, as a real browser builds and draws it."""

import json
import re
import shutil
import subprocess
from html import unescape

import attrs
import numpy
import pytest
from PIL import Image
from support import DATA, command

import spvmod
from spvmod import passes, runtime
from spvmod.cli.output.html_report import Timeline, html_report
from spvmod.command import Command, Resource
from spvmod.instrument.report.findings import CommandCount

HOSTILE = '</td></pre></title><script>document.title="owned"</script><img src=x onerror="alert(1)">&amp;\u202e'
SHOWN = HOSTILE.replace("\u202e", "\\u202e")
SOURCE = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i > 1000)
        return;
    target[i] = source[i] * 6; // %s
}"""


def page_of(name):
    """A real report, as if its kernel had run 200 times and failed in the 137th and the last."""
    buffers = {(0, 0): numpy.ones(252, "float32"), (0, 1): numpy.ones(256, "float32")}
    checks = [passes.Coverage(), passes.CheckBounds()]
    report = runtime.dispatch(SOURCE % name, passes=checks, buffers=buffers, groups=(4, 1, 1)).report
    resource = Resource(name=name, set=0, binding=0, offset=0, size=1008, whole_size=1024)
    commands = [
        Command(
            number=at + 1,
            name="vkCmdDispatch",
            sizes=(4, 1, 1),
            labels=(f"layer {at // 50}", name)[: 2 if at % 50 > 29 else 1],
            pipeline=name,
            resources=(resource,),
            push_constants={name: 6},
        )
        for at in range(200)
    ]
    (finding,) = report.findings
    finding = attrs.evolve(finding, command=commands[136], resource=resource, commands=CommandCount(2, 200))
    report = attrs.evolve(report, findings=[finding], gaps=[spvmod.Gap(name, "limit")])
    report = attrs.evolve(report, line_times={finding.file: {6: 10, 9: 30}}, command_times={1: 60, 2: 15, 51: 25})
    timeline = Timeline(commands, left_out=5000, faults={commands[199]: {"buffer-bounds"}, commands[0]: {"nan"}})
    return html_report(report, f"./simulate {name}", report.verdict(), timeline)


@pytest.fixture(scope="module")
def page():
    return page_of(HOSTILE)


def browse(path, *options):
    browser = shutil.which("chromium")
    assert browser, "these tests need chromium on PATH"
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={path.parent / 'profile'}", *offline]
    return subprocess.run([browser, *flags, *options, path.as_uri()], capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_a_browser_shows_hostile_text_as_text_and_every_link_leads_somewhere(page, tmp_path):
    # The page forbids scripts. Without that line, an injected one would run, and so does the one that asks questions.
    questions = """<script>onload = () => {
        const all = selector => [...document.querySelectorAll(selector)];
        const texts = selector => all(selector).map(item => item.textContent);
        document.body.textContent = JSON.stringify({
            title: document.title,
            active: all("script, img, link, iframe, [onerror], [src]").length,
            links: all("a").map(link => Boolean(document.querySelector(link.getAttribute("href")))),
            marked: texts("#findings tr.error td"),
            faulty: texts(".command.error > summary"),
            visible: all(".command.error").map(item => item.checkVisibility()),
            commands: all(".command").length,
            open: texts("#commands details[open] > summary b"),
            runs: texts("#source td.bar, #source td.never"),
            overflow: document.documentElement.scrollWidth > innerWidth,
        });
    }</script>"""
    unguarded, guards = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page)
    (tmp_path / "page.html").write_text(unguarded + questions, encoding="utf-8")
    dom = browse(tmp_path / "page.html", "--dump-dom", "--window-size=600,800")
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dom)[1]))
    assert (guards, seen["title"], seen["active"]) == (1, f"spvmod: ./simulate {SHOWN}", 1)
    assert seen["links"] and all(seen["links"])
    assert seen["marked"] == [f"    target[i] = source[i] * 6; // {SHOWN}"]
    assert seen["faulty"] == [f'{number}, vkCmdDispatch(4, 1, 1) of "{SHOWN}" buffer-bounds' for number in (137, 200)]
    assert (seen["commands"], seen["visible"]) == (200, [True, True])
    assert seen["open"] == ["layer 2", SHOWN, "layer 3", SHOWN]
    assert (seen["runs"].count("never"), seen["runs"].count("256") > 2, seen["overflow"]) == (1, True, False)


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "is_dark"), [(0, True), (1, False)])
def test_the_page_follows_the_colour_scheme(page, tmp_path, scheme, is_dark):
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    shot = tmp_path / "shot.png"
    browse(tmp_path / "page.html", f"--screenshot={shot}", f"--blink-settings=preferredColorScheme={scheme}")
    brightness = numpy.asarray(Image.open(shot).convert("L"))
    assert (numpy.median(brightness) < 64) == is_dark
    assert brightness.max() - brightness.min() > 190  # the text stands out


def test_a_long_run_says_how_many_commands_are_not_listed(page):
    assert "5,000 more commands" in page
    assert "<script" not in page and "<img" not in page


def test_time_is_shown_as_shares_by_line_command_and_label(page):
    assert re.findall(r">([\d.]+)%</td><th>(\d+)<", page) == [("25.0", "6"), ("75.0", "9")]
    assert re.findall(r"([\d.]+)% of the time", page) == ["75.0", "75.0", "60.0", "15.0", "25.0", "25.0", "25.0"]


@pytest.mark.slow
def test_run_writes_the_page(tmp_path):
    shader, inputs = DATA / "kernels/saxpy.comp", ("-b", "x=iota:250", "-b", "y=ones:256", "--push", "a=2")
    result = command("run", shader, "-p", "check-bounds", *inputs, "--html", tmp_path / "run.html")
    text = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert (result.returncode, '<p class="verdict error">1 error</p>' in text, 'id="commands"' in text) == (
        1,
        True,
        False,
    )
