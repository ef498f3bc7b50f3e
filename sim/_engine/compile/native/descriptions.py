"""numba's types as plain data that means the same in every process, for the keys and the contents of cached units."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import NoneType
from typing import Any

from numba import types

from sim._engine.compile.layout import Struct
from sim._engine.compile.native import cards, choices, lookups, machine, members, parts, rows
from sim._engine.compile.program import fingerprint

# What each kind of type is made from: the attributes that are its constructor's arguments.
_MADE_FROM: dict[Any, tuple[str, ...]] = {
    **dict.fromkeys((types.IntegerLiteral, types.BooleanLiteral, types.StringLiteral), ("literal_value",)),
    **dict.fromkeys((types.Tuple, types.StarArgTuple), ("types",)),
    **dict.fromkeys((types.UniTuple, types.StarArgUniTuple), ("dtype", "count")),
    **dict.fromkeys((types.EnumMember, types.IntEnumMember), ("instance_class", "dtype")),
    types.NamedTuple: ("types", "instance_class"),
    types.NamedUniTuple: ("dtype", "count", "instance_class"),
    types.Array: ("dtype", "ndim", "layout"),
    types.List: ("dtype", "reflected", "initial_value"),
    types.Set: ("dtype", "reflected"),
    types.Optional: ("type",),
    types.Omitted: ("value",),
    types.CPointer: ("dtype",),
    rows.RowType: ("item", "strides", "field", "fixed", "journal_at"),
    parts.ChoiceType: ("choices",),
    cards.WordType: ("words",),
    cards.TagsType: ("words", "column"),
    choices.FunctionChoice: ("functions",),
    **dict.fromkeys(lookups.TYPES.values(), ("keys", "values", "kind")),
}
_FIXED = {name: value for name, value in vars(types).items() if isinstance(value, types.Type)}
_FIXED |= {"members": members.MEMBERS, "lanes": machine.LANES}


class Indescribable(Exception):
    """A function that takes or gives such a type is translated each time."""


def parts_of(struct: parts.StructType, path: str = "g") -> Iterator[tuple[str, parts.StructType]]:
    yield path, struct
    for name, inner in struct.inner.items():
        yield from parts_of(inner, f"{path}.{name}")


def _bare(part: Struct) -> Struct:
    """Without its methods, but for a pile's, which `len` and `in` call without naming them."""
    slots = {name: replace(slot, part=slot.part and _bare(slot.part)) for name, slot in part.slots.items()}
    return replace(part, slots=slots, methods=part.methods if part.readers else {})


class Describer:
    def __init__(self, table: parts.StructType, made_from: Mapping[Any, tuple[str, ...]]) -> None:
        self._made_from = {**_MADE_FROM, **made_from}
        self._kinds = {kind.__name__: kind for kind in self._made_from}
        self._named: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        for name, value in _FIXED.items():
            self.name(value, name)
        for record in machine.RECORDS:
            self.name(record, f"{record.part.label} {fingerprint(record.part)}")
        for path, struct in parts_of(table):
            if layout := fingerprint(_bare(struct.part), name_of=lambda function: function.name):
                self.name(struct, f"{path} {layout}")
                self.name(struct.public, f"{path} {layout} public")

    def name(self, thing: Any, name: str) -> None:
        """A name that two things have stands for neither."""
        self._names.setdefault(id(thing), name)
        self._named[name] = thing if self._named.get(name, thing) is thing else None

    def name_class_of(self, value: Any) -> None:
        kind = value if isinstance(value, type) else type(value)
        is_own = issubclass(kind, tuple | enum.Enum) and kind is not tuple
        if is_own and id(kind) not in self._names and (content := fingerprint(kind)):
            self.name(kind, f"{kind.__qualname__} {content}")

    def describe(self, thing: Any) -> Any:
        kind = type(thing)
        if kind in (NoneType, bool, int, float, str):
            return thing
        if kind in (tuple, list):
            return kind.__name__, *map(self.describe, thing)
        if (name := self._names.get(id(thing))) and self._named[name] is thing:
            return "named", name
        if kind is types.Array and not thing.mutable:
            return "read-only", self.describe(thing.copy(readonly=False))
        if kind is cards.NumbersType:
            return "numbers", thing.row.field
        if kind in self._made_from:
            given = [getattr(thing, attribute) for attribute in self._made_from[kind]]
            if kind is types.Omitted or kind(*given) == thing:
                return kind.__name__, *map(self.describe, given)
        raise Indescribable

    def rebuild(self, description: Any) -> Any:
        if not isinstance(description, tuple):
            return description
        kind, *given = description[0], *map(self.rebuild, description[1:])
        match kind:
            case "tuple":
                return tuple(given)
            case "list":
                return given
            case "read-only":
                return given[0].copy(readonly=True)
            case "numbers":
                return cards.NumbersType(*given)
            case "named" if self._named.get(given[0]) is None:
                raise Indescribable
            case "named":
                return self._named[given[0]]
        return self._kinds[kind](*given)
