"""Link a GLSL helper into a compiled shader, and send every float that is stored in a buffer through it."""

from pathlib import Path

import spvmod
from spvmod import Builder, Op

HERE = Path(__file__).resolve().parent


def repair_floats(module: spvmod.Module) -> None:
    """Replace each NaN or infinity by 0 before it is stored in a buffer, and count how often that happens."""
    float32 = module.types.get_float(32)
    stores = [
        store
        for store in module.instructions(Op.Store)  # before linking, so that the helper's own code is left alone
        if store.object.type is float32 and store.pointer.type.storage_class.name in ("StorageBuffer", "Uniform")
    ]
    finite_or = spvmod.link(module, HERE / "link_helper.glsl", "finite_or")
    for store in stores:
        store.object = Builder.before(store).call(finite_or, store.object, 0.0)


if __name__ == "__main__":
    module = spvmod.load(HERE.parent / "tests/data/kernels/nan-origin.spv")
    module.apply(repair_floats, validate=True)
    for call in module.function("finite_or").uses:
        print(call)
    for variable in module.types.variables:
        if variable.slot:
            print(f"set {variable.slot[0]}, binding {variable.slot[1]}: {variable.display_name}")
