"""Bank conflicts in shared memory, as a GPU with 32 banks and subgroups of 32 would have them, on any device.

spvmod exec -p examples/tools/bank_conflicts.py:BankConflicts -- ./program
"""

from collections import Counter, defaultdict

from spvmod import Builder, BuiltIn, Command, Instrumenter, Module, Op, Recorded, StorageClass


class BankConflicts:
    def __call__(self, module: Module) -> None:
        probes = Instrumenter(module)
        for access in probes.instructions(Op.Load, Op.Store):
            if access.pointer.result_type.storage_class == StorageClass.Workgroup:
                at = Builder.before(access)
                group, lane = at.builtin(BuiltIn.WorkgroupId), at.builtin(BuiltIn.LocalInvocationIndex)
                probes.trace(at, "shared", group=group, lane=lane, offset=probes.byte_offset(at, access.pointer))

    def on_command(self, command: Command, recorded: Recorded) -> None:
        turns, banks = Counter[object](), defaultdict[tuple[int, object], set[int]](set)
        for _, site, group, lane, offset in recorded.logs.get("shared", ()):
            turns[who := (site, *group, lane)] += 1  # the lanes of a subgroup make their nth accesses together
            banks[site, (*group, lane // 32, turns[who], offset // 4 % 32)].add(offset // 4)
        for site in {site for (site, _), words in banks.items() if len(words) > 1}:
            ways = max(len(words) for (other, _), words in banks.items() if other == site)
            recorded.add_finding(recorded.sites[site], "bank-conflict", "lanes wait for one bank", {"ways": ways})
