"""Only our lavapipe is used, though the system has one whose manifest has the same name."""

import os
import subprocess
import sys

import pytest

from spvmod.gpu import lavapipe
from spvmod.toolchain.programs import prefixes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="`spvmod setup` has lavapipe only for Linux")
COUNT_DEVICES = """import vulkan as vk
print(len(vk.vkEnumeratePhysicalDevices(vk.vkCreateInstance(vk.VkInstanceCreateInfo(), None))))"""


@pytest.fixture
def with_a_system_driver(tmp_path):
    ours = next(path for prefix in prefixes() for path in prefix.absolute().glob(lavapipe.MANIFESTS))
    library, folder = ours.parents[3] / "lib/libvulkan_lvp.so", tmp_path / "share/vulkan/icd.d"
    folder.mkdir(parents=True)
    (tmp_path / "system.so").write_bytes(library.read_bytes())
    (folder / ours.name).write_text(ours.read_text().replace(str(library), str(tmp_path / "system.so")))
    return os.environ | {"XDG_DATA_DIRS": str(tmp_path / "share"), "LD_LIBRARY_PATH": str(library.parent)}


def test_a_program_sees_one_device(with_a_system_driver, tmp_path):
    def count(variables):
        return int(subprocess.check_output([sys.executable, "-c", COUNT_DEVICES], env=variables))

    variables = lavapipe.with_lavapipe(with_a_system_driver, tmp_path)
    assert count(variables) == 1
    del variables["VK_LOADER_DRIVERS_SELECT"]
    assert count(variables) > 1
