"""Who sits at the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Lineup(Generic[Entry]):
    """Each entry has one seat, and the last fills the seats left. Entries and seats count from 0."""

    entries: Sequence[Entry]
    seats: int

    def entry_at(self, seat: int) -> int:
        """Before any shuffling."""
        return min(seat, len(self.entries) - 1)

    def seats_of(self, entry: int) -> int:
        return sum(self.entry_at(seat) == entry for seat in range(self.seats))

    @property
    def by_seat(self) -> list[Entry]:
        return [self.entries[self.entry_at(seat)] for seat in range(self.seats)]
