"""What `worth` and `audit` both ask of a game's options: how often each is taken, and what barring it costs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sim._engine.compile.options import Option, named_options
from sim._engine.config import VariantConfig
from sim._engine.thinking.records import WHOLE_WIN
from sim._model.interval import Interval
from sim._model.tally import Tally
from sim._stats.cells import win_rate
from sim._studies.context import StudyContext

LOOKS = 4  # at a figure, each after twice the games of the last
_FEWEST_GAMES = 100


@dataclass(frozen=True)
class Use:
    """Of an option, where it was a real choice."""

    option: Option
    offers: int
    takes: int
    taken: Interval
    win_when_taken: Interval | None
    breadth: float  # the options that there were on average, with this one
    presence: float  # the share of its decision's questions in which it was offered


def uses(context: StudyContext, tally: Tally) -> list[Use]:
    """From a tally whose choices were counted."""
    options, found = named_options(context.build.questions.values())[0], []
    for option in options:
        if offered := tally.choices.get(2 * option.number):
            takers = tally.choices.get(2 * option.number + 1)
            asked = tally.choices[2 * len(options) + context.build.questions[option.decision].number].seats
            shares = win_rate(offered, 1), win_rate(takers, WHOLE_WIN) if takers else None
            offers = offered.seats
            found.append(Use(option, offers, offered.total, *shares, offered.squares / offers, offers / asked))
    return found


def singled_out(config: VariantConfig) -> VariantConfig:
    """The same table, with one player as an entry of their own."""
    return replace(config, players=config.players * 2) if len(config.players) == 1 < config.seats else config


def gain(context: StudyContext, config: VariantConfig, base: VariantConfig, tally: Tally) -> Interval:
    """Of the first entry over the base's, in what players are after."""
    return context.differences(config, base, tally)[context.aim(base).of_policy(0)]


def play_until_clear(
    context: StudyContext,
    configs: Sequence[VariantConfig],
    most: int,
    is_open: Callable[[int, Tally], bool],
    *,
    first: int,
    base: VariantConfig | None = None,
) -> list[Tally]:
    """Each variant gets twice the games while `is_open` says so of its place and tally, up to `most`."""
    tallies, going, played = [Tally() for _ in configs], list(range(len(configs))), 0
    for look in reversed(range(LOOKS)):
        target = min(most, max(_FEWEST_GAMES, most >> look))
        if going and target > played:
            batch = [configs[at] for at in going]
            more = context.play(batch, target - played, first=first + played, base=base, shaped_for=configs)
            for at, tally in zip(going, more, strict=True):
                tallies[at].add(tally)
            going, played = [at for at in going if is_open(at, tallies[at])], target
    return tallies
