"""The layers of docs/architecture.md, and the promise that public names stay. Run as a script to list new names."""

import ast
import inspect
import subprocess
import sys
from collections import defaultdict
from enum import EnumType
from importlib import import_module
from pathlib import Path
from types import FunctionType

import spvmod

ROOT = Path(__file__).resolve().parent.parent
SURFACE = ROOT / "tests" / "public-surface.txt"
LAYERS = [
    *(
        "errors text display files binary hlsl target command",
        "grammar enums",
        "ir",
        "types",
        "toolchain validation pipeline module",
    ),
    *(
        "analysis",
        "clspv reflection",
        "edit",
        "linking",
        "instrument",
        "passes",
        "gpu",
        "runtime",
        "layer",
        "cli __main__",
    ),
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
FILES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "spvmod").rglob("*.py")}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("spvmod"):
            for alias in node.names:
                full = f"{node.module}.{alias.name}"
                yield full if full in FILES else node.module


def test_imports_go_down_the_layers_and_form_no_circle():
    graph = {name: set(imported(path)) & set(FILES) for name, path in FILES.items() if name != "spvmod.__init__"}
    for name, others in graph.items():
        for other in others:
            assert RANK[other.split(".")[1]] <= RANK[name.split(".")[1]], f"{name} imports {other}"
    while leaves := [name for name, others in graph.items() if not others & set(graph)]:
        for name in leaves:
            del graph[name]
    assert not graph


def test_a_package_imports_only_the_public_names_and_the_inner_api_of_another():
    """INNER_API, in a package's __init__.py, lists the modules in it that other packages may import."""
    for name, path in FILES.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if not isinstance(node, ast.ImportFrom) or not (node.module or "").startswith("spvmod."):
                continue
            package = import_module(".".join(node.module.split(".")[:2]))
            for alias in node.names if not f"{name}.".startswith(f"{package.__name__}.") else ():
                inner = f"{node.module}.{alias.name}.".removeprefix(f"{package.__name__}.")
                is_open = not hasattr(package, "INNER_API") or any(inner.startswith(f"{x}.") for x in package.INNER_API)
                is_public = alias.name in (*spvmod.__all__, *getattr(package, "__all__", ()))
                assert is_public or (is_open and not alias.name.startswith("_")), f"{path}:{node.lineno}: {alias.name}"


def underscore_attributes(path):
    """The names that a file's classes define, and every underscore attribute that it uses."""
    defined, used = set(), []
    for node in ast.walk(ast.parse(path.read_text())):
        for item in node.body if isinstance(node, ast.ClassDef) else ():
            targets = getattr(item, "targets", [getattr(item, "target", item)])
            defined |= {getattr(target, "id", getattr(target, "name", None)) for target in targets}
        if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("_"):
            if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
                defined.add(node.attr)
            used.append(node)
    return defined, used


def test_no_package_uses_an_underscore_attribute_of_another():
    found = {name: underscore_attributes(path) for name, path in FILES.items()}
    own = defaultdict(lambda: {"_replace", "_asdict", "_fields", "_make", "_exit"})  # documented by Python itself
    for name, (defined, _) in found.items():
        own[name.split(".")[1]] |= defined
    for name, (_, used) in found.items():
        for node in used:
            assert node.attr in own[name.split(".")[1]], f"{FILES[name]}:{node.lineno}: {node.attr}"


def test_stock_passes_use_only_public_names():
    for path in (ROOT / "passes").rglob("*.py"):
        assert set(imported(path)) <= {"spvmod", "spvmod.enums"}, path
        for node in ast.walk(ast.parse(path.read_text())):
            is_private = isinstance(node, ast.Attribute) and node.attr.startswith("_") and node.attr != "_replace"
            assert not is_private or ast.unparse(node.value) == "self", f"{path}:{node.lineno}"


def test_reflecting_imports_no_optional_or_slow_package():
    script = "import spvmod, sys; spvmod.reflect(spvmod.load(sys.argv[1])).to_dict(); print(*sys.modules)"
    sample = ROOT / "tests/data/kernels/saxpy.spv"
    loaded = subprocess.run([sys.executable, "-c", script, sample], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "vulkan", "rich", "rattler", "subprocess"} & set(loaded.split())


def parameters(title, function):
    """A line for each parameter, so that one may be added but none removed, renamed, moved or made required."""
    try:
        listed = [item for item in inspect.signature(function).parameters.values() if item.name != "self"]
    except ValueError:
        return
    for position, item in enumerate(listed):
        where = position if item.kind == item.POSITIONAL_OR_KEYWORD else item.kind.name.lower()
        yield f"{title}({item.name} @ {where}{'' if item.default is item.empty else ', optional'})"


def surface():
    for package in ("spvmod", "spvmod.passes", "spvmod.runtime", "spvmod.reflection", "spvmod.clspv"):
        for name in import_module(package).__all__:
            item, title = getattr(import_module(package), name), f"{package}.{name}"
            yield title
            if item.__module__ == "spvmod.enums" or (inspect.isclass(item) and issubclass(item, Exception)):
                continue
            yield from () if isinstance(item, EnumType) else parameters(title, item)
            yield from members(title, item) if inspect.isclass(item) else ()


def members(title, kind):
    """Those that a class adds to its public bases. The Builder's opcode methods are pinned by their generated stub."""
    inherited = [base for base in kind.__mro__[1:] if base in (spvmod.Instruction, spvmod.Type, tuple, int)]
    for name in dir(kind):
        member = inspect.getattr_static(kind, name, None)
        is_inherited = any(member is inspect.getattr_static(base, name, base) for base in inherited)
        if name.startswith("_") or is_inherited or getattr(member, "__module__", "") == "spvmod.edit.building.opcodes":
            continue
        yield f"{title}.{name}"
        if isinstance(member, FunctionType | classmethod | staticmethod):
            yield from parameters(f"{title}.{name}", getattr(kind, name))


def is_inherited(line):
    """Whether it is an attribute that a kind of instruction once had of its own, and now has from Instruction."""
    owner, _, name = line.removeprefix("spvmod.").partition(".")
    return spvmod.Instruction in getattr(getattr(spvmod, owner, None), "__mro__", ()) and hasattr(
        spvmod.Instruction, name
    )


def test_the_public_surface_is_the_listed_one():
    listed, present = set(SURFACE.read_text().splitlines()), set(surface())
    gone = {line for line in listed - present if not is_inherited(line)}
    assert not gone, "programs written against a release may use these"
    assert not present - listed, "if these are meant to be public for good, run this file as a script"


if __name__ == "__main__":
    listed = SURFACE.read_text().splitlines() if SURFACE.exists() else []
    SURFACE.write_text("".join(f"{line}\n" for line in sorted({*listed, *surface()})))
