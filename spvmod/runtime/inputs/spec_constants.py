"""Matching the caller's specialization values to the constants that the shaders declare."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy

from spvmod.errors import OperandError, UsageError
from spvmod.ir.type_kinds import NumberType
from spvmod.reflection import SpecConstant
from spvmod.text import listing, plain


@attrs.frozen
class SpecValue:
    value: bool | int | float
    data: bytes
    """As VkSpecializationInfo takes it."""


def _value(constant: SpecConstant, value: Any, title: str) -> SpecValue:
    type = constant.constant.result_type
    if isinstance(value, bytes):  # as a pipeline gave it
        if len(value) != constant.size:
            raise UsageError(f"{title} takes {constant.size} bytes, and was given {len(value)}")
        bits = int.from_bytes(value, "little")
        return SpecValue(type.format.value_of(bits) if isinstance(type, NumberType) else bool(bits), value)
    value = value.item() if isinstance(value, numpy.generic) else value
    if isinstance(type, NumberType):
        try:
            bits = type.format.bits_of(value)
        except (OperandError, ValueError) as error:
            raise UsageError(f"{title}: {error}") from None
    elif isinstance(value, int) and value in (0, 1):
        bits, value = int(value), bool(value)
    else:
        raise UsageError(f"{title}: {value!r} is not a value of bool")
    return SpecValue(value, bits.to_bytes(constant.size, "little"))


def _described(constants: Iterable[SpecConstant]) -> str:
    return listing(f"{item.name or 'unnamed'} (id {item.spec_id})" for item in constants)


def specialization(stages: Sequence[Sequence[SpecConstant]], given: Mapping[Any, Any]) -> list[dict[int, SpecValue]]:
    """The values for each stage, by SpecId. `given` is by id or by name, and serves each stage that has the key."""
    chosen: list[dict[int, SpecValue]] = [{} for _ in stages]
    for key, value in given.items():
        matches = [[item for item in constants if key in (item.spec_id, item.name)] for constants in stages]
        if not any(matches) and not isinstance(value, bytes):  # a pipeline may give more than its shader has
            known = _described(item for constants in stages for item in constants)
            raise UsageError(f"no specialization constant is {key!r}; there are: {known}")
        for found, values in zip(matches, chosen, strict=True):
            if len({item.spec_id for item in found}) > 1:
                raise UsageError(f"more than one specialization constant is {key!r}; there are: {_described(found)}")
            for constant in found[:1]:
                title = f"the specialization constant {plain(constant.name or str(constant.spec_id))}"
                if constant.spec_id in values:
                    raise UsageError(f"{title} is given twice")
                values[constant.spec_id] = _value(constant, value, title)
    return chosen


def conflicting_defaults(constants: Sequence[SpecConstant], given: Mapping[int, SpecValue]) -> list[str]:
    """Notes on ids whose constants differ unless the host gives a value, as a local size and its twin often do."""
    by_id: dict[int, list[SpecConstant]] = {}
    for item in constants:
        by_id.setdefault(item.spec_id, []).append(item)
    return [
        f"the specialization constants with id {spec_id} have different defaults: "
        f"{listing(f'{item.default}' + (f' ({item.name})' if item.name else '') for item in items)}. "
        f"Give them one value with --spec {spec_id}=VALUE (spec in Python)"
        for spec_id, items in by_id.items()
        if spec_id not in given and len({repr(float(item.default)) for item in items}) > 1
    ]
