"""A type checker has to catch each line that names an error code, and no other."""

import spvmod
from spvmod import Builder, Instrumenter, passes, runtime

module = spvmod.load("shader.spv")
builder = Builder.at_entry(module.function("main"))
print(spvmod.enums.Dim.Cube, spvmod.passes.Strip(), spvmod.runtime.dispatch)

spvmod.load(3)  # arg-type
spvmod.lode("shader.spv")  # attr-defined
module.instructions(spvmod.Op.Stoer)  # attr-defined
module.types.get_float("32")  # arg-type
print(module.types.find_float(32).width)  # union-attr
store = module.instructions(spvmod.Op.Store)[0]
store.object = store.pointer
store.eraze()  # attr-defined
store.pointer.eraze()  # attr-defined
store.pointer = 1  # assignment
print(store.pointer.result_type.pointee.width + "1")  # operator
print(store.pointer.initializer.id)  # union-attr
module.instructions(spvmod.Op.Phi)[0].incoming[0].erase()  # attr-defined
store.objekt = store.pointer  # attr-defined
store.module.nonsense()  # attr-defined
print(module.types.get_int(32).signedness + "1")  # operator
builder.i_ad(1, 2)  # attr-defined
builder.i_add(1, 2, tpye=None)  # call-arg
builder.glsl.f_clamb(1.0, 2.0, 3.0)  # attr-defined
print(spvmod.reflect(module).bindings[0].bindng)  # attr-defined
spvmod.reflect(module).bindings[0].set = 2  # misc
Instrumenter(module).count("main", "calls")  # arg-type
passes.CheckBounds(binding_s=["x"])  # call-arg
passes.CheckArithmetic(kinds=["nans"])  # list-item
module.apply(passes.Strip)  # arg-type
spvmod.ValidationOptions(block_layout="std140")  # arg-type
runtime.dispatch(module, repeat="9")  # arg-type
print(runtime.dispatch(module).findings[0].count + "1")  # operator
