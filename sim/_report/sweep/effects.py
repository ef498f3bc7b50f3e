"""Findings on what each varied rule changes, and what it does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sim._formatting import format_value
from sim._model.measure import (
    LENGTH,
    LOST,
    MEAN_MATTERS,
    SCORE_MATTERS,
    TIED,
    UNFINISHED,
)
from sim._report.document import Finding, Kind
from sim._report.evidence import Conclusion
from sim._report.figures import are_numbers, counted, listed, spread
from sim._report.measures import MAY_BE_THE_PLAYERS
from sim._report.sweep.changes import Change, Comparison
from sim._report.sweep.claims import Holds, Test, absent, all_of, claim, same_way
from sim._report.sweep.grid import VariantGrid

_MOST_TOLD_SINGLY = 4
_MOST_CLAUSES = 3
# With fewer identical games, a rule that acts in one game in a hundred could well have been missed.
_ENOUGH_IDENTICAL = 300


def findings(grid: VariantGrid) -> Iterator[Finding]:
    for rule in grid.rules:
        if comparisons := _along(grid, rule):
            yield from _of_rule(grid, rule, comparisons)
    nearest = min(grid.variants, key=lambda variant: len(variant.differs_in(grid.base)))
    # No single rule leads from the base into this grid, so that step is told by itself.
    if len(rules := nearest.differs_in(grid.base)) > 1:
        step = Comparison(grid, nearest, grid.base)
        yield _effect(step) if step.real_changes else _no_effect(grid, nearest.setting(rules), [step])


def _along(grid: VariantGrid, rule: str) -> list[Comparison]:
    """Each variant beside the one that differs in this rule alone: with the base's value, or else the first."""
    at, found = grid.rules.index(rule), []
    values = (grid.base.key[at], format_value(grid.axes[rule][0]))
    for variant in grid.variants:
        siblings = (grid.by_key.get((*variant.key[:at], value, *variant.key[at + 1 :])) for value in values)
        reference = next(filter(None, siblings), variant)
        if reference is not variant:
            found.append(Comparison(grid, variant, reference))
    return found


def _of_rule(grid: VariantGrid, rule: str, comparisons: list[Comparison]) -> Iterator[Finding]:
    effective = [comparison for comparison in comparisons if comparison.real_changes]
    if not effective:
        yield _no_effect(grid, rule, comparisons)
    elif len(grid.rules) == 1 and len(comparisons) <= _MOST_TOLD_SINGLY:
        yield from map(_effect, effective)
        for alike in _by_verdict([comparison for comparison in comparisons if not comparison.real_changes]):
            yield _no_effect(grid, listed((comparison.variant.setting() for comparison in alike), "or"), alike)
    else:
        yield _summed_up(grid, rule, comparisons)


def _by_verdict(without_effect: list[Comparison]) -> list[list[Comparison]]:
    groups: dict[tuple[bool, bool], list[Comparison]] = {}
    for comparison in without_effect:
        groups.setdefault((comparison.is_identical, bool(comparison.open_outcomes)), []).append(comparison)
    return list(groups.values())


def _summed_up(grid: VariantGrid, rule: str, comparisons: list[Comparison]) -> Finding:
    """The value that does most, as near to the base as the rule acts; and for a number, the same on the other side."""
    effective = [comparison for comparison in comparisons if comparison.real_changes]
    nearest = min(
        effective,
        key=lambda each: (
            not each.real_changes[0].measure.is_outcome,
            len(each.reference.differs_in(grid.base)),
            -each.size,
        ),
    )
    line = [comparison for comparison in effective if comparison.reference is nearest.reference]
    text, told = _sentence(nearest, most=2), [(nearest, change) for change in _told(nearest, most=2)]
    if are_numbers(grid.axes[rule]):
        middle, value = nearest.reference.varied[rule], nearest.variant.varied[rule]
        beyond = [each for each in line if (each.variant.varied[rule] > middle) != (value > middle)]
        if beyond:
            other = max(beyond, key=lambda comparison: comparison.size)
            told.append((other, other.real_changes[0]))
            text += f" In the other direction, {other.variant.setting([rule])} {other.clause(other.real_changes[0])}."
    if (
        tried := sum(comparison.reference is nearest.reference for comparison in comparisons)
    ) > 2 and not grid.has_other_kinds:
        count = "all" if len(line) == tried else f"{len(line):,}"
        text += f" Values that clearly differ from {nearest.reference.setting([rule])}: {count} of the {tried:,} tried."
    return claim(Finding(text, Kind.EFFECT, nearest.size), rule, lambda other: _moves_alike(told, other))


def _effect(comparison: Comparison) -> Finding:
    finding = Finding(_sentence(comparison, _MOST_CLAUSES), Kind.EFFECT, comparison.size)
    told = [(comparison, change) for change in _told(comparison, _MOST_CLAUSES)]
    return claim(finding, comparison.variant.key, lambda other: _moves_alike(told, other))


def _told(comparison: Comparison, most: int) -> list[Change]:
    outcomes = [change for change in comparison.real_changes if change.measure.is_outcome]
    details = [change for change in comparison.real_changes if not change.measure.is_outcome]
    if comparison.grid.has_other_kinds:
        return outcomes[:most] or details[:1]
    return outcomes[:most] + details[: max(0, 2 - len(outcomes))]


def _moves_alike(told: Sequence[tuple[Comparison, Change]], grid: VariantGrid) -> Test | None:
    def test(comparison: Comparison, claimed: Change) -> Test | None:
        theirs = comparison.among(grid)
        if not theirs or not (found := theirs.changes.get(claimed.measure.name)):
            return None
        holds = same_way(claimed.difference.mean, found.difference, found.verdict, found.matters)
        if holds is not Holds.NO:
            return Test(holds)
        instead = "the opposite change" if found.verdict is Conclusion.REAL else "no such change"
        return Test(holds, f"{instead} in {found.measure.subject}")

    return all_of(test(*each) for each in told)


def _sentence(comparison: Comparison, most: int) -> str:
    grid, variant, reference = comparison.grid, comparison.variant, comparison.reference
    rules = variant.differs_in(reference)
    told = _told(comparison, most)
    first, again, rest = listed(map(comparison.clause, told)).partition("makes the game")
    text = f"{variant.setting(rules)} {first}{again}{rest.replace('makes the game', 'makes it')}"
    if reference is not grid.base or not grid.has_base:
        elsewhere = [rule for rule in reference.differs_in(grid.base) if rule not in rules]
        given = f"With {reference.setting(elsewhere)}, and compared" if elsewhere else "Compared"
        text = f"{given} with {reference.setting(rules)}, {text}"
    if told[0].measure.is_outcome:
        return f"{text}."
    if grid.has_other_kinds:
        return f"{text}."
    if comparison.open_outcomes:
        games = _games_to_tell([(comparison, change) for change in comparison.open_outcomes])
        topics = _topics(grid, comparison.open_outcomes)
        advice = f"Play about {games:,} games per variant to find out"
        return f"{text}. {advice} whether it changes {topics} enough to matter."
    return f"{text}, but hardly changes {grid.stake} or the game's length.{_caveat([comparison])}"


def _no_effect(grid: VariantGrid, subject: str, comparisons: Sequence[Comparison]) -> Finding:
    def test(other: VariantGrid) -> Test | None:
        theirs = [found for each in comparisons if (found := each.among(other))]
        if any(each.real_changes for each in theirs):
            return Test(Holds.NO)
        if all(each.is_identical for each in comparisons) and not all(each.is_identical for each in theirs):
            return Test(Holds.NO, "some games go differently")
        return Test(absent(change.verdict for each in theirs for change in each.open_outcomes)) if theirs else None

    finding = _no_effect_told(grid, subject, comparisons)
    return claim(finding, subject, test) if finding.kind is Kind.INERT else finding


def _no_effect_told(grid: VariantGrid, subject: str, comparisons: Sequence[Comparison]) -> Finding:
    games = min(comparison.games for comparison in comparisons)
    with_policies = " with these policies" if grid.result.about.has_decisions else ""
    if subject in grid.axes:
        values = grid.axes[subject]
        tried = (
            " to ".join(map(format_value, spread(values, 2))) if are_numbers(values) else counted(len(values), "value")
        )
        subject = f"{subject} ({tried})" if len(values) > 1 else f"{subject}={format_value(values[0])}"
    if all(comparison.is_identical for comparison in comparisons):
        if games >= _ENOUGH_IDENTICAL:
            text = f"{subject} changed nothing{with_policies}: all {games:,} games went the same way."
            return Finding(f"{text} {MAY_BE_THE_PLAYERS}" if with_policies else text, Kind.INERT)
        text = f"{subject} changed nothing in {counted(games, 'game')}. Play about {_ENOUGH_IDENTICAL} to find out"
        return Finding(f"{text} whether it sometimes has an effect.", Kind.OPEN)
    unsettled = [(comparison, change) for comparison in comparisons for change in comparison.open_outcomes]
    if unsettled:
        topics, needed = _topics(grid, [change for _, change in unsettled]), _games_to_tell(unsettled)
        text = f"It is not yet clear whether {subject} changes {topics} enough to matter"
        return Finding(f"{text}. Play about {needed:,} games per variant to find out.", Kind.OPEN)
    changes = [change for comparison in comparisons for change in comparison.changes.values()]
    is_settled = all(change.verdict is Conclusion.NEGLIGIBLE or change.measure.is_outcome for change in changes)
    on = "" if is_settled else f" on {grid.stake} or on the game's length"
    shares = "each win rate" if any(change.measure.family for change in changes) else "the gap between the seats"
    moves = f"{'the win rate' if grid.is_cooperative else shares} moves by less than 1 percentage point"
    if grid.result.about.aim == "score":
        moves = f"the mean scores move by less than {SCORE_MATTERS:.0%} of the scores' standard deviation"
    text = f"{subject} has almost no effect{on}{with_policies}: {moves}"
    return Finding(f"{text}, and the length by less than {MEAN_MATTERS:.0%}.{_caveat(comparisons)}", Kind.INERT)


def _caveat(comparisons: Sequence[Comparison]) -> str:
    why = next(filter(None, (each.grid.hidden_by(each.variant) for each in comparisons)), "")
    return why and f" But {why}, which can hide a change in who wins."


def _games_to_tell(unsettled: Sequence[tuple[Comparison, Change]]) -> int:
    return max(
        each.grid.bonferroni.games_to_tell(change.difference, change.matters, each.games) for each, change in unsettled
    )


def _topics(grid: VariantGrid, changes: Sequence[Change]) -> str:
    words = {LENGTH: "the game's length"} | dict.fromkeys((UNFINISHED, TIED, LOST), "how games end")
    return listed(dict.fromkeys(words.get(change.measure.name, grid.stake) for change in changes), "or")
