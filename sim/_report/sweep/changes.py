"""What differs between two variants, and its words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sim._model.interval import Interval
from sim._model.measure import (
    COMEBACK,
    LOST,
    SEAT,
    STAGES,
    TEAM,
    UNFINISHED,
    Measure,
    Unit,
)
from sim._report.evidence import Conclusion
from sim._report.figures import amount, decimals, number, points, rough_percent, span
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_SEARCHED = 50


@dataclass(frozen=True)
class Change:
    measure: Measure
    difference: Interval
    matters: float
    verdict: Conclusion

    @property
    def size(self) -> float:
        """A counter that doubles must not outrank an unfair seat, so all but outcomes stay below 1."""
        size = abs(self.difference.mean) / self.matters
        return size if self.measure.is_outcome else size / (1 + size)


class Comparison:
    """`variant` beside `reference`."""

    def __init__(self, grid: VariantGrid, variant: GridPoint, reference: GridPoint) -> None:
        self.grid, self.variant, self.reference = grid, variant, reference
        self.games = min(variant.games, reference.games)
        self._is_paired = grid.has_base and reference is grid.base
        self._same_table = variant.players == reference.players

    @cached_property
    def is_identical(self) -> bool:
        if self._is_paired:
            return not any(map(any, self.variant.versus_base.values()))
        return self.variant.measures == self.reference.measures

    def _difference(self, name: str) -> Interval | None:
        own, other = self.variant, self.reference
        if self._is_paired:
            return own.versus_base.get(name)
        if name not in own.measures or name not in other.measures:
            return None
        if self.is_identical:
            return Interval(0, 0, 0)
        direct = own.measures[name].apart_from(other.measures[name])
        if name not in own.versus_base or name not in other.versus_base:
            return direct
        by_the_base = own.versus_base[name].apart_from(other.versus_base[name])
        return direct if direct.high - direct.low < by_the_base.high - by_the_base.low else by_the_base

    @cached_property
    def changes(self) -> dict[str, Change]:
        """At a table of another size every player's win share moves, which tells nothing. A team's need not."""
        found = {}
        for name, measure in self.grid.measures.items():
            is_comparable = self._same_table or self.grid.family_of(measure) in ("", TEAM)
            if is_comparable and (difference := self._difference(name)):
                matters = self.reference.matters(measure)
                found[name] = Change(
                    measure, difference, matters, self.grid.bonferroni.verdict(difference, matters, self.games)
                )
        return found

    def among(self, grid: VariantGrid) -> Comparison | None:
        """The same two variants in another sweep."""
        variant, reference = grid.by_key.get(self.variant.key), grid.by_key.get(self.reference.key)
        return Comparison(grid, variant, reference) if variant and reference else None

    def is_real(self, name: str) -> bool:
        return name in self.changes and self.changes[name].verdict is Conclusion.REAL

    @cached_property
    def real_changes(self) -> list[Change]:
        """The real changes, the largest first, without those that only repeat another."""
        real = [change for change in self.changes.values() if change.verdict is Conclusion.REAL]
        found: dict[str, Change] = {}
        # Of the shares of one family, what one loses another gains: name the gain, where the two are as large.
        for change in sorted(real, key=lambda change: (-round(change.size, 6), -change.difference.mean)):
            measure = change.measure
            repeats_gap = self.grid.family_of(measure) == SEAT and self.is_real(self.grid.gap)
            if not repeats_gap and not (measure.family and self._only_follows_fair_share(change)):
                found.setdefault(self._topic(measure), change)
        if self.is_real(COMEBACK):
            found[COMEBACK] = self.changes[COMEBACK]
        return sorted(found.values(), key=lambda change: -change.size)

    def _topic(self, measure: Measure) -> str:
        if measure.unit is Unit.SCORE and not measure.is_outcome:
            return "other scores"
        return measure.family or measure.row or (COMEBACK if measure.name in STAGES else measure.name)

    def _only_follows_fair_share(self, change: Change) -> bool:
        """When fewer games have a winner, everybody wins fewer; and a player's wins follow those of their team."""
        is_undivided = self.variant.outcome.undivided_wins and change.measure.family != TEAM
        if not (is_undivided or self.is_real(UNFINISHED) or (self.grid.has(LOST) and self.is_real(LOST))):
            return False
        own, other = (each.fair_share_of(change.measure) for each in (self.variant, self.reference))
        beyond = change.difference.less(own - other)
        return self.grid.bonferroni.verdict(beyond, change.matters, self.games) is not Conclusion.REAL

    @property
    def size(self) -> float:
        return self.real_changes[0].size if self.real_changes else 0

    @property
    def open_outcomes(self) -> list[Change]:
        """Seats that hold still settle their gap too, whose own interval is more cautious."""
        return [
            change
            for name, change in self.changes.items()
            if change.measure.is_outcome
            and change.verdict is Conclusion.OPEN
            and not (name == self.grid.gap and self._same_table)
        ]

    def clause(self, change: Change) -> str:
        """A predicate, whose subject is the setting."""
        measure, size, rises = change.measure, change.difference.unsigned(), change.difference.mean > 0
        verb = "raises" if rises else "lowers"
        if measure.gap_of:
            seats = self.grid.families[SEAT]
            best, before = (leader(each, seats) for each in (self.variant, self.reference))
            is_new = rises and best != before and not self.variant.teams
            favour = f" in favour of {best.phrase.removeprefix('the score of ')}" if is_new else ""
            by = points(size) if measure.is_share else amount(size)
            return f"{'widens' if rises else 'narrows'} {measure.phrase} by {by}{favour}"
        if measure == self.grid.won:
            old, new = (rough_percent(each.means[measure.name]) for each in (self.reference, self.variant))
            moves = f"{'up' if rises else 'down'} by {span(size.times(100))} percentage points"
            return f"makes the game {'easier' if rises else 'harder'} ({new} won instead of {old}, {moves})"
        if measure.is_share:
            return f"{verb} {measure.subject} by {points(size)}"
        usual, places = self.reference.measures[measure.name].mean, decimals(size)
        by = f"by {number(size.mean, places)}"
        ends = f", {span(size)}" if size.half_width else ""
        if measure.unit is Unit.ROUNDS and usual:
            return f"makes the game {_longer(change.difference.mean / usual)} ({by} {self.grid.rounds}{ends})"
        after = number(usual + change.difference.mean, places)
        by = f" (by {span(size)})" if size.half_width else ""
        per = "" if measure.unit is Unit.SCORE else " per game"
        return f"{verb} {measure.phrase} from {number(usual, places)} to {after}{per}{by}"


def with_the_base(grid: VariantGrid) -> list[Comparison]:
    return [Comparison(grid, variant, grid.base) for variant in grid.sample(_MOST_SEARCHED)]


def changed_somewhere(grid: VariantGrid, names: Iterable[str]) -> list[str]:
    comparisons = with_the_base(grid)
    return [name for name in names if any(each.is_real(name) for each in comparisons)]


def busiest_counters(grid: VariantGrid, most: int) -> list[Measure]:
    """The game's own counters that some variant really changes, those that swing most first."""

    def swing(name: str) -> float:
        means = [variant.measures[name].mean for variant in grid.played]
        return (max(means) - min(means)) / (max(map(abs, means)) or 1)

    changed = changed_somewhere(grid, grid.result.about.counters)
    return [grid.measures[name] for name in sorted(changed, key=swing, reverse=True)[:most]]


def leader(variant: GridPoint, family: list[Measure]) -> Measure:
    present = [measure for measure in family if measure.name in variant.measures]
    return max(present, key=lambda measure: variant.measures[measure.name].mean)


def _longer(part: float) -> str:
    if part >= 1:
        return f"{1 + part:,.1f} times as long"
    return f"{abs(part):.0%} {'longer' if part > 0 else 'shorter'}"
