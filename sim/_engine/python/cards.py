"""`g.cards` in plain Python. It also has the columns that compiled play does not read, for `say` and the like."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim._engine.compile.cards import encoded
from sim._engine.compile.layout import FieldLayout
from sim._engine.python.plain import Memory, PlainStruct
from sim._errors import GameError, normalize_name, unknown
from sim.kit import Game


@dataclass(frozen=True)
class _Vocabulary:
    words: Sequence[str]
    of_rules: Collection[str]  # a rule's choice is no typo, though no card has it

    def folded(self, text: str, kind: str) -> str:
        word = normalize_name(text)
        if word and not isinstance(text, Word) and text not in self.of_rules and word not in self.words:
            raise GameError(unknown(text, filter(None, self.words), kind))
        return word


class Word(str):
    """A cell of a column of choices. It compares as in compiled play: in any letter case, and never with a typo."""

    _known: _Vocabulary

    def __new__(cls, text: str, known: _Vocabulary) -> Word:
        word = super().__new__(cls, text)
        word._known = known
        return word

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and normalize_name(self) == self._known.folded(other, "choice")

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __int__(self) -> int:
        return self._known.words.index(normalize_name(self))


class Tags(tuple[str, ...]):
    _known: _Vocabulary

    def __new__(cls, tags: Sequence[str], known: _Vocabulary) -> Tags:
        made = super().__new__(cls, tags)
        made._known = known
        return made

    def __contains__(self, tag: object) -> bool:
        return isinstance(tag, str) and super().__contains__(self._known.folded(tag, "tag"))

    def __str__(self) -> str:
        return ", ".join(self)


class Cells:
    """A column or a list that cannot be changed, and whose indexes never wrap round."""

    def __init__(self, label: str, length: int, cell: Callable[[int], Any]) -> None:
        self._label, self._length, self._cell = label, length, cell

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return map(self._cell, range(self._length))

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < self._length:
            raise IndexError(f"{self._label}[{index}] is out of bounds: its indexes are 0 to {self._length - 1}")
        return self._cell(index)

    def __repr__(self) -> str:
        return repr(list(self))


class PlainCards(PlainStruct):
    def __init__(self, memory: Memory, slot: FieldLayout, game: Game) -> None:
        assert slot.part
        choices = {choice for rule in game.rules.values() for choice in rule.choices}
        super().__init__(memory, slot.part, slot.at, _cards=game.cards, _choices=choices)

    def __len__(self) -> int:
        return len(self._cards)

    def __getattr__(self, name: str) -> Any:
        if name not in self._cards._column_names:
            raise AttributeError(f"g.cards: {unknown(name, self._cards._column_names, 'column')}")
        slot = self._part.slots.get(name)
        if slot and slot.kind in ("int", "float", "bool"):
            return super().__getattr__(name)
        read = self._from_words if slot else self._from_sheet
        cells = self.__dict__[name] = Cells(f"g.cards.{name}", len(self), lambda card: read(name, card))
        return cells

    def _from_sheet(self, name: str, card: int) -> Any:
        column = self._cards._column(name)
        value = self._memory.texts.get((name, card), column.values[card])
        return Tags(value, _Vocabulary(column.words, self._choices)) if column.kind == "tags" else value

    def _from_words(self, name: str, card: int) -> Any:
        slot = self._part.slots[name]
        at = self._at + slot.at + card * slot.width
        words = self._memory.words[at : at + slot.width].tolist()
        if slot.kind == "numbers":
            return Cells(f"g.cards.{name}[{card}]", words[0], words[1:].__getitem__)
        known = _Vocabulary(slot.choices, self._choices)
        if slot.kind == "tags":
            return Tags([tag for n, tag in enumerate(slot.choices) if words[n // 64] >> n % 64 & 1], known)
        word, written = slot.choices[words[0]], self._cards._column(name).values[card]
        return Word(written if normalize_name(written) == word else word, known)

    def _fill(self, sheet: np.ndarray, changes: Mapping[str, Any]) -> None:
        """Write the sheet's words, and over them the cells that are set as rules."""
        words = self._memory.words[self._at :]
        words[: len(sheet)] = sheet
        for rule, value in changes.items():
            card, name = self._cards._cell(rule)
            if slot := self._part.slots.get(name):
                words[slot.at + card * slot.width :][: slot.width] = encoded(slot, [value])
            else:
                self._memory.texts[name, card] = value
