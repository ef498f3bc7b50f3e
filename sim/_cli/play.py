"""Commands that play the rules as given."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim._cli.main import print_file
from sim._cli.options import ONE_GAME, STUDY, AsJson, Target, shared_options
from sim._errors import error_context, printable

if TYPE_CHECKING:
    from sim._studies.context import StudyContext


def present(study: Callable[..., sim.Results], as_json: bool, *arguments: Any, **options: Any) -> None:
    """Call a study and print its results; after Ctrl-C, those of the games so far."""
    try:
        # What a user's own code prints must not get into the JSON.
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            results = study(*arguments, **options)
    except KeyboardInterrupt as interrupt:
        if hasattr(interrupt, "results"):
            _print(sim.Results(interrupt.results), as_json)
        raise
    _print(results, as_json)
    if results._written_to:
        print(printable(f"\nReport: {results._written_to / 'report.html'}"), file=sys.stderr if as_json else sys.stdout)


def _print(results: sim.Results, as_json: bool) -> None:
    if as_json:
        print(results.to_json(), end="")
    else:
        from sim._report.terminal import show

        show(results._typed)


@shared_options(*STUDY, "precision")
def run(target: Target, as_json: AsJson = False, **options: Any) -> None:
    """How does this one set of rules play?"""
    present(sim.run, as_json, target, **options)


@shared_options(*STUDY, "precision", "vary")
def sweep(target: Target, as_json: AsJson = False, **options: Any) -> None:
    """What does each variant of the rules change?"""
    present(sim.sweep, as_json, target, _files_anyway=not as_json, **options)


@shared_options()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --out wrote.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the report here instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Draw the report again from stored results."""

    def redraw() -> sim.Results:
        results = sim.load(folder)
        assert results._source
        results._written_to = results.report(out or results._source.parent).parent
        return results

    present(redraw, as_json)


def _context(target: str, options: dict[str, Any], **own: Any) -> StudyContext:
    from sim._run import request
    from sim._studies.context import StudyContext

    with contextlib.redirect_stdout(sys.stderr):
        asked = request(target, options, **own).unvaried()
    return StudyContext(asked.scenario, asked.execution)


@shared_options(*ONE_GAME, "games", "jobs", "no_jit")
def replay(
    target: Target,
    index: Annotated[str, typer.Option(metavar="N", help="Which game of the run, counted from 0.")] = "0",
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """What happened in that one game?"""
    from sim._input.values import MAX_INDEX, whole_number
    from sim._studies import replay as story

    with error_context("--index"):
        number = whole_number(index, 0, MAX_INDEX)
    context, checked = _context(target, options), options.get("jit", True)
    if as_json:
        lines: list[str] = []
        with contextlib.redirect_stdout(sys.stderr):
            ending = story.replay(context, number, lines.append, checked)
        print(json.dumps({**ending, "lines": lines}, indent=1))
    else:
        story.replay(context, number, lambda line: print(printable(line)), checked)


@shared_options(*ONE_GAME)
def referee(
    target: Target,
    announce: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="One of the day's announcements. Repeatable; with none, they are drawn."),
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Resolve one day of a game played by post.

    What happened goes to standard error and the new state to standard output, so `> state.txt` keeps the state alone.
    """
    from sim._studies import replay as story

    context = _context(target, options, announcements=announce)
    day: Any = story.referee(context)
    if as_json:
        print(json.dumps(day, indent=1))
        return
    ending = [f"The game is over. Won by: {', '.join(day['winners'])}."] if day["winners"] else []
    heading = f"{context.scenario.game.round_name.capitalize()} {day['round']}"
    print(printable("\n".join([heading, *day["events"], *ending, ""])), file=sys.stderr, flush=True)
    print_file(printable(day["state"].rstrip("\n")) + "\n")
