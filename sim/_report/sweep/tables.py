"""A sweep's tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sim._formatting import format_value
from sim._model.interval import Interval
from sim._model.measure import (
    LENGTH,
    LOST,
    POLICY,
    SEAT,
    TEAM,
    UNFINISHED,
    Measure,
    Unit,
)
from sim._model.studies.sweep import RunResult
from sim._report.document import Cell, ReportTable, cells
from sim._report.figures import listed
from sim._report.sweep.changes import Comparison, busiest_counters
from sim._report.sweep.grid import GridPoint, VariantGrid

_OWN_COLUMNS = (
    "study",
    "game",
    "variant",
    "games",
    "measure",
    "label",
    *Interval.__struct_fields__,
    "diff",
    "diff_low",
    "diff_high",
)
_MOST_IN_TERMINAL = 24
_MOST_OF_A_ROW = 4
MOST_SIDE_BY_SIDE = 5


def tidy_rows(result: RunResult) -> list[dict[str, Any]]:
    grid, found = VariantGrid(result), []
    columns: dict[str, str] = {}
    for rule in grid.rules:
        columns[rule] = rule
        while columns[rule] in _OWN_COLUMNS or (columns[rule] != rule and columns[rule] in grid.rules):
            columns[rule] = f"rule_{columns[rule]}"
    for number, variant in enumerate(grid.variants, 1):
        varied = {
            columns[rule]: format_value(v) if isinstance(v, list | tuple) else v for rule, v in variant.varied.items()
        }
        for name, figure in variant.measures.items():
            row = {"variant": number, **varied, "games": variant.games, "measure": name}
            row |= {"label": grid.all_measures[name].label, **figure.as_dict()}
            row |= zip(_OWN_COLUMNS[-3:], variant.versus_base.get(name, (None, None, None)), strict=True)
            found.append(row)
    return found


def _scaled(measure: Measure, figures: Sequence[Interval | None]) -> list[Interval | None]:
    return [figure and figure.times(measure.scale) for figure in figures]


def _cells(measure: Measure, variants: Sequence[GridPoint], *, with_unit: bool = True) -> list[Cell]:
    figures = _scaled(measure, [variant.measures.get(measure.name) for variant in variants])
    return cells(figures, measure.sign if with_unit else "")


def _meaning(grid: VariantGrid, measure: Measure) -> str:
    if measure.family:
        return f"Wins of {measure.phrase}"
    if measure.row in grid.counter_rows:
        return f"{_row_meaning(grid, measure)} ({measure.name})"
    counted = grid.result.about.counters.get(measure.name)
    return f"{counted} ({measure.name})" if counted else _heading(measure)


def _row_meaning(grid: VariantGrid, measure: Measure) -> str:
    return f"{grid.result.about.counters[measure.row] or measure.row}: {measure.label}"


def _with_rows_cut(grid: VariantGrid, measures: Iterable[Measure]) -> list[Measure]:
    """Of a long row of counters, the highest and the lowest."""
    rows = {
        row: each if len(each) <= _MOST_OF_A_ROW else [each[0], each[-1]] for row, each in grid.counter_rows.items()
    }
    found: list[Measure] = []
    for measure in measures:
        found += rows.pop(measure.row, []) if measure.row in grid.counter_rows else [measure]
    return found


def _cut_note(grid: VariantGrid, shown: str = "the highest and the lowest") -> str:
    cut = [f"{row} ({len(each):,} counters)" for row, each in grid.counter_rows.items() if len(each) > _MOST_OF_A_ROW]
    return f" Of {listed(cut)}, only {shown} are shown; results.csv has them all." if cut else ""


def _heading(measure: Measure) -> str:
    return f"{measure.heading} (best minus worst), percentage points" if measure.unit is Unit.GAP else measure.heading


def summary(result: RunResult) -> ReportTable:
    grid = VariantGrid(result)
    if not grid.is_single:
        return by_variant(grid, _MOST_IN_TERMINAL)
    rows: list[list[str | Cell]] = []
    for measure in _with_rows_cut(grid, grid.relevant.values()):
        [cell] = _cells(measure, [grid.base])
        label = measure.label or result.about.counters.get(measure.name, measure.caption)
        if measure.row:
            label = _row_meaning(grid, measure) if measure.row in grid.counter_rows else measure.heading
        shown = "%" if measure.unit is Unit.GAP else ""
        rows.append([measure.name, Cell(cell.text + shown), Cell(cell.interval or "exact"), label])
    return ReportTable(["Measure", "Mean", "95% interval", "Meaning"], rows, _cut_note(grid).strip())


def by_variant(grid: VariantGrid, most: int) -> ReportTable:
    """A row for each variant, with the measures that say who wins and when."""
    variants = grid.sample(most)
    shown = [measure for measure in grid.measures.values() if _is_headline(grid, measure)]
    if len({variant.measures[LENGTH] for variant in grid.played}) == 1:
        # A length that never moves gives way to what does.
        shown = [measure for measure in shown if measure.unit is not Unit.ROUNDS]
        shown += busiest_counters(grid, 2 if len(shown) <= 2 else 1 if len(grid.families) == 1 else 0)
    columns = [_cells(measure, variants, with_unit=False) for measure in shown]
    headings = [", ".join(grid.rules), *(measure.heading for measure in shown)]
    if len({variant.games for variant in variants}) > 1:
        headings.append("Games")
        columns.append([Cell(f"{variant.games:,}") for variant in variants])
    rows = [[grid.name(variant, short=True), *row] for variant, *row in zip(variants, *columns, strict=True)]
    has_shares = any(measure.is_share for measure in shown)
    note = "Win rates and other shares are in percent" if has_shares else "Means per game"
    note += f", with 95% confidence intervals. {grid.sample_note(len(variants))}"
    return ReportTable(headings, rows, note.strip())


def _is_headline(grid: VariantGrid, measure: Measure) -> bool:
    family = grid.family_of(measure)
    if measure in (grid.main_measure, grid.won):
        return True
    if family == SEAT and TEAM in grid.families:
        return False
    if family == SEAT and not grid.from_position:
        # At a large table, or beside other shares, the first seat and the gap speak for the rest.
        return measure == grid.families[SEAT][0] or (len(grid.families[SEAT]) <= 4 and POLICY not in grid.families)
    if measure.name == UNFINISHED:
        return grid.has_unfinished
    if measure.name == LOST and grid.has(LOST):
        return any(variant.means.get(LOST) for variant in grid.played)
    return bool(family or measure.gap_of) or measure.unit is Unit.ROUNDS


def by_measure(grid: VariantGrid, variants: Sequence[GridPoint]) -> ReportTable:
    rows: list[list[str | Cell]] = [
        [_meaning(grid, measure), *_cells(measure, variants)] for measure in _with_rows_cut(grid, grid.tabled.values())
    ]
    note = "Counts are means per game. Ranges are 95% confidence intervals."
    names = ["Mean"] if len(variants) == 1 else map(grid.name, variants)
    return ReportTable(["Measure", *names], rows, note + _cut_note(grid))


def differences(grid: VariantGrid, comparisons: Sequence[Comparison]) -> ReportTable:
    rows: list[list[str | Cell]] = []

    def moved(measure: Measure) -> float:
        real = (each.changes[measure.name] for each in comparisons if each.is_real(measure.name))
        return max((abs(change.difference.mean) for change in real), default=0)

    left_out: set[Measure] = set()
    for members in grid.counter_rows.values():
        if len(members) > _MOST_OF_A_ROW:
            left_out |= set(members) - set(sorted(filter(moved, members), key=moved)[-_MOST_OF_A_ROW:])
    for name, measure in grid.measures.items():
        if measure in left_out:
            continue
        changes = [comparison.changes.get(name) for comparison in comparisons]
        if any(change and change.difference.mean for change in changes):
            row = cells(_scaled(measure, [change.difference if change else None for change in changes]), signed=True)
            marked = (replace(cell, strong=each.is_real(name)) for cell, each in zip(row, comparisons, strict=True))
            rows.append([_meaning(grid, measure), *marked])
    note = "Shares differ in percentage points. Bold: too large for chance, and large enough to matter."
    note += _cut_note(grid, "the largest clear changes")
    return ReportTable(["Measure", *(grid.name(comparison.variant) for comparison in comparisons)], rows, note)
