"""The cells of a CSV, TSV or XLSX file, as texts."""

from __future__ import annotations

import csv
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim._errors import InputError, lookup, normalize_name
from sim._reading import decode, read_bytes

MAX_ROWS = 20_000  # more than the cards, since a card may have a row for each copy
MAX_COLUMNS = 500
_MAX_BYTES = 20 * 2**20
_MAX_UNPACKED_BYTES = 50 * 2**20
_LAST_ROW = 2**20  # of any workbook
TOP_ROWS = 30  # the header is among this many rows that are not blank

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


class Number(str):
    """A cell that was stored as a number, so that its spelling is in no doubt."""

    value: float

    def __new__(cls, value: float, text: str = "") -> Number:
        cell = super().__new__(cls, text or (str(value) if isinstance(value, int) else f"{value:.15g}"))
        cell.value = value if isinstance(value, int) else float(f"{value:.15g}")
        return cell


class Formula(str):
    """A formula whose value the workbook does not hold."""


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank."""

    rows: list[Row]
    has_decimal_commas: bool = False
    tab: str = ""


def read_grid(path: Path, tab: str | None, has_cards: Callable[[Sequence[Row]], bool]) -> Grid:
    """`has_cards` tells from a tab's first rows whether it is one to choose."""
    content = read_bytes(path, _MAX_BYTES)
    if content.startswith(b"PK\3\4"):
        return _workbook(content, tab, has_cards)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this workbook has a password or an old format; save it as .xlsx with no password, or as CSV")
    if path.suffix.lower() == ".xlsx":
        raise InputError("this is not an .xlsx workbook; save it again as .xlsx, or as CSV")
    if tab is not None:
        raise InputError("sheet= names a tab of an .xlsx workbook, and this file has none; leave it out")
    return _delimited(decode(content, path))


def tidy(text: str) -> str:
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.replace("\u200b", "")).strip()


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for count, (number, cells) in enumerate(row for row in rows if any(row[1])):
        if count == MAX_ROWS:
            raise InputError(f"it has over {MAX_ROWS:,} rows; the limit is 5,000 different cards in that many rows")
        if any(cells[MAX_COLUMNS:]):
            raise InputError(f"row {number} goes past the limit of {MAX_COLUMNS} columns")
        yield number, cells[:MAX_COLUMNS]


def _delimited(text: str) -> Grid:
    hint = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)  # Excel's, which it does not show as a row
    text = text[hint.end() :] if hint else text
    mark = hint[1] if hint else max("\t;,", key=lambda each: _fit(text[:100_000], each))
    if mark == "\t" and len({line.count(mark) for line in text.split("\n") if line}) == 1:
        # Each line is a whole row. Many programs quote nothing in such a file, so a text may begin with a quote.
        lines = enumerate(text.split("\n"), 1)
        return Grid(list(_filled((n, list(map(_unquoted, line.split(mark)))) for n, line in lines if line)))
    return Grid(list(_filled(_records(text, mark))), has_decimal_commas=mark == ";")


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r' *"((?:[^"]|"")*+)" *', cell)
    return tidy(quoted[1].replace('""', '"') if quoted else cell)


def _fit(text: str, mark: str) -> tuple[int, bool]:
    """How many of the first rows this mark cuts into the same number of cells."""
    try:
        rows = list(itertools.islice(csv.reader(io.StringIO(text), delimiter=mark), 2 * TOP_ROWS))
    except csv.Error:
        return 0, False
    widths = [len(row) for row in rows if len(row) > 1]
    header = next((row for row in rows if len(row) > 1 and {"name", "card"} & set(map(normalize_name, row))), None)
    return len(rows) if header else max(map(widths.count, widths), default=0) - 1, mark == "," and not header


def _records(text: str, mark: str) -> Iterator[Row]:
    number = 0
    # Strict reading finds a quote that is never closed, and would also refuse spaces after a closed one.
    text = re.sub(rf'(?:^|(?<={re.escape(mark)})) *("(?:[^"]|"")*+") *(?={re.escape(mark)}|$)', r"\1", text, flags=re.M)
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text), delimiter=mark, strict=True), 1):
            if cells:
                yield number, [tidy(cell) for cell in cells]
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else 'a cell begins with " but does not end with one'
        raise InputError(f"row {number + 1}: {cause}; save the sheet again from a spreadsheet") from None


def _workbook(content: bytes, tab: str | None, has_cards: Callable[[Sequence[Row]], bool]) -> Grid:
    try:
        # zipfile never unpacks more of a member than it declares.
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED_BYTES:
            limit = _MAX_UNPACKED_BYTES // 2**20
            raise InputError(f"the workbook unpacks to more than the limit of {limit} MB; save the cards' tab as CSV")
        import openpyxl

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and charts
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=flag, keep_links=False)
                for flag in (True, False)
            )
            tabs = {each.title: each for each in values.worksheets}
            title = _only_tab(tabs, has_cards) if tab is None else lookup(tab, tabs, "tab")
            return Grid(list(_filled(_tab_rows(tabs[title], formulas[title]))), tab=title if len(tabs) > 1 else "")
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise InputError("this is not an .xlsx workbook, or it is damaged; save it again as .xlsx, or as CSV") from None


def _only_tab(tabs: dict[str, Any], has_cards: Callable[[Sequence[Row]], bool]) -> str:
    shown = {title: tab for title, tab in tabs.items() if tab.sheet_state == "visible"}
    tops = {title: list(itertools.islice(_filled(_tab_rows(tab)), TOP_ROWS)) for title, tab in shown.items()}
    used = [title for title, top in tops.items() if top]
    likely = [title for title in used if has_cards(tops[title])] or used or list(tabs)[:1]
    if len(likely) > 1:
        raise InputError(f'the tabs {", ".join(likely)} may each hold cards; choose one, as in sheet="{likely[0]}"')
    return likely[0]


def _tab_rows(values: Any, formulas: Any = None) -> Iterator[Row]:
    values.reset_dimensions()  # some programs store wrong ones
    written, passed = None, 0
    for number, row in enumerate(itertools.islice(values.iter_rows(), _LAST_ROW), 1):
        cells = [_text_of(cell) for cell in row]
        doubtful = [at for at, cell in enumerate(row) if _may_lack_value(cell)] if formulas else []
        if doubtful:  # only then is the tab parsed a second time
            if written is None:
                formulas.reset_dimensions()
                written = formulas.iter_rows()
            own, passed = next(itertools.islice(written, number - passed - 1, None)), number
            for at in (at for at in doubtful if own[at].data_type == "f"):
                cells[at] = Formula(getattr(own[at].value, "text", own[at].value))
        yield number, cells


def _may_lack_value(cell: Any) -> bool:
    is_stored = hasattr(cell, "row")
    return is_stored and (cell.data_type == "e" or (cell.value is None and cell.data_type == "n"))


def _text_of(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else tidy(str(value).removesuffix(" 00:00:00" if cell.is_date else ""))
    return Number(value, f"{value * 100:.13g}%" if cell.has_style and "%" in cell.number_format else "")
