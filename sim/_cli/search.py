"""Commands that look for what the designer did not think of."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import sim
from sim._cli.options import STUDY, AsJson, Target, shared_options
from sim._cli.play import present
from sim._errors import error_context

Trials = Annotated[str | None, typer.Option(metavar="N", help="How many to try; each gets --games games.")]


@shared_options(*STUDY)
def tournament(target: Target, as_json: AsJson = False, **options: Any) -> None:
    """Which policy is strongest?

    The entrants are each --policy given; with fewer than two, the game's own as well.
    """
    present(sim.tournament, as_json, target, _files_anyway=not as_json, **options)


@shared_options(*STUDY)
def exploit(
    target: Target,
    candidate: Annotated[
        list[str] | None,
        typer.Option(metavar="POLICY", help="Search only this policy or file; parameters given stay. Repeatable."),
    ] = None,
    trials: Trials = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Is there a strategy that breaks the game?

    One challenger sits at the table that --policy gives.
    """
    present(
        sim.exploit, as_json, target, candidates=candidate or (), trials=trials, _files_anyway=not as_json, **options
    )


@shared_options(*STUDY, "vary")
def tune(
    target: Target,
    goal: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE=VALUE", help="Also <= and >=; :2 after it doubles its weight. Repeatable."),
    ] = None,
    max_changes: Annotated[str | None, typer.Option(metavar="N", help="Change at most this many rules.")] = None,
    trials: Trials = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Which rules come closest to what I want?"""
    from sim._input.goals import split_goals

    with error_context("--goal"):
        options["goals"] = split_goals(goal) if goal else None
    present(sim.tune, as_json, target, trials=trials, max_changes=max_changes, _files_anyway=not as_json, **options)


@shared_options(*STUDY, "vary")
def sensitivity(
    target: Target,
    assumed: Annotated[
        bool, typer.Option("--assumed", help="Draw the assumed rules; --vary is then compared.")
    ] = False,
    samples: Annotated[str | None, typer.Option(metavar="N", help="How many times the rules are drawn.")] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Which rules matter, and do the assumed ones?"""
    present(sim.sensitivity, as_json, target, assumed=assumed, samples=samples, _files_anyway=not as_json, **options)
