"""The manual is true: its code runs, its commands parse or run, and its links lead somewhere."""

import re
import shlex
import shutil
from itertools import takewhile
from os import environ
from pathlib import Path

import pytest
from support import DATA, ROOT, command

from spvmod import binary, files
from spvmod.analysis.memory import locations
from spvmod.cli.main import COMMANDS, parse_arguments, parser_of
from spvmod.cli.options.pass_specs import resolve
from spvmod.edit.building import conversions
from spvmod.instrument.format import manifest
from spvmod.ir import values
from spvmod.reflection.extract import struct_layouts
from spvmod.runtime.inputs import packing
from spvmod.types import evaluate

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
# A prompt, variables, the command, and the lines up to the next prompt.
COMMAND = re.compile(r"(?m)^(\$ )?((?:\w+=\S+ +)*)(?:tools/dev +)?spvmod +(.*)(?=((?:\n(?!\$ ).*)*))")
FLAG = r"(?<![\w=-])--?[A-Za-z][a-z-]*"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def flags_of(name):
    return set(parser_of(name)._option_string_actions)


def check_command(line, variables, shown):
    """Parse a command, and run it if its inputs are there. `shown` is what the page says that it prints."""
    name, *words = takewhile(lambda word: word not in ("|", ">", "<", "&&"), shlex.split(line, comments=True))
    if re.search(r" \[-|\.\.\.", line):  # a synopsis
        assert set(re.findall(FLAG, line)) <= flags_of(name), line
        return
    if name in COMMANDS and "--help" not in words:
        arguments = vars(parse_arguments(name, words))
        inputs = [arguments[key] for key in ("shader", "file", "manifest", "records") if arguments.get(key)]
        inputs += arguments.get("paths", [])
        inputs += [word for word in arguments.get("program", []) if "." in word]  # a script, or ./program
        for spec in arguments.get("passes", ()):
            script = re.match(r"[^:]+\.py", spec)
            inputs += [script[0]] if script else []
            if not script or Path(script[0]).exists():
                resolve(spec)
        missing = [path for path in inputs if not Path(path).exists()]
        assert not any(path.startswith(("tests/", "examples/")) for path in missing), line
        if missing or name == "setup":
            assert not shown, f"nothing checks the output of {line}"
            return
    result = command(name, *words, env=environ | {"XDG_CACHE_HOME": str(Path.cwd() / "cache")} | variables)
    has_findings = name in ("run", "exec", "replay", "report") and result.returncode == 1 and result.stdout
    assert result.returncode == 0 or has_findings, f"{line}\n{result.stderr}"
    printed = (result.stdout + result.stderr).splitlines()
    for text in shown:  # `...` stands for what is left out, and for what varies
        pattern = ".*".join(map(re.escape, text.split("...")))
        assert any(re.fullmatch(pattern, other) for other in printed), f"{line}\n{result.stdout}lacks: {text}"


@pytest.mark.slow
@each_page
def test_the_code_and_commands_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(DATA, tmp_path / "tests/data")
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    assert 2 * len(BLOCK.findall(text)) == text.count("```"), "a block is indented or not closed, and would not be run"
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "python":
            # Padded, so that a traceback gives the line of the page.
            exec(compile("\n" * text.count("\n", 0, block.start(2)) + code, page, "exec"), namespace)
        elif language in ("", "sh", "console"):
            for prompt, variables, line, after in COMMAND.findall(code.replace("\\\n", "")):
                shown = list(filter(None, after.splitlines())) if prompt else []
                check_command(line, dict(item.split("=", 1) for item in variables.split()), shown)


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_and_paths_lead_somewhere(page):
    prose = prose_of(page)
    for link in re.findall(r"\]\((?!\w+://)([^)]+)\)", re.sub("`[^`]*`", "", prose)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link
    for path in re.findall(r"`((?:docs|examples|passes|spvmod|tests|tools)/[\w/-]*\.\w+)`", prose):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    assert f"[`{name}" in prose_of(ROOT / "docs/commands.md")
    documented = {"--help", *re.findall(FLAG, "".join(page.read_text(encoding="utf-8") for page in PAGES))}
    options = [action.option_strings for action in parser_of(name)._actions if action.option_strings]
    assert [spellings for spellings in options if documented.isdisjoint(spellings)] == []


def test_the_stated_limits_are_those_of_the_code():
    section = prose_of(ROOT / "docs/commands.md").partition("## Limits")[2]
    assert [int(figure.replace(",", "")) for figure in re.findall(r"\| (\d+(?:,\d+)*)", section)] == [
        files.MAX_FILE_BYTES >> 20,
        binary.MAX_INSTRUCTIONS,
        binary.MAX_BOUND,
        struct_layouts.MAX_MEMBERS,
        locations.MAX_DEPTH,
        values.MAX_VALUE_LENGTH,
        evaluate.MAX_ELEMENTS,
        conversions.MAX_CONVERTED_PARTS,
        manifest.MAX_BYTES >> 20,
        packing.MAX_BUFFER_BYTES,
    ]
