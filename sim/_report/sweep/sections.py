"""A sweep's sections, with their charts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim._model.interval import Interval
from sim._model.measure import (
    COMEBACK,
    HALFWAY_LEADER,
    LEAD_CHANGES,
    LENGTH,
    POLICY,
    SEAT,
    SEAT_GAP,
    STAGES,
    UNFINISHED,
    Measure,
    seat_measure,
)
from sim._model.outcome import Outcome
from sim._model.studies.sweep import RunResult
from sim._report.charts import Chart, Curves, Dots, Histogram, Mark
from sim._report.document import Section
from sim._report.figures import amount, percent, rough_percent, spread
from sim._report.sweep import tables
from sim._report.sweep.across import Quantity, Reader, across
from sim._report.sweep.changes import Comparison, busiest_counters, leader
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_SERIES = 6
_MOST_DOTS = 24
_MOST_DIFFERENCES = 12
_MOST_COUNTERS = 4
_MOST_ROWS = 40
_MOST_BARS = 60


def sections(result: RunResult) -> list[Section]:
    grid = VariantGrid(result)
    winners = [_winners(grid, family, at) for at, family in enumerate(grid.families)]
    return [*winners, _length(grid), *_lead(grid), *_counters(grid), *_differences(grid), _all_figures(grid)]


def _reader(measure: Measure, *, above_fair: bool = False) -> Reader:
    def read(variant: GridPoint) -> Interval | None:
        figure = variant.measures.get(measure.name)
        return figure and figure.less(variant.fair_share if above_fair else 0).times(measure.scale)

    return read


def _chart_of(grid: VariantGrid, name: str, title: str, axis: str) -> list[Chart]:
    measure = grid.measures.get(name)
    if not measure:
        return []
    return across(grid, Quantity(name.replace("_", "-"), title, axis, {title: _reader(measure)}, measure.sign))


def _at_base(grid: VariantGrid, title: str) -> str:
    if grid.is_single:
        return title
    return (
        f"{title}, with {grid.base.setting()}"
        if len(grid.rules) == 1 or not grid.has_base
        else f"{title}, with the base rules"
    )


def _extremes(grid: VariantGrid, name: str) -> list[GridPoint]:
    """The base, and the variants that lie furthest to each side of it, unless they would only hide it."""
    having = [variant for variant in dict.fromkeys([grid.base, *grid.variants]) if name in variant.measures]
    ends = (end(having, key=lambda variant: variant.measures[name].mean) for end in (min, max))
    usual = having[0].measures[name].mean
    apart = grid.measures[name].matters(having[0].players, usual) / 2
    return [having[0], *(variant for variant in ends if abs(variant.measures[name].mean - usual) > apart)]


def _winners(grid: VariantGrid, family: str, at: int) -> Section:
    noun, base = grid.noun(family), grid.base
    name = {SEAT: "seats", POLICY: "policies"}.get(family, f"group-{at}")
    members = grid.families[family]
    present = [measure for measure in members if measure.name in base.measures]
    ranked = sorted(present, key=lambda measure: -base.measures[measure.name].mean)
    shown = present if family == SEAT else _ends(ranked, _MOST_DOTS)
    fair = "even share" if grid.from_position else "fair share"
    charts: list[Chart] = []
    if shown:
        charts.append(
            Dots(
                name=name,
                title=_at_base(grid, f"Wins by {noun}"),
                axis="share of games won",
                unit="%",
                labels=[measure.heading for measure in shown],
                series={"": [_reader(measure)(base) for measure in shown]},
                mark=Mark(100 * base.fair_share, f"{fair}, {rough_percent(base.fair_share)}"),
                note=f"The best and the worst of {len(present)}." if len(shown) < len(present) else "",
            )
        )
    if len(grid.varying) > 1:
        members = [leader(base, present)] if present else members[:1]
    elif len(members) > _MOST_SERIES:
        members = spread(members, _MOST_SERIES) if family == SEAT or not ranked else _ends(ranked, _MOST_SERIES)
    charts += across(grid, _shares(grid, f"{name}-by-variant", members, fair))
    if family == SEAT:
        charts += _chart_of(grid, SEAT_GAP, "Gap between the seats", "best minus worst, in percentage points")
    if not any(variant.fair_share for variant in grid.played):
        return Section(f"Wins by {noun}", "No game was won, so there is nothing to compare.")
    text = f"If the {grid.nouns(family)} are even, all lie on the dashed line. "
    text += "Bars and bands are 95% confidence intervals."
    if family != SEAT:
        text = f"How often one player with that {noun} wins. {text}"
    elif grid.result.seats_hide_policies:
        text += " Each policy kept its seat, so a seat's win rate is also that of its policy."
    return Section(f"Wins by {noun}", text, charts)


def _ends(ranked: Sequence[Measure], most: int) -> list[Measure]:
    return list(ranked) if len(ranked) <= most else [*ranked[: most // 2], *ranked[-most // 2 :]]


def _shares(grid: VariantGrid, name: str, members: Sequence[Measure], fair: str) -> Quantity:
    """Where the fair share itself moves, the chart shows the distance from it."""
    shares = [variant.fair_share for variant in grid.played]
    moves = max(shares) - min(shares) > 0.001
    family = members[0].family
    whose = f"{'the' if len(members) == len(grid.families[family]) else 'some'} {grid.nouns(family)}"
    title = f"Wins of {members[0].phrase if len(members) == 1 else whose}"
    series = {measure.heading: _reader(measure, above_fair=moves) for measure in members}
    if moves:
        return Quantity(name, title, f"percentage points above the {fair}", series, " points", Mark(0, fair))
    return Quantity(name, title, "share of games won", series, "%", Mark(100 * grid.base.fair_share, fair))


def _length(grid: VariantGrid) -> Section:
    base = grid.base
    percentiles = base.lengths.percentiles
    short, median, slow = percentiles.p5.mean, percentiles.p50.mean, percentiles.p95.mean
    charts = _chart_of(grid, LENGTH, "Mean length", grid.rounds)
    if len({game.length for each in grid.played for game in (each.lengths.shortest, each.lengths.longest)}) == 1:
        text, charts = f"Every game lasted {grid.duration(median)}.", []
    else:
        mean = amount(base.measures[LENGTH], f" {grid.rounds}")
        text = grid.of_base(f"a game lasts {mean} on average. Half end within {median:,}, ")
        text += f"and about 90% last from {short:,} to {slow:,}."
        charts.insert(0, _histogram(grid))
    if grid.has_unfinished:
        text += " An unfinished game counts with the length at which it was stopped."
        charts += _chart_of(grid, UNFINISHED, "Unfinished games", "share of games")
    return Section("Length", text, charts)


def _histogram(grid: VariantGrid) -> Chart:
    variants = _extremes(grid, LENGTH)
    reach = max(variant.lengths.percentiles.p99.mean for variant in variants)
    width = max(variant.lengths.bar_width for variant in variants)
    while reach / width > _MOST_BARS:
        width *= 2
    series = {}
    for variant in variants:
        bars, merged = variant.lengths.bars, width // variant.lengths.bar_width
        starts = range(0, min(len(bars), (reach // width + 1) * merged), merged)
        series[grid.name(variant) or "all games"] = [100 * sum(bars[at : at + merged]) / variant.games for at in starts]
    note = "The base, and the variants furthest from it. " if len(grid.played) > len(variants) > 1 else ""
    if any(sum(bars) < 99.999 for bars in series.values()):
        note += "The longest games, at most 1%, are not shown."
    axis = "share of games" + (f", per {grid.duration(width)}" if width > 1 else "")
    title = "How long games last"
    return Histogram(
        name="lengths",
        title=title,
        axis=axis,
        unit="%",
        x_axis=grid.rounds,
        width=width,
        series=series,
        note=note.strip(),
    )


def _lead(grid: VariantGrid) -> Iterator[Section]:
    if HALFWAY_LEADER not in grid.measures or all(variant.players == 1 for variant in grid.played):
        return
    variants = _extremes(grid, HALFWAY_LEADER)
    readers = [_reader(grid.measures[name]) for name in STAGES if name in grid.measures]
    players = {variant.players for variant in variants}
    stages = Curves(
        name="leader",
        title="How often the leader goes on to win",
        axis="share won by the leader",
        unit="%",
        x_axis=f"percent of the {grid.rounds} played",
        x=[at for name, at in STAGES.items() if name in grid.measures],
        series={grid.name(variant): [read(variant) for read in readers] for variant in variants},
        mark=Mark(100 * Outcome(min(players)).fair_share, "if the lead meant nothing") if len(players) == 1 else None,
        note="Among finished games that had a single leader at that time.",
    )
    text = "A comeback is a win by a player who was behind halfway through the game."
    if comeback := grid.base.measures.get(COMEBACK):
        changes = amount(grid.base.measures[LEAD_CHANGES], " times")
        text += " " + grid.of_base(
            f"the lead changes {changes} per game, and {percent(comeback)} of wins are comebacks."
        )
    yield Section("The lead", text, [stages, *_chart_of(grid, COMEBACK, "Comebacks", "share of finished games")])


def _counters(grid: VariantGrid) -> Iterator[Section]:
    charts = []
    for at, measure in enumerate(busiest_counters(grid, _MOST_COUNTERS), 1):
        title = grid.result.about.counters[measure.name] or measure.name
        quantity = Quantity(f"counter-{at}", title, "mean per game", {measure.name: _reader(measure)})
        charts += [
            replace(chart, note=f"Counter: {measure.name}. {chart.note}".strip()) for chart in across(grid, quantity)
        ]
    if charts:
        yield Section("What happens in play", "Of the things that the game counts, these change most.", charts)


def _differences(grid: VariantGrid) -> Iterator[Section]:
    if grid.is_single or not grid.has_base:
        return
    comparisons = [Comparison(grid, variant, grid.base) for variant in grid.variants if variant is not grid.base]
    text = f"Each variant minus the base, {grid.base.setting()}. Both get the same luck in each game"
    text += " (common random numbers), which makes the difference more precise."
    if all(comparison.is_identical for comparison in comparisons):
        yield Section("Differences from the base", "There are none: every game went as it did in the base.")
        return
    shares = SEAT_GAP if SEAT_GAP in grid.measures else seat_measure(0)
    charts = [*_difference_chart(grid, comparisons, shares), *_difference_chart(grid, comparisons, LENGTH)]
    shown = comparisons if len(comparisons) <= tables.MOST_SIDE_BY_SIDE else _one_step_away(grid, comparisons)
    table = tables.differences(grid, shown)
    if len(shown) < len(comparisons):
        table = replace(table, title=f"{len(shown)} of the {len(comparisons):,} variants, in full")
    yield Section("Differences from the base", text, charts, [table] if table.rows else [])


def _one_step_away(grid: VariantGrid, comparisons: Sequence[Comparison]) -> list[Comparison]:
    """A spread of the variants that change the fewest rules, as their differences are the easiest to read."""
    steps = {each: len(each.variant.differs_in(grid.base)) for each in comparisons if not each.is_identical}
    fewest = min(steps.values())
    return spread([comparison for comparison in steps if steps[comparison] == fewest], tables.MOST_SIDE_BY_SIDE)


def _difference_chart(grid: VariantGrid, comparisons: Sequence[Comparison], name: str) -> Iterator[Chart]:
    measure = grid.measures[name]
    found = [(each.variant, each.changes[name].difference) for each in comparisons if name in each.changes]
    if not any(difference.mean for _, difference in found):
        return
    note = "" if len(grid.rules) == 1 else f"Each row gives {', '.join(grid.rules)}. "
    if len(found) > _MOST_DIFFERENCES:
        note += f"{_MOST_DIFFERENCES} of {len(found):,} variants, with the lowest and the highest."
        ranked = spread(sorted(found, key=lambda each: each[1].mean), _MOST_DIFFERENCES)
        found = [each for each in found if each in ranked] if len(grid.rules) == 1 else ranked
    what = {SEAT_GAP: "the gap between the seats", LENGTH: "mean length"}.get(name, measure.subject)
    unit = "percentage points" if measure.is_share else grid.rounds
    yield Dots(
        name=f"change-{name.replace('_', '-')}",
        title=f"Change in {what}",
        axis=f"{unit} above the base",
        unit=f" {unit}",
        labels=[variant.setting() if len(grid.rules) == 1 else ", ".join(variant.key) for variant, _ in found],
        series={"": [difference.times(measure.scale) for _, difference in found]},
        mark=Mark(0),
        note=note.strip(),
    )


def _all_figures(grid: VariantGrid) -> Section:
    if len(grid.played) <= tables.MOST_SIDE_BY_SIDE:
        return Section("The figures", tables=[tables.by_measure(grid, grid.played)])
    variants = replace(tables.by_variant(grid, _MOST_ROWS), title="The variants")
    base = replace(tables.by_measure(grid, [grid.base]), title=_at_base(grid, "Every measure"))
    return Section("The figures", tables=[variants, base])
