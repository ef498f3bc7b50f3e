"""Commands that play one game and show it."""

from __future__ import annotations

import contextlib
import io
import json
import random
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim._cli.ending import print_file
from sim._cli.options import ONE_GAME, AsJson, Target, shared_options
from sim._errors import error_context, printable
from sim._options import Call, Options

if TYPE_CHECKING:
    from sim._studies.context import StudyContext


def _context(target: str, options: Options, **own: Any) -> StudyContext:
    from sim._studies.context import StudyContext
    from sim._studies.request import request

    with contextlib.redirect_stdout(sys.stderr):
        asked = request(Call(target, options, from_shell=True), **own).unvaried()
    return StudyContext(asked.scenario, asked.execution)


@shared_options("rules", "policies", "seed", "position", "day", "jobs")
def play(
    target: Target,
    seat: Annotated[str, typer.Option(metavar="N", help="Your seat, counted from 1.")] = "1",
    index: Annotated[
        str | None, typer.Option(metavar="N", help="Which game's dice. In a terminal, each game is new without it.")
    ] = None,
    *,
    options: Options,
) -> None:
    """Take a seat yourself, against the players that --policy gives."""
    from sim._input.values import MAX_INDEX, whole_number
    from sim._model.results import MAX_SEATS
    from sim._studies.context import StudyContext
    from sim._studies.request import request
    from sim._studies.sitting import Left, Sitting, with_person

    is_terminal = bool(sys.stdin and sys.stdin.isatty())
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Windows would read a file of answers in its old code page.
        sys.stdin.reconfigure(encoding=None if is_terminal else "utf-8", errors="replace")
    with error_context("--seat"):
        place = whole_number(seat, 1, MAX_SEATS) - 1
    with error_context("--index"):
        is_new = is_terminal and "seed" not in options
        number = whole_number(index, 0, MAX_INDEX) if index is not None else random.randrange(10**6) * is_new

    def read() -> str | None:
        print("> ", end="", flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (line and is_terminal):
            print(printable(line.strip()))
        return line.lstrip("\ufeff") if line else None

    asked = request(Call(target, options, from_shell=True)).unvaried()
    context = StudyContext(with_person(asked.scenario, place), asked.execution)
    try:
        Sitting(context, place, number, lambda line: print(printable(line)), read).play()
    except Left as left:
        print(left)


@shared_options(*ONE_GAME, "games", "jobs", "no_jit")
def replay(
    target: Target,
    index: Annotated[str, typer.Option(metavar="N", help="Which game of the run, counted from 0.")] = "0",
    as_json: AsJson = False,
    *,
    options: Options,
) -> None:
    """Show one game of a run, move by move."""
    from msgspec import to_builtins

    from sim._input.values import MAX_INDEX, whole_number
    from sim._studies.replay import replay

    with error_context("--index"):
        number = whole_number(index, 0, MAX_INDEX)
    context, checked = _context(target, options), options.get("jit", True)
    if as_json:
        lines: list[str] = []
        with contextlib.redirect_stdout(sys.stderr):
            ending = replay(context, number, lines.append, checked)
        print(json.dumps({**to_builtins(ending), "lines": lines}, indent=1))
    else:
        replay(context, number, lambda line: print(printable(line)), checked)


@shared_options(*ONE_GAME)
def referee(
    target: Target,
    announce: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="One of the day's announcements. Repeatable; without it, they are random."),
    ] = None,
    as_json: AsJson = False,
    *,
    options: Options,
) -> None:
    """Resolve one day of a game played by post.

    What happened goes to standard error and the new state to standard output, so `> state.txt` keeps the state alone.
    """
    from msgspec import to_builtins

    from sim._studies.replay import referee

    context = _context(target, options, announcements=announce)
    day = referee(context)
    if as_json:
        print(json.dumps(to_builtins(day), indent=1))
        return
    ending = [f"The game is over. Won by: {', '.join(day.winners)}."] if day.winners else []
    ending += ["The game is over. Nobody has won."] * day.lost
    heading = f"{context.scenario.game.round_name.capitalize()} {day.round}"
    print(printable("\n".join([heading, *day.events, *ending, ""])), file=sys.stderr, flush=True)
    print_file(printable(day.state.rstrip("\n")) + "\n")
