"""Findings on who wins: seats, policies, and the game's own factions or roles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sim._model.interval import Interval
from sim._model.lineup import Lineup
from sim._model.measure import (
    LENGTH,
    POLICY,
    SEAT,
    SEAT_GAP,
    SHARE_MATTERS,
    TEAM,
    UNFINISHED,
    Measure,
    policy_measure,
)
from sim._report.document import Finding, Kind
from sim._report.evidence import Conclusion, error_inflation
from sim._report.figures import decimals, listed, number, percent, points, rough_percent, span
from sim._report.measures import PLAY_EQUALS
from sim._report.sweep import match_ups, score_fairness
from sim._report.sweep.changes import Comparison
from sim._report.sweep.claims import Holds, Test, absent, all_of, claim, same_way
from sim._report.sweep.grid import GridPoint, VariantGrid


@dataclass(frozen=True)
class Deviation:
    """How far one win share lies above the fair one."""

    measure: Measure
    excess: Interval
    matters: float
    verdict: Conclusion
    fair: float

    @property
    def size(self) -> float:
        return abs(self.excess.mean) / self.matters

    @property
    def share(self) -> Interval:
        return self.excess.less(-self.fair)

    def __str__(self) -> str:
        share = self.share.times(100)
        wins = f"{self.measure.phrase} wins {number(share.mean, decimals(share))}%"
        return f"{wins} (fair: {rough_percent(self.fair)}; interval: {span(share)})"


@dataclass(frozen=True)
class Gap(Deviation):
    """How far the best seat lies above the worst, which can matter though each is close to its fair share."""

    best: Measure

    def __str__(self) -> str:
        return f"{self.best.phrase} is {points(self.excess)} ahead of the worst seat"


def _gap(grid: VariantGrid, variant: GridPoint) -> Gap:
    gap = variant.measures[SEAT_GAP]
    verdict = grid.bonferroni.verdict(gap, SHARE_MATTERS, variant.games) if gap.low > 0 else Conclusion.OPEN
    seats = filter(variant.compares, grid.families[SEAT])
    best = max(seats, key=lambda seat: variant.means[seat.name] - variant.fair_share_of(seat))
    # It spans two seats' deviations, so it ranks as half its size.
    return Gap(grid.all_measures[SEAT_GAP], gap, 2 * SHARE_MATTERS, verdict, 0, best)


def _deviations(grid: VariantGrid, variant: GridPoint, family: str) -> list[Deviation]:
    found, lineup = [], Lineup(grid.result.policies, variant.players)
    seats_of = {policy_measure(entry): lineup.seats_of(entry) for entry in range(len(lineup.entries))}
    for measure in grid.families[family]:
        if variant.compares(measure):
            share, fair = variant.measures[measure.name], variant.fair_share_of(measure)
            # Without teams, a policy that has several seats cannot win more than one game in that many.
            seats = 1 if variant.teams else seats_of.get(measure.name) or 1
            excess, matters = share.less(fair), measure.matters(variant.players)
            verdict = grid.bonferroni.verdict(excess, matters, variant.games, error_inflation(share, fair, 1 / seats))
            found.append(Deviation(measure, excess, matters, verdict, fair))
    if family == SEAT and found and not _real(found) and (gap := _gap(grid, variant)).verdict is Conclusion.REAL:
        found.append(gap)
    return found


def _real(deviations: list[Deviation]) -> list[Deviation]:
    """The largest first, and an advantage before an equal handicap."""
    real = [deviation for deviation in deviations if deviation.verdict is Conclusion.REAL]
    return sorted(real, key=lambda deviation: (-round(deviation.size, 6), -deviation.excess.mean))


def _is_even(deviations: list[Deviation]) -> bool:
    return all(deviation.verdict is Conclusion.NEGLIGIBLE for deviation in deviations)


def _in_words(deviations: list[Deviation]) -> str:
    """The largest deviation, and the largest on the other side unless it is its mirror image."""
    first, *rest = _real(deviations)
    opposite = [
        deviation for deviation in rest if deviation.excess.mean * first.excess.mean < 0 and len(deviations) > 2
    ]
    return str(first) + (f" and {opposite[0].measure.phrase} wins {percent(opposite[0].share)}" if opposite else "")


def findings(grid: VariantGrid) -> Iterator[Finding]:
    contested = [
        variant for variant in grid.played if (variant.players > 1 or grid.is_cooperative) and variant.fair_share > 0
    ]
    for family in grid.families:
        if grid.by_score and family in (SEAT, POLICY):
            yield from score_fairness.findings(grid, family)
            continue
        deviations = {variant: found for variant in contested if (found := _deviations(grid, variant, family))}
        if family == (TEAM if TEAM in grid.families else SEAT) and grid.from_position:
            yield from _who_is_winning(grid, family)
        elif deviations and not grid.from_position:  # there a faction's share is only that of whoever has it
            yield from _of_family(grid, family, deviations)
            if not _real(deviations.get(grid.base, [])):
                yield from match_ups.findings(grid, family)


def _of_family(grid: VariantGrid, family: str, deviations: dict[GridPoint, list[Deviation]]) -> Iterator[Finding]:
    caveat = grid.seating_caveat(family)
    uneven = {variant: real[0].size for variant, found in deviations.items() if (real := _real(found))}
    nouns = grid.nouns(family)
    if grid.base in uneven:
        text, remedy = (_in_words(deviations[grid.base]), None) if caveat else _with_remedy(grid, deviations)
        always = f" The {nouns} are uneven in every variant." if len(uneven) == len(grid.played) > 1 else ""
        always = "" if grid.has_other_kinds else always
        finding = Finding(f"{grid.of_base(text)}.{always}{caveat}", Kind.PROBLEM, uneven[grid.base])
        yield claim(finding, family, lambda other: _uneven_too(other, family, grid.base, deviations, remedy))
    elif grid.base in deviations:
        yield _nothing_found(grid, family, deviations)
    worst = max(uneven, key=uneven.__getitem__, default=None)
    if worst and grid.base not in uneven:
        count = f"in {len(uneven):,} of the {len(grid.variants):,} variants, most " if len(uneven) > 1 else ""
        count = "" if grid.has_other_kinds else count
        text = f"The {nouns} are uneven {count}with {worst.setting()}: {_in_words(deviations[worst])}.{caveat}"
        finding = Finding(text, Kind.PROBLEM, uneven[worst])
        yield claim(finding, (family, "variant"), lambda other: _uneven_too(other, family, worst, deviations))


def _theirs(grid: VariantGrid, family: str, variant: GridPoint) -> list[Deviation]:
    """Of the same variant in another sweep."""
    theirs = grid.by_key.get(variant.key)
    return _deviations(grid, theirs, family) if theirs and theirs.fair_share and family in grid.families else []


def _uneven_too(
    grid: VariantGrid,
    family: str,
    variant: GridPoint,
    ours: dict[GridPoint, list[Deviation]],
    remedy: GridPoint | None = None,
) -> Test | None:
    claimed, theirs = _real(ours[variant])[0], _theirs(grid, family, variant)
    if not theirs:
        return None
    point = grid.by_key[variant.key]
    if isinstance(claimed, Gap):
        theirs = [_gap(grid, point)]
    found = next((each for each in theirs if each.measure.name == claimed.measure.name), None)
    if not found:
        return None
    holds = same_way(claimed.excess.mean, found.excess, found.verdict, found.matters)
    if holds is Holds.NO and not grid.hidden_by(point):
        return Test(holds, str(found))
    if holds is not Holds.YES:
        return Test(Holds.UNCLEAR)
    if not remedy or not (left := _theirs(grid, family, remedy)):
        return Test(holds)
    is_halved = max(each.size for each in left) < found.size / 2
    if _is_even(left) or (is_halved and not _is_even(ours[remedy])):
        return Test(Holds.UNCLEAR if grid.hidden_by(grid.by_key[remedy.key]) else Holds.YES)
    if real := _real(left):
        return Test(Holds.NO, f"the same advantage, but with {remedy.setting()}, {real[0]}")
    return Test(Holds.UNCLEAR)


def _even_too(grid: VariantGrid, family: str, variant: GridPoint) -> Test | None:
    if not (theirs := _theirs(grid, family, variant)):
        return None
    if real := _real(theirs):
        return Test(Holds.NO, f"with {variant.setting()}, " * (not grid.is_single) + str(real[0]))
    return Test(Holds.UNCLEAR if grid.hidden_by(grid.by_key[variant.key]) else absent(each.verdict for each in theirs))


def _nothing_found(grid: VariantGrid, family: str, deviations: dict[GridPoint, list[Deviation]]) -> Finding:
    base, nouns = grid.base, grid.nouns(family)
    hidden = {variant: why for variant in deviations if family != POLICY and (why := grid.hidden_by(variant))}
    if base in hidden:
        text = f"these games cannot show whether the {nouns} are even: {hidden[base]}, which can hide an advantage."
        advice = f" {PLAY_EQUALS}" if hidden[base] == grid.skill_in(base) else ""
        return Finding(grid.of_base(text) + advice, Kind.UNTESTED)
    if _is_even(deviations[base]):
        everywhere = (
            not grid.is_single and len(deviations) == len(grid.played) and all(map(_is_even, deviations.values()))
        )
        everywhere = everywhere and not hidden
        matters = max(found[0].matters for found in (deviations.values() if everywhere else [deviations[base]]))
        unit = "percentage point" if matters == 0.01 else "percentage points"
        within = f"each wins within {100 * matters:.2g} {unit} of its fair share"
        text, even = grid.of_base(f"the {nouns} are even: {within}."), [base]
        if everywhere:
            text, even = f"The {nouns} are even in every variant: {within}.", grid.played
        return claim(Finding(text, Kind.CLEAR), family, lambda other: all_of(_even_too(other, family, v) for v in even))
    unsettled = [deviation for deviation in deviations[base] if deviation.verdict is Conclusion.OPEN]
    games = max(
        grid.bonferroni.games_to_tell(deviation.excess, deviation.matters, base.games) for deviation in unsettled
    )
    reach = max(max(-deviation.excess.low, deviation.excess.high) for deviation in unsettled)
    most = number(100 * reach, 1 if reach < 0.1 else 0)
    could_be = f"one may be up to {most} percentage points from its fair share"
    # The tables print these intervals, so the words must not call open what one of them seems to settle.
    shown = (
        [_gap(grid, base), *unsettled] if family == SEAT else sorted(unsettled, key=lambda deviation: -deviation.size)
    )
    apart = next((deviation for deviation in shown if deviation.excess.low > 0 or deviation.excess.high < 0), None)
    if not apart:
        text = f"it is not yet clear whether the {nouns} are even: {could_be}"
    elif grid.bonferroni.beyond_noise(apart.excess, base.games):
        text = f"the {nouns} differ: {apart}. It is not yet clear whether that is enough to matter"
    else:
        text = f"the {nouns} may differ: {apart}, but with so many figures, that could be chance"
    return Finding(grid.of_base(f"{text}. Play about {games:,} games to find out."), Kind.OPEN)


def _with_remedy(grid: VariantGrid, deviations: dict[GridPoint, list[Deviation]]) -> tuple[str, GridPoint | None]:
    """The flaw, with the fewest changes that remove it, or else that halve it."""
    flaw = _real(deviations[grid.base])[0]
    helpful = {}
    for variant, found in deviations.items():
        comparison, left = Comparison(grid, variant, grid.base), max(deviation.size for deviation in found)
        is_better = _is_even(found) or (left < flaw.size / 2 and not isinstance(flaw, Gap))
        if flaw.measure.family != POLICY and grid.hidden_by(variant):
            continue  # to hide an advantage is not to remove it
        is_better = is_better and variant.compares(flaw.measure)
        if is_better and comparison.is_real(flaw.measure.name) and not comparison.is_real(UNFINISHED):
            helpful[comparison] = not _is_even(found), len(variant.differs_in(grid.base)), left
    if not helpful:
        return _in_words(deviations[grid.base]), None
    best = min(helpful, key=helpful.__getitem__)
    besides = [best.clause(best.changes[LENGTH])] if best.is_real(LENGTH) and not grid.has_other_kinds else []
    setting = best.variant.setting(best.variant.differs_in(grid.base))
    if _is_even(deviations[best.variant]):
        cure = f"makes the {grid.nouns(flaw.measure.family or SEAT)} even"
        return f"{_in_words(deviations[grid.base])}; {setting} {listed([cure, *besides])}", best.variant
    left_over = next(each for each in deviations[best.variant] if each.measure == flaw.measure)
    cure = f"brings that to {percent(left_over.share)}"
    if rough_percent(left_over.fair) != rough_percent(flaw.fair):
        cure += f" (fair: {rough_percent(left_over.fair)})"
    return f"{flaw}; {setting} {listed([cure, *besides])}", best.variant


def _who_is_winning(grid: VariantGrid, family: str) -> Iterator[Finding]:
    base = grid.base
    seats = [(base.measures[seat.name], seat) for seat in grid.families[family] if base.compares(seat)]
    if len(seats) < 2 or not base.fair_share:
        return
    (top, first), (next_best, second) = sorted(seats, key=lambda each: -each[0].mean)[:2]
    lead, matters = top.apart_from(next_best), first.matters(base.players)
    verdict = grid.bonferroni.verdict(lead, matters, base.games)
    shares = f"{percent(top)} of games from this position, compared with {percent(next_best)} for {second.phrase}"
    if verdict is Conclusion.REAL:
        even, who = rough_percent(base.fair_share_of(first)), "which" if family == TEAM else "who"
        text = f"the favourite is {first.phrase}, {who} wins {shares}; an even share is {even}."

        def test(other: VariantGrid) -> Test:
            figures = other.base.measures
            rival = max((figures[seat.name] for _, seat in seats if seat is not first), key=lambda each: each.mean)
            ahead = figures[first.name].apart_from(rival)
            return Test(same_way(1, ahead, other.bonferroni.verdict(ahead, matters, other.base.games), matters))

        yield claim(Finding(grid.of_base(text), Kind.EFFECT, lead.mean / matters), family, test)
    elif verdict is Conclusion.NEGLIGIBLE:
        yield Finding(grid.of_base(f"the lead is shared: {first.phrase} wins {shares}."), Kind.CLEAR)
    else:
        games = grid.bonferroni.games_to_tell(lead, matters, base.games)
        text = f"there is no clear favourite: {first.phrase} wins {shares}. Play about {games:,} games to find out."
        yield Finding(grid.of_base(text), Kind.OPEN)
