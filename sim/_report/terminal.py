"""Results in 80 columns."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from sim._errors import printable
from sim._model.results import StudyResult
from sim._report import basis
from sim._report.document import Cell, ReportTable, study_of, title
from sim._report.figures import counted
from sim._report.findings import findings

WIDTH = 80
_MOST_FINDINGS = 6
_WIDEST_COLUMN = 34
_GAP = "  "
Line = tuple[str, str]  # its text and its style


def as_text(result: StudyResult) -> str:
    return "\n".join(text for text, _ in _Page("utf-8").lines(result))


def show(result: StudyResult) -> None:
    console = Console(soft_wrap=True)
    for text, style in _Page(getattr(sys.stdout, "encoding", None) or "utf-8").lines(result):
        console.print(Text(text, style))


class _Page:
    """Text is fitted to the encoding before it is laid out, since an escaped letter is wider."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding

    def lines(self, result: StudyResult) -> Iterator[Line]:
        study = study_of(result)
        yield from self._paragraph(title(result), "bold")
        yield from self._paragraph(study.scope(result))
        yield from self._table(study.summary(result))
        found = findings(result)
        if found:
            yield from [("", ""), ("Findings", "bold")]
        for finding in found[:_MOST_FINDINGS]:
            yield from self._paragraph(finding.text, bullet="- ")
        if len(found) > _MOST_FINDINGS:
            yield f"The report has {counted(len(found) - _MOST_FINDINGS, 'more finding')}.", "dim"
        for command in study.to_copy(result):
            yield from [("", ""), (self._safe(f"{command.purpose}:"), "bold"), (self._safe(command.line), "")]
        for warning in basis.warnings(result):
            yield "", ""
            yield from self._paragraph(f"Note: {warning}")

    def _safe(self, text: str) -> str:
        text = " ".join(printable(text).split())
        if not "±".encode(self._encoding, "ignore"):
            text = text.replace("±", "+-")
        return text.encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _paragraph(self, text: str, style: str = "", bullet: str = "") -> Iterator[Line]:
        for at, line in enumerate(_wrap(self._safe(text), WIDTH - len(bullet))):
            yield (" " * len(bullet) if at else bullet) + line, style

    def _column(self, values: Sequence[str | Cell]) -> list[str]:
        """Figures and their margins each line up."""
        margins = [self._safe(value.margin) if isinstance(value, Cell) else "" for value in values]
        widest = max(map(len, margins), default=0)
        return [
            self._safe(value.text) + (f" {margin:{widest}}" if widest else "")
            if isinstance(value, Cell)
            else self._safe(value)
            for value, margin in zip(values, margins, strict=True)
        ]

    def _table(self, table: ReportTable) -> Iterator[Line]:
        """Columns that do not fit go into a further block, under the first column again."""
        columns = [
            [self._safe(name), *self._column([row[at] for row in table.rows])] for at, name in enumerate(table.columns)
        ]
        widths, numeric = [_width(column) for column in columns], table.numeric
        blocks = [[0]]
        for at in range(1, len(columns)):
            if sum(widths[each] + len(_GAP) for each in blocks[-1]) + widths[at] > WIDTH:
                blocks.append([0])
            blocks[-1].append(at)
        for block in blocks:
            yield "", ""
            for row in range(len(table.rows) + 1):
                for parts in itertools.zip_longest(
                    *(_wrap(columns[at][row], widths[at]) for at in block), fillvalue=""
                ):
                    padded = (_pad(part, widths[at], numeric[at]) for part, at in zip(parts, block, strict=True))
                    yield _GAP.join(padded).rstrip(), "" if row else "bold"
                if row == 0:
                    yield _GAP.join("-" * widths[at] for at in block), "dim"
        if table.note:
            yield from self._paragraph(table.note, "dim")


def _width(column: Sequence[str]) -> int:
    """A long heading is wrapped rather than left to widen its column."""
    heading, *values = column
    needed = [*map(cell_len, values), *map(cell_len, heading.split()), min(cell_len(heading), 8)]
    return max(2, min(_WIDEST_COLUMN, max(needed)))


def _pad(text: str, width: int, to_the_right: bool) -> str:
    space = " " * (width - cell_len(text))
    return space + text if to_the_right else text + space


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines: list[str] = []
    for word in (piece for whole in text.split() for piece in chop_cells(whole, width)):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
