"""What a report is made of, whatever the study. Every text is plain: each medium escapes it in its own way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from sim._model.interval import Interval
from sim._model.results import StudyResult
from sim._registry import STUDIES
from sim._report.charts import Chart
from sim._report.figures import decimals, number, span

Result = TypeVar("Result", bound=StudyResult)


class Kind(Enum):
    ANSWER = "Answer"
    PROBLEM = "Problem"
    EFFECT = "Effect"
    OPEN = "Too few games"
    UNTESTED = "Not tested"
    CLEAR = "All clear"
    INERT = "No effect"


@dataclass(frozen=True)
class Finding:
    """`size` is in multiples of the least that matters; 0 where nothing was found."""

    text: str
    kind: Kind = Kind.EFFECT
    size: float = 0


@dataclass(frozen=True)
class Cell:
    """A figure as tables show it: `interval` where there is room for both ends, `margin` where there is not."""

    text: str
    interval: str = ""
    margin: str = ""
    strong: bool = False


def cells(figures: Sequence[Interval | None], unit: str = "", *, signed: bool = False) -> list[Cell]:
    """Figures that are read together, and so have the same decimals."""
    known = [figure for figure in figures if figure]
    places = decimals(*known) if known else 0

    # A margin would mislead where the interval is much longer on one side.
    is_lopsided = any(abs(figure.high + figure.low - 2 * figure.mean) > 5 * 10**-places for figure in known)

    def cell(figure: Interval) -> Cell:
        text = number(figure.mean, places, signed=signed) + unit
        if not figure.half_width:
            return Cell(text)
        ends, margin = span(figure, places, signed=signed), number(max(figure.half_width, 10**-places), places)
        return Cell(text, ends, f"({ends})" if is_lopsided else f"±{margin}")

    return [cell(figure) if figure else Cell("-") for figure in figures]


@dataclass(frozen=True)
class ReportTable:
    """The first column names the row. A column of `Cell`s is set as figures, one of strings as text."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    note: str = ""
    title: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[at], Cell) for row in self.rows) for at in range(len(self.columns))]


@dataclass(frozen=True)
class Command:
    purpose: str
    line: str


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    charts: Sequence[Chart] = ()
    tables: Sequence[ReportTable] = ()
    facts: Sequence[tuple[str, str]] = ()
    commands: Sequence[Command] = ()


@dataclass(frozen=True)
class Study(Generic[Result]):
    """All that the report needs of one kind of study, each as a function of its results."""

    rows: Callable[[Result], list[dict[str, Any]]]  # of results.csv, without `study` and `game`
    findings: Callable[[Result], list[Finding]]  # in any order
    question: Callable[[Result], str]  # the title, unless the user gave one
    scope: Callable[[Result], str]  # what was played, in a line
    summary: Callable[[Result], ReportTable]  # for the terminal and notebooks
    sections: Callable[[Result], list[Section]]
    basis: Callable[[Result], Section]
    to_copy: Callable[[Result], list[Command]] = lambda _: []  # lines that the terminal never breaks
    write_texts: Callable[[Result], None] = lambda _: None  # fills in those of a new result's fields that are sentences


def study_of(result: Result) -> Study[Result]:
    study: Study[Result] = resolve_name(STUDIES[result.study].report)
    return study


def title(result: StudyResult) -> str:
    return result.title or study_of(result).question(result)


@dataclass(frozen=True)
class Document:
    title: str
    about: str
    scope: str
    warnings: Sequence[str]
    findings: Sequence[Finding]
    sections: Sequence[Section]
