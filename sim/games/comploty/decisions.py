"""What Comploty asks of a player. Each question is put only when they have the right, and the cash, to say yes.

`allowed` is a set of positions, as bits. `hand[weapon]` is how many of that weapon they hold. Rivals see only the sum.
"""

from typing import Any

from sim.games.comploty import words
from sim.games.comploty.table import DEFENCE, WEAPONS, Comploty, rivals_of
from sim.kit import among, among_or_none, decision, span, with_bit, yes_no


@decision(names=words.position_option)
def redeems(g: Comploty, seat: int, allowed: int) -> Any:
    """The position in `allowed` whose mortgage they pay off, or -1 for none."""
    return among_or_none(allowed)


@decision(names=words.position_option)
def builds(g: Comploty, seat: int, allowed: int) -> Any:
    """The position in `allowed` on which they build a cell, or -1 for none."""
    return among_or_none(allowed)


@decision(names=words.rival_option)
def massacres(g: Comploty, seat: int, hand: Any) -> Any:
    """The seat of the rival on whom they attempt a massacre, or -1 for none."""
    return among_or_none(rivals_of(g, seat))


@decision(names=words.position_option)
def attacks(g: Comploty, seat: int, hand: Any, allowed: int) -> Any:
    """The position in `allowed` that they attack, or -1 for none."""
    return among_or_none(allowed)


@decision(names=words.weapon_option)
def spends(g: Comploty, seat: int, hand: Any, any_sort: bool) -> Any:
    """The weapon that they give up: an attack (0 to 7) or, if `any_sort`, also a defence (8 to 15)."""
    held = 0
    for weapon in range(WEAPONS if any_sort else DEFENCE):
        held = with_bit(held, weapon, when=hand[weapon] > 0)
    return among(held)


@decision(names=["auction", "buy"])
def buys(g: Comploty, seat: int, position: int) -> Any:
    """True to buy the position at its price, false to leave it to the others at auction."""
    return yes_no()


@decision(sealed=True)
def bids(g: Comploty, seat: int, position: int) -> Any:
    """Their sealed bid, from 0 to their cash. The winner pays the second highest."""
    return span(0, g.cash[seat])


@decision(names=["pass", "buy"])
def buys_weapon(g: Comploty, seat: int, hand: Any) -> Any:
    """True to buy a weapon, unseen."""
    return yes_no()


@decision(names=["bonus", "ability"])
def takes_ability(g: Comploty, seat: int) -> Any:
    """At their own HQ: true for an ability, false for `hq_bonus`."""
    return yes_no()


@decision(names=["pass", "plot"])
def plots(g: Comploty, seat: int, hand: Any) -> Any:
    """True to spend an ability and two weapons on a plot."""
    return yes_no()


@decision(names=["stay", "pay"])
def pays_ransom(g: Comploty, seat: int) -> Any:
    """True to pay the ransom and take a whole turn, false to stay and roll."""
    return yes_no()
