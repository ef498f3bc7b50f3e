"""What a card that is dealt, and never chosen, does to the game."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from sim._engine.compile.cards import columns_read
from sim._engine.config import VariantConfig
from sim._errors import InputError
from sim._model.interval import Interval
from sim._model.measure import COMEBACK, LENGTH, LOST, TIED, UNFINISHED, WINNING_SCORE, WON
from sim._model.studies.worth import Swap
from sim._model.tally import Tally
from sim._stats.intervals import jointly
from sim._studies.context import StudyContext
from sim._studies.options import LOOKS, play_until_clear
from sim.kit import _piles

Planned = tuple[str, str, dict[str, int]]  # a card, the one in its place, and the cells that do it


def dealt_cards(context: StudyContext, chosen: Collection[str]) -> list[Planned]:
    """Each is swapped for the most common other card, which is in most games the plainest."""
    game, cards = context.scenario.game, context.scenario.game.cards
    if cards is None or len(cards) < 2:
        return []
    columns = {
        _piles.quantity_column(pile, cards) for pile in game._piles.values() if not isinstance(pile._start, tuple)
    }
    columns |= {"count"} & set(columns_read(game))
    cells = [[f"{cards._key(card)}.{column}" for column in sorted(columns)] for card in range(len(cards))]
    copies = {cell: context.scenario.given_rules.get(cell, game._rule(cell).default) for row in cells for cell in row}
    totals = [sum(copies[cell] for cell in row) for row in cells]
    planned = []
    for card, name in enumerate(cards):
        if totals[card] and name not in chosen:
            other = max((each for each in range(len(cards)) if each != card), key=totals.__getitem__)
            changes: dict[str, int] = {}
            for own, others in zip(cells[card], cells[other], strict=True):
                changes |= {own: 0, others: copies[others] + copies[own]} if copies[own] else {}
            planned.append((name, cards[other], changes))
    return planned


def play_swaps(
    context: StudyContext, planned: Sequence[Planned], base: VariantConfig, usual: Tally, games: int, first: int
) -> list[Swap]:
    aim, means, described = context.aim(base, usual), context.measures(base, usual), context.describe(base)
    is_shared = aim.is_cooperative or aim.is_score
    watched = [aim.of_policy(0)] * aim.is_score + [WON, *aim.gaps, LENGTH, LOST, TIED, UNFINISHED, COMEBACK]
    matters = {
        name: described[name].matters(base.seats, means[name].mean, aim.spread)
        for name in (*watched, WINNING_SCORE)
        if name in means and not aim.is_beside_the_point(described[name])
    }
    playable, configs = [], []
    for each in planned:
        try:
            configs.append(context.scenario.config(context.scenario.game._checked_rules(each[2])))
            playable.append(each)
        except InputError as error:
            context.note(f"{each[0]} cannot be swapped for {each[1]}: {error}")

    def differences(at: int, tally: Tally) -> dict[str, Interval]:
        found = context.differences(configs[at], base, tally)
        return {name: found[name] for name in matters if name in found}

    def has_moved(name: str, difference: Interval) -> bool:
        joint = jointly(difference, len(configs) * len(matters) * LOOKS)
        return abs(joint.mean) >= matters[name] and not joint.low <= 0 <= joint.high

    def is_open(at: int, tally: Tally) -> bool:
        return any(each.half_width > matters[name] for name, each in differences(at, tally).items())

    swaps = []
    for at, tally in enumerate(play_until_clear(context, configs, games, is_open, first=first, base=base)):
        (card, other, changes), found = playable[at], differences(at, tally)
        worth = found[aim.of_policy(0) if aim.is_score else WON].times(-1) if is_shared else None
        moved = [name for name, each in found.items() if has_moved(name, each)]
        swaps.append(
            Swap(
                card=card,
                swapped_for=other,
                changes=changes,
                differences=found,
                moved=moved,
                worth=worth,
                games=tally.games,
            )
        )
    return sorted(swaps, key=lambda swap: -swap.worth.mean if swap.worth else -len(swap.moved))
