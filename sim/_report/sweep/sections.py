"""A sweep's sections, with their charts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim._model.measure import (
    COMEBACK,
    HALFWAY_LEADER,
    LEAD_CHANGES,
    LENGTH,
    LOST,
    POLICY,
    SEAT,
    SEAT_GAP,
    STAGES,
    TEAM,
    UNFINISHED,
    Measure,
)
from sim._model.outcome import Outcome
from sim._model.studies.sweep import RunResult
from sim._report.charts import Chart, Curves, Dots, Histogram, Mark
from sim._report.document import Section
from sim._report.figures import amount, listed, percent, rough_percent, spread
from sim._report.sweep import counters, curves, difficulty, match_ups, scores, tables
from sim._report.sweep.across import Quantity, across, at_base, chart_of, reader
from sim._report.sweep.changes import Comparison, leader
from sim._report.sweep.grid import GridPoint, VariantGrid
from sim._report.sweep.relevance import is_score

_MOST_SERIES = 6
_MOST_DOTS = 24
_MOST_DIFFERENCES = 12
_MOST_ROWS = 40
_MOST_BARS = 60


def sections(result: RunResult) -> list[Section]:
    grid = VariantGrid(result)
    return [
        *difficulty.sections(grid),
        *_families(grid),
        *scores.sections(grid),
        _length(grid),
        *_lead(grid),
        *curves.sections(grid),
        *counters.sections(grid),
        *_differences(grid),
        _all_figures(grid),
    ]


def _families(grid: VariantGrid) -> Iterator[Section]:
    for at, (family, members) in enumerate(grid.families.items()):
        if grid.by_score and family in (SEAT, POLICY):
            yield scores.by_member(grid, family)
        elif any(variant.compares(measure) for variant in grid.played for measure in members):
            yield _winners(grid, family, at)
            yield from match_ups.sections(grid, family, at)


def _extremes(grid: VariantGrid, name: str) -> list[GridPoint]:
    """The base, and the variants that lie furthest to each side of it, unless they would only hide it."""
    having = [variant for variant in dict.fromkeys([grid.base, *grid.variants]) if name in variant.measures]
    ends = (end(having, key=lambda variant: variant.measures[name].mean) for end in (min, max))
    usual = having[0].measures[name].mean
    apart = grid.measures[name].matters(having[0].players, usual) / 2
    return [having[0], *(variant for variant in ends if abs(variant.measures[name].mean - usual) > apart)]


def _winners(grid: VariantGrid, family: str, at: int) -> Section:
    noun, base = grid.noun(family), grid.base
    name = {SEAT: "seats", POLICY: "policies", TEAM: "teams"}.get(family, f"group-{at}")
    members = grid.families[family]
    present = [measure for measure in members if base.compares(measure)]
    ranked = sorted(present, key=lambda measure: -base.measures[measure.name].mean)
    shown = present if family == SEAT else _ends(ranked, _MOST_DOTS)
    fair = "even share" if grid.from_position else "fair share"
    charts: list[Chart] = []
    if shown:
        fair_shares = {round(base.fair_share_of(measure), 9) for measure in shown}
        even = base.fair_share_of(shown[0])
        charts.append(
            Dots(
                name=name,
                title=at_base(grid, f"Wins by {noun}"),
                axis="share of games won",
                unit="%",
                labels=[measure.heading for measure in shown],
                series={"": [reader(measure)(base) for measure in shown]},
                mark=Mark(100 * even, f"{fair}, {rough_percent(even)}") if len(fair_shares) == 1 else None,
                note=f"The best and the worst of {len(present)}." if len(shown) < len(present) else "",
            )
        )
    if len(grid.varying) > 1:
        members = [leader(base, present)] if present else members[:1]
    elif len(members) > _MOST_SERIES:
        members = spread(members, _MOST_SERIES) if family == SEAT or not ranked else _ends(ranked, _MOST_SERIES)
    charts += across(grid, _shares(grid, f"{name}-by-variant", members, fair))
    if family == SEAT:
        charts += chart_of(grid, SEAT_GAP, "Gap between the seats", "best minus worst, in percentage points")
    if not any(variant.fair_share for variant in grid.played):
        return Section(f"Wins by {noun}", "No game was won, so there is nothing to compare.")
    text = f"If the {grid.nouns(family)} are even, all lie on the dashed line. "
    text += "Bars and bands are 95% confidence intervals."
    if grid.has(LOST) and base.means.get(LOST):
        text += " " + grid.of_base(f"nobody wins {percent(base.measures[LOST])} of games, which lowers every share.")
    if family == TEAM:
        text = f"{_team_sizes(grid)} Each team should win equally often, whatever its size. {text}"
    elif family == SEAT and base.teams:
        text = f"How often the team of that seat wins. Only seats that are dealt the same teams are compared. {text}"
    elif family != SEAT:
        text = f"How often one player with that {noun} wins. {text}"
    elif grid.result.seats_hide_policies:
        text += " Each policy kept its seat, so a seat's win rate is also that of its policy."
    return Section(f"Wins by {noun}", text, charts)


def _team_sizes(grid: VariantGrid) -> str:
    sizes = grid.base.teams.sizes if grid.base.teams else {}
    words = listed(f"{round(size, 1):g} in {team}" for team, size in sizes.items())
    is_fixed = all(size == round(size) for size in sizes.values())
    return grid.of_base(f"the teams' sizes are {words}{'' if is_fixed else ', on average'}.")


def _ends(ranked: Sequence[Measure], most: int) -> list[Measure]:
    return list(ranked) if len(ranked) <= most else [*ranked[: most // 2], *ranked[-most // 2 :]]


def _shares(grid: VariantGrid, name: str, members: Sequence[Measure], fair: str) -> Quantity:
    """Where the fair share itself moves, the chart shows the distance from it."""
    shares = [each.fair_share_of(one) for each in grid.played for one in members if one.name in each.measures]
    moves = max(shares) - min(shares) > 0.001
    family = members[0].family
    whose = f"{'the' if len(members) == len(grid.families[family]) else 'some'} {grid.nouns(family)}"
    title = f"Wins of {members[0].phrase if len(members) == 1 else whose}"
    series = {measure.heading: reader(measure, above_fair=moves) for measure in members}
    if moves:
        return Quantity(name, title, f"percentage points above the {fair}", series, " points", Mark(0, fair))
    return Quantity(name, title, "share of games won", series, "%", Mark(100 * shares[0], fair))


def _length(grid: VariantGrid) -> Section:
    base = grid.base
    percentiles = base.lengths.percentiles
    short, median, slow = percentiles.p5.mean, percentiles.p50.mean, percentiles.p95.mean
    charts = chart_of(grid, LENGTH, "Mean length", grid.rounds)
    if len({game.length for each in grid.played for game in (each.lengths.shortest, each.lengths.longest)}) == 1:
        text, charts = f"Every game lasted {grid.duration(median)}.", []
    else:
        mean = amount(base.measures[LENGTH], f" {grid.rounds}")
        text = grid.of_base(f"a game lasts {mean} on average. Half end within {median:,}, ")
        text += f"and about 90% last from {short:,} to {slow:,}."
        charts.insert(0, _histogram(grid))
    if grid.has_unfinished:
        text += " An unfinished game counts with the length at which it was stopped."
        charts += chart_of(grid, UNFINISHED, "Unfinished games", "share of games")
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
    if not grid.has(HALFWAY_LEADER):
        return
    variants = _extremes(grid, HALFWAY_LEADER)
    readers = [reader(grid.measures[name]) for name in STAGES if name in grid.measures]
    sides = {variant.outcome.sides if variant.teams else variant.players for variant in variants}
    stages = Curves(
        name="leader",
        title="How often the leader goes on to win",
        axis="share won by the leader",
        unit="%",
        x_axis=f"percent of the {grid.rounds} played",
        x=[at for name, at in STAGES.items() if name in grid.measures],
        series={grid.name(variant): [read(variant) for read in readers] for variant in variants},
        mark=Mark(100 * Outcome(min(sides)).fair_share, "if the lead meant nothing") if len(sides) == 1 else None,
        note="Among finished games that had a single leader at that time.",
    )
    text = "A comeback is a win by a player who was behind halfway through the game."
    if comeback := grid.base.measures.get(COMEBACK):
        changes = amount(grid.base.measures[LEAD_CHANGES], " times")
        text += " " + grid.of_base(
            f"the lead changes {changes} per game, and {percent(comeback)} of wins are comebacks."
        )
    yield Section("The lead", text, [stages, *chart_of(grid, COMEBACK, "Comebacks", "share of finished games")])


def _differences(grid: VariantGrid) -> Iterator[Section]:
    if grid.is_single or not grid.has_base:
        return
    comparisons = [Comparison(grid, variant, grid.base) for variant in grid.variants if variant is not grid.base]
    text = f"Each variant minus the base, {grid.base.setting()}. Both get the same luck in each game"
    text += " (common random numbers), which makes the difference more precise."
    if all(comparison.is_identical for comparison in comparisons):
        yield Section("Differences from the base", "There are none: every game went as it did in the base.")
        return
    names = [grid.main_measure.name, LENGTH] if grid.main_measure else [LENGTH]
    charts = [chart for name in names for chart in _difference_chart(grid, comparisons, name)]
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
    unit = "percentage points" if measure.is_share else "score" if is_score(measure) else grid.rounds
    yield Dots(
        name="change-team" if measure.family == TEAM else f"change-{name.replace('_', '-')}",
        title=f"Change in {what}",
        axis=f"{unit} above the base",
        unit="" if is_score(measure) else f" {unit}",
        labels=[variant.setting() if len(grid.rules) == 1 else ", ".join(variant.key) for variant, _ in found],
        series={"": [difference.times(measure.scale) for _, difference in found]},
        mark=Mark(0),
        note=note.strip(),
    )


def _all_figures(grid: VariantGrid) -> Section:
    if len(grid.played) <= tables.MOST_SIDE_BY_SIDE:
        return Section("The figures", tables=[tables.by_measure(grid, grid.played)])
    variants = replace(tables.by_variant(grid, _MOST_ROWS), title="The variants")
    base = replace(tables.by_measure(grid, [grid.base]), title=at_base(grid, "Every measure"))
    return Section("The figures", tables=[variants, base])
