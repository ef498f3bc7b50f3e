"""The kinds of chart, as plain data. Only `drawing` needs matplotlib."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sim._model.interval import Interval
from sim._report.figures import amount, number

Series = Mapping[str, Sequence[Interval | None]]
_MOST_READ_OUT = 8


@dataclass(frozen=True)
class Mark:
    """A labelled line across a chart, such as the fair share."""

    value: float
    label: str = ""


@dataclass(frozen=True, kw_only=True)
class Chart:
    name: str  # of its file: letters, digits and dashes
    title: str
    axis: str  # what the figures are
    unit: str = ""  # follows each number
    note: str = ""

    def readings(self) -> list[tuple[str, Interval]]:
        raise NotImplementedError

    @property
    def description(self) -> str:
        """The text alternative."""
        readings = self.readings()
        if len(readings) > _MOST_READ_OUT:
            ordered = sorted(readings, key=lambda reading: reading[1].mean)
            readings = [(f"{end}, {at}", f) for end, (at, f) in (("lowest", ordered[0]), ("highest", ordered[-1]))]
        return f"{self.title}. " + "; ".join(f"{at}: {amount(figure, self.unit)}" for at, figure in readings)


def _read(series: Series, places: Sequence[str]) -> list[tuple[str, Interval]]:
    return [
        (f"{name}, {place}" if len(series) > 1 else place, figure)
        for name, figures in series.items()
        for place, figure in zip(places, figures, strict=True)
        if figure
    ]


@dataclass(frozen=True, kw_only=True)
class Dots(Chart):
    """A row for each label, with a dot and its interval for each series."""

    labels: Sequence[str]
    series: Series
    mark: Mark | None = None
    breaks: Sequence[int] = ()  # rows that begin a new group

    def readings(self) -> list[tuple[str, Interval]]:
        return _read(self.series, self.labels)


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """A curve with its band for each series, over rising `x`. `spreads` add a paler band, so far to each side."""

    x_axis: str
    x: Sequence[float]
    series: Series
    mark: Mark | None = None
    x_mark: Mark | None = None
    spreads: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def readings(self) -> list[tuple[str, Interval]]:
        return _read(self.series, [f"{self.x_axis} {x}" for x in self.x])


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """`values[row][column]`, the first row on top. With a `centre`, the colours part ways there."""

    x_axis: str
    y_axis: str
    columns: Sequence[str]
    rows: Sequence[str]
    values: Sequence[Sequence[Interval | None]]
    centre: float | None = None
    outlined: tuple[int, int] | None = None
    named: bool = False  # rows and columns are names, not steps of a scale, so none may go unlabelled

    def readings(self) -> list[tuple[str, Interval]]:
        by_row = {f"{self.y_axis} {row}": values for row, values in zip(self.rows, self.values, strict=True)}
        return _read(by_row, [f"{self.x_axis} {column}" for column in self.columns])


@dataclass(frozen=True, kw_only=True)
class Scatter(Chart):
    """A cloud of (x, y) points for each series, and a few `picked` ones that stand out."""

    x_axis: str
    x_unit: str = ""
    series: Mapping[str, Sequence[tuple[float, float]]]
    picked: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    mark: Mark | None = None
    x_mark: Mark | None = None

    def readings(self) -> list[tuple[str, Interval]]:
        points = [(name, point) for name, cloud in self.series.items() for point in cloud] + list(self.picked.items())
        return [(f"{name}, {self.x_axis} {x:.4g}", Interval(y, y, y)) for name, (x, y) in points]


@dataclass(frozen=True, kw_only=True)
class Histogram(Chart):
    """Bars of whole numbers, `width` to a bar, from `start`. The first series is filled, the others are outlines."""

    x_axis: str
    width: int
    start: int = 0
    series: Mapping[str, Sequence[float]]

    def readings(self) -> list[tuple[str, Interval]]:
        peaks = [(name, max(bars), bars.index(max(bars)) * self.width) for name, bars in self.series.items() if bars]
        return [
            (f"{name}, peak at {number(self.start + at)} {self.x_axis}", Interval(top, top, top))
            for name, top, at in peaks
        ]
