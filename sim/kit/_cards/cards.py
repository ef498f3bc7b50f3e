"""A game's cards, and each of their cells as a rule."""

from __future__ import annotations

import contextlib
import functools
import operator
import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from sim._errors import GameError, InputError, error_context, normalize_name, shown, unknown
from sim._formatting import format_value
from sim.kit._cards.columns import DECLARED_KINDS, Column, ColumnReader, Meanings
from sim.kit._cards.effects import check_effects, dispatcher
from sim.kit._cards.files import read_grid
from sim.kit._cards.sheet import Sheet, column_name, grid_of, has_cards, read_sheet
from sim.kit._rule import Rule


class Cards:
    """The cards of a CSV, TSV or XLSX file, or of a list of dicts. `docs/cards.md` describes each argument.

    A card is a number from 0: `CARDS["Mill"]` gives it, and `CARDS[card]` its name. Play reads `g.cards.cost[card]`.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
        *,
        sheet: str | None = None,
        name: str | None = None,
        count: str | None = None,
        columns: Mapping[str, Any] | None = None,
        means: Mapping[str, Any] | None = None,
    ) -> None:
        if not all(isinstance(each, str | None) for each in (sheet, name, count)):
            raise GameError("sheet=, name= and count= of Cards are texts in quotes")
        if isinstance(source, str | os.PathLike):
            path = _beside(sys._getframe(1).f_globals.get("__file__"), source)
            with error_context(path):
                grid = read_grid(path, sheet, functools.partial(has_cards, name=name))
            tab = f", tab {grid.tab}" if grid.tab else ""
            with error_context(f"{path}{tab}"):
                self._sheet = read_sheet(grid, f"{path}{tab}", name, count, is_file=True)
            self._title = f"{path.name}{tab}"
        else:
            self._title = "the list of cards"
            with error_context("Cards"):
                grid = grid_of(source if isinstance(source, Iterable) else [source])
                self._sheet = read_sheet(grid, self._title, name, count, is_file=False)
        self._column_names = list(dict.fromkeys(["name", "count", *self._sheet.cells]))
        self._names, self._shared_names = _distinct(self._sheet)
        self._numbers = {normalize_name(each): card for card, each in enumerate(self._names)}
        self._declared = self._read_declared({} if columns is None else columns)
        self._means = self._read_means({} if means is None else means)
        self._uses: dict[str, str] = {}  # what the game's code does with a column's cells; the engine fills it in
        self._columns: dict[tuple[str, str], Column] = {}
        self._warned: set[str] = set()
        self._column("count")

    if TYPE_CHECKING:

        def __get__(self, holder: object, owner: type) -> Any: ...  # as `g.cards`, whose columns only the sheet knows

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and _key(name) in self._numbers

    def __repr__(self) -> str:
        return f"<Cards: {len(self)} from {self._title}>"

    @overload
    def __getitem__(self, card: str) -> int: ...
    @overload
    def __getitem__(self, card: int) -> str: ...

    def __getitem__(self, card: int | str) -> int | str:
        if not isinstance(card, str):
            if not 0 <= operator.index(card) < len(self):
                raise IndexError(f"{card} is no card: the cards are 0 to {len(self) - 1}")
            return self._names[card]
        if card in self:
            return self._numbers[_key(card)]
        if sharing := self._shared_names.get(_key(card)):
            listed = ", ".join(f"{self._key(each)} (row {self._sheet.rows[each]})" for each in sharing[:10])
            raise InputError(f"{self._sheet.source} has different cards called {shown(card)}; name one of {listed}")
        raise InputError(unknown(card, self._names, "card"))

    def effects(self, *functions: Callable[..., Any], column: str = "effect") -> Callable[..., Any]:
        """A function that calls the one of `functions` that the card names in `column`, with the same arguments.

        A blank cell does nothing. With `column="name"`, each function belongs to the card that it is named after.
        """
        check_effects(functions)
        column, words = self._column_name(column), [normalize_name(each.__name__.strip("_")) for each in functions]
        if len(set(words)) < len(words):
            raise GameError("two effects have one name")
        if column == "name":
            by_code = {column_name(name).strip("_"): name for name in self}
            words = [self[self[by_code.get(word, word)]] for word in words]
        else:
            self._declared[column] = ["", *words]
            self._columns.pop((column, "word"), None)
            self._uses[column] = "word"
            self._readable(column)
        return dispatcher(column, functions, words)

    def _column_name(self, written: str) -> str:
        own = {column_name(heading): key for key, heading in self._sheet.headings.items()}
        name = written if written in self._column_names else column_name(str(written))
        name = name if name in self._column_names else own.get(name, name)
        if name not in self._column_names:
            raise InputError(f"{self._sheet.source}: {unknown(written, self._column_names, 'column')}")
        return name

    def _read_declared(self, columns: Mapping[str, Any]) -> dict[str, Any]:
        def is_kind(kind: Any) -> bool:
            if isinstance(kind, list | tuple):
                return all(isinstance(word, str) for word in kind) and 0 < len(set(map(_key, kind))) == len(kind)
            return bool(kind) and kind.step == 1 if isinstance(kind, range) else kind in list(DECLARED_KINDS)

        if not isinstance(columns, Mapping) or not all(map(is_kind, columns.values())):
            raise GameError(
                "columns= of Cards gives for each column int, float, bool, str, list, a range or a list of different"
                ' words, as in {"weight": float, "cost": range(10), "suit": ["red", "blue"]}'
            )
        return {self._column_name(name): kind for name, kind in columns.items()}

    def _read_means(self, means: Mapping[str, Any]) -> dict[str, Meanings]:
        if not isinstance(means, Mapping):
            raise GameError('means= of Cards is a dict, such as {"free": 0} or {"cost": {"X": -1}}')
        own = {key: each for key, each in means.items() if isinstance(each, Mapping) or callable(each)}
        common = {key: each for key, each in means.items() if key not in own}
        own = {self._column_name(written): each for written, each in own.items()}
        found = {name: Meanings(common, own.get(name)) for name in self._column_names}
        but_blank = {key: each for key, each in common.items() if key != ""}  # a blank quantity stays 1
        return found | {"count": Meanings(but_blank, own.get("count"))}

    def _column(self, name: str) -> Column:
        """Typed when first asked for, so a column that nothing reads may hold anything."""
        key = name, self._uses.get(name, "")
        if key not in self._columns:
            reader = ColumnReader(self._sheet, name, self._declared.get(name), self._means[name], key[1])
            if name == "name":
                self._columns[key] = Column("choice", self._names, tuple(self._numbers))
            else:
                self._columns[key] = reader.counts() if name == "count" else reader.column()
        return self._columns[key]

    def _readable(self, name: str) -> Column:
        column = self._column(name)
        if column.problem:
            raise InputError(column.problem)
        return column

    def _key(self, card: int) -> str:
        return normalize_name(self._names[card])

    def _cell(self, written: str) -> tuple[int, str]:
        """The card and the column of a rule such as `mill.cost`."""
        card, _, column = written.rpartition(".")
        found = self[card], self._column_name(column)
        if found[1] == "name":
            raise InputError("a card's name is no rule; change it in the sheet")
        return found

    def _cell_name(self, written: str) -> str:
        card, column = self._cell(written)
        return f"{self._key(card)}.{column}"

    def _rule(self, name: str) -> Rule:
        card, column = self._cell(name)
        cells = self._readable(column)
        about = f"{self._sheet.headings.get(column, column)} of {self._names[card]}"
        return cells.rule(card, f"{about}; the sheet has {format_value(cells.values[card]) or 'none'}")


def _key(name: str) -> str:
    return normalize_name(unicodedata.normalize("NFC", name))


def _beside(caller: str | None, given: str | os.PathLike[str]) -> Path:
    """Relative to the game's file, and as short as it can be told from here."""
    path = (Path(caller).parent if caller else Path()) / given
    with contextlib.suppress(ValueError):
        return path.relative_to(Path.cwd())
    return path


def _distinct(sheet: Sheet) -> tuple[Sequence[str], dict[str, list[int]]]:
    """Different cards of one name become `Mill 1`, `Mill 2` and so on. Also gives the cards of each such name."""
    names = [" ".join(cell.split()) for cell in sheet.cells["name"]]
    taken = Counter(map(normalize_name, names))
    sharing: dict[str, list[int]] = {}
    last: Counter[str] = Counter()
    for card, name in enumerate(names):
        if taken[key := normalize_name(name)] > 1:
            sharing.setdefault(key, []).append(card)
            last[key] += 1
            while f"{key}_{last[key]}" in taken:
                last[key] += 1
            names[card] = f"{name} {last[key]}"
    return names, sharing
