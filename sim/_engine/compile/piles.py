"""The functions on piles that are written anew for each game. Most serve the players who look ahead."""

from __future__ import annotations

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from sim._engine.compile.generated import generated
from sim._engine.compile.stocks import Piles, counted_by, has_own_decks, is_personal, stocks
from sim.kit import Game, pick


def redeal_piles(game: Game) -> FunctionType:
    """`redeal_piles(g, seat, source)` keeps each pile's size, and all that `seat` has seen in place."""
    piles, lines = game._piles, list[str]()
    found = stocks(piles)
    scope: dict[str, Any] = {"pick": pick}
    for number, stock in enumerate(dict.fromkeys(found.values())):
        names = [name for name in found if found[name] == stock]
        names.sort(key=lambda name: (piles[name]._seen_by != "nobody", name != stock))
        scope[f"mix{number}"] = _mix(piles, names)
        if is_personal(piles, stock, found):
            lines += ["for owner in range(g.rules.players):", f"    mix{number}(g, seat, source, owner, owner + 1)"]
        else:
            lines.append(f"mix{number}(g, seat, source, 0, g.rules.players)")
    return generated("redeal_piles(g, seat, source)", lines, scope)


def _mix(piles: Piles, names: Sequence[str]) -> FunctionType:
    """An inside-out shuffle of the unseen places of these piles, for the owners from `first` up to `end`.

    A face-down pile is shuffled as it is drawn from, so the cards of the first one need no turn of their own.
    """

    def each(name: str, body: Sequence[str]) -> list[str]:
        pile = piles[name]
        if pile._seen_by == "nobody":
            places = "0, pile._size - (pile._lookers >> seat & 1)"
        else:
            places = "pile._kept, pile._kept if owner == seat else pile._size"
        own = f"g.{name}{'[owner]' * pile._per_player}"
        lines = [line.replace("pile.", f"{own}.") for line in (f"low, high = {places}", *body)]
        return ["for owner in range(first, end):", *(f"    {line}" for line in lines)] if pile._per_player else lines

    find = ["if place < high - low:", "    return pile._exchange(low + place, card)", "place -= high - low"]
    lines = [line for name in names for line in each(name, find)]
    exchange = generated("exchange(g, seat, first, end, place, card)", [*lines, "return card"])
    lines = ["mixed = 0"]
    for name in names:
        is_face_down = piles[name]._seen_by == "nobody"
        body = ["pile._loose = high", "if mixed == 0:", "    mixed = low = high"] * is_face_down
        body += [
            "for at in range(low, high):",
            "    mixed += 1",
            "    pile._exchange(at, exchange(g, seat, first, end, pick(source, mixed), pile._cards[at]))",
        ]
        lines += each(name, body)
    return generated("mix(g, seat, source, first, end)", lines, {"pick": pick, "exchange": exchange})


def keep_hands(game: Game) -> FunctionType:
    """A rival's sealed answer may name a card, which the rules will look for in their hand."""
    hands = [f"g.{name}[seat]" for name, pile in game._piles.items() if pile._seen_by == "owner"]
    return generated("keep_hands(g, seat)", [f"{hand}._kept = {hand}._size" for hand in hands])


def owners_piles(game: Game) -> list[str]:
    """Those that a policy may look into only while it answers for their owner."""
    return [name for name, who in counted_by(game._piles).items() if who == "owner"]


def show_piles(game: Game) -> FunctionType:
    """`show_piles(g, seat, change, result)` hands `result` on, so that it can stand on both sides of a call."""
    lines = [f"g.{name}[seat]._shown += change" for name in owners_piles(game)]
    return generated("show_piles(g, seat, change, result)", [*lines, "return result"])


def count_owned(game: Game) -> FunctionType:
    """What a card is worth to its owner hardly depends on the pile that it is in, so the net gets their sum."""
    total = " + ".join(f"g.{name}[seat]._counts[card]" for name, pile in game._piles.items() if pile._per_player)
    lines = [
        "for seat in range(g.rules.players):",
        f"    for card in range({game._kinds_of_card}):",
        f"        copies = {total}",
        "        if g._owned[seat, card] != copies:",
        "            g._owned[seat, card] = copies",
    ]
    return generated("count_owned(g)", lines * has_own_decks(game._piles))
