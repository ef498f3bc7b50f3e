"""How hard a co-op or solo game is."""

from __future__ import annotations

from collections.abc import Iterator

from sim._model.measure import LENGTH
from sim._report.charts import Chart, Dots
from sim._report.document import Finding, Kind, Section
from sim._report.figures import amount, listed, percent, spread
from sim._report.sweep.across import chart_of, reader
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_TABLES = 6


def findings(grid: VariantGrid) -> Iterator[Finding]:
    if not grid.won:
        return
    name, base = grid.won.name, grid.base
    length = amount(base.measures[LENGTH], f" {grid.rounds}")
    text = grid.of_base(f"{_wins(grid)}, which last {length}.")
    if len(tables := _by_players(grid)) > 1:
        rates = (f"{percent(each.measures[name])} with {each.players}" for each in spread(tables, _MOST_TABLES))
        text += f" By number of players, the win rate is {listed(rates)}."
    yield Finding(text, Kind.ANSWER)


def _wins(grid: VariantGrid) -> str:
    assert grid.won
    who = "the player wins" if grid.base.players == 1 else "the players win"
    return f"{who} {percent(grid.base.measures[grid.won.name])} of games"


def _by_players(grid: VariantGrid) -> list[GridPoint]:
    """The variants that differ from the base in nothing else."""
    alike = (variant for variant in grid.played if set(variant.differs_in(grid.base)) <= {"players"})
    return sorted(alike, key=lambda variant: variant.players)


def sections(grid: VariantGrid) -> Iterator[Section]:
    """A single figure needs no section: the first finding gives it."""
    if not grid.won or grid.is_single:
        return
    name, axis = grid.won.name, "share of games won"
    charts: list[Chart] = chart_of(grid, name, "Games won", axis)
    if len(grid.varying) > 2 and len(tables := _by_players(grid)) > 1:
        charts.append(
            Dots(
                name="won-by-players",
                title="Games won by number of players, with the base rules",
                axis=axis,
                unit="%",
                labels=[str(variant.players) for variant in tables],
                series={"": list(map(reader(grid.won), tables))},
            )
        )
    text = grid.of_base(f"{_wins(grid)}.")
    hardest, easiest = (end(grid.played, key=lambda variant: variant.measures[name].mean) for end in (min, max))
    apart = easiest.measures[name].apart_from(hardest.measures[name])
    if grid.bonferroni.beyond_noise(apart, min(hardest.games, easiest.games)):
        text += f" The lowest win rate is {percent(hardest.measures[name])}, with {hardest.setting()}."
        text += f" The highest is {percent(easiest.measures[name])}, with {easiest.setting()}."
    yield Section("Difficulty", text, charts)
