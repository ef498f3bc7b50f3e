"""What the players score."""

from __future__ import annotations

from collections.abc import Iterator

from sim._model.measure import MARGIN, POLICY, SCORE_GAP, SEAT, WINNING_SCORE
from sim._model.studies.sweep import Distribution
from sim._report.charts import Chart, Dots, Histogram
from sim._report.document import Finding, Kind, Section
from sim._report.figures import amount, listed, spread
from sim._report.sweep.across import Quantity, across, at_base, chart_of, reader
from sim._report.sweep.changes import changed_somewhere
from sim._report.sweep.grid import VariantGrid
from sim._report.sweep.relevance import MEAN_SCORE

_MOST_SERIES = 6


def findings(grid: VariantGrid) -> Iterator[Finding]:
    """Against the game, the score is the answer. Between players, it is fairness."""
    if grid.is_cooperative and grid.base.scores and (grid.result.about.aim == "score" or not grid.won):
        yield Finding(grid.of_base(_usual_scores(grid, grid.base.scores.all)), Kind.ANSWER)


def _usual_scores(grid: VariantGrid, scores: Distribution) -> str:
    if scores.least == scores.most:
        return f"every score was {scores.least:,}."
    ranks, text = scores.percentiles, ""
    if len(grid.result.policies) == 1 and grid.has(MEAN_SCORE):
        text = f"the mean score is {amount(grid.base.measures[MEAN_SCORE])}; "
    text += f"half of the scores are {ranks.p50.mean:,} or less, "
    return f"{text}and about 90% lie from {ranks.p5.mean:,} to {ranks.p95.mean:,}."


def by_member(grid: VariantGrid, family: str) -> Section:
    """Stands in for the wins by seat or by policy."""
    noun, members = grid.noun(family), grid.families[family]
    name = {SEAT: "seats", POLICY: "policies"}[family]
    present = [each for each in members if each.name in grid.base.measures]
    charts: list[Chart] = [
        Dots(
            name=name,
            title=at_base(grid, f"Score by {noun}"),
            axis="mean score",
            labels=[each.label for each in present],
            series={"": [grid.base.measures[each.name] for each in present]},
        )
    ]
    shown = spread(members, 1 if len(grid.varying) > 1 else _MOST_SERIES)
    title = f"Score of {shown[0].label}" if len(shown) == 1 else f"Scores of the {grid.nouns(family)}"
    series = {each.label: reader(each) for each in shown}
    charts += across(grid, Quantity(f"{name}-by-variant", title, "mean score", series))
    if family == SEAT:
        charts += chart_of(grid, SCORE_GAP, "Gap between the seats", "best minus worst mean score")
    text = "The players are after points, not wins. Bars and bands are 95% confidence intervals."
    if grid.result.about.teams and family == SEAT:
        text += " Only seats that are dealt the same teams are compared."
    return Section(f"Score by {noun}", text + grid.seating_caveat(family), charts)


def sections(grid: VariantGrid) -> Iterator[Section]:
    scores, figures = grid.base.scores, grid.base.measures
    if not scores:
        return
    text = grid.of_base(_usual_scores(grid, scores.all))
    words = {WINNING_SCORE: "the winning score is", MARGIN: "the margin between the two best sides is"}
    if not grid.result.about.teams:
        words[MARGIN] = "the margin between the two best scores is"
    if means := [f"{words[name]} {amount(figures[name])}" for name in words if grid.has(name) and name in figures]:
        text += f" On average, {listed(means)}."
    charts = list(_histogram(grid, "scores", "Scores", "score", scores.all))
    if not grid.is_cooperative:
        charts += _histogram(grid, "winning-scores", "Winning scores", "score", scores.winning)
        charts += _histogram(grid, "margins", "Margins", "best minus second best", scores.margin)
    moving = [MEAN_SCORE] if grid.is_cooperative else [WINNING_SCORE, MARGIN]
    for name in changed_somewhere(grid, filter(grid.has, moving)):
        charts += chart_of(grid, name, grid.measures[name].heading, "mean")
    yield Section("Scores", text, charts)


def _histogram(grid: VariantGrid, name: str, title: str, x_axis: str, values: Distribution | None) -> Iterator[Chart]:
    if not values or values.least == values.most:
        return
    yield Histogram(
        name=name,
        title=at_base(grid, title),
        axis=f"share of {title.lower()}" + (f", per {values.bar_width:,}" if values.bar_width > 1 else ""),
        unit="%",
        x_axis=x_axis,
        start=values.bar_start,
        width=values.bar_width,
        series={title.lower(): [100 * bar / values.count for bar in values.bars]},
        note=f"The rarest are not shown. All lie from {values.least:,} to {values.most:,}."
        if sum(values.bars) < values.count
        else "",
    )
