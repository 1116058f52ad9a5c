"""Where the host's shadows lie, given what is bound."""

import random

from spvmod import BoundBuffer
from spvmod.instrument.format.descriptions import Member, Shadow
from spvmod.instrument.format.shadows import WRITTEN, Generations, ShadowPlacer, is_followed


def races(binding=None, **fields):
    place = {"subject": "pointers"} if binding is None else {"set": 0, "binding": binding}
    return Shadow(name="races", cell_bytes=4, cell_words=8, entry_words=4, **place, **fields)


def tables(shadows, buffers, pool=range(100, 10_000), **options):
    bindings = {(0, at): [buffer] for at, buffer in enumerate(buffers)}
    placer = ShadowPlacer([Member(sites=(), shadows=tuple(shadows))], bindings, pool, **options)
    return [placer(shadow, bindings.get(shadow.slot, ())) for shadow in shadows], placer.end


READ = {"aliased_only": True, "is_written": False}


def test_only_what_is_written_has_a_shadow_and_what_overlaps_it_shares_that():
    buffers = [BoundBuffer(16, "arena", offset=64), BoundBuffer(1 << 20, "arena"), BoundBuffer(64, "weights")]
    (part, whole, weights), end = tables([races(0), races(1, **READ), races(2, **READ)], buffers)
    assert (part, whole, weights, end) == ([(100, 32, 0, 0)], [(100, 32, 64, 0)], [(0, 0, 0, 0)], 132)


def test_a_pointer_finds_the_shadow_of_a_binding():
    bound, whole = BoundBuffer(16, "memory", offset=72), BoundBuffer(64, "memory", offset=64, address=5 << 32)
    other = BoundBuffer(64, "other", address=4096)
    (_, entries), _ = tables([races(0), races(**READ)], [bound], addressed=[other, whole])
    assert entries == [(8, 5, 100, 32)]


def test_the_smallest_shadows_get_the_room():
    found, _ = tables([races(0), races(1)], [BoundBuffer(4000, "large"), BoundBuffer(40, "small")], range(100, 8100))
    assert found == [None, [(100, 80, 0, 0)]]


def test_a_mirror_is_the_hosts_own_and_unwritten_memory_that_is_only_read_needs_none():
    shadows = [
        Shadow(name=WRITTEN, set=0, binding=at, cell_bytes=4, undefined_only=True, is_written=False) for at in range(3)
    ]
    buffers = [BoundBuffer(10, "partly", written=77), BoundBuffer(8, "new", True), BoundBuffer(8, "defined")]
    assert tables(shadows, buffers) == ([[(77, 3)], [(0, 2)], [(0, 0)]], 100)
    member = Member(sites=(), shadows=tuple(shadows))
    assert [is_followed(member, slot) for slot in ((0, 2), (0, 3), None)] == [True, False, False]


def test_generations_never_share_a_stamp_and_then_withhold_the_shadows():
    member = Member(sites=(), shadows=(Shadow(name="generation", subject="generation", stamp_bits=11), races(0)))
    generations, rng, end = Generations(), random.Random(0), 1
    while first := generations.take(member, rng.choice([None, (1, 1, 1), (300, 7, 1)])):
        assert end <= first and first & -first >= 1 << 11
        end = first + (first & -first)
    assert end <= 1 << 32 and generations.is_low
    assert tables(member.shadows, [BoundBuffer(4, "a")], generation=first)[0] == [None, None]
