"""What Comploty asks of a player. Each question is put only when they have the right, and the cash, to say yes.

`allowed` is a set of positions, as bits. `hand[weapon]` is how many of that weapon they hold. Rivals see only the sum.
"""

from typing import Any

from sim.games.comploty.table import Comploty
from sim.kit import decision


@decision
def redeems(g: Comploty, seat: int, allowed: int) -> Any:
    """The position in `allowed` whose mortgage they pay off, or -1 for none."""


@decision
def builds(g: Comploty, seat: int, allowed: int) -> Any:
    """The position in `allowed` on which they build a cell, or -1 for none."""


@decision
def massacres(g: Comploty, seat: int, hand: Any) -> Any:
    """The seat of the rival on whom they attempt a massacre, or -1 for none."""


@decision
def attacks(g: Comploty, seat: int, hand: Any, allowed: int) -> Any:
    """The position in `allowed` that they attack, or -1 for none."""


@decision
def spends(g: Comploty, seat: int, hand: Any, any_sort: bool) -> Any:
    """The weapon that they give up: an attack (0 to 7) or, if `any_sort`, also a defence (8 to 15)."""


@decision
def buys(g: Comploty, seat: int, position: int) -> Any:
    """True to buy the position at its price, false to leave it to the others at auction."""


@decision
def bids(g: Comploty, seat: int, position: int) -> Any:
    """Their sealed bid, from 0 to their cash. The winner pays the second highest."""


@decision
def buys_weapon(g: Comploty, seat: int, hand: Any) -> Any:
    """True to buy a weapon, unseen."""


@decision
def takes_ability(g: Comploty, seat: int) -> Any:
    """At their own HQ: true for an ability, false for `hq_bonus`."""


@decision
def plots(g: Comploty, seat: int, hand: Any) -> Any:
    """True to spend an ability and two weapons on a plot."""


@decision
def pays_ransom(g: Comploty, seat: int) -> Any:
    """True to pay the ransom and take a whole turn, false to stay and roll."""
