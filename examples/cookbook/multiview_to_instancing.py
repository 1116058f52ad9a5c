"""Turn multiview into instancing: each instance is drawn once for every view, into that view's layer."""

import spvmod
from spvmod import Builder, BuiltIn, Op


def multiview_to_instancing(module: spvmod.Module, views: int = 2) -> None:
    """For a vertex and a fragment stage. The host multiplies its instance count and first instance by `views`."""
    view = module.types.create_private_variable(module.types.get_int(32))
    while old := module.types.find_builtin(BuiltIn.ViewIndex):
        spvmod.replace_variable(old, pointer=lambda b, _: view)
    for load in module.instructions(Op.Load):
        if load.pointer.get_decoration(spvmod.Decoration.BuiltIn) in (BuiltIn.InstanceIndex, BuiltIn.BaseInstance):
            load.replace_uses_with(Builder.after(load).divide(load, views))
    for entry in module.entry_points:
        if entry.stage not in ("vertex", "fragment"):
            raise spvmod.UsageError(f"a {entry.stage} stage would have to pass the layer on")
        b = Builder.at_entry(entry)
        number = b.remainder(b.builtin(BuiltIn.InstanceIndex if entry.stage == "vertex" else BuiltIn.Layer), views)
        for pointer in [view, spvmod.builtin_output(b, BuiltIn.Layer)] if entry.stage == "vertex" else [view]:
            b.store(pointer, b.convert(number, pointer.type.pointee))
    spvmod.trim_capabilities(module)
