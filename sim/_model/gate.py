"""The gate's baseline file and its verdict. The fields are the keys of their JSON."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from sim._model.cards import StoredCards
from sim._model.measure import UNFINISHED, seat_measure

PASS, FAIL, OPEN = "pass", "fail", "open"
SKIPPED = "skipped"  # a measure that had no verdict yet when another one failed
UPDATED = "updated"  # a scenario whose baseline was stored
# Why a measure was not compared.
NOT_STORED, GONE, NO_GAMES = "not in the baseline", "no longer in the game", "no game gave a value for it"


class StoredFigure(msgspec.Struct):
    mean: float
    error: float


class BaselineVariant(msgspec.Struct):
    varied: dict[str, Any]
    games: Annotated[int, msgspec.Meta(ge=1, le=10**13)]
    measures: dict[str, StoredFigure]

    def __post_init__(self) -> None:
        for name in (seat_measure(0), UNFINISHED):
            if name not in self.measures:
                raise ValueError(f"`measures` lacks `{name}`")


class Baseline(msgspec.Struct, kw_only=True, omit_defaults=True):
    game: str
    policies: Annotated[list[str], msgspec.Meta(min_length=1)]
    fixed_seats: bool
    rules: dict[str, Any]
    seed: Any = None  # only for the file's reader
    variants: Annotated[list[BaselineVariant], msgspec.Meta(min_length=1)]
    cards: StoredCards | None = None


class DriftRow(msgspec.Struct, tag_field="kind", tag="drift", kw_only=True):
    """A measure against its baseline."""

    measure: str
    old: float
    new: float
    difference: float
    margin: float
    allowed: float
    verdict: str
    needs: int | None  # the games that would settle an open verdict
    needs_baseline: bool  # whether the baseline needs as many


class LimitRow(msgspec.Struct, tag_field="kind", tag="expect", kw_only=True):
    """A measure against its limits in `[expect]`."""

    measure: str
    new: float | None
    margin: float | None
    min: float | None
    max: float | None
    verdict: str
    needs: int | None
    needs_baseline: bool = False


Row = DriftRow | LimitRow


class NotCompared(msgspec.Struct, frozen=True):
    measure: str
    reason: str


class ChangedSetting(msgspec.Struct):
    what: str
    old: Any
    new: Any


class VariantVerdict(msgspec.Struct):
    varied: dict[str, Any]
    games: int
    checks: list[Row]
    not_compared: list[NotCompared]


class ScenarioVerdict(msgspec.Struct, kw_only=True, omit_defaults=True):
    scenario: str
    baseline: str
    title: str
    verdict: str
    tolerance: float
    games: int
    changed: list[ChangedSetting]
    not_compared: list[NotCompared]
    variants: list[VariantVerdict]
    aim: str = "win"  # what players are after, as `Aim.name` has it


class CheckResult(msgspec.Struct):
    format: int
    generator: str
    passed: bool
    scenarios: list[ScenarioVerdict]

    def as_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self, enc_hook=lambda numpy_number: numpy_number.item())
        return data
