"""A sweep's stored results, arranged for asking questions of."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sim._formatting import format_value, plural
from sim._model.about import About
from sim._model.measure import (
    LENGTH,
    LOST,
    POLICY,
    POLICY_SCORE,
    SCORE_GAP,
    SEAT,
    SEAT_GAP,
    SEAT_SCORE,
    TEAM,
    UNFINISHED,
    WINNING_SCORE,
    WON,
    Measure,
    seat_measure,
)
from sim._model.outcome import Outcome
from sim._model.studies.sweep import RunResult, SweepResult, VariantResult
from sim._report.evidence import Bonferroni
from sim._report.figures import are_numbers, counted, rough_percent, spread
from sim._report.measures import UNFINISHED_MATTERS, skill_that_hides
from sim._report.sweep.relevance import is_score, relevant

_MOSTLY_UNFINISHED = 0.5


def _seat_of(measure: Measure) -> int:
    return int(measure.name.removeprefix(SEAT)) - 1


class GridPoint:
    def __init__(self, entry: VariantResult, rules: Sequence[str], about: About, seats_out: int) -> None:
        self.varied: dict[str, Any] = {rule: entry.varied[rule] for rule in rules}
        self.key = tuple(map(format_value, self.varied.values()))
        self.rules: dict[str, Any] = entry.rules
        self.players: int = entry.players
        self.games: int = entry.games
        self.lengths, self.replay = entry.lengths, entry.replay
        self.measures, self.versus_base = entry.measures, entry.versus_base
        self.teams, self.scores, self.curves, self.match_ups = entry.teams, entry.scores, entry.curves, entry.match_ups
        self.means = {name: figure.mean for name, figure in entry.measures.items()}
        self.outcome = Outcome.of(about, self.players, self.means, entry.teams, seats_out)

    @property
    def fair_share(self) -> float:
        return self.outcome.fair_share

    def fair_share_of(self, measure: Measure) -> float:
        if measure.family == TEAM:
            return self.outcome.side_share
        return self.outcome.fair_share_of(_seat_of(measure)) if measure.family == SEAT else self.fair_share

    def compares(self, measure: Measure) -> bool:
        """Whether this win share has others to be even with. The seats of a fixed team win together."""
        if measure.name not in self.measures:
            return False
        if self.teams and measure.family == TEAM:
            return self.outcome.sides > 1 and self.teams.sizes[measure.label] > 0
        if self.teams and measure.family == SEAT:
            seat = _seat_of(measure)
            return self.teams.of_seat[seat] is None and len(self.outcome.alike(seat)) > 1
        return True

    def matters(self, measure: Measure) -> float:
        spread = self.scores.all.spread if self.scores else 0
        return measure.matters(self.players, self.means.get(measure.name, 0), spread)

    def setting(self, rules: Iterable[str] | None = None) -> str:
        return ", ".join(
            f"{rule}={format_value(self.varied[rule])}" for rule in (self.varied if rules is None else rules)
        )

    def differs_in(self, other: GridPoint) -> list[str]:
        return [rule for rule, own, others in zip(self.varied, self.key, other.key, strict=True) if own != others]


class VariantGrid:
    def __init__(self, result: RunResult, kinds: int | None = None) -> None:
        """`kinds` of player share the report's allowance for false findings."""
        self.result = result
        self._kinds = kinds or (len(result.kinds) if isinstance(result, SweepResult) else 1)
        # Findings are then tested with the other kinds, so each says no more than its test covers.
        self.has_other_kinds = self._kinds > 1
        self.rules, stored_base = (result.vary, result.base) if isinstance(result, SweepResult) else ([], None)
        seats_out = len(result.seats_out)
        self.variants = [GridPoint(entry, self.rules, result.about, seats_out) for entry in result.variants]
        self.by_key = {variant.key: variant for variant in self.variants}
        # An interrupted sweep may not have come to its base. Its first variant then stands in, unpaired.
        self.has_base = stored_base is not None
        base = GridPoint(stored_base, self.rules, result.about, seats_out) if stored_base else self.variants[0]
        self.base = self.by_key.setdefault(base.key, base)
        self.played = self.variants if self.base in self.variants else [self.base, *self.variants]
        self.all_measures = result.describe(dict.fromkeys(name for each in self.played for name in each.measures))
        self.relevant = relevant(result, [*result.variants, *filter(None, [stored_base])], self.all_measures)
        self.is_cooperative = all(result.about.is_cooperative(each.players) for each in self.played)
        self.by_score = result.about.aim == "score" and not self.is_cooperative
        self.gap = SCORE_GAP if self.by_score else SEAT_GAP
        self.round_name: str = result.about.round_name
        self.rounds = plural(self.round_name)
        self.from_position = bool(result.names)
        self.is_single = len(self.played) == 1
        self.has_unfinished = any(each.measures[UNFINISHED].mean >= UNFINISHED_MATTERS for each in self.played)

    @cached_property
    def tabled(self) -> dict[str, Measure]:
        """Those that tell something. Policies do only where they differ and move round the table."""
        has_policies = len(set(self.result.policies)) > 1 and not self.result.fixed_seats
        return {
            name: measure
            for name, measure in self.relevant.items()
            if (has_policies or (measure.family != POLICY and measure.row != POLICY_SCORE))
            and not (self.from_position and measure.gap_of)
        }

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those that are judged. Seats and policies go by their wins or by their scores, never by both."""

        def is_judged(measure: Measure) -> bool:
            if measure.family in (SEAT, POLICY) or measure.gap_of == SEAT:
                return not self.by_score
            if measure.row in (SEAT_SCORE, POLICY_SCORE):
                return self.by_score or self.is_cooperative
            # In a co-op game, what is lost only repeats what is won.
            return not (self.is_cooperative and measure.name == LOST and measure.is_outcome)

        return {name: measure for name, measure in self.tabled.items() if is_judged(measure)}

    def has(self, name: str) -> bool:
        """Whether this standard measure is judged. A game's own counter may have taken its name."""
        return name in self.measures and name not in self.result.about.counters

    def family_of(self, measure: Measure) -> str:
        by_row = {SEAT_SCORE: SEAT, POLICY_SCORE: POLICY} if self.by_score else {}
        return measure.family or by_row.get(measure.row, "")

    @cached_property
    def families(self) -> dict[str, list[Measure]]:
        """The teams first, then seats, policies and the game's own groups."""
        found: dict[str, list[Measure]] = {TEAM: [], SEAT: [], POLICY: []}
        for measure in self.measures.values():
            found.setdefault(self.family_of(measure), []).append(measure)
        return {family: members for family, members in found.items() if family and members}

    @cached_property
    def counter_rows(self) -> dict[str, list[Measure]]:
        """The counters of each row, the highest in the base first."""
        found: dict[str, list[Measure]] = {}
        for measure in self.measures.values():
            if measure.row in self.result.about.counter_rows:
                found.setdefault(measure.row, []).append(measure)

        def rank(measure: Measure) -> float:
            return -self.base.measures[measure.name].mean if measure.name in self.base.measures else math.inf

        return {row: sorted(members, key=rank) for row, members in found.items()}

    @cached_property
    def won(self) -> Measure | None:
        """How hard a co-op game is. One that cannot be lost has only its score to tell that."""
        if not self.is_cooperative:
            return None
        won = self.measures[WON if self.has(WON) else seat_measure(0)]
        always = all(variant.measures[won.name].mean == 1 for variant in self.played)
        return None if always and self.result.about.has_scores else won

    @cached_property
    def main_measure(self) -> Measure | None:
        """The one figure that best says how fair or how hard a variant is."""
        if TEAM in self.families:
            return self.families[TEAM][0]
        if self.is_cooperative:
            by_score = self.result.about.aim == "score" or not self.won
            scores = (each for each in self.measures.values() if is_score(each) and each.name != WINNING_SCORE)
            return next(scores, None) if by_score else self.won
        return self.measures[self.gap] if self.has(self.gap) else self.families[SEAT][0]

    @cached_property
    def bonferroni(self) -> Bonferroni:
        """Each measure of each variant is compared at most once with what is fair, and once along each rule."""
        match_ups = sum(each.group < each.against for met in self.base.match_ups.values() for each in met)
        return Bonferroni((len(self.played) * len(self.measures) * (1 + len(self.rules)) + match_ups) * self._kinds)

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
        if self.has(LOST) and LOST in variant.measures and variant.measures[LOST].low > _MOSTLY_UNFINISHED:
            return f"only {rough_percent(1 - variant.outcome.undecided)} of games have a winner"
        return self.skill_in(variant)

    def skill_in(self, variant: GridPoint) -> str:
        has_skill = POLICY in self.families and not self.by_score
        return skill_that_hides(self.result, variant.means, variant.players) if has_skill else ""

    def seating_caveat(self, family: str) -> str:
        has_fixed_teams = any(any(each.teams.of_seat) for each in self.played if each.teams)
        if self.result.seats_hide_policies and (family == SEAT or (family == TEAM and has_fixed_teams)):
            cause = "seat" if family == SEAT else "team"
            return f" The cause may be the {cause} or the policy, as each policy kept its seat."
        return ""

    @property
    def stake(self) -> str:
        """What the players play for, as something that a rule can change."""
        if self.result.about.aim == "score":
            return "the scores"
        return "the difficulty" if self.is_cooperative else "who wins"

    def noun(self, family: str) -> str:
        """A game's own field keeps its name, which need not be a noun: `has_garden`."""
        return {SEAT: "player" if self.from_position else "seat", POLICY: "policy", TEAM: "team"}.get(family, family)

    def nouns(self, family: str) -> str:
        return plural(self.noun(family)) if family in (SEAT, POLICY, TEAM) else f"groups by {family}"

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
        for name in (self.main_measure.name, LENGTH) if self.main_measure else (LENGTH,):
            ordered = sorted(self.played, key=lambda variant: variant.means.get(name, 0))
            chosen |= {ordered[0], ordered[-1]}
        chosen.update(spread([variant for variant in self.played if variant not in chosen], most - len(chosen)))
        return [variant for variant in self.played if variant in chosen]

    def sample_note(self, shown: int) -> str:
        if shown >= len(self.played):
            return ""
        return f"{shown} of {len(self.variants):,} variants, with the extremes; results.csv has them all."
