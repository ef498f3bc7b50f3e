"""A measure as a value and its noise, worked out in whole numbers so that nothing cancels inexactly."""

from __future__ import annotations

from dataclasses import dataclass

from sim._tally import ONE, Ratio, Tally


@dataclass(frozen=True)
class Estimate:
    """`top / bottom`. One game's part in its error is its columns times `weights`, over `bottom` squared."""

    top: int
    bottom: int
    weights: dict[int, int]
    games: float  # those that bear on it

    @property
    def mean(self) -> float:
        return self.top / self.bottom

    def variance(self, tally: Tally) -> float:
        weights = self.weights.items()
        return sum(u * v * tally.product(a, b) for a, u in weights for b, v in weights) / self.bottom**4

    def __sub__(self, other: Estimate) -> Estimate:
        weights = {column: weight * other.bottom**2 for column, weight in self.weights.items()}
        for column, weight in other.weights.items():
            weights[column] = weights.get(column, 0) - weight * self.bottom**2
        top = self.top * other.bottom - other.top * self.bottom
        return Estimate(top, self.bottom * other.bottom, weights, min(self.games, other.games))


def estimate(tally: Tally, ratio: Ratio, *, of_base: bool = False) -> Estimate | None:
    """None if no game bears on the measure, as with comebacks when none finished."""
    shift = tally.base_at if of_base else 0
    top, bottom = ratio.top + shift, ONE if ratio.bottom == ONE else ratio.bottom + shift
    total, count, scale = tally.product(top), tally.product(bottom), ratio.unit * ratio.seats
    if count == 0:
        return None
    weights = {top: count * scale, bottom: -total * scale}
    return Estimate(total, count * scale, weights, count**2 / tally.product(bottom, bottom))
