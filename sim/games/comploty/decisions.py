"""What Comploty asks of a player. Each question is put only when he has the right, and the cash, to say yes.

`allowed` is a set of positions, as bits. `hand[weapon]` is how many of that weapon he holds; rivals see only the total.
"""

from typing import Any

from sim.kit import Table, decision


@decision
def redeems(g: Table, seat: int, allowed: int) -> Any:
    """The position in `allowed` whose mortgage he pays off, or -1 for none."""


@decision
def builds(g: Table, seat: int, allowed: int) -> Any:
    """The position in `allowed` on which he builds a cell, or -1 for none."""


@decision
def massacres(g: Table, seat: int, hand: Any) -> Any:
    """The seat of the rival on whom he attempts a massacre, or -1 for none."""


@decision
def attacks(g: Table, seat: int, hand: Any, allowed: int) -> Any:
    """The position in `allowed` that he attacks, or -1 for none."""


@decision
def spends(g: Table, seat: int, hand: Any, any_sort: bool) -> Any:
    """The weapon that he gives up: an attack (0 to 7) or, if `any_sort`, also a defence (8 to 15)."""


@decision
def buys(g: Table, seat: int, position: int) -> Any:
    """True to buy the position at its price, false to leave it to the others at auction."""


@decision
def bids(g: Table, seat: int, position: int) -> Any:
    """His sealed bid, from 0 to his cash. The winner pays the second highest."""


@decision
def buys_weapon(g: Table, seat: int, hand: Any) -> Any:
    """True to buy a weapon, unseen."""


@decision
def takes_ability(g: Table, seat: int) -> Any:
    """At his own HQ: true for an ability, false for `hq_bonus`."""


@decision
def plots(g: Table, seat: int, hand: Any) -> Any:
    """True to spend an ability and two weapons on a plot."""


@decision
def pays_ransom(g: Table, seat: int) -> Any:
    """True to pay the ransom and take a whole turn, false to stay and roll."""
