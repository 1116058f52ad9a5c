"""The whole-program benchmark runs and prints its table. No time is judged."""

import re
import subprocess
import sys

import pytest
from support import ROOT


@pytest.mark.slow
def test_the_benchmark_times_a_program_beside_a_gpu_av_that_loaded(plain, host):
    program = f"{host} device=1.0 module={plain.shader('words[0] = words[index];', version=(1, 0))} run"
    variables = plain.variables | {"VK_INSTANCE_LAYERS": ""}
    command = [sys.executable, ROOT / "tools/benchmark.py", "--rounds=1", "--program", program]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert re.search(r"run` \| 1 \| [\d.]+ m?s( \| [\d.]+x){3} \|", done.stdout), done.stdout + done.stderr
