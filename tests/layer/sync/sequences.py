"""Random sequences of commands, and a model that finds their hazards by searching for a chain for every pair and word.

The model shares nothing with the check: it has its own stages, as sets of names, and keeps no state.
"""

import random
from itertools import combinations
from typing import NamedTuple

WORDS = 8
STAGES = {"DRAW_INDIRECT": 0x2, "VERTEX": 0x8, "FRAGMENT": 0x80, "COMPUTE": 0x800, "TRANSFER": 0x1000, "ALL": 0x10000}
ACCESSES = {"indirect": 0x1, "shader read": 0x20, "shader write": 0x40, "transfer read": 0x800}
ACCESSES |= {"transfer write": 0x1000, "any read": 0x8000, "any write": 0x10000}
EARLIER = {"VERTEX": {"DRAW_INDIRECT"}, "FRAGMENT": {"DRAW_INDIRECT", "VERTEX"}, "COMPUTE": {"DRAW_INDIRECT"}}
STAGE_OF = {"indirect": "DRAW_INDIRECT", "transfer read": "TRANSFER", "transfer write": "TRANSFER"}


class Words(NamedTuple):
    buffer: int
    start: int
    count: int
    stride: int = 1

    def cells(self):
        return {(self.buffer, self.start + at * self.stride) for at in range(self.count)}


class Command(NamedTuple):
    """It reads some words, writes some, or both."""

    queue: int
    stage: str
    source: Words | None
    target: Words | None

    def accesses(self):
        kind = "transfer" if self.stage == "TRANSFER" else "shader"
        read = "indirect" if self.stage == "DRAW_INDIRECT" else f"{kind} read"
        return [(name, words) for name, words in ((read, self.source), (f"{kind} write", self.target)) if words]


class Masks(NamedTuple):
    source_stages: frozenset
    source_accesses: frozenset
    target_stages: frozenset
    target_accesses: frozenset
    words: Words | None = None

    def numbers(self):
        return [sum(table[name] for name in names) for names, table in zip(self, (STAGES, ACCESSES) * 2, strict=False)]


class Barrier(NamedTuple):
    queue: int
    masks: list


class Signal(NamedTuple):
    """`way` is an event, a semaphore or a fence. The last two end a batch."""

    queue: int
    way: str
    stages: frozenset


class Wait(NamedTuple):
    queue: int
    way: str
    signal: int
    """Its position in the sequence."""
    masks: Masks


ALL, ANY = frozenset({"ALL"}), frozenset({"any read", "any write"})


def sequence(seed, *, length=14, queues=2, stages=tuple(STAGES)[:-1], ranged=True):
    rng = random.Random(seed)

    def words(buffer, count, most_stride=1):
        stride = rng.randint(1, min(most_stride, (WORDS - 1) // max(1, count - 1)))
        return Words(buffer, rng.randrange(WORDS - (count - 1) * stride), count, stride)

    def some_stages():
        return ALL if rng.random() < 0.25 else frozenset(rng.sample(stages, rng.randint(1, 2)))

    def some_accesses(among):
        fitting = [x for x in ACCESSES if "any" in x or among == ALL or STAGE_OF.get(x, "COMPUTE") in among]
        return frozenset(name for name in fitting if rng.random() < 0.6)

    def masks(source=None):
        source, target = source or some_stages(), some_stages()
        part = words(rng.randrange(2), rng.randint(3, WORDS)) if ranged and rng.random() < 0.4 else None
        return Masks(source, some_accesses(source), target, some_accesses(target), part)

    items, pending = [], []
    while len(items) < length:
        queue, choice = rng.randrange(queues) * (rng.random() < 0.5), rng.random()
        if choice < 0.4:
            stage, first, count = rng.choice(stages), rng.randrange(2), rng.randint(1, 4)
            source, target = (words(at, count, 1 if stage == "TRANSFER" else 2) for at in (first, 1 - first))
            is_fill = stage == "TRANSFER" and rng.random() < 0.5
            items.append(
                Command(queue, stage, None if is_fill else source, None if stage == "DRAW_INDIRECT" else target)
            )
        elif choice < 0.75:
            items.append(Barrier(queue, [masks() for _ in range(rng.choice((1, 1, 2, 3)))]))
        elif choice < 0.85 or not pending:
            way = rng.choice(("event", "semaphore", "semaphore", "fence"))
            pending.append(len(items))
            items.append(Signal(queue, way, ALL if way == "fence" else some_stages()))
        else:
            signal = items[at := pending.pop(rng.randrange(len(pending)))]
            given = masks(signal.stages) if signal.way == "event" else Masks(signal.stages, ANY, some_stages(), ANY)
            items.append(Wait(signal.queue if signal.way == "event" else queue, signal.way, at, given))
    return items


def playable(seed):
    """One that generated.py can run."""
    return sequence(seed, length=9, queues=1, stages=("COMPUTE", "TRANSFER"), ranged=seed % 2 == 1)


def suits_the_validation_layer(items):
    """It wants a write to be made visible to a later write too, which Vulkan's memory model does not ask for."""
    commands = [item for item in items if isinstance(item, Command)]
    masks = [x for item in items if isinstance(item, Barrier) for x in item.masks]
    masks += [item.masks for item in items if isinstance(item, Wait)]
    is_visible = all(x.target_accesses & {"any write", "transfer write"} or "COMPUTE" in x.target_stages for x in masks)
    return len(commands) > 1 and all(item.stage == "TRANSFER" for item in commands) and is_visible


class Dependency(NamedTuple):
    first_queue: int
    first_time: int
    second_queue: int | None
    """None for all, after a wait on the host."""
    second_time: int
    masks: Masks
    is_for_all_memory: bool


def named(stages):
    return set(STAGES) if "ALL" in stages else set(stages)


def up_to(stages):
    return named(stages).union(*(EARLIER.get(name, ()) for name in stages))


def onward(stages):
    return {name for name in STAGES if up_to({name}) & named(stages) or name == "ALL"} - ({"ALL"} - set(stages))


def dependencies(items):
    for time, item in enumerate(items):
        if isinstance(item, Barrier):
            yield from (Dependency(item.queue, time, item.queue, time, masks, False) for masks in item.masks)
        elif isinstance(item, Wait) and item.way == "fence":
            yield Dependency(items[item.signal].queue, item.signal, None, time, Masks(ALL, ANY, ALL, ANY), True)
        elif isinstance(item, Wait):
            queue = items[item.signal].queue
            yield Dependency(queue, item.signal, item.queue, time, item.masks, item.way == "semaphore")


def in_access_scope(stages, accesses, words, stage, access, cell):
    is_named = access in accesses or ("any write" if "write" in access else "any read") in accesses
    return stage in named(stages) and is_named and (words is None or cell in words.cells())


def is_safe(items, links, first, first_access, second, second_access, cell):
    """Whether some chain of dependencies does all that the two accesses need."""
    earlier, later = items[first], items[second]

    def extended(link, is_available, is_visible):
        masks, is_first = link.masks, link.first_queue == earlier.queue and first < link.first_time
        is_named = in_access_scope(*masks[:2], masks.words, earlier.stage, first_access, cell)
        is_available = is_available or link.is_for_all_memory or (is_first and is_named)
        shows = is_available and link.is_for_all_memory
        if link.second_queue == later.queue and is_available:
            shows |= in_access_scope(*masks[2:4], masks.words, later.stage, second_access, cell)
        return link, is_available, is_visible or shows

    def follows(link, queue, time, stages):
        return (
            link.second_queue in (None, queue) and link.second_time < time and onward(link.masks.target_stages) & stages
        )

    chains = [
        extended(link, False, False)
        for link in links
        if link.first_queue == earlier.queue
        and first < link.first_time
        and earlier.stage in up_to(link.masks.source_stages)
    ]
    for link, is_available, is_visible in chains:
        is_enough = "write" not in first_access or (is_available and (is_visible or "write" in second_access))
        if is_enough and follows(link, later.queue, second, {later.stage}):
            return True
        for other in links:
            if follows(link, other.first_queue, other.first_time, up_to(other.masks.source_stages)):
                chains += {extended(other, is_available, is_visible)}.difference(chains)
    return False


def hazards(items):
    """The positions of each earlier and later command that need a barrier."""
    links = list(dependencies(items))
    commands = [(time, item) for time, item in enumerate(items) if isinstance(item, Command)]
    return {
        (first, second)
        for (first, earlier), (second, later) in combinations(commands, 2)
        for one, one_words in earlier.accesses()
        for other, other_words in later.accesses()
        if "write" in one + other
        for cell in one_words.cells() & other_words.cells()
        if not is_safe(items, links, first, one, second, other, cell)
    }
