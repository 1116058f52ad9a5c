"""The reference page is what tools/generate_reference.py makes of today's docstrings."""

import runpy

from support import ROOT

import spvmod

PAGE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_the_page_is_current():
    made = runpy.run_path(str(ROOT / "tools/generate_reference.py"))["page"]()
    assert made.splitlines() == PAGE.splitlines(), "run tools/generate_reference.py"


def test_every_public_name_has_a_docstring_and_a_section():
    names = [name for name in spvmod.__all__ if getattr(spvmod, name).__module__ != "spvmod.enums"]
    assert [name for name in names if not getattr(spvmod, name).__doc__ or f"\n### {name}\n" not in PAGE] == []


def test_a_generated_method_shows_its_real_parameters():
    assert "- `find_int`, `get_int(width: int = 32, signed: bool = False)`" in PAGE


def test_a_property_shows_its_own_text_and_not_that_of_python():
    assert "- `module`: The Module that holds the instruction." in PAGE
    assert "attrgetter" not in PAGE
