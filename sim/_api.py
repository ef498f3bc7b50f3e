"""The public functions. Each imports what it needs when called, so that `import sim` is instant."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from sim._errors import InputError, error_context
from sim._results import Results, Verdict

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
    from sim._run import request, run_study
    from sim._studies.sweep import run

    return run_study(request(target, options).unvaried(), run)


def sweep(target: Target, vary: Mapping[str, Any] | None = None, **options: Unpack[Options]) -> Results:
    """Play every combination of the values in `vary`, and compare each with the base on the same luck."""
    from sim._run import request, run_study
    from sim._studies.sweep import sweep

    asked = request(target, options, vary=vary)
    if not asked.scenario.vary and not asked.scenario.path:
        raise InputError("a sweep needs a rule to vary, as in --vary players=2..4; `sim rules GAME` lists them")
    return run_study(asked, sweep)


def check(
    *scenarios: File, update: bool = False, tolerance: float | None = None, **options: Unpack[Options]
) -> Verdict:
    """Compare scenarios, or folders of them, with their baselines and their `[expect]` tables.

    `games` is the cap for each variant. With `update`, it stores the baselines instead, from at least that many games.
    """
    from sim._check import check

    return check(scenarios, update, tolerance, options)


def tournament(target: Target, **options: Unpack[Options]) -> Results:
    """Play each of `policies` against each; with fewer than two, the game's own as well. Gives `ranking`."""
    from sim._run import request, run_study
    from sim._studies.tournament import tournament

    return run_study(request(target, options, without=["precision"]).unvaried(), tournament)


def exploit(
    target: Target, *, candidates: Sequence[Any] = (), trials: int | None = None, **options: Unpack[Options]
) -> Results:
    """Search the game's policies, or `candidates`, for what wins most against `policies`. Gives `policy` and `win`."""
    from sim._input.catalogue import find_policies, with_distinct_labels
    from sim._run import request, run_study
    from sim._studies.exploit import DEFAULT_TRIALS, exploit

    asked = request(target, options, without=["precision"]).unvaried()
    with error_context(asked.label("candidates")):
        players = find_policies(asked.scenario.game, [candidates] if isinstance(candidates, str) else candidates)
    game, table = asked.scenario.game, asked.scenario.players
    everyone = with_distinct_labels(game, [*table, *(players or find_policies(game, game.policies))])
    asked = replace(asked, scenario=replace(asked.scenario, players=everyone[: len(table)]))
    players = everyone[len(table) :] if players else ()
    count = asked.count("trials", trials, 1, 10_000) or DEFAULT_TRIALS
    return run_study(asked, exploit, also=players, candidates=players, trials=count)


def tune(
    target: Target,
    vary: Mapping[str, Any] | None = None,
    goals: Mapping[str, Any] | None = None,
    *,
    trials: int | None = None,
    max_changes: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Search the values in `vary` for the rules that come closest to `goals`. Gives `rules` and `measures`."""
    from sim._folder import TUNED
    from sim._input.writing import tuned_scenario
    from sim._run import request, run_study
    from sim._studies.tune import DEFAULT_TRIALS, tune

    asked = request(target, options, without=["precision"], vary=vary, goals=goals)
    return run_study(
        asked,
        tune,
        writes={TUNED: lambda found, folder: tuned_scenario(asked.scenario, found.varied, found.command, folder)},
        trials=asked.count("trials", trials, 1, 5000) or DEFAULT_TRIALS,
        max_changes=asked.count("max_changes", max_changes, 1, 100),
    )


def sensitivity(
    target: Target,
    vary: Mapping[str, Any] | None = None,
    *,
    assumed: bool = False,
    samples: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Find which rules move which measures: those in `vary`, the `assumed` ones, or all. Gives `effects`.

    A scenario's `[vary]`, and with `assumed` also `vary`, is compared under each draw of them. Gives `comparisons`.
    """
    from sim._run import request, run_study
    from sim._studies.sensitivity import MAX_SAMPLES, MIN_SAMPLES, sensitivity

    asked = request(target, options, without=["precision"], vary=vary)
    count = asked.count("samples", samples, MIN_SAMPLES, MAX_SAMPLES)
    return run_study(asked, sensitivity, assumed=assumed, vary_is_factors=bool(vary) and not assumed, samples=count)
