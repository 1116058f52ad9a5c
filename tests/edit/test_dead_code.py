"""What `erase_dead` takes, and what it has to leave."""

from edit.reshape.kit import built, each_build, optimized, results

import spvmod
from spvmod import Op

SOURCE = """
layout(binding = 0) buffer B { float v[]; };
layout(binding = 1) buffer Flags { volatile float polled; uint count; };
void touch(inout float x) { x += 1; v[1] = x; }
void main() {
    float passed = 1, unused[2] = {sin(v[2]), polled}, whole;
    touch(passed);
    unused[1] = atomicAdd(count, 1);
    v[0] = modf(v[3] + 2.5, whole) * sqrt(v[2] + 4) + whole;
}"""


def names(module):
    return {getattr(item, "extended_name", item.opcode.name) for item in module.instructions()}


@each_build
def test_a_module_keeps_its_effects(build):
    module = built(SOURCE, build)
    spvmod.erase_dead(module)
    assert "Sin" not in names(module) and {"Sqrt", "AtomicIAdd"} <= names(module)
    assert {item.name for item in module.instructions(Op.Variable)} & {"unused", "passed"} == {"passed"}
    flags = module.types.find_variable("Flags")
    assert any(spvmod.trace_pointer(load.pointer).root is flags for load in module.instructions(Op.Load))
    assert results(module, 4, buffers={"Flags": {"polled": 0, "count": 0}}) == [3, 2, 0, 0]


def test_an_instruction_takes_only_what_it_was_computed_from():
    module = built(SOURCE)
    (product,) = module.instructions(Op.FMul)
    spvmod.erase_dead(product)
    assert not product.is_erased
    product.replace_uses_with(module.types.get_constant(product.type, 5))
    spvmod.erase_dead(product)
    assert product.is_erased and "Sqrt" not in names(module) and "Sin" in names(module)
    assert results(module, 4, buffers={"Flags": {"polled": 0, "count": 0}})[0] == 7


def test_a_cycle_of_phis_goes():
    source = """layout(binding = 0) buffer B { float v[]; };
    void main() { float x = 1; for (int i = 0; i < v.length(); i++) x *= v[i]; v[0] = x; }"""
    module = optimized(built(source, "plain"), "-O")
    (store,) = module.instructions(Op.Store)
    store.object = module.types.get_constant(store.object.type, 3)
    spvmod.erase_dead(module.function("main"))
    assert len(module.instructions(Op.Phi)) == 1 and not module.instructions(Op.FMul, Op.Load)
    assert results(module, 1) == [3]
