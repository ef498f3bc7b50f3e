"""The game's own counters, and its rows of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim._model.measure import Measure
from sim._report.charts import Chart, Dots
from sim._report.document import Section
from sim._report.sweep.across import Quantity, across, at_base, reader
from sim._report.sweep.changes import busiest_counters, with_the_base
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_COUNTERS = 4
_MOST_DOTS = 120


def sections(grid: VariantGrid) -> Iterator[Section]:
    charts = []
    for at, measure in enumerate(busiest_counters(grid, _MOST_COUNTERS), 1):
        title = grid.result.about.counters[measure.name] or measure.name
        quantity = Quantity(f"counter-{at}", title, "mean per game", {measure.name: reader(measure)})
        charts += [
            replace(chart, note=f"Counter: {measure.name}. {chart.note}".strip()) for chart in across(grid, quantity)
        ]
    text = "Of the things that the game counts, these change most." if charts else ""
    if grid.counter_rows:
        text = "What the game counts, as means per game."
        charts += [_row_chart(grid, row, at) for at, row in enumerate(grid.counter_rows, 1)]
    if charts:
        yield Section("What happens in play", text, charts)


def _row_chart(grid: VariantGrid, row: str, at: int) -> Chart:
    members = grid.counter_rows[row]
    shown, note, breaks = members, f"Counter: {row}.", []
    if len(members) > _MOST_DOTS:
        shown, breaks = [*members[: _MOST_DOTS // 2], *members[-_MOST_DOTS // 2 :]], [_MOST_DOTS // 2]
        note += f" The highest and the lowest of {len(members):,}; results.csv has them all."
    title, variants = grid.result.about.counters[row] or row, [grid.base]
    if other := _most_changed(grid, members):
        variants.append(other)
        note += " The base, and the variant that changes it most." if len(grid.played) > 2 else ""
    shown = [each for each in shown if any(each.name in variant.measures for variant in variants)]
    return Dots(
        name=f"row-{at}",
        title=title if other else at_base(grid, title),
        axis="mean per game",
        labels=[each.label for each in shown],
        series={grid.name(variant): [variant.measures.get(each.name) for each in shown] for variant in variants},
        breaks=breaks,
        note=note,
    )


def _most_changed(grid: VariantGrid, members: Sequence[Measure]) -> GridPoint | None:
    moved = {
        each.variant: sum(abs(each.changes[one.name].difference.mean) for one in members if each.is_real(one.name))
        for each in with_the_base(grid)
    }
    return max(filter(moved.__getitem__, moved), key=moved.__getitem__, default=None)
