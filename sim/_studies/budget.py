"""How many games a search may play. It is counted in turns, not seconds, so that a seed always gives one answer."""

from __future__ import annotations

from collections.abc import Sequence

from sim._engine.config import VariantConfig
from sim._engine.kernel.columns import COLUMN
from sim._formatting import round_up
from sim._model.tally import Tally
from sim._studies.context import StudyContext

# About a minute on two cores, for a game whose turns are as costly as the costliest built-in one's.
TURNS = 400_000_000
DEFAULT_GAMES = 100_000
_PILOT_GAMES = 50
_FEWEST_GAMES, _MOST_GAMES = 100, 2_000_000
# Stages of a study play games this far apart, so that each has fresh ones.
STAGE_GAP = 2**42
_STOPPED = "The search stopped early, as its games were long. With --games it plays all of its trials."


def turns_in(configs: Sequence[VariantConfig], tallies: Sequence[Tally]) -> int:
    """A game's set-up and tally count as four turns, and a turn of a slow player as many."""
    return sum(
        round((tally.product(COLUMN.length) * config.seats + 4 * tally.games) * config.cost)
        for config, tally in zip(configs, tallies, strict=True)
    )


def usual_games(configs: Sequence[VariantConfig]) -> int:
    """For one variant, if `--games` does not say. Slow players get fewer, in about three times a script's time."""
    return round_up(min(DEFAULT_GAMES, max(_FEWEST_GAMES, 3 * DEFAULT_GAMES / max(config.cost for config in configs))))


def is_spent(context: StudyContext, turns: int) -> bool:
    """Whether a search must stop early, as some values make games drag. If so, its reader is told."""
    if context.scenario.games or turns <= TURNS:
        return False
    if _STOPPED not in context.notes:
        context.note(_STOPPED)
    return True


def affordable_games(context: StudyContext, like: Sequence[VariantConfig], plays: float) -> int:
    """The games for each of this many plays of such setups, if `--games` does not say."""
    if context.scenario.games:
        return context.scenario.games
    context.progress.stage("Sizing the study")
    turns_a_game = turns_in(like, context.play(like, _PILOT_GAMES)) / (len(like) * _PILOT_GAMES)
    return round_up(min(_MOST_GAMES, max(_FEWEST_GAMES, TURNS / plays / turns_a_game)))
