"""The chart that suits a grid: a curve or dots for one rule, a heat map for two, main effects for more."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sim._formatting import format_value
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._report.charts import Chart, Curves, Dots, HeatMap, Mark
from sim._report.figures import are_numbers, listed, spread
from sim._report.sweep.grid import GridPoint, VariantGrid

Reader = Callable[[GridPoint], Interval | None]
_MOST_DOTS = 48


@dataclass(frozen=True)
class Quantity:
    """Something to chart across the variants. A grid of several rules has room for the first series only."""

    name: str
    title: str
    axis: str
    series: Mapping[str, Reader]
    unit: str = ""
    mark: Mark | None = None


def across(grid: VariantGrid, quantity: Quantity) -> list[Chart]:
    if grid.is_single or not any(read(variant) for read in quantity.series.values() for variant in grid.variants):
        return []
    rules = grid.varying or grid.rules
    by = listed(rules) if len(rules) <= 2 else "rule"
    frame = {"name": quantity.name, "title": f"{quantity.title}, by {by}", "axis": quantity.axis, "unit": quantity.unit}
    if len(grid.varying) > 1:
        return [(_heat_map if len(rules) == 2 else _main_effects)(grid, quantity, frame)]
    values = grid.axes[rules[0]]
    return [(_curves if len(values) > 2 and are_numbers(values) else _dots)(grid, quantity, frame)]


def _curves(grid: VariantGrid, quantity: Quantity, frame: dict[str, Any]) -> Chart:
    [rule] = grid.varying
    variants = sorted(grid.variants, key=lambda variant: variant.varied[rule])
    x, base = [variant.varied[rule] for variant in variants], grid.base.varied[rule]
    series = {name: [read(variant) for variant in variants] for name, read in quantity.series.items()}
    is_on_curve = grid.has_base and x[0] <= base <= x[-1] and set(grid.base.differs_in(variants[0])) <= {rule}
    x_mark = Mark(base, "base") if is_on_curve else None
    return Curves(**frame, x_axis=rule, x=x, series=series, mark=quantity.mark, x_mark=x_mark)


def _dots(grid: VariantGrid, quantity: Quantity, frame: dict[str, Any]) -> Chart:
    variants = grid.sample(min(20, _MOST_DOTS // len(quantity.series)))
    series = {name: [read(variant) for variant in variants] for name, read in quantity.series.items()}
    labels = [grid.name(variant, short=True) for variant in variants]
    return Dots(**frame, labels=labels, series=series, mark=quantity.mark, note=grid.sample_note(len(variants)))


def _heat_map(grid: VariantGrid, quantity: Quantity, frame: dict[str, Any]) -> Chart:
    # Words need the room that rows have.
    down, along = sorted(grid.varying, key=lambda rule: are_numbers(grid.axes[rule]))
    rows, columns = ([format_value(value) for value in grid.axes[rule]] for rule in (down, along))
    rows = rows[::-1] if are_numbers(grid.axes[down]) else rows
    read = next(iter(quantity.series.values()))
    found = {
        (format_value(variant.varied[down]), format_value(variant.varied[along])): read(variant)
        for variant in grid.variants
    }
    outlined = None
    if grid.has_base and grid.base in grid.variants:
        outlined = (
            rows.index(format_value(grid.base.varied[down])),
            columns.index(format_value(grid.base.varied[along])),
        )
    widest = float(f"{max(figure.half_width for figure in found.values() if figure):.2g}")
    return HeatMap(
        **frame,
        note=f"{'The base is outlined. ' if outlined else ''}The widest 95% confidence interval is ±{widest:,g}.",
        x_axis=along,
        y_axis=down,
        columns=columns,
        rows=rows,
        values=[[found.get((row, column)) for column in columns] for row in rows],
        centre=quantity.mark.value if quantity.mark else None,
        outlined=outlined,
    )


def _main_effects(grid: VariantGrid, quantity: Quantity, frame: dict[str, Any]) -> Chart:
    """Variants share their luck, so a mean's interval is taken as the mean of the intervals, which is cautious."""
    read = next(iter(quantity.series.values()))
    labels: list[str] = []
    means, breaks = [], []
    for rule in grid.varying:
        breaks.append(len(labels))
        for value in spread(grid.axes[rule], max(3, 20 // len(grid.varying))):
            figures = [
                figure for variant in grid.variants if variant.varied[rule] == value and (figure := read(variant))
            ]
            labels.append(f"{rule}={format_value(value)}")
            means.append(Interval(*map(fmean, zip(*figures, strict=True))) if figures else None)
    note = "Each dot is the mean over all values of the other rules."
    return Dots(**frame, labels=labels, series={"": means}, mark=quantity.mark, breaks=breaks[1:], note=note)


def reader(measure: Measure, *, above_fair: bool = False) -> Reader:
    def read(variant: GridPoint) -> Interval | None:
        figure = variant.measures.get(measure.name)
        return figure and figure.less(variant.fair_share_of(measure) if above_fair else 0).times(measure.scale)

    return read


def chart_of(grid: VariantGrid, name: str, title: str, axis: str) -> list[Chart]:
    if not grid.has(name):
        return []
    measure = grid.measures[name]
    return across(grid, Quantity(name.replace("_", "-"), title, axis, {title: reader(measure)}, measure.sign))


def at_base(grid: VariantGrid, title: str) -> str:
    if grid.is_single:
        return title
    return (
        f"{title}, with {grid.base.setting()}"
        if len(grid.rules) == 1 or not grid.has_base
        else f"{title}, with the base rules"
    )
