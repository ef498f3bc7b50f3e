"""What a sweep played, and how to see it again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sim._formatting import format_value, shell_line
from sim._model.measure import (
    COMEBACK,
    LEAD_MATTERS,
    MEAN_MATTERS,
    SCORE_MATTERS,
    SHARE_MATTERS,
)
from sim._model.studies.sweep import OneGame, RunResult
from sim._report.basis import basis
from sim._report.document import Command, Section
from sim._report.evidence import FALSE_ALARMS
from sim._report.figures import are_numbers, counted, listed
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_LISTED = 8


def question(result: RunResult) -> str:
    grid = VariantGrid(result)
    game, rules = result.game, grid.rules
    if rules:
        subject = listed(rules) if len(rules) <= 3 else f"these {len(rules)} rules"
        return f"How does {game} change with {subject}?"
    if grid.is_cooperative:
        return f"How hard is {'this game of ' if result.names else ''}{game}?"
    return f"Who is winning this game of {game}?" if result.names else f"Is {game} fair?"


def scope(result: RunResult) -> str:
    grid = VariantGrid(result)
    least, most = (end(variant.games for variant in grid.variants) for end in (min, max))
    games = counted(most, "game") if least == most else f"{least:,} to {most:,} games"
    played = f"{games} of {result.game}"
    if grid.rules:
        variants = f"each of {len(grid.variants):,} variants" if len(grid.variants) > 1 else "1 variant"
        played += f" for {variants} of {listed(grid.rules)}"
    players = "" if "players" in grid.rules else f"{counted(grid.base.players, 'player')}; "
    policies = list(dict.fromkeys(result.policies))
    line_up = (
        f"{'policy' if len(policies) == 1 else 'policies'} {listed(policies)}; " if result.about.has_decisions else ""
    )
    text = f"{played}{', from a position' if grid.from_position else ''}; {players}{line_up}seed {result.seed}."
    return (
        f"{text} Variants are compared with the base, {grid.base.setting()}." if grid.rules and grid.has_base else text
    )


def sweep_basis(result: RunResult) -> Section:
    grid = VariantGrid(result)
    rules = grid.base.rules | {name: f"varied: {_values(values)}" for name, values in grid.axes.items()}
    facts = []
    if len(set(result.policies)) > 1:
        dealt = "Each policy played equally often in each seat and beside each other policy."
        facts.append(("Seating", "Each policy kept its seat." if result.fixed_seats else dealt))
    facts.append(("Games", f"{sum(variant.games for variant in grid.played):,} in all."))
    sizes = [f"{100 * SHARE_MATTERS:g} percentage point of a rate"]
    sizes[0] += "" if grid.is_cooperative else " (less with over five players)"
    sizes += [f"{100 * LEAD_MATTERS:g} for comebacks"] * grid.has(COMEBACK)
    sizes += [f"{SCORE_MATTERS:.0%} of the scores' standard deviation for a score"] * (result.about.aim == "score")
    method = (
        f"A difference must be statistically significant: too large for chance, allowing for"
        f" {grid.bonferroni.comparisons:,} comparisons (the Bonferroni correction). Chance alone then gives a finding"
        f" in at most {FALSE_ALARMS:.0%} of reports. It must also be large enough to matter:"
        f" {', '.join(sizes)}, or {MEAN_MATTERS:.0%} of a length or a count."
    )
    shortest = min(grid.played, key=lambda variant: variant.lengths.shortest.length)
    longest = max(grid.played, key=lambda variant: variant.lengths.longest.length)
    replays = [
        _replay(grid, shortest, shortest.lengths.shortest, "shortest"),
        _replay(grid, longest, longest.lengths.longest, "longest"),
    ]
    if replays[0].line == replays[1].line:
        replays = [Command("Replay a game; the shortest and the longest are equally long", replays[0].line)]
    return basis(result, rules, [*facts, ("Findings", method)], replays)


def _values(values: Sequence[Any]) -> str:
    if len(values) <= _MOST_LISTED:
        return ", ".join(map(format_value, values))
    return f"{len(values):,} values" + (f" from {values[0]} to {values[-1]}" if are_numbers(values) else "")


def _replay(grid: VariantGrid, variant: GridPoint, game: OneGame, which: str) -> Command:
    settings = [word for rule in grid.rules for word in ("--set", variant.setting([rule]))]
    line = f"{grid.result.replay} {shell_line([*settings, '--index', str(game.index)])}"
    line = f"{variant.replay} --index {game.index}" if variant.replay else line
    return Command(f"Replay the {which} game, of {grid.duration(game.length)}", line)
