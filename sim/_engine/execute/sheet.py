"""The measures of a variant as ratios of columns, and which pairs of columns are multiplied and added up."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.kernel.details import match_up_cells
from sim._model.lineup import Lineup
from sim._model.measure import (
    SEAT_SCORE,
    Measure,
    Unit,
    measures_of,
    score_measure,
    seat_measure,
    seats_column,
    side_column,
    team_measure,
)
from sim._model.outcome import Outcome
from sim._model.tally import ONE, Ratio


def measures(build: Build, config: VariantConfig) -> dict[str, Measure]:
    """Those that this variant has, in the order in which results list them."""
    return _measures(build, config.seats, len(config.players))


@functools.lru_cache(maxsize=64)
def _measures(build: Build, seats: int, entries: int) -> dict[str, Measure]:
    found = measures_of(build.about, Lineup([""] * entries, seats))
    return {name: each for name, each in found.items() if each.applies(build.about, seats)}


def ratios(build: Build, config: VariantConfig) -> dict[str, Ratio]:
    return _ratios(build, config.seats, len(config.players), config.rules[build.game._limit_rule])


@functools.lru_cache(maxsize=64)
def _ratios(build: Build, seats: int, entries: int, round_limit: int) -> dict[str, Ratio]:
    side_columns = {
        name: build.columns.numerator(side_column(seat))
        for seat in range(seats if build.about.teams else 0)
        for name in (seat_measure(seat), score_measure(SEAT_SCORE, seat))
    }
    teams = map(team_measure, build.about.teams)
    side_columns |= {name: build.columns.numerator(seats_column(name)) for name in teams}
    return {
        name: Ratio(
            each,
            numerator=ONE if each.gap_of else build.columns.numerator(name),
            denominator=build.columns.denominator(each.among),
            divisor=each.seats * (Outcome(seats).win_unit if each.unit is Unit.WINS else 1),
            is_fixed=each.unit is Unit.ROUNDS and build.game.lasts is not None,
            limit=round_limit if each.unit is Unit.ROUNDS else math.inf,
            side_column=side_columns.get(name, ONE),
        )
        for name, each in _measures(build, seats, entries).items()
    }


@dataclass(frozen=True)
class Sheet:
    """`columns` for a variant; in a paired sheet, as many again for the base."""

    columns: int
    paired: bool
    pairs: tuple[tuple[int, int], ...]
    has_scores: bool
    tracks: int
    match_ups: int  # cells


def plan_sheet(build: Build, configs: Iterable[VariantConfig], paired: bool) -> Sheet:
    shapes = {(config.seats, len(config.players)): config for config in configs}
    columns = build.columns.count(max(seats for seats, _ in shapes))
    listed = [ratio for config in shapes.values() for ratio in ratios(build, config).values()]
    together: set[tuple[int, ...]] = {(ratio.numerator, ratio.denominator) for ratio in listed}
    for of in {ratio.measure.gap_of for ratio in listed} - {""}:
        together.add(tuple({ratio.numerator for ratio in listed if of in (ratio.measure.family, ratio.measure.row)}))
    together |= {(build.columns.numerator(seats_column(team_measure(team))),) for team in build.about.teams}
    pairs: set[tuple[int, int]] = set()
    for group in together:
        of_base = [column + columns for column in group if paired and column != ONE]
        pairs.update(itertools.combinations_with_replacement(sorted({ONE, *group, *of_base}), 2))
    about = build.about
    return Sheet(
        columns, paired, tuple(sorted(pairs)), about.has_scores, len(about.tracks), match_up_cells(about.groups)[1]
    )
