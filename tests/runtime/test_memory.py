"""A full heap and a lost device. lavapipe has neither, so its answers are changed on their way to the runtime."""

import os
import subprocess
import sys

from support import compiled

SHADER = "layout(binding = 0) buffer Data { uint v[]; }; void main() { v[5] = 1; }"
# The device's process imports this as it starts.
MISHAPS = """
import sys
if "spvmod.runtime.driver.main" in sys.orig_argv:
    from spvmod.runtime.driver import api, logical
    class Library:
        waits = allocations = 0
        def __getattr__(self, name):
            return getattr(real, name)
        def vkGetPhysicalDeviceMemoryProperties(self, physical, found):
            real.vkGetPhysicalDeviceMemoryProperties(physical, found)
            found.memoryTypes[1], found.memoryHeaps[1] = found.memoryTypes[0], found.memoryHeaps[0]
            found.memoryTypeCount = found.memoryHeapCount = 2
            found.memoryTypes[1].heapIndex = 1
        def vkGetBufferMemoryRequirements(self, device, buffer, needed):
            real.vkGetBufferMemoryRequirements(device, buffer, needed)
            needed.memoryTypeBits = 3
        def vkAllocateMemory(self, device, info, allocator, memory):
            if info.memoryTypeIndex == 0:
                return real.VK_ERROR_OUT_OF_DEVICE_MEMORY
            copy = api.new("VkMemoryAllocateInfo", allocationSize=info.allocationSize)
            return real.vkAllocateMemory(device, copy, allocator, memory)
        def vkQueueWaitIdle(self, queue):
            real.vkQueueWaitIdle(queue)
            self.waits += 1
            return real.VK_ERROR_DEVICE_LOST if self.waits == 2 else 0
    real = api.lib
    api.lib = logical.lib = Library()
"""


def test_another_heap_is_tried_and_findings_survive_a_lost_device(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(MISHAPS)
    script = f"""if True:
        from spvmod import passes, runtime
        try:
            runtime.dispatch({compiled(SHADER)!r}, passes=[passes.CheckBounds()], buffers={{"v": [0]}}, device="cpu")
        except runtime.DeviceLostError as error:
            print(error.report.findings[0].kind, error)"""
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert output.startswith(b"buffer-bounds the device was lost") and b"index 5, length 1" in output
