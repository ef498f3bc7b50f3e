"""A column's kind and values, from the texts of its cells. A number is never guessed."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from sim._errors import InputError, lookup, normalize_name, shown
from sim.kit._cards.files import Formula, Number
from sim.kit._cards.sheet import Sheet, text_of
from sim.kit._rule import Rule, exact_number

LARGEST = 10**12 - 1
MAX_COPIES = 10_000
MAX_LISTED = 15  # numbers in one cell
_YES, _NO = {"true", "yes", "y", "x", "✓", "✔", "☑"}, {"false", "no", "n", "☐", ""}
_FLAGS = dict.fromkeys([*_YES, "1"], True) | dict.fromkeys([*_NO, "0", "-", "–", "—"], False)
_SEPARATOR = re.compile(r"[,;|\n，、]")
_COMMA_NUMBER = re.compile(r"[+\-−]?\d+,\d+")
_GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER_LIKE = re.compile(r"[+\-−–$€£(]?\.?\d.{0,15}|#[A-Z/0]+[!?]?")
_NO_NUMBER = {"x", "*", "?", "-", "–", "—"}
_NUMBER_LIST = re.compile(r"\[[\d, -]*\]|\d+(\s*,\s+\d+|(\s*[;|]\s*\d+)+|(,\s*\d{1,2}){2,})")
_NEVER_A_LIST = re.compile(r"[+\-−]?(0,\d+|\d+,(0\d?|25|50|75))")
DECLARED_KINDS = {int: "int", float: "float", bool: "bool", str: "choice", list: "list"}


@dataclass(frozen=True)
class Column:
    """`kind` is int, float, bool, choice, tags or numbers. With a `problem`, the values are only the cells' texts."""

    kind: str
    values: Sequence[Any]
    words: tuple[str, ...] = ()  # the choices or tags, folded
    span: tuple[int, int] = (-LARGEST, LARGEST)
    problem: str = ""
    blanks: list[int] = field(default_factory=list)  # the rows in which a blank was taken for 0

    def rule(self, card: int, about: str) -> Rule:
        value = self.values[card]
        if self.kind in ("tags", "numbers"):
            return _ListRule(self, value, about)
        if self.kind == "choice":
            return _ChoiceRule(normalize_name(value), about, choices=self.words)
        return (_NumberRule if self.span == (-LARGEST, LARGEST) else Rule)(
            value, about, range=None if self.kind == "bool" else self.span
        )


class _NumberRule(Rule):
    @property
    def _allowed(self) -> str:
        return super()._allowed.replace(f" from {-LARGEST} to {LARGEST}", " of up to 12 digits")


class _ChoiceRule(Rule):
    @property
    def _allowed(self) -> str:
        return f"one of {', '.join(choice or '- (blank)' for choice in self.choices)}"

    def _parse(self, value: Any) -> Any:
        is_blank = isinstance(value, str) and not value.strip("-\"' ")
        return "-" if (word := super()._parse("" if is_blank else value)) == "" else word  # as a command can spell it


class _ListRule(Rule):
    """A cell of tags or of numbers, which may have any length."""

    def __init__(self, column: Column, default: Sequence[Any], about: str) -> None:
        super().__init__([], about, range=column.span)
        self._column, self.default = column, list(default)

    @property
    def _allowed(self) -> str:
        if self._column.kind == "tags":
            return f"a list of the tags {', '.join(self._column.words)}"
        return f"a list of up to {MAX_LISTED} whole numbers"

    def _parse(self, value: Any) -> Any:
        items = _items(text_of(value).strip("\"'"))
        if not items:
            return []
        if self._column.kind == "tags":
            return sorted({lookup(item, self._column.words, "tag") for item in items})
        numbers = [self._number(item) for item in items]
        if None in numbers or len(numbers) > MAX_LISTED:
            raise InputError(f"{shown(value)} is not allowed; give {self._allowed}")
        return numbers


def _items(cell: str) -> list[str]:
    inner = cell[1:-1] if cell.startswith("[") and cell.endswith("]") else cell
    return [item for piece in _SEPARATOR.split(inner) if (item := piece.strip()).strip("-–—")]


def _folded(cell: str) -> str:
    return " ".join(cell.casefold().split())


@dataclass(frozen=True)
class Meanings:
    """What the game says that cells mean: in every column of numbers, and in this column."""

    common: Mapping[str, Any]
    own: Mapping[str, Any] | Callable[[str], Any] | None = None


class ColumnReader:
    """`declared` and `means` are what the game says of the column.

    `use` is what its code does with a cell, if known: "list" if it looks into one, "word" if it compares it to a text.
    """

    def __init__(self, sheet: Sheet, name: str, declared: Any, means: Meanings, use: str = "") -> None:
        self._sheet, self._name, self._declared, self._use, self._own = sheet, name, declared, use, means.own
        listed = {**means.common, **(means.own if isinstance(means.own, Mapping) else {})}
        self._means = {_folded(text_of(key)): value for key, value in listed.items()}
        self._span = (0, MAX_COPIES) if name == "count" else (-LARGEST, LARGEST)
        if isinstance(declared, range):
            self._span = declared[0], declared[-1]

    def counts(self) -> Column:
        totals = []
        for copies in self._sheet.copies:
            total = sum(self._whole(row, self._meant(row, cell) or "1") for row, cell in copies)
            totals.append(self._whole(copies[-1][0], Number(total)) if len(copies) > 1 else total)
        return Column("int", totals, span=self._span)

    def column(self) -> Column:
        texts = self._sheet.cells[self._name]
        try:
            if self._name in self._sheet.repeated:
                raise InputError(self._sheet.repeated[self._name])
            cells = list(zip(self._sheet.rows, texts, strict=True))
            kind = self._kind(list(filter(None, texts)))
            are_all_meant = kind == "choice" and all(_folded(cell) in self._means for cell in texts if cell)
            if self._own or (self._means and (are_all_meant or kind in ("number", "int", "float"))):
                meant = [(row, self._meant(row, cell)) for row, cell in cells]
                kind = self._kind([cell for _, cell in meant if cell])
                cells = meant if self._own or kind != "choice" else cells
            self._refuse_formulas(cells)
            read = {"bool": self._flags, "choice": self._choices, "list": self._lists}.get(kind, self._numbers)
            return read(cells)
        except InputError as error:
            return Column("choice", texts, problem=str(error))

    def _refusal(self, row: int, problem: str) -> InputError:
        return InputError(f"{self._sheet.place(row, self._name)}: {problem}")

    def _refuse_formulas(self, cells: list[tuple[int, str]]) -> None:
        for row, cell in cells:
            if isinstance(cell, Formula):
                problem = f"the formula {shown(str(cell))} has no stored value; open the workbook, mend it and save it"
                raise self._refusal(row, problem)

    def _meant(self, row: int, cell: str) -> str:
        meaning = self._means.get(_folded(cell)) if self._means else None
        is_odd = cell and not isinstance(cell, Number | Formula) and exact_number(cell) is None
        if meaning is None and callable(self._own) and is_odd:
            try:
                meaning = self._own(cell)
            except Exception as error:
                raise self._refusal(row, f"means= fails on {shown(cell)}: {type(error).__name__}: {error}") from None
        return cell if meaning is None else text_of(meaning)

    def _kind(self, filled: list[str]) -> str:
        if isinstance(self._declared, range):
            return "int"
        if isinstance(self._declared, type):
            return DECLARED_KINDS[self._declared]
        if self._use:
            return "list" if self._use == "list" else "choice"
        different = set(filled)
        if any(cell.startswith("[") and cell.endswith("]") for cell in different) and not self._sheet.is_file:
            return "list"
        if self._declared is None:
            words = {_folded(cell) for cell in different}
            # An x among 0s and 1s may be a cost of X.
            if words & (_YES | _NO) and words <= _FLAGS.keys() and not ("x" in words and words & {"0", "1"}):
                return "bool"
            if any(map(_NUMBER_LIST.fullmatch, different)):
                return "list"
            if words <= _NO_NUMBER or any(isinstance(each, Number) or _NUMBER_LIKE.fullmatch(each) for each in filled):
                return "number"
        are_short = all(len(item.split()) <= 3 and item[-1] not in ".!?" for c in different for item in _items(c))
        has_lists = self._name in ("tags", "keywords") or any(map(_SEPARATOR.search, different))
        return "list" if has_lists and are_short else "choice"

    def _number(self, row: int, cell: str) -> Decimal:
        if isinstance(cell, Number):
            number = exact_number(cell.value)
        elif cell.isascii() and cell.isdigit() and len(cell) < 20:
            number = Decimal(cell)
        else:
            self._refuse_formulas([(row, cell)])
            number = exact_number(self._with_point(row, cell))
        if number is None:
            said = f'means={{"{self._name}": {{{shown(str(cell))}: 0}}}}'
            words = "" if self._name == "count" else f' For a column of words, give columns={{"{self._name}": str}}.'
            raise self._refusal(
                row, f"{shown(str(cell))} is not a number. Mend the cell, or tell Cards what it means: {said}.{words}"
            )
        if not self._span[0] <= number <= self._span[1]:
            raise self._refusal(row, f"{cell} is not allowed; give a number from {self._span[0]} to {self._span[1]}")
        return number

    @functools.cached_property
    def _decimal_marks(self) -> set[str]:
        """Those that some cell of the column leaves in no doubt."""
        cells = [cell for cell in self._sheet.cells.get(self._name, ()) if not isinstance(cell, Number)]
        comma = _COMMA_NUMBER if self._sheet.has_decimal_commas else _NEVER_A_LIST
        marked = (cell for cell in cells if comma.fullmatch(cell) or re.fullmatch(r"[+\-−]?\d*\.\d+", cell))
        return {"," if "," in cell else "." for cell in marked if not _GROUPED.fullmatch(cell)}

    def _with_point(self, row: int, cell: str) -> str:
        declare = f'give Cards columns={{"{self._name}": float}}'
        if self._declared is not float:
            if _GROUPED.fullmatch(cell) and self._decimal_marks != {cell[-4]}:
                whole = re.sub("[.,]", "", cell)
                raise self._refusal(row, f"{cell} can be read in two ways; write {whole}, or for a decimal {declare}")
            if _COMMA_NUMBER.fullmatch(cell) and "," not in self._decimal_marks:
                raise self._refusal(row, f"{cell} may be a decimal or a list; {declare}, or list in place of float")
        return cell.replace(",", ".") if _COMMA_NUMBER.fullmatch(cell) else cell

    def _whole(self, row: int, cell: str) -> int:
        number = self._number(row, cell)
        if number != int(number):
            raise self._refusal(row, f"{cell} is not allowed; give a whole number")
        return int(number)

    def _numbers(self, cells: list[tuple[int, str]]) -> Column:
        read = self._whole if self._declared is int or isinstance(self._declared, range) else self._number
        numbers = [read(row, cell or "0") for row, cell in cells]
        is_float = self._declared is float or any(number != int(number) for number in numbers)
        if not self._sheet.is_file and self._declared is None:  # in Python, 1.0 is a fraction
            is_float |= any(isinstance(cell, Number) and isinstance(cell.value, float) for _, cell in cells)
        blanks = [row for row, cell in cells if not cell and self._sheet.is_file]
        kind = float if is_float else int
        return Column(kind.__name__, [kind(number) for number in numbers], span=self._span, blanks=blanks)

    def _flags(self, cells: list[tuple[int, str]]) -> Column:
        for row, cell in cells:
            if _folded(cell) not in _FLAGS:
                raise self._refusal(row, f"{shown(str(cell))} is not allowed; give yes or no, or leave it blank")
        return Column("bool", [_FLAGS[_folded(cell)] for _, cell in cells])

    def _words(self, found: Mapping[str, int], kind: str) -> tuple[str, ...]:
        """`found` has a row for each word."""
        if not isinstance(self._declared, list | tuple):
            return tuple(sorted(found))
        known = tuple(map(normalize_name, self._declared))
        for word, row in found.items():
            try:
                lookup(word or known[0], known, kind)
            except InputError as error:
                raise self._refusal(row, str(error)) from None
        return known + ("",) * ("" in found and "" not in known)

    def _choices(self, cells: list[tuple[int, str]]) -> Column:
        found = {normalize_name(cell): row for row, cell in reversed(cells)}
        return Column("choice", [str(cell) for _, cell in cells], self._words(found, "choice"))

    def _lists(self, cells: list[tuple[int, str]]) -> Column:
        lists = [(row, _items(cell)) for row, cell in cells]
        items = [item for _, each in lists for item in each]
        if items and not isinstance(self._declared, list | tuple) and all(re.match(r"[+\-−]?\d", e) for e in items):
            for row, each in lists:
                if len(each) > MAX_LISTED:
                    raise self._refusal(row, f"a cell holds at most {MAX_LISTED} numbers")
            return Column("numbers", [tuple(self._whole(row, item) for item in each) for row, each in lists])
        found = {normalize_name(item): row for row, each in reversed(lists) for item in each}
        tags = [tuple(sorted(set(map(normalize_name, each)))) for _, each in lists]
        return Column("tags", tags, self._words(found, "tag"))
