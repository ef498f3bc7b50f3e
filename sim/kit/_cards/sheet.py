"""Finds the header and the cards among a sheet's rows."""

from __future__ import annotations

import itertools
import keyword
import numbers
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim._errors import InputError, normalize_name, shown, unknown
from sim.kit._cards.files import MAX_COLUMNS, MAX_ROWS, TOP_ROWS, Grid, Number, Row, tidy
from sim.kit._rule import exact_number

MAX_CARDS = 5000
NAME_HEADINGS = ("name", "card_name", "cardname", "card", "title", "card_title")
COUNT_HEADINGS = ("count", "qty", "quantity", "copies", "card_count")
_MARKED_HEADING = re.compile(r"#(?!\d).*|//.*|[-=*_—–]{2}.*|.*:|\[.*\]", re.DOTALL)


@dataclass
class Sheet:
    """One entry for each different card. `cells` holds each column but the quantity, under its name in code."""

    source: str
    is_file: bool
    has_decimal_commas: bool
    headings: dict[str, str]
    cells: dict[str, list[str]] = field(default_factory=dict)
    rows: list[int] = field(default_factory=list)
    copies: list[list[tuple[int, str]]] = field(default_factory=list)  # each of a card's rows, with its quantity
    skipped: list[tuple[int, str]] = field(default_factory=list)  # the headings of sections
    repeated: dict[str, str] = field(default_factory=dict)  # why a column's name cannot be used

    def place(self, row: int, column: str) -> str:
        return f"{self.source}, row {row}, column {self.headings.get(column, column)}"


def column_name(heading: str) -> str:
    """As code spells it: `Victory Points` is `victory_points`, and `Class` is `class_`."""
    letters = unicodedata.normalize("NFKC", heading).casefold()
    name = "_".join("".join(each if each != "_" and f"a{each}".isidentifier() else " " for each in letters).split())
    return f"{name}_" if keyword.iskeyword(name) else name


def has_cards(rows: Sequence[Row], name: str | None) -> bool:
    return _named_header(rows, name) is not None


def _named_header(rows: Sequence[Row], name: str | None) -> int | None:
    wanted = {column_name(name)} if name else set(NAME_HEADINGS)
    top = [[cell for cell in cells if cell] for _, cells in rows[:TOP_ROWS]]
    found = [at for at, cells in enumerate(top) if wanted & set(map(column_name, cells))]
    # A title block may have a line such as "Title, My game", which is narrower than the header.
    return max(found, key=lambda at: len(top[at]), default=None)


def _header(rows: Sequence[Row], name: str | None) -> int:
    found = _named_header(rows, name)
    if found is not None:
        return found
    widths = [sum(map(bool, cells)) for _, cells in rows[:TOP_ROWS]]
    at = next(at for at, width in enumerate(widths) if width > max(widths) / 2)
    if name:
        raise InputError(f"name=: {unknown(name, filter(None, rows[at][1]), 'column')}")
    if any(exact_number(cell) is not None for cell in rows[at][1]):
        raise InputError(f"row {rows[at][0]} is no header; put a row above the cards that names each column")
    return at


def grid_of(cards: Iterable[Any]) -> Grid:
    """A list of dicts as the rows of a sheet, counted from 1."""
    listed = list(itertools.islice(cards, MAX_ROWS + 1))
    if not all(isinstance(card, Mapping) and all(isinstance(key, str) for key in card) for card in listed):
        raise InputError('give a file, or a list of dicts such as [{"name": "Mill", "cost": 3}]')
    keys = list(dict.fromkeys(key for card in listed for key in card))
    if len(listed) > MAX_ROWS or len(keys) > MAX_COLUMNS:
        raise InputError(f"the limit is {MAX_CARDS:,} different cards, in {MAX_ROWS:,} rows of {MAX_COLUMNS} columns")
    rows = [(number, [text_of(card.get(key)) for key in keys]) for number, card in enumerate(listed, 1)]
    return Grid([(0, keys), *rows] if keys else [])


def text_of(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or value != value:  # pandas has NaN for a blank
        return ""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return Number(value) if isinstance(value, int) else Number(float(value), repr(float(value)))
    if isinstance(value, list | tuple | set | frozenset):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return f"[{', '.join(map(str, items))}]"
    return tidy(str(value))


def read_sheet(grid: Grid, source: str, name: str | None, count: str | None, *, is_file: bool) -> Sheet:
    if not grid.rows:
        raise InputError("it is empty; it needs a header, and a row for each card")
    top = _header(grid.rows, name) if is_file else 0
    (header_row, header), body = grid.rows[top], grid.rows[top + 1 :]
    folded = [column_name(each) for each in header]
    for number, cells in body:
        if any(cells[len(header) :]) and not any(isinstance(cell, Number) for cell in cells):
            raise InputError(
                f"row {number}, column {len(cells)}: the row has more cells than the header in row {header_row};"
                ' name that column, or put a cell that holds a comma in "quotes"'
            )
    rows = [(number, cells[: len(header)] + [""] * (len(header) - len(cells))) for number, cells in body]
    rows = [row for row in rows if any(row[1]) or not is_file]
    rows = [
        (n, cells) for n, cells in rows if not all(a.lower() == b.lower() for a, b in zip(cells, header, strict=True))
    ]
    places = _places(header_row, header, folded, rows, name, count)
    sheet = Sheet(source, is_file, grid.has_decimal_commas, {key: header[at] for key, at in places.items()})
    for key, at in places.items():
        if twins := [other + 1 for other, each in enumerate(folded) if each == folded[at] and other != at]:
            problem = f"columns {at + 1} and {twins[0]} are both called {folded[at]}; rename one"
            sheet.repeated[key] = f"{source}, row {header_row}: {problem}"
    _gather(sheet, _without_headings(sheet, rows, places) if is_file else rows, places)
    return sheet


def _places(
    row: int, header: list[str], folded: list[str], rows: list[Row], name: str | None, count: str | None
) -> dict[str, int]:
    """Where each column is, with `name` and `count` under those names."""
    for argument, given in (("name", name), ("count", count)):
        if given and column_name(given) not in folded:
            raise InputError(f"{argument}=: {unknown(given, filter(None, header), 'column')}")
    counts = [at for at, each in enumerate(folded) if each in ((column_name(count),) if count else COUNT_HEADINGS)]
    if len(counts) > 1:
        first, second = (header[at] for at in counts[:2])
        raise InputError(f'row {row}: both {first} and {second} may be the quantity; choose with count="{first}"')
    named = (folded.index(each) for each in ((column_name(name),) if name else NAME_HEADINGS) if each in folded)
    worded = (
        at
        for at, each in enumerate(folded)
        if each and at not in counts and 2 * sum(_is_word(cells[at]) for _, cells in rows) >= len(rows)
    )
    name_at = next(itertools.chain(named, worded), None)
    if name_at is None:
        raise InputError(f"row {row}: no column holds the cards' names; call one Name, or choose one with name=")
    places = {"name": name_at} | ({"count": counts[0]} if counts else {})
    for at, each in enumerate(folded):
        if each and at != name_at and at not in counts:
            places.setdefault(f"{each}_" if each in ("name", "count") else each, at)
    return places


def _is_word(cell: str) -> bool:
    return bool(cell) and exact_number(cell) is None


def _without_headings(sheet: Sheet, rows: list[Row], places: Mapping[str, int]) -> list[Row]:
    """A row with one cell is a section's heading, unless it could as well be a card whose other cells are blank."""
    name_at = places["name"]
    full = [cells for _, cells in rows if sum(map(bool, cells)) > 1]
    others = [at for key, at in places.items() if key not in ("name", "count")]
    cards_have_more = any(2 * sum(bool(cells[at]) for cells in full) > 1.8 * len(full) for at in others)
    kept: list[Row] = []
    before = 0
    for number, cells in rows:
        filled = [cell for cell in cells if cell]
        follows_gap, before = 0 < before < number - 1, number
        if column_name(cells[name_at] or filled[0]) in ("total", "totals", "sum") and _is_sum(cells, kept, places):
            sheet.skipped.append((number, filled[0]))
        elif len(filled) > 1 or (not cells[name_at] and not _is_word(filled[0])):
            kept.append((number, cells))
        elif not cells[name_at] or cards_have_more or _MARKED_HEADING.fullmatch(filled[0]):
            sheet.skipped.append((number, filled[0]))
        elif full and (others or follows_gap):
            raise InputError(
                f"row {number}, column {sheet.headings['name']}: {shown(filled[0])} may be a card or a section's"
                " heading; fill in another cell of a card, such as its count, or put # before a heading"
            )
        else:
            kept.append((number, cells))
    return kept


def _is_sum(cells: list[str], above: list[Row], places: Mapping[str, int]) -> bool:
    """Whether a row adds up some column of the cards above it."""
    return len(above) > 1 and any(
        (total := exact_number(cells[at]))
        and total == sum(exact_number(row[at] or int(key == "count")) or 0 for _, row in above)
        for key, at in places.items()
    )


def _gather(sheet: Sheet, rows: list[Row], places: Mapping[str, int]) -> None:
    """Rows that are alike in all but their quantity are copies of one card."""
    kept = {key: at for key, at in places.items() if key != "count"}
    sheet.cells = {key: [] for key in kept}
    times = Counter(normalize_name(cells[places["name"]]) for _, cells in rows)
    cards: dict[object, int] = {}
    for number, cells in rows:
        name = normalize_name(cells[places["name"]])
        if not name:
            raise InputError(f"row {number}, column {sheet.headings['name']}: the card has no name; give it one")
        alike = name if times[name] == 1 else tuple(_gist(cells[at]) for at in kept.values())
        if alike not in cards:
            if len(cards) == MAX_CARDS:
                raise InputError(f"row {number}: there are more different cards than the limit of {MAX_CARDS:,}")
            cards[alike] = len(cards)
            sheet.rows.append(number)
            sheet.copies.append([])
            for key, at in kept.items():
                sheet.cells[key].append(cells[at])
        sheet.copies[cards[alike]].append((number, cells[places["count"]] if "count" in places else ""))
    if not cards:
        raise InputError("it has no cards; it needs a header, and a row for each card")


def _gist(cell: str) -> object:
    number = exact_number(cell)
    return " ".join(cell.casefold().split()) if number is None else number
