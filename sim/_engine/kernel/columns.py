"""Which column of a sheet holds what: the standard measures, then the game's own, then a few for each seat."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

from sim._model.about import About
from sim._model.measure import EVERY_GAME, STANDARD, Unit, group_measure, policy_measure, seat_measure, seats_column
from sim._model.results import MAX_SEATS

_NAMES = [name for each in STANDARD if each.unit is not Unit.GAP for name in (each.name, each.among)]
Column = namedtuple("Column", dict.fromkeys([EVERY_GAME, *_NAMES]))  # type: ignore[misc]
COLUMN: Any = Column(*range(len(Column._fields)))
# Within a seat's columns. Those of policy n stand with those of seat n.
SEAT_WINS, POLICY_WINS = range(2)


class Columns:
    """One game's columns, by the names that its measures give them."""

    def __init__(self, about: About) -> None:
        own = list(about.counters)
        for field, labels in about.groups.items():
            wins = [group_measure(field, label) for label in labels]
            own += [column for name in wins for column in (name, seats_column(name))]
        self.seats_at = len(COLUMN) + len(own)
        self.seat_width = 2
        own += [name for seat in range(MAX_SEATS) for name in (seat_measure(seat), policy_measure(seat))]
        self._own = {name: at for at, name in enumerate(own, len(COLUMN))}

    def numerator(self, name: str) -> int:
        return self._own.get(name) or getattr(COLUMN, name)

    def denominator(self, name: str) -> int:
        """A counter may have the name of a standard column, and then must not stand in for it."""
        return getattr(COLUMN, name) if name in Column._fields else self._own[name]

    def count(self, seats: int) -> int:
        return self.seats_at + self.seat_width * seats
