"""The results of comparing two stored studies."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from sim._model.interval import Interval
from sim._model.results import StudyResult
from sim._model.studies.sweep import VariantResult


class Edit(msgspec.Struct):
    """A rule or a card's cell. None stands for one that a study does not have."""

    name: str
    before: Any
    after: Any


class ComparedVariant(msgspec.Struct):
    varied: dict[str, Any]
    difference: dict[str, Interval]  # after less before
    before: VariantResult
    after: VariantResult


class CompareResult(StudyResult, kw_only=True):
    """The fields that all studies have are those of the second."""

    sources: tuple[str, str]
    shares_seed: bool
    code_changed: bool | None  # None if the studies cannot tell
    changes: list[Edit]
    vary: list[str]
    variants: Annotated[list[ComparedVariant], msgspec.Meta(min_length=1)]

    def __post_init__(self) -> None:
        if any(set(self.vary) - set(side.varied) for each in self.variants for side in (each.before, each.after)):
            raise ValueError("a variant's `varied` lacks a rule of `vary`")
