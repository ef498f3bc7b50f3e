"""The tidy table, and its CSV."""

from __future__ import annotations

import csv
import io
from typing import Any

from sim._errors import as_spreadsheet_text
from sim._formatting import format_value
from sim._model.results import StudyResult
from sim._report.document import study_of


def rows(result: StudyResult) -> list[dict[str, Any]]:
    """`study` and `game` come first: by them a CSV file is known to be ours."""
    return [{"study": result.study, "game": result.game, **row} for row in study_of(result).rows(result)]


def as_csv(result: StudyResult) -> str:
    table, text = rows(result), io.StringIO()
    columns = list(dict.fromkeys(["study", "game", *(name for row in table for name in row)]))
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_field, columns))
    writer.writerows([_field(row.get(name)) for name in columns] for row in table)
    return text.getvalue()


def _field(value: object) -> object:
    if isinstance(value, str):
        return as_spreadsheet_text(value)
    return format_value(value) if isinstance(value, bool) else value
