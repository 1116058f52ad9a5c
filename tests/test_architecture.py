"""The layers of docs/architecture.md, and the list of public names. Run as a script to write that list."""

import ast
import inspect
import subprocess
import sys
from collections import defaultdict
from enum import EnumType
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType

import spvmod

ROOT = Path(__file__).resolve().parent.parent
SURFACE = ROOT / "tests" / "public-surface.txt"
LAYERS = [
    "errors causes text display files binary hlsl target command",
    "grammar enums",
    "ir",
    "types",
    "toolchain validation pipeline module",
    "analysis",
    "clspv reflection",
    "edit",
    "linking",
    "instrument",
    "passes",
    "gpu",
    "runtime",
    "layer",
    "cli __main__ pytest_plugin",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
FILES = {
    ".".join((package, *path.relative_to(ROOT / folder).with_suffix("").parts)): path
    for package, folder in (("spvmod", "spvmod"), ("spvmod.passes", "passes"))
    for path in (ROOT / folder).rglob("*.py")
}


def imports(name):
    """What a file imports from spvmod: the module's full name, the name that it takes from it, and the line."""
    for node in ast.walk(ast.parse(FILES[name].read_text())):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
            if source.startswith("spvmod."):
                yield from ((source, alias.name, node.lineno) for alias in node.names)


def test_imports_go_down_the_layers_and_form_no_circle():
    graph = {}
    for name in FILES.keys() - {"spvmod.__init__"}:
        others = {f"{source}.{item}" if f"{source}.{item}" in FILES else source for source, item, _ in imports(name)}
        for other in others:
            assert RANK[other.split(".")[1]] <= RANK[name.split(".")[1]], f"{name} imports {other}"
        graph[name] = others
    TopologicalSorter(graph).prepare()


def test_a_package_imports_only_the_public_names_and_the_inner_api_of_another():
    """INNER_API, in a package's __init__.py, lists the modules in it that other packages may import.

    A package without that list is open as a whole, except for the passes.
    """
    for name, path in FILES.items():
        for source, item, line in imports(name):
            package = import_module(".".join(source.split(".")[:2]))
            if name.startswith(f"{package.__name__}."):
                continue
            inner = f"{source}.{item}.".removeprefix(f"{package.__name__}.")
            listed = getattr(package, "INNER_API", () if package is spvmod.passes else None)
            is_open = listed is None or any(inner.startswith(f"{module}.") for module in listed)
            is_public = item in (*spvmod.__all__, *getattr(package, "__all__", ()))
            assert is_public or (is_open and not item.startswith("_")), f"{path}:{line}: {item}"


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


def test_the_public_surface_is_the_listed_one():
    listed, present = set(SURFACE.read_text().splitlines()), set(surface())
    assert not listed - present, "programs may use these: give the changelog an upgrade step, and run this file"
    assert not present - listed, "if these are meant to be public, run this file as a script"


if __name__ == "__main__":
    SURFACE.write_text("".join(f"{line}\n" for line in sorted(set(surface()))))
