"""The options that commands share. Each is declared once, and reaches a command as a keyword of the Python API."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from sim._cli.ending import ending_cleanly
from sim._errors import error_context
from sim._registry import Flag

Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="A game's name, a scenario (.toml) or a game of your own (.py).")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]

_PANELS = {
    "What to play": (
        Flag("rules", "--set", "RULE=VALUE", "Change a rule.", True),
        Flag("vary", "--vary", "RULE=VALUES", "Try each value: a,b,c or 1..4, or 0..1:0.25 for steps of 0.25.", True),
        Flag(
            "policies",
            "--policy",
            "POLICY",
            "Who plays: NAME, NAME:at=25 or FILE.py. The last fills all other seats.",
            True,
        ),
        Flag(
            "fixed_seats", "--fixed-seats", None, "Keep the policies in the seats given. Otherwise they are shuffled."
        ),
        Flag("games", "--games", "N", "Games for each variant, such as 50000 or 1M."),
        Flag(
            "precision",
            "--precision",
            "SHARE",
            "Play until win shares are this exact, such as 0.001 for ±0.1 points; with aim=score, mean scores."
            " --games is the limit.",
        ),
        Flag("seed", "--seed", "N", "Another seed gives other dice. The default is 1."),
    ),
    "Where to start": (
        Flag("position", "--from", "FILE", "Start every game from this position."),
        Flag("day", "--day", "N", "The round or day to play next, if not the position's."),
        Flag("orders", "--orders", "FILE", "The first day's orders, in a game played by post."),
    ),
    "How to run it": (
        Flag("jobs", "--jobs", "N", "How many threads to use. The default is one for each core."),
        Flag("cluster", "--cluster", "ADDRESS", "Play on many machines: a Dask scheduler's address, or `local`."),
        Flag("no_jit", "--no-jit", None, "Do not compile. It is slow, but print and a debugger work."),
        Flag("title", "--title", "TEXT", "The report's title."),
        Flag("out", "--out", "DIR", "Write the results and the report here."),
        Flag(
            "per_game", "--per-game", "FILE", "Run and sweep: write one row for each game, to a .csv or .parquet file."
        ),
        Flag("resume", "--resume", None, "Continue the interrupted run in --out."),
    ),
}

ONE_GAME = ("rules", "policies", "fixed_seats", "seed", "position", "day", "orders")
EXECUTION = ("jobs", "cluster", "no_jit")
STUDY = (*ONE_GAME, "games", *EXECUTION, "title", "out", "per_game", "resume")


def _parameter(flag: Flag, panel: str | None = None) -> inspect.Parameter:
    kind = bool if flag.value is None else list[str] | None if flag.repeatable else str | None
    about = flag.help + " Repeatable." * flag.repeatable
    option = typer.Option(flag.flag, metavar=flag.value, help=about, rich_help_panel=panel, show_default=False)
    default = False if flag.value is None else None
    return inspect.Parameter(
        flag.keyword, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def shared_options(*keywords: str, own: Sequence[Flag] = ()) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a function a command. It gets these shared options as `options`, but `vary` and its `own` by keyword."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def command(**given: Any) -> None:
            with ending_cleanly():
                options = _for_the_api({keyword: given.pop(keyword) for keyword in keywords})
                given |= {"vary": options.pop("vary", None)} if "vary" in keywords else {}
                function(**given, **({"options": options} if keywords else {}))

        declared = inspect.signature(function, eval_str=True).parameters.values()
        parameters = [each for each in declared if each.kind == each.POSITIONAL_OR_KEYWORD]
        parameters += map(_parameter, own)
        parameters += [
            _parameter(flag, panel) for panel, flags in _PANELS.items() for flag in flags if flag.keyword in keywords
        ]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


def _for_the_api(shared: dict[str, Any]) -> dict[str, Any]:
    options = {keyword: value for keyword, value in shared.items() if value not in (None, False, [])}
    for keyword in options.keys() & {"rules", "vary"}:
        from sim._input.values import assignments

        with error_context("--set" if keyword == "rules" else "--vary"):
            options[keyword] = assignments(options[keyword], "rule")
    if options.pop("no_jit", False):
        options["jit"] = False
    return {**options, "progress": True}
