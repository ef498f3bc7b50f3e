"""The tidy table, as CSV and as a workbook."""

from __future__ import annotations

import csv
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim._errors import as_spreadsheet_text, printable
from sim._files import MARK
from sim._formatting import format_value
from sim._model.results import StudyResult
from sim._report.document import study_of


def rows(result: StudyResult) -> list[dict[str, Any]]:
    """`study` and `game` come first: by them a CSV file is known to be ours."""
    return [{"study": result.study, "game": result.game, **row} for row in study_of(result).rows(result)]


def as_csv(result: StudyResult) -> str:
    table, text = rows(result), io.StringIO()
    columns = _columns(table)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_field, columns))
    writer.writerows([_field(row.get(name)) for name in columns] for row in table)
    return text.getvalue()


def _field(value: object) -> object:
    if isinstance(value, str):
        return as_spreadsheet_text(value)
    return format_value(value) if isinstance(value, bool) else value


def as_workbook(result: StudyResult, findings: Sequence[str]) -> bytes:
    """Unlike a CSV file, a workbook tells a spreadsheet program what is text, and in which encoding."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book, content, table = Workbook(write_only=True), io.BytesIO(), rows(result)
    book.properties.creator = MARK
    columns = _columns(table)
    figures: list[list[Any]] = [columns, *([row.get(name) for name in columns] for row in table)]
    for title, lines in (("figures", figures), ("findings", [[finding] for finding in findings])):
        sheet = book.create_sheet(title)
        for line in lines:
            cells = [WriteOnlyCell(sheet, _in_cell(value)) for value in line]
            for cell in (cell for cell in cells if isinstance(cell.value, str)):
                cell.data_type = "s"  # or "=Fire" would be a formula
            sheet.append(cells)
    book.save(content)
    return content.getvalue()


def is_our_workbook(path: Path) -> bool:
    """Not once somebody has saved it again, as it may then hold their work."""
    try:
        with zipfile.ZipFile(path) as book, book.open("docProps/core.xml") as properties:
            head = properties.read(4096)
    except (OSError, KeyError, zipfile.BadZipFile):
        return False
    return f">{MARK}</dc:creator>".encode() in head and b"lastModifiedBy" not in head


def _in_cell(value: object) -> object:
    return value if value is None or isinstance(value, int | float) else printable(format_value(value))


def _columns(table: Sequence[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(["study", "game", *(name for row in table for name in row)]))
