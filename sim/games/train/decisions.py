"""What a player is asked each day, in this order. No answer shows on the table until all have answered.

`taken` is the set of places where he has put bandits today: `taken >> place & 1`.
"""

from typing import Any

from sim.kit import Table, decision


@decision
def sits_out(g: Table, seat: int) -> Any:
    """True to place no bandit today and free one prisoner. Asked only with `sit_out` and a bandit in jail."""


@decision
def ambush(g: Table, seat: int, bandit: int, taken: int) -> Any:
    """The place, 1 to `places`, for free bandit number `bandit`, counted from 0."""


@decision
def patrol(g: Table, seat: int, taken: int) -> Any:
    """The place, 1 to `places`, for the policeman."""


@decision
def sheriff_offer(g: Table, seat: int) -> Any:
    """Dollars for each bandit in the gang's oldest cell, up to the purse; 0 for no offer. Asked with a prisoner."""


@decision
def lockpick_offer(g: Table, seat: int) -> Any:
    """Dollars for each cell, up to the purse; 0 for no offer. Asked with a prisoner and the lockpick on offer."""


@decision
def recruit_offer(g: Table, seat: int) -> Any:
    """Dollars for the recruit, up to the purse; 0 for no offer. Asked if one is on offer and the gang has room."""
