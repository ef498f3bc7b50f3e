"""What a run or a sweep tells of a variant beside its measures: teams, scores, curves and match-ups."""

from __future__ import annotations

import itertools
from typing import Any

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.execute.sheet import ratios
from sim._engine.kernel import details
from sim._engine.kernel.exact import bin_start
from sim._model.measure import SEAT, seats_column, team_measure
from sim._model.outcome import Outcome
from sim._model.studies.sweep import Curve, GroupMatchUp, Scores, Teams
from sim._model.tally import Tally
from sim._stats.cells import curve_point, win_rate
from sim._stats.distributions import distribution
from sim._stats.measures import alike_seats


def teams_of(build: Build, config: VariantConfig, tally: Tally) -> Teams | None:
    if not build.about.teams:
        return None
    columns = {team: build.columns.numerator(seats_column(team_measure(team))) for team in build.about.teams}
    seats = [ratio for ratio in ratios(build, config).values() if ratio.measure.family == SEAT]
    spans = [tally.ranges[ratio.side_column] for ratio in seats]
    return Teams(
        sizes={team: tally.product(column) / tally.games for team, column in columns.items()},
        of_seat=[build.about.teams[least] if least == most else None for least, most in spans],
        alike=[[seat + 1 for seat in group] for group in alike_seats(tally, seats)],
    )


def details_of(build: Build, config: VariantConfig, tally: Tally) -> dict[str, Any]:
    """The optional fields of a `VariantResult`."""
    return {
        "teams": teams_of(build, config, tally),
        "scores": _scores(tally),
        "curves": _curves(build, tally),
        "match_ups": _match_ups(build, config, tally),
    }


def _scores(tally: Tally) -> Scores | None:
    kinds = (details.ALL_SCORES, details.WINNING_SCORES, details.MARGINS)
    every, winning, margin = (
        distribution(tally.scores[kind], tally.games) if tally.scores.get(kind) else None for kind in kinds
    )
    return Scores(every, winning, margin) if every else None


def _curves(build: Build, tally: Tally) -> dict[str, Curve]:
    curves, tracks = {}, build.about.tracks
    first = details.match_up_cells(build.about.groups)[1]
    for track, name in enumerate(tracks):
        places = (first + 2 * (point * len(tracks) + track) for point in itertools.count())
        pairs = list(itertools.takewhile(any, ((tally.cells.get(at), tally.cells.get(at + 1)) for at in places)))
        if pairs:
            winners, others = (
                [
                    cell and curve_point(cell, details.CURVE_UNIT, point == 0 and tally.games > 100)
                    for point, cell in enumerate(cells)
                ]
                for cells in zip(*pairs, strict=True)
            )
            seats = [sum(cell.seats for cell in pair if cell) for pair in pairs]
            games = min(tally.games, details.CURVE_GAMES)
            curves[name] = Curve(
                rounds=[bin_start(point, details.EXACT_ROUNDS) for point in range(len(pairs))],
                running=[games * each // seats[0] for each in seats],
                winners=winners,
                others=others,
            )
    return curves


def _match_ups(build: Build, config: VariantConfig, tally: Tally) -> dict[str, list[GroupMatchUp]]:
    found, unit = {}, Outcome(config.seats).win_unit
    for field, first in details.match_up_cells(build.about.groups)[0].items():
        pairs = enumerate(itertools.product(build.about.groups[field], repeat=2), first)
        met = [(names, tally.cells[at]) for at, names in pairs if at in tally.cells]
        if met:
            found[field] = [GroupMatchUp(a, b, cell.games, win_rate(cell, unit)) for (a, b), cell in met]
    return found
