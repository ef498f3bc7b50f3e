"""Commands for those who write a game or a policy."""

from __future__ import annotations

import contextlib
import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from sim._cli.ending import CHECK_FAILED, print_file
from sim._cli.options import EXECUTION, AsJson, Target, shared_options
from sim._errors import OwnDice, printable
from sim._options import Call, Options

_LEAST_SHOWN = 0.01


def _open(target: str) -> Any:
    from sim._input.scenario import open_scenario

    with contextlib.redirect_stdout(sys.stderr):
        return open_scenario(target, {}, as_flags=True)


@shared_options()
def new_game(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """A small, complete game: sim new game race > race.py"""
    from sim._input.starters import starting_game

    print_file(starting_game(name))


@shared_options()
def new_policy(target: Target) -> None:
    """A policy with each of the game's decisions: sim new policy pig > mine.py"""
    from sim._input.starters import starting_policy

    print_file(starting_policy(_open(target)))


@shared_options()
def new_scenario(target: Target) -> None:
    """A scenario with each of the game's rules: sim new scenario pig > fair.toml"""
    from sim._input.writing import starting_scenario

    print_file(starting_scenario(_open(target)))


@shared_options("rules", "policies", "seed", "games", *EXECUTION)
def verify(target: Target, as_json: AsJson = False, *, options: Options) -> None:
    """Look for faults in a game's code.

    It plays with random rules and policies, and exits with 1 if it finds a fault.
    """
    import msgspec

    from sim._studies.commands import command
    from sim._studies.context import StudyContext
    from sim._studies.request import request
    from sim._studies.verify import Problem, Review, verify, without_thought

    with contextlib.redirect_stdout(sys.stderr):
        asked = request(Call(target, options, from_shell=True)).unvaried()
        try:
            context = StudyContext(without_thought(asked.scenario), asked.execution)
            with context.working():
                review = verify(context)
        except OwnDice as error:
            review = Review([Problem(str(error), command("replay", asked.scenario))])
    if as_json:
        print(json.dumps({"passed": not review.faults, **msgspec.to_builtins(review)}, indent=1))
    else:
        for label, found in (("Fault", review.faults), ("Warning", review.warnings)):
            for each in found:
                details = textwrap.indent(f"{each.problem}\nTo see it: {each.command}", "  ")
                print(printable(f"{label}:\n{details}\n"))
        count = len(review.faults)
        clean = f"No fault in {review.games:,} games under {review.variants} sets of rules and policies."
        print(f"{count} fault{'s' * (count != 1)} found." if count else clean)
    if review.faults:
        raise typer.Exit(CHECK_FAILED)


@shared_options("rules", "policies", "seed", "position")
def profile(target: Target, as_json: AsJson = False, *, options: Options) -> None:
    """Which of a game's functions take the time?

    It plays for a few seconds, compiled and on one core.
    """
    import msgspec

    from sim._studies.context import StudyContext
    from sim._studies.profile import profile
    from sim._studies.request import request

    with contextlib.redirect_stdout(sys.stderr):
        asked = request(Call(target, {**options, "jobs": 1}, from_shell=True)).unvaried()
        context = StudyContext(asked.scenario, asked.execution)
        with context.working():
            found = profile(context)
    if as_json:
        print(json.dumps(msgspec.to_builtins(found), indent=1))
        return
    shown = [each for each in found.functions if each.share >= _LEAST_SHOWN]
    rows = [(each.share, each.name, f"{Path(each.file).name}, line {each.line}") for each in shown]
    apart = {
        "(your other functions)": (sum(each.share for each in found.functions[len(shown) :]), "each under 1%"),
        "(search and learned)": (found.thinking, "choosing, without your rules in their trials"),
        "(engine)": (found.engine, "rounds, turns and measures"),
    }
    rows += [(share, name, about) for name, (share, about) in apart.items() if share or name == "(engine)"]
    width = max(len(name) for _, name, _ in rows)
    print(printable(f"Where does {asked.scenario.game.name} spend its time?"))
    print(f"{found.games:,} games; each share is within {100 * found.margin:.0f} points.\n")
    for share, name, about in rows:
        print(printable(f"{share:5.0%}  {name:{width}}  {about}"))
