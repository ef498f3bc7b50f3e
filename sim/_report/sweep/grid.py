"""A sweep's stored results, arranged for asking questions of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sim._formatting import format_value, plural
from sim._model.measure import (
    LENGTH,
    POLICY,
    SEAT,
    SEAT_GAP,
    UNFINISHED,
    Measure,
    Unit,
)
from sim._model.outcome import Outcome
from sim._model.studies.sweep import RunResult, SweepResult, VariantResult
from sim._report.evidence import Bonferroni
from sim._report.figures import are_numbers, counted, rough_percent, spread
from sim._report.measures import UNFINISHED_MATTERS, skill_that_hides

_MOSTLY_UNFINISHED = 0.5


class GridPoint:
    def __init__(self, entry: VariantResult, rules: Sequence[str], seats_out: int) -> None:
        self._seats_out = seats_out
        self.varied: dict[str, Any] = {rule: entry.varied[rule] for rule in rules}
        self.key = tuple(map(format_value, self.varied.values()))
        self.rules: dict[str, Any] = entry.rules
        self.players: int = entry.players
        self.games: int = entry.games
        self.lengths = entry.lengths
        self.measures, self.versus_base = entry.measures, entry.versus_base

    @property
    def fair_share(self) -> float:
        return Outcome(self.players, self._seats_out, self.measures[UNFINISHED].mean).fair_share

    def setting(self, rules: Iterable[str] | None = None) -> str:
        return ", ".join(
            f"{rule}={format_value(self.varied[rule])}" for rule in (self.varied if rules is None else rules)
        )

    def differs_in(self, other: GridPoint) -> list[str]:
        return [rule for rule, own, others in zip(self.varied, self.key, other.key, strict=True) if own != others]


class VariantGrid:
    def __init__(self, result: RunResult) -> None:
        self.result = result
        self.rules, stored_base = (result.vary, result.base) if isinstance(result, SweepResult) else ([], None)
        seats_out = len(result.seats_out)
        self.variants = [GridPoint(entry, self.rules, seats_out) for entry in result.variants]
        self.by_key = {variant.key: variant for variant in self.variants}
        # An interrupted sweep may not have come to its base. Its first variant then stands in, unpaired.
        self.has_base = stored_base is not None
        base = GridPoint(stored_base, self.rules, seats_out) if stored_base else self.variants[0]
        self.base = self.by_key.setdefault(base.key, base)
        self.played = self.variants if self.base in self.variants else [self.base, *self.variants]
        self.all_measures = result.describe(dict.fromkeys(name for each in self.played for name in each.measures))
        self.round_name: str = result.about.round_name
        self.rounds = plural(self.round_name)
        self.from_position = bool(result.names)
        self.is_single = len(self.played) == 1
        self.has_unfinished = any(each.measures[UNFINISHED].mean >= UNFINISHED_MATTERS for each in self.played)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those that tell something. Policies do only where they differ and move round the table."""
        has_policies = len(set(self.result.policies)) > 1 and not self.result.fixed_seats
        has_gap = not self.from_position and any(variant.players > 1 for variant in self.played)
        return {
            name: measure
            for name, measure in self.all_measures.items()
            if (has_policies or measure.family != POLICY) and (has_gap or measure.unit is not Unit.GAP)
        }

    @cached_property
    def families(self) -> dict[str, list[Measure]]:
        found: dict[str, list[Measure]] = {}
        for measure in self.measures.values():
            if measure.family:
                found.setdefault(measure.family, []).append(measure)
        return found

    @cached_property
    def bonferroni(self) -> Bonferroni:
        """Each measure of each variant is compared at most once with what is fair, and once along each rule."""
        return Bonferroni(len(self.played) * len(self.measures) * (1 + len(self.rules)))

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """Each rule's values: numbers rising, others as given."""
        given = {
            rule: list({format_value(v.varied[rule]): v.varied[rule] for v in self.variants}.values())
            for rule in self.rules
        }
        return {rule: sorted(values) if are_numbers(values) else values for rule, values in given.items()}

    @cached_property
    def varying(self) -> list[str]:
        """The rules that take more than one value."""
        return [rule for rule, values in self.axes.items() if len(values) > 1]

    def hidden_by(self, variant: GridPoint) -> str:
        """Why even win shares would say little of this variant's rules, if they would."""
        if variant.measures[UNFINISHED].low > _MOSTLY_UNFINISHED:
            return f"only {rough_percent(1 - variant.measures['unfinished'].mean)} of games have a winner"
        return self.skill_in(variant)

    def skill_in(self, variant: GridPoint) -> str:
        means = {name: figure.mean for name, figure in variant.measures.items()}
        return skill_that_hides(self.result, means, variant.players) if POLICY in self.families else ""

    def noun(self, family: str) -> str:
        """A game's own field keeps its name, which need not be a noun: `has_garden`."""
        return {SEAT: "player" if self.from_position else "seat", POLICY: "policy"}.get(family, family)

    def nouns(self, family: str) -> str:
        return plural(self.noun(family)) if family in (SEAT, POLICY) else f"groups by {family}"

    def name(self, variant: GridPoint, *, short: bool = False) -> str:
        """What sets it apart from the base. A short name is all its values, for use under the rules' names."""
        if not short and self.has_base and len(self.rules) > 1:
            return variant.setting(variant.differs_in(self.base)) or "base"
        name = ", ".join(variant.key) if short else variant.setting()
        return f"{name} (base)" if variant is self.base and self.has_base else name

    def of_base(self, text: str) -> str:
        """A sentence from a statement about the base."""
        if self.is_single:
            return text[0].upper() + text[1:]
        if self.has_base and len(self.rules) > 1:
            return f"With the base rules, {text}"
        return f"With {self.base.setting()}, {text}"

    def duration(self, rounds: int) -> str:
        return counted(rounds, self.round_name)

    def sample(self, most: int) -> list[GridPoint]:
        """All variants, or else the base, the extremes and an even spread of the rest."""
        if len(self.played) <= most:
            return self.played
        chosen = {self.base}
        for name in filter(self.measures.__contains__, (SEAT_GAP, LENGTH)):
            ordered = sorted(self.played, key=lambda variant: variant.measures[name].mean)
            chosen |= {ordered[0], ordered[-1]}
        chosen.update(spread([variant for variant in self.played if variant not in chosen], most - len(chosen)))
        return [variant for variant in self.played if variant in chosen]

    def sample_note(self, shown: int) -> str:
        if shown >= len(self.played):
            return ""
        return f"{shown} of {len(self.variants):,} variants, with the extremes; results.csv has them all."
