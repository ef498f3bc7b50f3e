"""What a player is asked each day, in this order. No answer shows on the table until all have answered.

`taken` is the set of places where they have put bandits today: `has(taken, place)`.
"""

from typing import Any

from sim.games.train.rules import MAX_PLACES
from sim.games.train.table import Train, places_after
from sim.kit import among, decision, span, yes_no

_PLACES = [f"place {place}" for place in range(MAX_PLACES + 1)]


@decision(names=["ride", "sit out"], sealed=True)
def sits_out(g: Train, seat: int) -> Any:
    """True to place no bandit today and free one prisoner. Asked only with `sit_out` and a bandit in jail."""
    return yes_no()


@decision(names=_PLACES, sealed=True)
def ambush(g: Train, seat: int, bandit: int, taken: int) -> Any:
    """The place, 1 to `places`, for free bandit number `bandit`, counted from 0."""
    return among(places_after(g, 0))


@decision(names=_PLACES, sealed=True)
def patrol(g: Train, seat: int, taken: int) -> Any:
    """The place, 1 to `places`, for the policeman."""
    return among(places_after(g, 0))


@decision(sealed=True)
def sheriff_offer(g: Train, seat: int) -> Any:
    """Dollars for each bandit in the gang's oldest cell, up to the purse; 0 for no offer. Asked with a prisoner."""
    return span(0, g.dollars[seat])


@decision(sealed=True)
def lockpick_offer(g: Train, seat: int) -> Any:
    """Dollars for each cell, up to the purse; 0 for no offer. Asked with a prisoner and the lockpick on offer."""
    return span(0, g.dollars[seat])


@decision(sealed=True)
def recruit_offer(g: Train, seat: int) -> Any:
    """Dollars for the recruit, up to the purse; 0 for no offer. Asked if one is on offer and the gang has room."""
    return span(0, g.dollars[seat])
