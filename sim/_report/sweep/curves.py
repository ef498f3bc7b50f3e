"""What a game tracks, round by round."""

from __future__ import annotations

from collections.abc import Iterator

from sim._model.interval import Interval
from sim._model.studies.sweep import Curve
from sim._report.charts import Chart, Curves, Mark
from sim._report.document import Section
from sim._report.figures import counted
from sim._report.sweep.across import at_base
from sim._report.sweep.grid import VariantGrid

_FEWEST_RUNNING = 0.01


def sections(grid: VariantGrid) -> Iterator[Section]:
    curves = grid.base.curves
    if not curves:
        return
    first = next(iter(curves.values()))
    followed = first.running[0]
    points = sum(games >= _FEWEST_RUNNING * followed for games in first.running)
    charts = [_chart(grid, at, name, curve, points) for at, (name, curve) in enumerate(curves.items(), 1)]
    text = f"From {counted(followed, 'game')}. A line is the mean, and its dark band the 95% confidence interval."
    text += " The pale band shows how much the games differ: one standard deviation to each side."
    if first.running[-1] == followed:
        text += f" All were still running at {grid.round_name} {first.rounds[-1]:,}."
    else:
        text += f" Each {grid.round_name} counts only the games that lasted so long."
        charts.append(
            Curves(
                name="running",
                title=at_base(grid, "Games still running"),
                axis="games",
                x_axis=f"{grid.rounds} played",
                x=first.rounds[:points],
                series={"": [Interval(games, games, games) for games in first.running[:points]]},
                mark=Mark(0),
                note="The charts end where under 1% of the games are left." if points < len(first.rounds) else "",
            )
        )
    name = grid.round_name
    yield Section(f"{name[:1].upper()}{name[1:]} by {name}", text, charts)


def _chart(grid: VariantGrid, at: int, name: str, curve: Curve, points: int) -> Chart:
    labels = ("games won", "other games") if grid.is_cooperative else ("eventual winners", "the rest")
    sides = {
        label: side[:points]
        for label, side in zip(labels, (curve.winners, curve.others), strict=True)
        if any(side[:points])
    }
    return Curves(
        name=f"track-{at}",
        title=at_base(grid, name),
        axis=name,
        x_axis=f"{grid.rounds} played",
        x=curve.rounds[:points],
        series={
            label: [Interval(each.mean, each.low, each.high) if each else None for each in side]
            for label, side in sides.items()
        },
        spreads={label: [each.spread if each else 0 for each in side] for label, side in sides.items()},
    )
