"""A user's code type-checks against the installed wheel, and their mistakes do not."""

import re
import shutil
import subprocess
import sys

import pytest
from installing import install, run
from support import DATA, ROOT


@pytest.mark.slow
def test_a_users_script_against_the_wheel(tmp_path):
    site, environment = install(tmp_path)
    for name in "py.typed", "__init__.pyi", "enums.pyi", "edit/building/opcodes.pyi", "ir/operands.pyi":
        assert (site / "spvmod" / name).exists()
    work = shutil.copytree(ROOT / "tests/typed", tmp_path / "work")
    # mypy takes PYTHONPATH for installed packages, so it reads the types only because of py.typed.
    mypy = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "user_script.py", "wrong_calls.py"]
    result = subprocess.run(mypy, cwd=work, env=environment, capture_output=True, text=True)
    found = re.findall(r"(?m)^(.*?):(\d+): error: .*\[([a-z-]+)\]$", result.stdout)
    lines = enumerate((work / "wrong_calls.py").read_text().splitlines(), 1)
    planted = [("wrong_calls.py", str(number), line.partition("  # ")[2]) for number, line in lines if "  # " in line]
    assert set(found) == set(planted), result.stdout + result.stderr

    printed = run(sys.executable, "-S", "user_script.py", DATA / "kernels/saxpy.spv", cwd=work, env=environment)
    assert printed == "[('buffer-bounds', 1), ('large', 205)] 256 100.0\n"
