"""What a user might write. It has to pass `mypy --strict`, and to run."""

import sys
from collections.abc import Iterator

import numpy

import spvmod
from spvmod import Builder, Decoration, Instrumenter, Module, Note, Op, StorageClass, passes, runtime
from spvmod.reflection import Binding


def clamp_stores(module: Module, limit: float = 100.0) -> Iterator[Note]:
    f32 = module.types.get_float(32)
    for store in module.instructions(Op.Store):
        if store.pointer.type.storage_class != StorageClass.StorageBuffer:
            continue
        if store.object.type is f32:
            store.object = Builder.before(store).glsl.f_clamp(store.object, -limit, limit)
        else:
            yield Note(f"{spvmod.source_location(store)}: not a float", store)


def shrink_sums(module: Module) -> None:
    f32 = module.types.get_float(32)
    sums = module.instructions(Op.FAdd)
    with Builder.new_function(module, f32, {"x": f32}, name="shrink") as b:
        x = b.variable(f32, b.parameters[0])
        with b.while_(lambda: b.f_ord_greater_than(b.load(x), 400)):
            b.store(x, b.f_mul(b.load(x), 0.5))
        b.return_value(b.load(x))
    for total in sums:
        total.decorate(Decoration.NoContraction)
        total.replace_uses_with(Builder.after(total).call(b.function, total))


def watch_writes(module: Module) -> list[Note]:
    probes = Instrumenter(module)
    binding: Binding = spvmod.reflect(module).binding("y")
    for access in binding.accesses(writes=True):
        store = access.instruction
        probes.count(store, "writes")
        is_small = Builder.before(store).f_ord_less_than(store.object, 100)
        probes.check(store, is_small, "large", "the value is large", {"value": store.object})
    return probes.notes


def describe(module: Module) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for binding in spvmod.reflect(module).entry_point("main").bindings:
        if binding.layout is not None and binding.name:
            sizes[binding.name] = binding.layout.size_for(256)
    vector = module.types.get_vector(module.types.get_float(32), 4)
    assert module.types.find_vector(vector.component_type, 4) is vector
    return sizes


def main(path: str) -> None:
    module = spvmod.load(path)
    assert describe(module) == {"x": 1024, "y": 1024}
    notes = module.apply(shrink_sums, clamp_stores, passes.RemapBindings(sets={0: 1}), validate=True)
    assert not notes
    module.save("clamped.spv", validate=spvmod.ValidationOptions(target_env="vulkan1.2", block_layout="standard"))
    x = numpy.arange(255, dtype="float32")
    result = runtime.dispatch(
        module,
        passes=[watch_writes, passes.CheckBounds(bindings=["x", (1, 1)]), passes.CheckArithmetic(kinds=["nan"])],
        buffers={"x": x, "y": numpy.ones(256, "float32")},
        push={"a": 2.0},
        groups=(1, 1, 1),
    )
    counts: dict[str, int] = {finding.kind: finding.count for finding in result.findings}
    print(sorted(counts.items()), result.counters["writes"], float(result.buffers["y"].max()))


try:
    main(sys.argv[1])
except spvmod.ValidationError as error:
    sys.exit(f"{error.guilty_pass}: {error.diagnostic}")
