"""Who can know what of a game's piles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sim._errors import GameError, lookup
from sim.kit import Pile

Piles = Mapping[str, Pile[Any]]


def stocks(piles: Piles) -> dict[str, str | None]:
    """For each hidden pile, the one that its cards come from; None if the game leaves that open.

    Cards of one stock cannot be told apart from behind. "" stands for hands that share cards but have no deck.
    """
    hidden = {name: pile for name, pile in piles.items() if pile._seen_by != "all"}
    named = {name: lookup(pile._mixed_with, hidden, "pile") for name, pile in hidden.items() if pile._mixed_with}
    face_down = [name for name, pile in hidden.items() if pile._seen_by == "nobody" and name not in named]
    roots = [name for name, pile in hidden.items() if named.get(name, name if pile._start != () else "") == name]
    roots = roots or face_down * (len(face_down) == 1)

    def stock(name: str, passed: tuple[str, ...] = ()) -> str | None:
        if name in roots:
            return name
        if name in named:
            return None if name in passed else stock(named[name], (*passed, name))
        if name in face_down or (face_down and not roots):
            return None
        near = [root for root in roots if hidden[root]._per_player] or roots or [""]
        return near[0] if len(near) == 1 else None

    return {name: stock(name) for name in hidden}


def is_personal(piles: Piles, stock: str | None, found: Mapping[str, str | None]) -> bool:
    """Whether each player has these cards to themselves."""
    return bool(stock) and all(piles[name]._per_player for name in found if found[name] == stock)


def counted_by(piles: Piles) -> dict[str, str]:
    """Who can tell how many of each card a pile has: all, owner or nobody."""
    found = stocks(piles)
    result: dict[str, str] = {name: pile._seen_by for name, pile in piles.items()}
    for name, stock in found.items():
        others = [piles[other] for other in found if other != name and found[other] == stock]
        if piles[name]._seen_by == "nobody" and None not in found.values():
            if is_personal(piles, stock, found) and all(other._seen_by == "owner" for other in others):
                result[name] = "owner"
            elif not others:
                result[name] = "all"
    return result


def has_own_decks(piles: Piles) -> bool:
    """As in a deck-builder, where everyone knows which cards a player has, though not where they are."""
    found = stocks(piles)
    own = [stock for name, stock in found.items() if piles[name]._per_player]
    return bool(own) and all(is_personal(piles, stock, found) for stock in own)


def require_stocks(piles: Piles) -> None:
    for name in (name for name, stock in stocks(piles).items() if stock is None):
        other = next(each for each, pile in piles.items() if each != name and pile._seen_by != "all")
        raise GameError(
            f"search and learned must know which hidden cards those of the pile {name} cannot be told from. Give it"
            f' mixed_with="{other}" if its cards come unseen from there, or mixed_with="{name}" if it has its own.'
        )
