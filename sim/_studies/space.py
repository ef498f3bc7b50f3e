"""The values of a rule or a parameter that are worth trying."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sim._studies.commands import format_axis
from sim.kit import Rule

_WIDE = 100  # a range whose ends are this many times apart is searched by its logarithm


@dataclass(frozen=True)
class Span:
    """Either listed `values`, or all numbers from `low` to `high`."""

    values: Sequence[Any] = ()
    low: float = 0
    high: float = 0
    whole: bool = False

    @property
    def count(self) -> float:
        return len(self.values) or (self.high - self.low + 1 if self.whole else math.inf)

    def at(self, part: float) -> Any:
        """The value this far along, from 0 to 1."""
        values = range(int(self.low), int(self.high) + 1) if self.whole else self.values
        if values:
            return values[min(int(part * len(values)), len(values) - 1)]
        return self.tidy(self.low + float(part) * (self.high - self.low))

    def tidy(self, value: float) -> float:
        """To a thousandth of the span or so, so that it can be typed."""
        digits = 2 - math.floor(math.log10(self.high - self.low))
        return min(self.high, max(self.low, round(value, digits)))

    def suggest(self, trial: Any, name: str) -> Any:
        if self.values:
            return self.values[trial.suggest_categorical(name, list(range(len(self.values))))]
        log = self.low > 0 and self.high >= _WIDE * self.low
        if self.whole:
            return trial.suggest_int(name, int(self.low), int(self.high), log=log)
        return self.tidy(trial.suggest_float(name, self.low, self.high, log=log))

    def coded(self, value: Any) -> Any:
        """`value` as `suggest` asks Optuna for it, or the nearest that it can."""
        if self.values:
            return self.values.index(value) if value in self.values else 0
        return min(self.high, max(self.low, value))

    def __str__(self) -> str:
        return format_axis(self.values) if self.values else f"{self.low}..{self.high}"


def span_of(rule: Rule) -> Span | None:
    """The plausible values if declared, and otherwise all; None where there is no choice."""
    if rule._numeric:
        low, high = rule.plausible or rule.range
        return Span(low=low, high=high, whole=rule._kind == "int") if low < high else None
    values = rule.plausible or rule.choices or ((False, True) if rule._kind == "bool" else ())
    return Span(values) if len(values) > 1 else None


def new_search(seed: int, direction: Literal["minimize", "maximize"]) -> Any:
    """An Optuna study that keeps quiet and follows from the seed."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sampler = optuna.samplers.TPESampler(seed=small_seed(seed), multivariate=True)
    return optuna.create_study(direction=direction, sampler=sampler)


def small_seed(seed: int) -> int:
    """For libraries that take 1 to 2^32 - 1."""
    return seed % (2**32 - 1) + 1
