"""Global dicts, sets and dataclasses, in the form in which compiled play reads them."""

from __future__ import annotations

import dataclasses
from collections import OrderedDict
from types import FunctionType, MappingProxyType
from typing import Any

import numpy as np

MOST_KEYS = 1000  # numba's limit for a tuple
_DEEPEST = 6


@dataclasses.dataclass(frozen=True, eq=False)
class Lookup:
    kind: str  # "dict", "set", or "record" for a dataclass
    keys: tuple[Any, ...]
    values: Any


def as_lookup(value: Any, depth: int = 0) -> Lookup | None:
    """None unless it has keys of one type, and holds constants alone. Values that are all numbers come as a list."""
    if type(value) in (dict, OrderedDict, MappingProxyType):
        kind, keys, values = "dict", tuple(value), tuple(value.values())
    elif type(value) in (set, frozenset):
        kind, keys, values = "set", tuple(value), ()
    elif dataclasses.is_dataclass(type(value)) and not type(value).__module__.startswith(("sim.kit", "sim._")):
        kind, keys = "record", tuple(field.name for field in dataclasses.fields(value))
        values = tuple(getattr(value, name, None) for name in keys)
    else:
        return None
    shapes = set(map(_shape, keys))
    if len(shapes) != 1 or None in shapes or len(keys) > MOST_KEYS or not _is_constant(values, depth):
        return None
    if kind == "set" and "str" in repr(shapes):
        keys = tuple(sorted(keys))  # Python's order of texts changes from run to run
    if kind == "dict" and not isinstance(keys[0], str) and all(isinstance(each, int | float) for each in values):
        return Lookup(kind, keys, list(values))
    return Lookup(kind, keys, values)


def _shape(key: Any) -> Any:
    if isinstance(key, tuple):
        shapes = tuple(map(_shape, key))
        return None if None in shapes else shapes
    return type(key) if isinstance(key, float | str) or (isinstance(key, int) and abs(key) < 2**63) else None


def _is_constant(value: Any, depth: int) -> bool:
    if depth > _DEEPEST:  # it may hold itself
        return False
    if isinstance(value, tuple | list):
        return all(_is_constant(each, depth + 1) for each in value)
    is_simple = value is None or isinstance(value, int | float | str | np.generic | np.ndarray | FunctionType)
    return is_simple or as_lookup(value, depth + 1) is not None
