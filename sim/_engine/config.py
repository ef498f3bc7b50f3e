"""One variant as the engine takes it: checked rules, a line-up, and perhaps a position to start from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim._errors import InputError
from sim._model.lineup import Lineup
from sim.kit import Policy, Table
from sim.kit._policy import Learned, Search, parameters

# The time of a turn, in those of a script. They are rough, but the same on every machine.
LEARNED_COST, _TRIAL_COST = 30, 1.5


@dataclass(frozen=True)
class PolicySpec:
    """One entry of a line-up: a policy, and the parameters that differ from its defaults."""

    policy: type[Policy]
    values: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""

    @property
    def cost(self) -> float:
        if self.policy is Search:
            return _TRIAL_COST * self.values.get("effort", parameters(Search)["effort"].default)
        return LEARNED_COST if self.policy is Learned else 1


@dataclass(frozen=True)
class VariantConfig:
    """`position` writes a position, or orders, onto the prepared table."""

    rules: Mapping[str, Any]
    players: tuple[PolicySpec, ...]
    fixed_seats: bool = False
    position: Callable[[Table], None] | None = None
    fresh: bool = True  # the game's own `setup` is still to run
    in_detail: bool = field(default=False, compare=False)  # also keep scores' histograms, curves and match-ups
    habits: Mapping[int, int] = field(default_factory=dict)  # the first entry's `BARRED` and `FORCED` options
    shows_habits: bool = False  # to the players that adapt to their table
    counts_choices: bool = False  # of the first entry
    trained_on: Mapping[str, Any] | None = None  # other rules, whose `learned` plays here without further training

    def __post_init__(self) -> None:
        if len(self.players) > self.seats:
            raise InputError(
                f"{len(self.players)} policies are given for players={self.seats}; give at most one a seat"
            )

    @property
    def seats(self) -> int:
        return self.rules["players"]

    @property
    def shuffle_seats(self) -> bool:
        return len(self.players) > 1 and not self.fixed_seats and self.position is None

    @property
    def cost(self) -> float:
        """About how many times slower than scripts this table plays."""
        return sum(player.cost for player in self.lineup.by_seat) / self.seats

    @property
    def lineup(self) -> Lineup[PolicySpec]:
        return Lineup(self.players, self.seats)
