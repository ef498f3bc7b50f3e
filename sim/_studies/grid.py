"""The variants of a scenario, each checked before any is played."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim._engine.setup import Player, Setup
from sim._errors import InputError, within
from sim._input.scenario import Scenario
from sim._input.values import MAX_VARIANTS
from sim._spelling import spell_rules


@dataclass(frozen=True)
class Variant:
    varied: dict[str, Any]
    setup: Setup


def grid_size(scenario: Scenario) -> int:
    return math.prod(map(len, scenario.vary.values()))


def grid(scenario: Scenario, players: Sequence[Player] = ()) -> list[Variant]:
    """The last rule changes fastest. With nothing varied, there is one variant."""
    if grid_size(scenario) > MAX_VARIANTS:
        sizes = " × ".join(f"{len(values):,} of {name}" for name, values in scenario.vary.items())
        raise InputError(f"the grid has {grid_size(scenario):,} variants ({sizes}); the limit is {MAX_VARIANTS:,}")
    if not scenario.vary:
        with within(scenario.path or "the rules"):
            return [Variant({}, scenario.setup({}, players))]
    variants = []
    for values in itertools.product(*scenario.vary.values()):
        varied = dict(zip(scenario.vary, values, strict=True))
        with within(f"{f'{scenario.path}: ' if scenario.path else ''}the variant {spell_rules(varied)}"):
            variants.append(Variant(varied, scenario.setup(varied, players)))
    return variants
