"""Findings on seats and policies where the players are after points, not wins."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from sim._model.interval import Interval
from sim._model.measure import POLICY, SCORE_GAP, SEAT, Measure
from sim._report.document import Finding, Kind
from sim._report.evidence import Conclusion
from sim._report.figures import amount, decimals, number
from sim._report.sweep.changes import Comparison
from sim._report.sweep.claims import Holds, Test, absent, claim
from sim._report.sweep.grid import GridPoint, VariantGrid


@dataclass(frozen=True)
class ScoreGap:
    """Seats' scores vary together, so they are compared with each other and not with their mean."""

    variant: GridPoint
    ahead: Measure
    behind: Measure
    gap: Interval
    matters: float
    verdict: Conclusion

    @property
    def size(self) -> float:
        return self.gap.mean / self.matters

    def __str__(self) -> str:
        first, second = (each.phrase.removeprefix("the score of ") for each in (self.ahead, self.behind))
        high, low = (
            number(self.variant.measures[each.name].mean, decimals(self.gap)) for each in (self.ahead, self.behind)
        )
        return f"{first} scores {amount(self.gap, ' more')} than {second} on average: {high} against {low}"


def _gap(grid: VariantGrid, variant: GridPoint, family: str) -> ScoreGap | None:
    figures = variant.measures
    members = [each for each in grid.families[family] if each.name in figures]
    pairs = [
        (members[a], members[b])
        for a, b in itertools.permutations(range(len(members)), 2)
        if family == POLICY or b in variant.outcome.alike(a)
    ]
    if not pairs:
        return None
    ahead, behind = max(pairs, key=lambda pair: figures[pair[0].name].mean - figures[pair[1].name].mean)
    is_paired = family == SEAT and not grid.from_position and grid.has(SCORE_GAP)
    if family == SEAT and grid.from_position:
        ahead, behind = sorted(members, key=lambda each: -figures[each.name].mean)[:2]
    gap = figures[SCORE_GAP] if is_paired else figures[ahead.name].apart_from(figures[behind.name])
    matters = variant.matters(ahead)
    verdict = grid.bonferroni.verdict(gap, matters, variant.games)
    if verdict is Conclusion.NEGLIGIBLE and not is_paired and not grid.from_position:
        # Another pair may have a wider interval than the two that lie furthest apart.
        reach = max(figures[a.name].high - figures[b.name].low for a, b in pairs)
        verdict = verdict if reach < matters else Conclusion.OPEN
    return ScoreGap(variant, ahead, behind, gap, matters, verdict)


def findings(grid: VariantGrid, family: str) -> Iterator[Finding]:
    gaps = {variant: gap for variant in grid.played if (gap := _gap(grid, variant, family))}
    uneven = [gap for gap in gaps.values() if gap.verdict is Conclusion.REAL]
    base, nouns, caveat = gaps.get(grid.base), grid.nouns(family), grid.seating_caveat(family)
    if base and base in uneven:
        if grid.from_position:
            yield _claim(Finding(grid.of_base(f"from this position, {base}."), Kind.EFFECT, base.size), family, base)
            return
        remedy = _remedy(grid, base, gaps) if family == SEAT and not caveat else None
        text = grid.of_base(f"{base}{_cure(grid, remedy) if remedy else ''}.")
        always = f" The {nouns} are uneven in every variant." if len(uneven) == len(grid.played) > 1 else ""
        always = "" if grid.has_other_kinds else always
        yield _claim(Finding(text + always + caveat, Kind.PROBLEM, base.size), family, base, remedy)
        return
    if base:
        found = _nothing_found(grid, base, "two best players" if grid.from_position and family == SEAT else nouns)
        yield _claim(found, family, base) if found.kind is Kind.CLEAR else found
    if uneven and not grid.from_position:
        worst = max(uneven, key=lambda gap: gap.size)
        count = f"in {len(uneven):,} of the {len(grid.variants):,} variants, most " if len(uneven) > 1 else ""
        count = "" if grid.has_other_kinds else count
        text = f"The {nouns} are uneven {count}with {worst.variant.setting()}: {worst}.{caveat}"
        yield _claim(Finding(text, Kind.PROBLEM, worst.size), family, worst)


def _claim(finding: Finding, family: str, ours: ScoreGap, remedy: ScoreGap | None = None) -> Finding:
    def theirs(grid: VariantGrid, gap: ScoreGap) -> ScoreGap | None:
        variant = grid.by_key.get(gap.variant.key)
        return _gap(grid, variant, family) if variant and family in grid.families else None

    def test(grid: VariantGrid) -> Test | None:
        if not (found := theirs(grid, ours)):
            return None
        if found.verdict is Conclusion.OPEN:
            return Test(Holds.UNCLEAR)
        if found.verdict is not ours.verdict or (
            ours.verdict is Conclusion.REAL and found.ahead.name != ours.ahead.name
        ):
            return Test(Holds.NO, str(found))
        if not remedy or not (left := theirs(grid, remedy)):
            return Test(Holds.YES)
        if remedy.verdict is not Conclusion.NEGLIGIBLE and left.gap.mean < found.gap.mean / 2:
            return Test(Holds.YES)
        holds = absent([left.verdict])
        return Test(holds, f"the same advantage, but with {left.variant.setting()}, {left}" * (holds is Holds.NO))

    return claim(finding, (family, ours.variant.key), test)


def _nothing_found(grid: VariantGrid, base: ScoreGap, nouns: str) -> Finding:
    if base.verdict is Conclusion.NEGLIGIBLE:
        text = f"the {nouns} are even: their mean scores differ by less than {float(f'{base.matters:.2g}'):,g}."
        return Finding(grid.of_base(text), Kind.CLEAR)
    games = grid.bonferroni.games_to_tell(base.gap, base.matters, base.variant.games)
    text = f"it is not yet clear whether the {nouns} differ enough to matter: {base}."
    return Finding(grid.of_base(f"{text} Play about {games:,} games to find out."), Kind.OPEN)


def _remedy(grid: VariantGrid, flaw: ScoreGap, gaps: dict[GridPoint, ScoreGap]) -> ScoreGap | None:
    """The fewest changes that close the gap, or else that halve it."""
    helpful = [
        gap
        for variant, gap in gaps.items()
        if gap.gap.mean < flaw.gap.mean / 2 and Comparison(grid, variant, grid.base).is_real(SCORE_GAP)
    ]
    return min(
        helpful,
        key=lambda gap: (gap.verdict is not Conclusion.NEGLIGIBLE, len(gap.variant.differs_in(grid.base)), gap.size),
        default=None,
    )


def _cure(grid: VariantGrid, best: ScoreGap) -> str:
    cure = "makes the seats even" if best.verdict is Conclusion.NEGLIGIBLE else f"brings the gap to {amount(best.gap)}"
    return f"; {best.variant.setting(best.variant.differs_in(grid.base))} {cure}"
