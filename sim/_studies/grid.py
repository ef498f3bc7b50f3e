"""The variants of a scenario, each checked before any is played."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim._engine.config import PolicySpec, VariantConfig
from sim._errors import InputError, error_context
from sim._formatting import format_rules
from sim._input.scenario import Scenario
from sim._input.values import MAX_VARIANTS


@dataclass(frozen=True)
class Variant:
    varied: dict[str, Any]
    config: VariantConfig


def grid_size(scenario: Scenario) -> int:
    return math.prod(map(len, scenario.vary.values()))


def grid(scenario: Scenario, players: Sequence[PolicySpec] = ()) -> list[Variant]:
    """The last rule changes fastest. With nothing varied, there is one variant."""
    if grid_size(scenario) > MAX_VARIANTS:
        sizes = " × ".join(f"{len(values):,} of {name}" for name, values in scenario.vary.items())
        raise InputError(f"the grid has {grid_size(scenario):,} variants ({sizes}); the limit is {MAX_VARIANTS:,}")
    if not scenario.vary:
        with error_context(scenario.path or "the rules"):
            return [Variant({}, scenario.config({}, players))]
    variants = []
    for values in itertools.product(*scenario.vary.values()):
        varied = dict(zip(scenario.vary, values, strict=True))
        with error_context(f"{f'{scenario.path}: ' if scenario.path else ''}the variant {format_rules(varied)}"):
            variants.append(Variant(varied, scenario.config(varied, players)))
    return variants
