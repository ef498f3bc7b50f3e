"""The public functions. Each imports what it needs when called, so that `import sim` is instant."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from sim._errors import InputError
from sim._results import Results

if TYPE_CHECKING:
    from sim.kit import Game

File: TypeAlias = "str | os.PathLike[str]"
Target: TypeAlias = "File | Game"


class Options(TypedDict, total=False):
    """What every study takes. Each overrides the scenario, as the command line's option of that name does."""

    rules: Mapping[str, Any]
    policies: Sequence[Any]
    games: int | float | str
    seed: int
    fixed_seats: bool
    precision: float
    position: File
    orders: File
    day: int
    title: str
    jobs: int
    cluster: str
    jit: bool
    progress: bool
    out: File
    resume: bool


def run(target: Target, **options: Unpack[Options]) -> Results:
    """Play one set of rules. `target` is a game's name, a scenario or game file, or a `Game`."""
    from sim._conduct import conduct, request
    from sim._studies.sweep import run

    asked = request(target, options)
    if asked.scenario.vary:
        asked.means.watcher.warn("This plays the rules before [vary]; `sim sweep` plays the variants.")
    return conduct(replace(asked, scenario=replace(asked.scenario, vary={})), run)


def sweep(target: Target, vary: Mapping[str, Any] | None = None, **options: Unpack[Options]) -> Results:
    """Play every combination of the values in `vary`, and compare each with the base on the same luck."""
    from sim._conduct import conduct, request
    from sim._studies.sweep import sweep

    asked = request(target, options, vary=vary)
    if not asked.scenario.vary and not asked.scenario.path:
        raise InputError("a sweep needs a rule to vary, as in --vary players=2..4; `sim rules GAME` lists them")
    return conduct(asked, sweep)
