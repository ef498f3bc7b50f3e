"""What a player is asked each day, in this order. No answer shows on the table until all have answered.

`taken` is the set of places where they have put bandits today: `has(taken, place)`.
"""

from typing import Any

from sim.games.train.table import Train
from sim.kit import decision


@decision
def sits_out(g: Train, seat: int) -> Any:
    """True to place no bandit today and free one prisoner. Asked only with `sit_out` and a bandit in jail."""


@decision
def ambush(g: Train, seat: int, bandit: int, taken: int) -> Any:
    """The place, 1 to `places`, for free bandit number `bandit`, counted from 0."""


@decision
def patrol(g: Train, seat: int, taken: int) -> Any:
    """The place, 1 to `places`, for the policeman."""


@decision
def sheriff_offer(g: Train, seat: int) -> Any:
    """Dollars for each bandit in the gang's oldest cell, up to the purse; 0 for no offer. Asked with a prisoner."""


@decision
def lockpick_offer(g: Train, seat: int) -> Any:
    """Dollars for each cell, up to the purse; 0 for no offer. Asked with a prisoner and the lockpick on offer."""


@decision
def recruit_offer(g: Train, seat: int) -> Any:
    """Dollars for the recruit, up to the purse; 0 for no offer. Asked if one is on offer and the gang has room."""
