"""An estimate with its confidence interval."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

Z95 = 1.959963984540054


class Interval(msgspec.Struct, frozen=True, order=True):
    """95%, unless its maker says otherwise."""

    mean: float
    low: float
    high: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.mean, self.low, self.high))

    @property
    def half_width(self) -> float:
        """The longer of the distances from the mean to an end."""
        return max(self.high - self.mean, self.mean - self.low)

    @property
    def error(self) -> float:
        """A cautious standard error."""
        return self.half_width / Z95

    def as_dict(self) -> dict[str, float]:
        return msgspec.structs.asdict(self)

    def clipped(self, least: float, most: float) -> Interval:
        return Interval(self.mean, max(least, self.low), min(most, self.high))

    def less(self, amount: float) -> Interval:
        return Interval(self.mean - amount, self.low - amount, self.high - amount)

    def times(self, factor: float) -> Interval:
        low, high = sorted((self.low * factor, self.high * factor))
        return Interval(self.mean * factor, low, high)

    def unsigned(self) -> Interval:
        """For a sentence whose verb gives the direction."""
        return self.times(-1) if self.mean < 0 else self

    def apart_from(self, other: Interval) -> Interval:
        """The difference. Adding the half-widths is safe however the two are correlated."""
        return Interval(self.mean - other.mean, self.low - other.high, self.high - other.low)
