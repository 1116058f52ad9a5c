import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DATA

import spvmod
from spvmod import passes

BINARY = (DATA / "slang/linked_list-g2.spv").read_bytes()


@pytest.fixture(autouse=True)
def settings():
    gc.collect()
    before = gc.get_threshold()
    yield before
    gc.enable()
    gc.set_threshold(*before)


def test_nothing_of_ours_outlives_a_call(settings):
    callbacks = list(gc.callbacks)
    module = spvmod.load(BINARY)
    spvmod.reflect(module)
    module.apply(passes.CheckBounds())
    assert (gc.isenabled(), gc.get_threshold(), gc.callbacks) == (True, settings, callbacks)


def test_an_interrupt_ends_the_pause():
    with pytest.raises(KeyboardInterrupt), spvmod.paused_collector():
        assert not gc.isenabled()
        raise KeyboardInterrupt
    assert gc.isenabled()


def test_what_the_program_sets_stays(settings):
    spvmod.load(BINARY)
    gc.set_threshold(123, *settings[1:])
    assert gc.get_threshold()[0] == 123
    gc.disable()
    spvmod.load(BINARY)
    assert (gc.isenabled(), gc.get_threshold()[0]) == (False, 123)


def test_threads_leave_the_collector_as_they_found_it(settings):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: spvmod.load(BINARY).to_bytes(), range(300))) == {BINARY}
    assert (gc.isenabled(), gc.get_threshold()) == (True, settings)


def test_a_batch_frees_its_modules_even_if_each_outlives_the_next_load():
    references = []
    for _ in range(400):
        module = spvmod.load(BINARY)
        module.instructions()
        references.append(weakref.ref(module))
    assert sum(reference() is not None for reference in references) < 100
