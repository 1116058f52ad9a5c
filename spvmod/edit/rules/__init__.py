"""For the common operations: what types the operands must have, and what type the result gets.

A result type is derived from the operands, never looked up by shape, since two structs of one shape are two types.
"""

from functools import cache

from spvmod.edit.rules import numbers  # noqa: F401 - importing it registers its rules
from spvmod.edit.rules.glsl import glsl_rule_for
from spvmod.edit.rules.images import subgroup_value, texel
from spvmod.edit.rules.memory import atomic
from spvmod.edit.rules.table import RULES, Rule

__all__ = ["Rule", "glsl_rule_for", "rule_for"]


@cache
def rule_for(name: str) -> Rule | None:
    if name in RULES:
        return RULES[name]
    if name.startswith("Atomic") and "Flag" not in name:
        return atomic
    if (
        name.startswith(("ImageSample", "ImageFetch", "ImageGather", "ImageDrefGather", "ImageRead"))
        and name[-2:].islower()
    ):
        return texel
    return subgroup_value if name.startswith("GroupNonUniform") else None
