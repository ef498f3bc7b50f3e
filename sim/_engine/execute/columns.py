"""Which column of a sheet holds what, and which pairs of columns are multiplied and added up."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.kernel import block
from sim._errors import normalize_name
from sim._model.tally import Ratio

STAGE_NAMES = ("leader_wins_25", "leader_wins_50", "leader_wins_75")


def ratios(build: Build, config: VariantConfig) -> dict[str, Ratio]:
    """Every measure but `seat_gap`, in the order in which results list them."""
    game, unit = build.game, config.win_unit
    found = {f"win_seat{seat + 1}": Ratio(build.seats_at + 2 * seat, unit=unit) for seat in range(config.seats)}
    for entry in range(len(config.players)):
        found[f"win_policy{entry + 1}"] = Ratio(build.seats_at + 2 * entry + 1, unit=unit, seats=config.seats_of(entry))
    for number, (field, label) in enumerate(build.groups):
        at = build.groups_at + 2 * number
        found[f"win_{field}_{normalize_name(label)}"] = Ratio(at, at + 1, unit)
    found["tied"] = Ratio(block.TIED)
    found["unfinished"] = Ratio(block.UNFINISHED)
    limit = config.rules[game._limit_rule]
    found["length"] = Ratio(block.LENGTH, is_share=False, is_fixed=game.lasts is not None, limit=limit)
    if game.standing:
        found["lead_changes"] = Ratio(block.LEAD_CHANGES, is_share=False)
        found["comeback"] = Ratio(block.COMEBACK, block.FINISHED, unit)
        for stage, name in enumerate(STAGE_NAMES):
            found[name] = Ratio(block.STAGES + 2 * stage, block.STAGES + 2 * stage + 1, unit)
    for at, name in enumerate(game.counters, block.GAME_COLUMNS):
        found[name] = Ratio(at, is_share=False)
    return found


@dataclass(frozen=True)
class Sheet:
    """`columns` for a variant; in a paired sheet, as many again for the base."""

    columns: int
    paired: bool
    pairs: tuple[tuple[int, int], ...]


def plan_sheet(build: Build, configs: Iterable[VariantConfig], paired: bool) -> Sheet:
    shapes = {(config.seats, len(config.players)): config for config in configs}
    seats = max(seats for seats, _ in shapes)
    columns = build.seats_at + 2 * seats
    together = {
        (ratio.numerator, ratio.denominator) for config in shapes.values() for ratio in ratios(build, config).values()
    }
    together.add(tuple(range(build.seats_at, columns, 2)))  # type: ignore[arg-type]
    pairs: set[tuple[int, int]] = set()
    for group in together:
        of_base = [column + columns for column in group if paired and column != block.ONE]
        pairs.update(itertools.combinations_with_replacement(sorted({block.ONE, *group, *of_base}), 2))
    return Sheet(columns, paired, tuple(sorted(pairs)))
