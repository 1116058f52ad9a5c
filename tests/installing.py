"""The project as a user gets it: built, and installed away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT


def run(*arguments, **options):
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(tmp_path, origin="wheel"):
    """Returns the folder that it is in, and an environment in which `python -S` imports it from there."""
    source, site, pip = tmp_path / "source", tmp_path / "site", [sys.executable, "-m", "pip", "-q"]
    # A copy, since building leaves folders behind.
    for name in "spvmod", "passes":
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, source)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "--no-gpg-sign", "-m", "t"],
        ):
            run("git", *step, cwd=source, env=environment)
        requirement = f"git+{source.as_uri()}"
    run(*pip, "install", "--no-deps", "--no-compile", "--target", site, requirement)
    assert {path.relative_to(source) for path in (source / "spvmod").rglob("*.*")} <= {
        path.relative_to(site) for path in site.rglob("*")
    }
    # Without the site module, the editable install's hook is never loaded, but the dependencies can be imported.
    dependencies = os.path.dirname(os.path.dirname(pytest.__file__))
    return site, {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), dependencies])}
