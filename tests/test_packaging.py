import sys

import pytest
from installing import install, run
from support import DATA, ROOT

import spvmod


def test_the_generated_files_are_current():
    run(sys.executable, ROOT / "tools/generate.py", "--check")


def test_the_tour_runs_from_any_folder(tmp_path):
    assert "valid" in run(sys.executable, ROOT / "examples/type_manager_tour.py", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_main_job_runs_outside_the_checkout(tmp_path, origin):
    site, environment = install(tmp_path, origin)
    job = ["rewrite", DATA / "slang/typed_loads.spv", "-o", "typed.spv", "-p", "user-type"]
    run(sys.executable, "-S", site / "bin/spvmod", *job, cwd=tmp_path, env=environment)
    assert "SPV_GOOGLE_user_type" in spvmod.load(tmp_path / "typed.spv").extensions
