"""Which column of a sheet holds what: the standard measures, then the game's own, then a few for each seat."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

from sim._errors import GameError
from sim._model import measure
from sim._model.about import About
from sim._model.measure import EVERY_GAME, STANDARD
from sim._model.results import MAX_SEATS

_NAMES = [name for each in STANDARD if not each.gap_of for name in (each.name, each.among)]
Column = namedtuple("Column", dict.fromkeys([EVERY_GAME, *_NAMES]))  # type: ignore[misc]
COLUMN: Any = Column(*range(len(Column._fields)))
# Within a seat's columns. Those of policy n stand with those of seat n.
SEAT_WINS, POLICY_WINS, SEAT_SCORES, POLICY_SCORES = range(4)


class Columns:
    """One game's columns, by the names that its measures give them."""

    def __init__(self, about: About) -> None:
        own = [each.name for each in measure.counters_of(about, [])]
        wins = [measure.group_measure(field, label) for field, labels in about.groups.items() for label in labels]
        for name in [*wins, *map(measure.team_measure, about.teams)]:
            own += [name, measure.seats_column(name)]
        self.seats_at = len(COLUMN) + len(own)
        self.seat_width = len(_of_seat(about, 0))
        own += [name for seat in range(MAX_SEATS) for name in _of_seat(about, seat)]
        self._own = {name: at for at, name in enumerate(own, len(COLUMN))}
        if len(self._own) < len(own):
            twice = next(name for at, name in enumerate(own, len(COLUMN)) if self._own[name] != at)
            raise GameError(f"two measures would be called {twice}; rename a counter, or an item of its row")

    def numerator(self, name: str) -> int:
        return self._own.get(name) or getattr(COLUMN, name)

    def denominator(self, name: str) -> int:
        """A counter may have the name of a standard column, and then must not stand in for it."""
        return getattr(COLUMN, name) if name in Column._fields else self._own[name]

    def count(self, seats: int) -> int:
        return self.seats_at + self.seat_width * seats


def _of_seat(about: About, seat: int) -> list[str]:
    names = [measure.seat_measure(seat), measure.policy_measure(seat)]
    if about.has_scores:
        names += [measure.score_measure(of, seat) for of in (measure.SEAT_SCORE, measure.POLICY_SCORE)]
    names += [measure.side_column(seat)] if about.teams else []
    by_seat = [name for name, by in about.counter_rows.items() if by == "players"]
    return names + [measure.counter_measure(name, f"seat{seat + 1}") for name in by_seat]
