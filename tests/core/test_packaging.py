import os
import shutil
import subprocess
import sys

import pytest
from support import DATA, ROOT

import spvmod


def run(*arguments, **options):
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_generated_files_are_current():
    run(sys.executable, ROOT / "tools/generate.py", "--check")


def test_the_tour_runs_from_any_folder(tmp_path):
    assert "valid" in run(sys.executable, ROOT / "examples/type_manager_tour.py", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_main_job_runs_outside_the_checkout(tmp_path, origin):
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
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), dependencies])}
    job = ["rewrite", DATA / "slang/typed_loads.spv", "-o", "typed.spv", "-p", "user-type"]
    run(sys.executable, "-S", site / "bin/spvmod", *job, cwd=tmp_path, env=environment)
    assert "SPV_GOOGLE_user_type" in spvmod.load(tmp_path / "typed.spv").extensions
