"""The table as plain Python sees it: for set-up, replays, debugging and tests.

It is as strict as compiled play, so that a fault shows in both and has a traceback here.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any

import numpy as np

from sim._engine.compile.layout import FieldLayout, Struct
from sim._engine.errors import LIMIT, OVERFLOW, ArithmeticFault, Peek, dropped_fractions
from sim._engine.python.arithmetic import CheckedArray, check_fraction
from sim._errors import unknown
from sim.kit import Table


class Memory:
    """The words of one table, and what only Python keeps beside them."""

    def __init__(self, words: np.ndarray, warn: Callable[[str], None]) -> None:
        self.words = words
        self.warn = warn
        self.floats = words.view(np.float64)
        self.texts: dict[Any, Any] = {}  # rules that are texts, and set cells of columns that play does not read
        self.locked = False
        # Is told of each word before it is read, and with True after it is written.
        self.spy: Callable[[int, bool], None] | None = None

    def read(self, slot: FieldLayout, at: int) -> Any:
        if self.spy:
            self.spy(at, False)
        if slot.kind == "int":
            return self.words.item(at)
        if slot.kind == "bool":
            return self.words.item(at) != 0
        if slot.kind == "float":
            return self.floats.item(at)
        return slot.choices[self.words.item(at)] if slot.kind == "choice" else self.texts[at]

    def write(self, slot: FieldLayout, at: int, value: Any, label: str) -> None:
        self.check_writable(slot, label)
        if slot.kind == "int":
            if isinstance(value, float | np.floating):
                raise TypeError(f"{label} holds whole numbers, not {value}; divide with //, or start it as 0.0")
            whole = operator.index(bool(value) if isinstance(value, np.bool_) else value)
            if not -LIMIT <= whole < LIMIT:
                raise ArithmeticFault(OVERFLOW)
            self.words[at] = whole
        elif slot.kind == "bool":
            self.words[at] = bool(value)
        elif slot.kind == "float":
            if value is not slot.start:
                check_fraction(value, self.floats.item(at))
            self.floats[at] = value
        elif slot.kind == "choice":
            self.words[at] = slot.choices.index(value)
        else:
            self.texts[at] = value
        if self.spy:
            self.spy(at, True)

    def check_writable(self, slot: FieldLayout, label: str) -> None:
        if slot.part or (slot.fixed and self.locked):
            raise TypeError(f"{label} cannot be changed in play; keep what changes in state=")


class PlainRow:
    """A row or grid. Indexes run from 0 and never wrap round; a slice is a numpy view."""

    __slots__ = ("_at", "_label", "_lengths", "_memory", "_rows", "_slot", "_strides")

    def __init__(self, memory: Memory, slot: FieldLayout, at: int, lengths: tuple[int, ...], label: str) -> None:
        self._memory, self._slot, self._at, self._lengths, self._label = memory, slot, at, lengths, label
        self._strides = [slot.item_words]
        for size in reversed(slot.sizes[len(slot.sizes) - len(lengths) + 1 :]):
            self._strides.insert(0, self._strides[0] * size.room)
        self._rows: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._lengths[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        self._tell_spy(slice(None), False)
        return np.array(self._array(), dtype=dtype, copy=copy)

    def _array(self) -> np.ndarray:
        words = self._memory.floats if self._slot.kind == "float" else self._memory.words
        strides = [8 * stride for stride in self._strides]
        writeable = not (self._slot.fixed and self._memory.locked)
        return np.lib.stride_tricks.as_strided(words[self._at :], self._lengths, strides, writeable=writeable)

    def _tell_spy(self, index: Any, is_write: bool) -> None:
        if self._memory.spy:
            places = self._at + np.tensordot(self._strides, np.indices(self._lengths), 1)
            for at in places[index].ravel().tolist():
                self._memory.spy(at, is_write)

    def __repr__(self) -> str:
        return repr(list(self))

    def count(self, value: Any) -> int:
        return list(self).count(value)

    def index(self, value: Any) -> int:
        return list(self).index(value)

    def _update(self, operation: Callable[[Any, Any], Any], other: Any) -> PlainRow:
        """`row += other`, item by item."""
        others = list(other) if hasattr(other, "__len__") else [other] * len(self)
        if len(others) != len(self):
            raise ValueError(f"{self._label} has {len(self)} items, and the other row has {len(others)}")
        for at, each in enumerate(others):
            self[at] = operation(self[at], each.item() if isinstance(each, np.generic) else each)
        return self

    __iadd__ = functools.partialmethod(_update, operator.add)
    __isub__ = functools.partialmethod(_update, operator.sub)
    __imul__ = functools.partialmethod(_update, operator.mul)
    __ifloordiv__ = functools.partialmethod(_update, operator.floordiv)
    __itruediv__ = functools.partialmethod(_update, operator.truediv)
    __imod__ = functools.partialmethod(_update, operator.mod)

    def _checked(self) -> CheckedArray:
        view = self._array().view(CheckedArray)
        view.on_dropped = functools.partial(self._memory.warn, dropped_fractions(self._label.partition("[")[0]))
        return view

    def _place(self, index: int) -> int:
        if not 0 <= index < self._lengths[0]:
            raise IndexError(f"{self._label}[{index}] is out of bounds: its indexes are 0 to {len(self) - 1}")
        return self._at + operator.index(index) * self._strides[0]

    def __getitem__(self, index: Any) -> Any:
        if _has_slice(index):
            self._tell_spy(index, False)
            return self._checked()[index]
        if isinstance(index, tuple):
            return self[index[0]][index[1:] if len(index) > 2 else index[1]]
        at = self._place(index)
        if len(self._lengths) == 1 and not self._slot.part:
            return self._memory.read(self._slot, at)
        if at not in self._rows:
            self._rows[at] = _view(self._memory, self._slot, at, self._lengths[1:], f"{self._label}[{index}]")
        return self._rows[at]

    def __setitem__(self, index: Any, value: Any) -> None:
        if _has_slice(index):
            self._memory.check_writable(self._slot, self._label)
            self._checked()[index] = value
            self._tell_spy(index, True)
        elif isinstance(index, tuple):
            self[index[0]][index[1:] if len(index) > 2 else index[1]] = value
        elif len(self._lengths) > 1:
            self[index][:] = value
        else:
            self._memory.write(self._slot, self._place(index), value, self._label)


def _has_slice(index: object) -> bool:
    return isinstance(index, slice) or (isinstance(index, tuple) and any(isinstance(each, slice) for each in index))


def _view(memory: Memory, slot: FieldLayout, at: int, lengths: tuple[int, ...], label: str) -> Any:
    if lengths:
        return PlainRow(memory, slot, at, lengths, label)
    assert slot.part
    return PlainStruct(memory, slot.part, at)


class PlainStruct(Table):
    """The table, or one part of it."""

    def __init__(self, memory: Memory, part: Struct, at: int = 0, **extras: Any) -> None:
        self.__dict__.update(_memory=memory, _part=part, _at=at, **extras)
        self.__dict__.update({name: MethodType(method, self) for name, method in part.methods.items()})

    def _slot(self, name: str) -> FieldLayout:
        slots = self._part.slots
        if name not in slots:
            known = (each for each in slots if not each.startswith("_"))
            raise AttributeError(f"{self._part.label}: {unknown(name, known, 'field')}")
        return slots[name]

    def __getattr__(self, name: str) -> Any:
        slot = self._slot(name)
        if not slot.sizes and not slot.part:
            return self._memory.read(slot, self._at + slot.at)
        words = self._memory.words
        lengths = tuple(s.room if s.length_at is None else words.item(self._at + s.length_at) for s in slot.sizes)
        view = self.__dict__[name] = _view(
            self._memory, slot, self._at + slot.at, lengths, f"{self._part.label}.{name}"
        )
        return view

    def __setattr__(self, name: str, value: Any) -> None:
        slot = self._slot(name)
        if slot.sizes:
            getattr(self, name)[:] = value
        else:
            self._memory.write(slot, self._at + slot.at, value, f"{self._part.label}.{name}")

    def _set_starts(self) -> None:
        """Give each field its declared first value."""
        for name, slot in self._part.slots.items():
            if slot.part and not slot.sizes:
                getattr(self, name)._set_starts()
            elif slot.start:
                setattr(self, name, slot.start)


class PublicStruct(PlainStruct):
    """The table as a policy sees it."""

    def _slot(self, name: str) -> FieldLayout:
        slot = super()._slot(name)
        if secret := self._part.secret(name):
            raise Peek(secret)
        return slot

    def __getattr__(self, name: str) -> Any:
        part = self._slot(name).part
        if part and part.has_secrets:
            self.__dict__[name] = PublicStruct(self._memory, part, self._at + self._part.slots[name].at)
            return self.__dict__[name]
        return super().__getattr__(name)
