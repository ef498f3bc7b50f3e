"""What changed between two stored studies, and what did that move? Nothing is played."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from sim._errors import InputError, error_context
from sim._formatting import format_rules, format_value, shell_line
from sim._model.cards import changed_rules
from sim._model.interval import Interval
from sim._model.measure import POLICY_SCORE, SEAT_SCORE, TEAM
from sim._model.results import StudyResult
from sim._model.studies.compare import ComparedVariant, CompareResult, Edit
from sim._model.studies.sweep import RunResult, SweepResult, VariantResult
from sim._version import RESULTS_FORMAT, VERSION

_CODE, _START = "the game's or a policy's code", "the position or orders"


def compare(old_name: str, old: RunResult, new_name: str, new: RunResult) -> CompareResult:
    with error_context(f"{old_name} and {new_name} cannot be compared"):
        _refuse_other_question(old, new)
        before, after = ({_key(each): each for each in side.variants} for side in (old, new))
        if not (pairs := [(before[key], after[key]) for key in after if key in before]):
            raise InputError("they have no variant in common; sweep the same values in both")
    changes: dict[str, tuple[object, object]] = {}
    for one, other in pairs:
        changes |= changed_rules(one.rules, other.rules, old.about.cards, new.about.cards)
    common: dict[str, Any] = {name: getattr(new, name) for name in StudyResult.__struct_fields__}
    common |= {
        "format": RESULTS_FORMAT,
        "version": VERSION,
        "study": "compare",
        "title": "",
        "command": shell_line(["sim", "compare", old_name, new_name]),
        "notes": [*_notes(old, new, (old_name, new_name), before.keys() ^ after.keys())],
        "play_seconds": 0.0,
        "inputs": {},
        "interrupted": False,
    }
    return CompareResult(
        **common,
        sources=(old_name, new_name),
        shares_seed=old.seed == new.seed,
        code_changed=_differ_in(old, new, _CODE),
        changes=[Edit(name, *values) for name, values in changes.items()],
        vary=_vary(new),
        variants=[ComparedVariant(b.varied, _differences(new, a, b, old.seed == new.seed), a, b) for a, b in pairs],
    )


def _vary(result: RunResult) -> list[str]:
    return result.vary if isinstance(result, SweepResult) else []


def _key(variant: VariantResult) -> str:
    return format_rules(dict(sorted(variant.varied.items())))


def _refuse_other_question(old: RunResult, new: RunResult) -> None:
    def question(result: RunResult) -> dict[str, str]:
        return {
            "the game": result.game,
            "the varied rules": ", ".join(sorted(_vary(result))) or "none",
            "the policies": ", ".join(result.policies),
            "the position's players": ", ".join(result.names or ["none"]),
            "--fixed-seats": format_value(result.seats_hide_policies),
        }

    for (what, one), other in zip(question(old).items(), question(new).values(), strict=True):
        if one != other:
            raise InputError(f"they differ in {what} ({one}; then {other}); play both with the same")


def _differ_in(old: RunResult, new: RunResult, key: str) -> bool | None:
    """Checksums mean nothing between versions."""
    if old.version != new.version or key not in old.inputs or key not in new.inputs:
        return None
    return bool(old.inputs[key] != new.inputs[key])


def _notes(old: RunResult, new: RunResult, names: tuple[str, str], unmatched: set[str]) -> Iterator[str]:
    for name, side in zip(names, (old, new), strict=True):
        yield from (f"{name}: {note}" for note in side.notes)
        if side.interrupted:
            yield f"{name} was interrupted, and holds only the games played until then."
        if isinstance(side, SweepResult) and len(side.kinds) > 1:
            yield f"Of the kinds of player in {name}, only {', '.join(side.policies)} is compared."
    if unmatched:
        first = min(unmatched)
        yield f"Variants that only one study has are left out: {first}" + (
            f", and {len(unmatched) - 1:,} more." if len(unmatched) > 1 else "."
        )
    if old.version != new.version:
        yield f"The studies are from versions {old.version} and {new.version}, which may play differently."
    if new.names and _differ_in(old, new, _START):
        yield "The position or the orders differ too, which may be what moved the figures."


def _differences(new: RunResult, before: VariantResult, after: VariantResult, shares_seed: bool) -> dict[str, Interval]:
    """The games are not stored, so they cannot be paired."""
    names = [name for name in after.measures if name in before.measures]
    if shares_seed and before.games == after.games and all(before.measures[n] == after.measures[n] for n in names):
        return dict.fromkeys(names, Interval(0.0, 0.0, 0.0))  # the same games, as in a sweep
    found, measures = {}, new.describe(names)
    for name in names:
        old, own, measure = before.measures[name], after.measures[name], measures[name]
        is_a_players = measure.family not in ("", TEAM) or measure.row in (SEAT_SCORE, POLICY_SCORE)
        if is_a_players and before.players != after.players:
            continue  # at a table of another size it moves anyway
        # One seed ties the two errors together in a way that is not known, and a gap's error is not bell-shaped.
        found[name] = own.apart_from(old) if shares_seed or measure.gap_of else _independent(own, old)
    return found


def _independent(own: Interval, other: Interval) -> Interval:
    """Newcombe's interval of a difference, which keeps each side's lopsidedness."""
    mean = own.mean - other.mean
    below = math.hypot(own.mean - own.low, other.high - other.mean)
    return Interval(mean, mean - below, mean + math.hypot(own.high - own.mean, other.mean - other.low))
