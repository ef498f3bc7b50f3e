"""Each kind of chart, drawn."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim._model.interval import Interval
from sim._report.canvas import COLOURS, FAINT, INK, MARKERS, MUTED, WIDTH_INCHES, Canvas, new_canvas
from sim._report.charts import Chart, Curves, Dots, HeatMap, Histogram, Mark, Scatter
from sim._report.figures import decimals, number

_HEIGHT = 3.3
_MOST_ROOMY_DOTS = 24
_DIGIT_INCHES = 0.636 / 72  # for each point of font size
_CELL_FONT, _LEAST_CELL_FONT = 8.5, 6
_MOST_NUMBERED_ROWS = 30
_RISING = LinearSegmentedColormap.from_list("rising", ["#f3f8fc", "#7db8dc", "#0072b2", "#08355a"])
_PARTING = LinearSegmentedColormap.from_list("parting", ["#a84300", "#efa871", "#f7f7f7", "#7db8dc", "#075a8f"])
_DASHED: dict[str, Any] = {"color": MUTED, "linewidth": 1, "linestyle": (0, (4, 3)), "zorder": 1.5}


@dataclass(frozen=True)
class Picture:
    png: bytes
    key: str  # the names that could not be drawn


def draw(chart: Chart) -> Picture:
    with new_canvas() as canvas:
        title = canvas.letter(chart.title, 50)
        canvas.figure.suptitle(title, x=0.01, ha="left", fontsize=10.5, fontweight="bold")
        _plot(chart, canvas)
        return Picture(canvas.png(), canvas.key)


def _columns(figures: Sequence[Interval | None]) -> Any:
    """Means, lows and highs, with gaps as NaN."""
    return np.array([tuple(figure or (math.nan,) * 3) for figure in figures], dtype=float).T


def _scale(axis: Axis, unit: str = "", *, whole: bool = False, ticks: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 3))
    sign = "%" if unit == "%" else ""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 9) + 0.0:,.10g}{sign}".replace("-", "−")))


def _legend(canvas: Canvas, entries: Sequence[tuple[Any, str]]) -> float:
    """Below the chart, where it hides nothing. Returns the inches that it takes."""
    if not entries:
        return 0
    labels = [canvas.letter(label, 48, 1) for _, label in entries]
    across = max(1, min(len(labels), 62 // (max(map(len, labels)) + 5)))
    rows = math.ceil(len(labels) / across)
    spacing = {"handlelength": 1.5, "columnspacing": 1.2, "handletextpad": 0.5, "borderpad": 0.1}
    handles = [handle for handle, _ in entries]
    canvas.figure.legend(handles, labels, loc="outside lower center", ncols=math.ceil(len(labels) / rows), **spacing)
    return 0.2 * rows


def _marked(line: Any, mark: Mark | None, **style: Any) -> list[tuple[Any, str]]:
    drawn = line(mark.value, **_DASHED | style) if mark else None
    return [(drawn, mark.label)] if mark and mark.label else []


def _frame(chart: Curves | Scatter, canvas: Canvas, series: list[tuple[Any, str]]) -> list[tuple[Any, str]]:
    """Draws the marks, the grid and the axes' titles, and gives the legend's entries. A lone series needs none."""
    axes = canvas.axes
    marks = _marked(axes.axhline, chart.mark) + _marked(axes.axvline, chart.x_mark, linestyle=":")
    axes.grid(axis="y")
    axes.set_xlabel(canvas.letter(chart.x_axis, 48))
    axes.set_ylabel(canvas.letter(chart.axis, 32))
    _scale(axes.yaxis, chart.unit)
    return (series if len(series) > 1 else []) + marks


def _pen(series: int) -> dict[str, Any]:
    return {"color": COLOURS[series % len(COLOURS)], "marker": MARKERS[series % len(MARKERS)]}


@functools.singledispatch
def _plot(chart: Chart, canvas: Canvas) -> None:
    raise NotImplementedError(type(chart))


@_plot.register
def _dots(chart: Dots, canvas: Canvas) -> None:
    axes, count, rows = canvas.axes, len(chart.series), np.arange(len(chart.labels))
    entries, is_dense = [], len(rows) > _MOST_ROOMY_DOTS and count <= 2
    font, dot = (8, 4) if is_dense else (9.5, 6 if count == 1 else 4.5)
    for at, (name, figures) in enumerate(chart.series.items()):
        means, lows, highs = _columns(figures)
        y, pen = rows + (at - (count - 1) / 2) * (0.4 if is_dense else 0.72) / count, _pen(at)
        axes.hlines(y, lows, highs, color=pen["color"], linewidth=2, alpha=0.55)
        entries.append((axes.plot(means, y, linestyle="", markersize=dot, **pen)[0], name))
    labels = [canvas.letter(label, 28, 1) if is_dense else canvas.letter(label, 24) for label in chart.labels]
    axes.set_yticks(rows, labels, fontsize=font)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    for row in chart.breaks if count == 1 or is_dense else rows[1:]:
        axes.axhline(row - 0.5, color=MUTED if is_dense else FAINT, linewidth=1)
    if count == 1:
        _write_values(canvas, next(iter(chart.series.values())), chart.unit, font - 0.5)
    entries = (entries if count > 1 else []) + _marked(axes.axvline, chart.mark)
    axes.grid(axis="both" if is_dense else "x")
    axes.tick_params(axis="x", labeltop=is_dense)
    axes.margins(x=0.08)
    axes.set_xlabel(canvas.letter(chart.axis, 36))
    _scale(axes.xaxis, chart.unit, ticks=4)
    row_inches = max(0.1 * count + 0.08, 0.36 if any("\n" in label for label in labels) else 0.24)
    canvas.set_height(1.05 + max(1.2, (0.135 if is_dense else row_inches) * len(rows)) + _legend(canvas, entries))


def _write_values(canvas: Canvas, figures: Sequence[Interval | None], unit: str, font: float) -> None:
    places = decimals(*filter(None, figures))
    beside = canvas.axes.get_yaxis_transform()
    for row, figure in enumerate(figures):
        if figure:
            text = number(figure.mean, places).replace("-", "−") + ("%" if unit == "%" else "")
            canvas.axes.text(1.02, row, text, transform=beside, va="center", fontsize=font, color=MUTED)


@_plot.register
def _curves(chart: Curves, canvas: Canvas) -> None:
    axes, entries = canvas.axes, []
    for at, (name, figures) in enumerate(chart.series.items()):
        means, lows, highs = _columns(figures)
        pen = _pen(at)
        if name in chart.spreads:
            spread = np.array(chart.spreads[name])
            axes.fill_between(chart.x, means - spread, means + spread, color=pen["color"], alpha=0.11, linewidth=0)
        axes.fill_between(chart.x, lows, highs, color=pen["color"], alpha=0.3 if chart.spreads else 0.18, linewidth=0)
        every, width = math.ceil(len(chart.x) / 16), 1.6 if len(chart.x) < 100 else 0.8
        entries.append((axes.plot(chart.x, means, linewidth=width, markersize=4, markevery=every, **pen)[0], name))
    entries = _frame(chart, canvas, entries)
    _scale(axes.xaxis, whole=all(x == round(x) for x in chart.x), ticks=7 if chart.x[-1] < 1000 else 4)
    if len(chart.x) <= 6 and min(np.diff(chart.x), default=1) > (chart.x[-1] - chart.x[0]) / 8:
        axes.set_xticks(chart.x)
    canvas.set_height(_HEIGHT - 0.2 + _legend(canvas, entries))


@_plot.register
def _heat_map(chart: HeatMap, canvas: Canvas) -> None:
    axes = canvas.axes
    means = np.array([_columns(row)[0] for row in chart.values])
    known = [figure for row in chart.values for figure in row if figure]
    # The scale is never finer than the noise, which would paint chance as a pattern.
    noise = float(np.median([figure.half_width for figure in known])) or 1e-3
    least, most = np.nanmin(means), np.nanmax(means)
    norm, colours = Normalize(least, max(most, least + 4 * noise)), _RISING
    if chart.centre is not None:
        norm, colours = CenteredNorm(chart.centre, max(most - chart.centre, chart.centre - least, 3 * noise)), _PARTING
    image = axes.imshow(means, cmap=colours, norm=norm, aspect="auto", interpolation="nearest")
    texts, font = _cell_numbers(chart, means, min(decimals(*known), 0 if max(most, -least) >= 100 else 2))
    for (row, column), text in texts.items():
        is_dark = np.dot(colours(norm(means[row, column]))[:3], (0.3, 0.59, 0.11)) < 0.52
        axes.text(column, row, text, ha="center", va="center", fontsize=font, color="white" if is_dark else INK)
    if chart.outlined:
        corner = (chart.outlined[1] - 0.5, chart.outlined[0] - 0.5)
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=INK, linewidth=1.5, clip_on=False))
    longest = min(18, max(map(len, chart.columns)))
    is_slanted = (longest > 5 or chart.named) and len(chart.columns) * (longest + 1) > 34
    across = range(0, len(chart.columns), math.ceil(len(chart.columns) / (10 if is_slanted else 34 // (longest + 1))))
    down = range(0, len(chart.rows), math.ceil(len(chart.rows) / 14))
    if chart.named:
        across, down = range(len(chart.columns)), range(len(chart.rows))
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
    axes.set_xticks(across, [canvas.letter(chart.columns[at], 20 if chart.named else 18, 1) for at in across], **slant)
    axes.set_yticks(down, [canvas.letter(chart.rows[at], 22 if chart.named else 16, 1) for at in down])
    axes.set_xlabel(canvas.letter(chart.x_axis, 36))
    axes.set_ylabel(canvas.letter(chart.y_axis, 28))
    axes.spines["bottom"].set_visible(False)
    bar = canvas.figure.colorbar(image, label=canvas.letter(chart.axis, 32), aspect=24, pad=0.03)
    bar.ax.spines["outline"].set_visible(False)
    if least >= 0:  # colours that part at a centre reach as far below it as above, even past 0
        bar.ax.set_ylim(bottom=max(0, bar.ax.get_ylim()[0]))
    _scale(bar.ax.yaxis, chart.unit)
    more_rows = 0.17 * max(0, len(chart.rows) - 14) if texts else 0
    canvas.set_height(_HEIGHT + (0.5 if is_slanted else 0) + (0.4 if len(down) > 10 else 0) + more_rows)


def _cell_numbers(chart: HeatMap, means: Any, places: int) -> tuple[dict[Any, str], float]:
    """Each cell's text, and the font size. To fit, it shrinks, and loses decimals while the cells still differ."""
    labels = min(22 if chart.named else 16, max(map(len, chart.rows))) * 0.075
    cell_inches = (WIDTH_INCHES - 1.35 - labels) / len(chart.columns)
    while len(chart.rows) <= _MOST_NUMBERED_ROWS:
        texts = {at: number(mean, places).replace("-", "−") for at, mean in np.ndenumerate(means) if not np.isnan(mean)}
        font = min(_CELL_FONT, cell_inches / (max(map(len, texts.values())) + 0.5) / _DIGIT_INCHES)
        if font >= _LEAST_CELL_FONT:
            return texts, font
        places -= 1
        if places < 0 or np.nanmax(means) - np.nanmin(means) < 5 * 10**-places:
            break
    return {}, 0


@_plot.register
def _scatter(chart: Scatter, canvas: Canvas) -> None:
    axes, entries = canvas.axes, []
    for at, (name, cloud) in enumerate(chart.series.items()):
        if cloud:
            dots = axes.plot(*zip(*cloud, strict=True), linestyle="", markersize=5, alpha=0.6, mew=0, **_pen(at))
            entries.append((dots[0], name))
    for at, (name, point) in enumerate(chart.picked.items(), len(chart.series)):
        entries.append((axes.plot(*point, linestyle="", markersize=8, mec="white", **_pen(at))[0], name))
    entries = _frame(chart, canvas, entries)
    _scale(axes.xaxis, chart.x_unit, whole=all(x == round(x) for cloud in chart.series.values() for x, _ in cloud))
    canvas.set_height(_HEIGHT - 0.2 + _legend(canvas, entries))


@_plot.register
def _histogram(chart: Histogram, canvas: Canvas) -> None:
    axes, entries = canvas.axes, []
    for at, (name, bars) in enumerate(chart.series.items()):
        edges = chart.start + np.arange(len(bars) + 1.0) * chart.width - 0.5
        style: dict[str, Any] = {"linewidth": 1.5, "linestyle": "-" if at % 2 else (0, (3, 1))}
        style = style if at else {"fill": True, "alpha": 0.45}
        entries.append((axes.stairs(bars, edges, color=_pen(at)["color"], **style), name))
    used = [at for bars in chart.series.values() for at, height in enumerate(bars) if height]
    first, last = max(-1 if chart.start else 0, min(used) - 2), max(used) + (2 if chart.start else 3)
    axes.set_xlim(chart.start + first * chart.width - 0.5, chart.start + last * chart.width - 0.5)
    axes.grid(axis="y")
    axes.set_xlabel(canvas.letter(chart.x_axis, 48))
    axes.set_ylabel(canvas.letter(chart.axis, 32))
    _scale(axes.xaxis, whole=True, ticks=6)
    _scale(axes.yaxis, chart.unit)
    canvas.set_height(_HEIGHT - 0.2 + _legend(canvas, entries if len(entries) > 1 else []))
