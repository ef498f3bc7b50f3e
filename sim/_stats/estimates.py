"""A measure as a value and its noise, worked out in whole numbers so that nothing cancels inexactly."""

from __future__ import annotations

from dataclasses import dataclass

from sim._model.tally import ONE, Ratio, Tally


@dataclass(frozen=True)
class Estimate:
    """`top / bottom`. One game's part in its error is its columns times `weights`, over `bottom` squared."""

    numerator: int
    denominator: int
    weights: dict[int, int]
    games: float  # those that bear on it

    @property
    def mean(self) -> float:
        return self.numerator / self.denominator

    def variance(self, tally: Tally) -> float:
        weights = self.weights.items()
        return sum(u * v * tally.product(a, b) for a, u in weights for b, v in weights) / self.denominator**4

    def __sub__(self, other: Estimate) -> Estimate:
        weights = {column: weight * other.denominator**2 for column, weight in self.weights.items()}
        for column, weight in other.weights.items():
            weights[column] = weights.get(column, 0) - weight * self.denominator**2
        numerator = self.numerator * other.denominator - other.numerator * self.denominator
        return Estimate(numerator, self.denominator * other.denominator, weights, min(self.games, other.games))


def estimate(tally: Tally, ratio: Ratio, *, of_base: bool = False) -> Estimate | None:
    """None if no game bears on the measure, as with comebacks when none finished."""
    columns = ratio.numerator, ratio.denominator
    numerator, denominator = (column + tally.base_at * (of_base and column != ONE) for column in columns)
    total, count, scale = tally.product(numerator), tally.product(denominator), ratio.divisor
    if count == 0:
        return None
    weights = {numerator: count * scale, denominator: -total * scale}
    return Estimate(total, count * scale, weights, count**2 / tally.product(denominator, denominator))
