"""Findings on how games run: those that never end, drag, end in ties, or are decided early."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from sim._model.measure import (
    COMEBACK,
    HALFWAY_LEADER,
    LEAD_MATTERS,
    LOST,
    RUNAWAY,
    SHARE_MATTERS,
    TIED,
    UNFINISHED,
)
from sim._model.outcome import Outcome
from sim._report.document import Finding, Kind
from sim._report.evidence import error_inflation
from sim._report.figures import percent, span
from sim._report.measures import UNFINISHED_MATTERS
from sim._report.sweep.claims import Holds, Test, claim
from sim._report.sweep.grid import GridPoint, VariantGrid

MANY_TIES = MANY_LOST = 0.1
DRAGS = 2.5  # times the median, for the slowest game in twenty
Flaw = tuple[float, str] | None  # its size and its words


def _never_ends(grid: VariantGrid, variant: GridPoint) -> Flaw:
    # One unfinished game proves that there are some, so there is no noise to rule out.
    share = variant.measures[UNFINISHED]
    if share.mean < UNFINISHED_MATTERS:
        return None
    if share.mean == 1:
        return 1 / SHARE_MATTERS, f"no game ends: all {variant.games:,} were stopped without a winner"
    return (
        share.mean / SHARE_MATTERS,
        f"some games do not end: {percent(share)} reached the limit on {grid.rounds} without a winner",
    )


def _drags(grid: VariantGrid, variant: GridPoint) -> Flaw:
    median, slow = variant.lengths.percentiles.p50.interval, variant.lengths.percentiles.p95.interval
    excess = slow.apart_from(median.times(DRAGS))
    if median.mean < 2 or excess.mean <= 0 or not grid.bonferroni.beyond_noise(excess, variant.games):
        return None
    ends = f" ({span(slow, 0)})" if slow.half_width else ""
    words = f"5% last {grid.duration(int(slow.mean))} or more{ends}, while half end within {median.mean:,}"
    return slow.mean / median.mean / DRAGS, f"some games are very long: {words}"


def _is_above(grid: VariantGrid, variant: GridPoint, name: str, threshold: float) -> bool:
    share = variant.measures.get(name)
    if not share or share.mean <= threshold:
        return False
    return grid.bonferroni.beyond_noise(share.less(threshold), variant.games, error_inflation(share, threshold))


def _often_tied(grid: VariantGrid, variant: GridPoint) -> Flaw:
    if not grid.has(TIED) or not _is_above(grid, variant, TIED, MANY_TIES):
        return None
    share = variant.measures[TIED]
    return share.mean / MANY_TIES, f"ties are common: {percent(share)} of games end in a tie"


def _often_lost(grid: VariantGrid, variant: GridPoint) -> Flaw:
    if not grid.has(LOST) or variant.players == 1 or not _is_above(grid, variant, LOST, MANY_LOST):
        return None
    share = variant.measures[LOST]
    return share.mean / MANY_LOST, f"often nobody wins: all the players lose {percent(share)} of games"


def _runs_away(grid: VariantGrid, variant: GridPoint) -> Flaw:
    # From a position, a leader who stays ahead is no fault of the rules.
    if variant.outcome.sides < 2 or grid.from_position or not grid.has(HALFWAY_LEADER):
        return None
    threshold = RUNAWAY + (1 - RUNAWAY) * Outcome(variant.outcome.sides).fair_share
    if not _is_above(grid, variant, HALFWAY_LEADER, threshold) or variant.measures[COMEBACK].mean > 1 - threshold:
        return None
    wins, comeback = variant.measures[HALFWAY_LEADER], variant.measures[COMEBACK]
    words = f"whoever leads at halfway wins {percent(wins)} of the time"
    words += f", and {percent(comeback)} of games are won from behind"
    return 1 + (wins.mean - threshold) / LEAD_MATTERS, f"the leader is hard to catch: {words}"


def findings(grid: VariantGrid) -> Iterator[Finding]:
    checks: list[Callable[[VariantGrid, GridPoint], Flaw]] = [_never_ends, _drags, _often_tied, _often_lost, _runs_away]
    for check in checks:
        flaws = {variant: flaw for variant in grid.played if (flaw := check(grid, variant))}
        if not flaws:
            continue
        shown = grid.base if grid.base in flaws else max(flaws, key=flaws.__getitem__)
        size, words = flaws[shown]
        text = grid.of_base(f"{words}.") if shown is grid.base else f"With {shown.setting()}, {words}."
        count = 1 if grid.has_other_kinds else len(flaws)
        if count == len(grid.played) > 1:
            text += " This happens in every variant."
        elif count > 1:
            text += f" This happens with {len(flaws):,} of the {len(grid.played):,} sets of rules played."
        yield claim(Finding(text, Kind.PROBLEM, size), check, functools.partial(_found_too, check, shown))


def _found_too(check: Callable[[VariantGrid, GridPoint], Flaw], variant: GridPoint, grid: VariantGrid) -> Test | None:
    if not (theirs := grid.by_key.get(variant.key)):
        return None
    return Test(Holds.YES) if check(grid, theirs) else Test(Holds.NO, f"not found in {theirs.games:,} games")
