"""Add a bias to the level of detail of every texture, as an upscaler asks for."""

import spvmod
from spvmod import Builder, Op


def lod_bias(module: spvmod.Module, bias: float = -1.0) -> None:
    """A level that the shader gives is shifted too, and gradients are scaled to match."""
    for sample in module.instructions(*(op for op in Op if op.name.endswith("plicitLod"))):
        b = Builder.before(sample)
        if sample.grad:
            x, y = (b.f_mul(slope, 2.0**bias) for slope in sample.grad)
            sample.grad = x, y
        elif sample.lod:
            sample.lod = b.f_add(sample.lod, bias)
        else:
            sample.bias = b.f_add(sample.bias, bias) if sample.bias else b.constant(float(bias))
