"""Runs the generated sequences whose seeds are given, on one queue. It prints each seed before its sequence."""

import sys

import vulkan as vk
from layer.sync import sequences
from layer.sync.scenes import Scene
from layer.vk_host import Host


class Player:
    def __init__(self, host, seed):
        self.host, self.scene, self.signals = host, Scene(host, f"seed {seed}"), {}
        self.buffers = [self.scene.buffer(f"{seed}.{at}", sequences.WORDS) for at in range(2)]

    def part(self, words):
        return self.buffers[words.buffer].part(4 * words.start, 4 * words.count)

    def dependency(self, masks):
        def fields(item):
            return dict(
                zip(("srcStageMask", "srcAccessMask", "dstStageMask", "dstAccessMask"), item.numbers(), strict=True)
            )

        parts = [(item, self.part(item.words)) for item in masks if item.words]
        ranged = [
            vk.VkBufferMemoryBarrier2(**fields(x), buffer=at.handle, offset=at.offset, size=at.size) for x, at in parts
        ]
        whole = [vk.VkMemoryBarrier2(**fields(item)) for item in masks if not item.words]
        return vk.VkDependencyInfo(pMemoryBarriers=whole or None, pBufferMemoryBarriers=ranged or None)

    def submit(self, commands=None, fence=None, **fields):
        listed = [vk.VkCommandBufferSubmitInfo(commandBuffer=commands.handle)] if commands else None
        vk.vkQueueSubmit2(self.host.queue, 1, [vk.VkSubmitInfo2(pCommandBufferInfos=listed, **fields)], fence)

    def play(self, items):
        """Each item is a batch of its own."""
        for time, item in enumerate(items):
            if getattr(item, "way", "event") == "event":
                with self.host.commands(submissions=0) as commands:
                    self.record(commands, time, item, items)
                self.submit(commands)
            else:
                self.synchronize(time, item)
        vk.vkQueueWaitIdle(self.host.queue)

    def record(self, commands, time, item, items):
        match item:
            case sequences.Command(_, "TRANSFER", None, target):
                commands.fill(self.part(target), 0)
            case sequences.Command(_, "TRANSFER", source, target):
                commands.copy(self.part(source), self.part(target))
            case sequences.Command(_, _, source, target):
                places = source.start, source.stride, target.start, target.stride
                self.scene.move(
                    commands, self.buffers[source.buffer], self.buffers[target.buffer], places, source.count
                )
            case sequences.Barrier(_, masks):
                vk.vkCmdPipelineBarrier2(commands.handle, self.dependency(masks))
            case sequences.Signal():
                self.signals[time] = vk.vkCreateEvent(self.host.device, vk.VkEventCreateInfo(), None)
                for wait in (x for x in items if isinstance(x, sequences.Wait) and x.signal == time):
                    vk.vkCmdSetEvent2(commands.handle, self.signals[time], self.dependency([wait.masks]))
            case sequences.Wait(_, _, signal, masks):
                dependency = self.dependency([masks])
                vk.vkCmdWaitEvents2(commands.handle, 1, [self.signals[signal]], [dependency])

    def synchronize(self, time, item):
        device = self.host.device
        match item:
            case sequences.Signal(_, "fence"):
                self.signals[time] = vk.vkCreateFence(device, vk.VkFenceCreateInfo(), None)
                self.submit(fence=self.signals[time])
            case sequences.Wait(_, "fence", signal):
                vk.vkWaitForFences(device, 1, [self.signals[signal]], True, 1 << 40)
            case sequences.Signal(_, _, stages):
                self.signals[time] = vk.vkCreateSemaphore(device, vk.VkSemaphoreCreateInfo(), None)
                mask = sum(map(sequences.STAGES.get, stages))
                self.submit(
                    pSignalSemaphoreInfos=[vk.VkSemaphoreSubmitInfo(semaphore=self.signals[time], stageMask=mask)]
                )
            case sequences.Wait(_, _, signal, masks):
                wait = vk.VkSemaphoreSubmitInfo(semaphore=self.signals[signal], stageMask=masks.numbers()[2])
                self.submit(pWaitSemaphoreInfos=[wait])


if __name__ == "__main__":
    made = Host()
    for number in map(int, sys.argv[1:]):
        print("seed", number, flush=True)
        Player(made, number).play(sequences.playable(number))
