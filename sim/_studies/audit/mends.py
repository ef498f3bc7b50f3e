"""Looks for one change of rule that mends a flaw."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim._engine.compile.cards import columns_read
from sim._engine.config import VariantConfig
from sim._errors import InputError
from sim._model.studies.audit import OPTION_KINDS
from sim._studies.audit.signs import Budget, Inspection, Key, Sign
from sim._studies.space import span_of
from sim.kit import Rule

_MOST_CHANGES = 80
_CONFIRMED = 4  # of the best changes, each with a player trained for it
_STEPS = 6


@dataclass(frozen=True)
class Change:
    rule: str
    value: Any
    was: Any
    size: float  # from 0 to 1, of the values that are worth trying
    config: VariantConfig


def _values(rule: Rule, now: Any) -> list[Any]:
    """The nearest first, but for the game's own value if the user has set another."""
    span = span_of(rule)
    if span is None or span.values:
        return [rule.default, *(span.values if span else ())]
    # A range is often far wider than what makes a game.
    reach = math.inf if rule.plausible else max(4, 2 * abs(now))
    span = replace(span, low=max(span.low, now - reach), high=min(span.high, now + reach))
    if span.low >= span.high:
        return [rule.default]
    spaced = [span.at(step / _STEPS) for step in range(_STEPS + 1)]
    near = [now - 1, now + 1, now - 2, now + 2] if span.whole else []
    return [rule.default, *sorted([*near, *spaced], key=lambda value: abs(value - now))]


def _changes(found: Inspection, key: Key) -> list[Change]:
    """The rules take turns, so that a game with many has each of them tried."""
    scenario, table = found.context.scenario, found.table
    game, rows = scenario.game, []
    names = [name for name in table.rules if name not in ("players", "max_rounds")]
    if game.cards and key[0] in OPTION_KINDS and key[1] in game.cards:
        cells = [f"{game.cards._key(game.cards[key[1]])}.{column}" for column in columns_read(game) if column != "name"]
        names = list(dict.fromkeys([*(cell for cell in cells if game._rule(cell)._numeric), *names]))
    for name in names:
        rule = game._rule(name)
        now, row = table.rules.get(name, rule.default), list[Change]()
        values = _values(rule, now)
        for value in values:
            if value != now and all(value != each.value for each in row):
                with contextlib.suppress(InputError):
                    config = scenario.config({**table.rules, name: rule._parse(value)}, table.players)
                    size = abs(value - now) / (max(*values, now) - min(*values, now)) if rule._numeric else 0.5
                    row.append(Change(name, value, now, 0 if value == rule.default else size, config))
        rows.append(row)
    turns = sorted(((place, change) for row in rows for place, change in enumerate(row)), key=lambda each: each[0])
    return [change for _, change in turns[:_MOST_CHANGES]]


def _same(one: Key, other: Key) -> bool:
    """A change that hands the advantage to another seat or team has mended nothing."""
    return one == other or (one[0] == other[0] and one[0] not in OPTION_KINDS)


def _left(after: Inspection, key: Key, known: Collection[Key]) -> float:
    """How much of the flaw is left, from -1 to 1, with 1 more for each new one."""
    signs = after.table_signs()
    if key[0] in OPTION_KINDS:
        use = next((use for use in after.uses if (use.option.name, use.option.decision) == key[1:]), None)
        if use is None:
            return 1
        even = 1 / use.breadth
        left = (use.taken.mean - even) / (1 - even) if use.taken.mean > even else 1 - use.taken.mean / even
        left = 2 * left - 1.5
    else:
        own = [after.no_skill()] if key[0] == "no_skill" else [sign for sign in signs if _same(sign.key, key)]
        left = max((sign.margins[0].mean for sign in own), default=1) / (after.spread if after.aim.is_score else 1)
    return left + sum(sign.holds and not any(_same(sign.key, each) for each in known) for sign in signs)


def _promising(
    found: Inspection, key: Key, known: Collection[Key], changes: Sequence[Change], quick: Budget
) -> Iterator[Change]:
    """By the player as it is trained now, which looks ahead under the new rules but has no practice with them."""
    lefts = []
    for change in changes:
        with contextlib.suppress(InputError):  # play fails under these rules, which `verify` is there to tell
            config = replace(change.config, trained_on=found.table.rules)
            lefts.append(
                (_left(Inspection(found.context, config, quick, counts=key[0] in OPTION_KINDS), key, known), change)
            )
    before = _left(found, key, known)
    scale = max(1e-9, before - min((left for left, _ in lefts), default=before))
    ranked = sorted(lefts, key=lambda each: each[0] / scale + each[1].size / 2 + (each[0] > 0))
    return (change for left, change in ranked[:_CONFIRMED] if left < min(before, before / 2))


def find_mend(
    found: Inspection, key: Key, known: Collection[Key], quick: Budget, examine: Callable[[VariantConfig], list[Sign]]
) -> tuple[int, tuple[Change, Sign] | None]:
    """The number of changes tried, and one that works. `examine` gives all signs of a table, from new games."""
    changes = _changes(found, key)
    for change in _promising(found, key, known, changes, quick):
        try:
            signs = examine(change.config)
        except InputError:
            continue
        own = [sign for sign in signs if _same(sign.key, key)]
        has_new = any(sign.holds and not any(_same(sign.key, each) for each in known) for sign in signs)
        if own and own[0].is_cleared and not has_new:
            return len(changes), (change, own[0])
    return len(changes), None
