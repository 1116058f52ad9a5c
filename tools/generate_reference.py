"""Write docs/reference.md from the docstrings of the public API: tools/dev python tools/generate_reference.py [--check]

Signatures are read from the source, so that the page does not depend on how a version of Python prints annotations.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
PACKAGES = ("spvmod", "spvmod.passes", "spvmod.runtime", "spvmod.reflection", "spvmod.clspv")
# The sections for the names in `spvmod` itself, by the package or module that defines them.
TOPICS = {
    "Modules and passes": "module pipeline target validation",
    "Instructions and types": "ir types",
    "Edits": "edit linking",
    "Analyses": "analysis reflection",
    "Probes and reports": "instrument command",
}
OTHERS = "Errors and other names"
INTRODUCTION = """<!-- Written by tools/generate_reference.py from the docstrings. Do not edit. -->

# Reference

Every public name, with its docstring. Names are in `spvmod` unless their section is called after a package.
A class lists what it adds to its public bases. Two large families are left out: an instruction's operands, which
`dir(instruction)` lists, and the Builder's method for each opcode, which `help` shows.
`spvmod.enums` has every enumeration of the SPIR-V grammar, in Khronos's spelling.
"""


@cache
def definitions(path: str) -> dict[tuple[str, int], ast.AST]:
    """The functions and classes of a file, by name and, for a function, by its first line."""
    found: dict[tuple[str, int], ast.AST] = {}
    for node in ast.walk(ast.parse(Path(path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.FunctionDef):
            found[node.name, min([node.lineno, *(item.lineno for item in node.decorator_list)])] = node
        elif isinstance(node, ast.ClassDef):
            found[node.name, 0] = node
    return found


def class_node(kind: type) -> ast.ClassDef:
    node = definitions(inspect.getfile(kind))[kind.__name__, 0]
    assert isinstance(node, ast.ClassDef)
    return node


def signature(name: str, function: Any) -> str:
    function = inspect.unwrap(getattr(function, "__func__", function))
    # The TypeManager's verbs take the arguments of the function that describes their type.
    describe = inspect.getclosurevars(function).nonlocals.get("describe")
    code = (describe or function).__code__
    node = definitions(code.co_filename)[code.co_name, code.co_firstlineno]
    assert isinstance(node, ast.FunctionDef)
    parameters = ast.unparse(node.args).replace("=", " = ")
    for receiver in "self", "cls":
        parameters = parameters.removeprefix(f"{receiver}, ") if parameters != receiver else ""
    result = f" -> {ast.unparse(node.returns)}" if node.returns and not describe else ""
    return f"{name}({parameters}){result.removesuffix(' -> None')}"


def paragraph(text: str | None) -> str:
    return " ".join((text or "").split())


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield from statements([*statement.body, *statement.orelse]) if isinstance(statement, ast.If) else [statement]


def members(kind: type) -> Iterator[tuple[str, str, str]]:
    """The name, heading and text of each public attribute that a class itself declares."""
    for statement, following in pairwise([*statements(class_node(kind).body), None]):
        target = getattr(statement, "target", None) or getattr(statement, "targets", [statement])[0]
        name = getattr(target, "id", None) or getattr(target, "name", "_")
        if name.startswith("_"):
            continue
        value = getattr(kind, name, None)
        is_text = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
        text = following.value.value if is_text else None  # type: ignore[union-attr]
        text = text or (value.__doc__ if isinstance(value, property) else None)
        if inspect.isroutine(value) and not isinstance(statement, ast.AnnAssign) and callable(value):
            yield name, signature(name, value), paragraph(value.__doc__)
        elif isinstance(statement, ast.FunctionDef):  # a property
            result = f": {ast.unparse(statement.returns)}" if statement.returns else ""
            yield name, name + result, paragraph(ast.get_docstring(statement) or getattr(value, "__doc__", None))
        elif isinstance(statement, ast.AnnAssign):
            fields = {field.name: field for field in getattr(kind, "__attrs_attrs__", ())}
            text = text or (fields[name].metadata.get("help") if name in fields else None)
            yield name, f"{name}: {ast.unparse(statement.annotation)}", paragraph(text)
        else:
            yield name, name, paragraph(text)


def class_lines(kind: type, public: set[Any]) -> Iterator[str]:
    bases = [base for base in kind.__mro__[1:] if base in public]
    own = [
        base
        for base in kind.__mro__
        if base.__module__.startswith("spvmod") and not any(issubclass(item, base) for item in bases)
    ]
    written = [base for base in own if any(getattr(item, "name", "") == "__init__" for item in class_node(base).body)]
    if written and "point" not in inspect.signature(written[0]).parameters:  # a Builder is made by its class methods
        yield f"`{kind.__name__}{signature('', written[0].__init__)}`\n"  # type: ignore[misc]
    if bases:
        yield f"A subclass of `{bases[0].__name__}`.\n"
    if text := ast.get_docstring(class_node(kind)):
        yield f"{text}\n"
    listed: dict[str, tuple[str, str]] = {}
    for base in own:
        for name, heading, text in members(base):
            listed.setdefault(name, (heading, text))
    # Members with one text, such as find_int and get_int, or with none, share a line.
    by_text: dict[str, list[str]] = {"": []}
    for heading, text in listed.values():
        by_text.setdefault(text, []).append(heading)
    for text, headings in by_text.items():
        yield from [f"- {joined(headings)}{f': {text}' if text else ''}"] if headings else ()
    yield from [""] if listed else ()


def joined(headings: list[str]) -> str:
    """Parameters that neighbours share are written once."""
    shown = []
    for heading, following in pairwise([*headings, ""]):
        name, bracket, parameters = heading.partition("(")
        shown.append(name if bracket and following.endswith(bracket + parameters) else heading)
    return ", ".join(f"`{heading}`" for heading in shown)


def topic_of(item: Any) -> str:
    home = item.__module__.split(".")[1]
    return next((title for title, homes in TOPICS.items() if home in homes.split()), OTHERS)


def page() -> str:
    packages = {name: import_module(name) for name in PACKAGES}
    public = {getattr(package, name) for package in packages.values() for name in package.__all__}
    sections: dict[str, list[str]] = {title: [] for title in (*TOPICS, *PACKAGES[1:], OTHERS)}
    seen = set()
    for title, package in packages.items():
        for name in sorted(package.__all__, key=lambda name: (name.lower(), name)):
            item = getattr(package, name)
            if item in seen or (item.__module__ == "spvmod.enums" and issubclass(item, Enum)):
                continue
            seen.add(item)
            lines = sections[topic_of(item) if title == "spvmod" else title]
            lines.append(f"### {name}\n")
            if inspect.isclass(item):
                lines += class_lines(item, public)
            else:
                lines += [f"`{signature(name, item)}`\n", *([f"{inspect.getdoc(item)}\n"] if item.__doc__ else [])]
    return "\n".join([INTRODUCTION, *(line for title, lines in sections.items() for line in (f"## {title}\n", *lines))])


def main() -> int:
    text = page()
    if "--check" not in sys.argv:
        PAGE.write_text(text, encoding="utf-8", newline="\n")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != text:
        print("docs/reference.md is out of date; run tools/generate_reference.py")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
