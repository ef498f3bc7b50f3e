"""How do these rules play, and what does each variant change?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from sim._engine.runner import Interrupted
from sim._engine.setup import Setup
from sim._errors import InputError
from sim._spelling import round_up, spell_rules
from sim._stats.lengths import length_summary
from sim._studies.commands import command
from sim._studies.grid import Variant, grid
from sim._studies.lab import Lab, as_data
from sim._tally import Tally

DEFAULT_GAMES = 100_000
DEFAULT_CAP = 100_000_000
_FIRST_LOOK = 1000
# Ctrl-C must be prompt, so the figures so far are worked out only for a sweep of up to this many variants.
_MOST_SHOWN_IN_HASTE = 100


class CutShort(KeyboardInterrupt):
    """Ctrl-C, with the results of the games that were played."""

    def __init__(self, results: dict[str, Any]) -> None:
        super().__init__()
        self.results = results


def run(lab: Lab) -> dict[str, Any]:
    return _study(lab, "run", grid(lab.scenario), None)


def sweep(lab: Lab) -> dict[str, Any]:
    variants = grid(lab.scenario)
    return _study(lab, "sweep", variants, base_of(lab, variants))


def base_of(lab: Lab, variants: Sequence[Variant]) -> Variant:
    try:
        setup = lab.scenario.setup()
    except InputError as error:
        first = spell_rules(variants[0].varied)
        lab.note(f"The base is the first variant ({first}), as the unvaried rules are not allowed: {error}.")
        return variants[0]
    return Variant({name: setup.rules[name] for name in lab.scenario.vary}, setup)


def _study(lab: Lab, name: str, variants: list[Variant], base: Variant | None) -> dict[str, Any]:
    played = variants if base is None or base in variants else [*variants, base]
    tallies = [Tally() for _ in played]

    def results(**more: Any) -> dict[str, Any]:
        entries = [
            _entry(lab, v, base, tally) if tally.games else None for v, tally in zip(played, tallies, strict=True)
        ]
        if base:
            more |= {"vary": list(lab.scenario.vary), "base": entries[played.index(base)]}
        listed = list(filter(None, entries[: len(variants)]))
        return lab.results(name, command(name, lab.scenario), variants[0].setup, **more, variants=listed)

    try:
        precision = _play(lab, [variant.setup for variant in played], base.setup if base else None, tallies)
    except KeyboardInterrupt:
        if any(tally.games for tally in tallies[: len(variants)]) and len(played) <= _MOST_SHOWN_IN_HASTE:
            raise CutShort(results(interrupted=True)) from None
        raise
    return results(**precision)


def _play(lab: Lab, setups: list[Setup], base: Setup | None, tallies: list[Tally]) -> dict[str, Any]:
    """Fill `tallies`. To reach a precision, each look's size follows from the tallies so far, never from time."""
    precision = lab.scenario.precision
    cap = lab.scenario.games or (DEFAULT_CAP if precision else DEFAULT_GAMES)
    left, done, goal = list(range(len(setups))), 0, min(cap, _FIRST_LOOK) if precision else cap
    while left and done < cap:
        lab.watcher.stage("Playing", (goal - done) * len(left))
        later: list[Tally] = []
        try:
            later = lab.play([setups[at] for at in left], goal - done, first=done, base=base, shaped_for=setups)
        except Interrupted as interrupted:
            later = interrupted.tallies
            raise
        finally:
            for at, tally in zip(left, later, strict=False):
                tallies[at].add(tally)
        done = goal
        if precision:
            widths = {at: _widest(lab, setups[at], tallies[at]) for at in left}
            left = [at for at in left if widths[at] > precision]
            enough = min((done * (widths[at] / precision) ** 2 for at in left), default=0)
            goal = min(cap, 20 * done, math.ceil(max(enough * 1.02, done * 1.05)))
    if not precision:
        return {}
    widest = max(_widest(lab, setup, tally) for setup, tally in zip(setups, tallies, strict=True))
    if left:
        lab.note(
            f"The cap of {cap:,} games came before the precision of {precision}: the widest interval is"
            f" ±{widest:.2g}. About {round_up(cap * (widest / precision) ** 2):,} games would do."
        )
    return {"precision": {"asked": precision, "widest": widest, "reached": not left}}


def _widest(lab: Lab, setup: Setup, tally: Tally) -> float:
    return max(each.half_width for name, each in lab.measures(setup, tally).items() if name.startswith("win_"))


def _entry(lab: Lab, variant: Variant, base: Variant | None, tally: Tally) -> dict[str, Any]:
    game, setup = lab.scenario.game, variant.setup
    return {
        "varied": variant.varied,
        "rules": dict(setup.rules),
        "games": tally.games,
        "measures": as_data(lab.measures(setup, tally)),
        **({"versus_base": as_data(lab.differences(setup, base.setup, tally))} if base else {}),
        "lengths": length_summary(tally, setup.rules[game._limit_rule], game.lasts is not None),
    }
