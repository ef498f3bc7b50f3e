"""The options that commands share. Each is declared once, and reaches a command as a keyword of the Python API."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from sim._cli.main import ending_cleanly
from sim._errors import error_context

Target = Annotated[
    str, typer.Argument(metavar="TARGET", help="A game's name, a scenario (.toml) or a game of your own (.py).")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]

_WHAT, _START, _HOW = "What to play", "Where to start", "How to play it"
# The API's keyword: the flag, what follows it (None for a switch), its panel and its help.
_OPTIONS = {
    "rules": ("--set", "RULE=VALUE", _WHAT, "Change a rule. Repeatable."),
    "vary": ("--vary", "RULE=VALUES", _WHAT, "Try each of a,b,c or 1..4 or 0..1:0.25. Repeatable."),
    "policies": (
        "--policy",
        "POLICY",
        _WHAT,
        "NAME, NAME:at=25 or FILE.py. Repeatable; the last fills the seats left.",
    ),
    "fixed_seats": ("--fixed-seats", None, _WHAT, "Keep the policies in the seats given."),
    "games": ("--games", "N", _WHAT, "Games for each variant, such as 50000 or 1M."),
    "precision": ("--precision", "SHARE", _WHAT, "Play until win shares are known to ± this; --games is then the cap."),
    "seed": ("--seed", "N", _WHAT, "0 to 2^64 - 1. The default is 1."),
    "position": ("--from", "FILE", _START, "Start every game from this position."),
    "day": ("--day", "N", _START, "The round or day to play next, if not the position's."),
    "orders": ("--orders", "FILE", _START, "The first day's orders, in a game played by post."),
    "jobs": ("--jobs", "N", _HOW, "Threads. The default is one for each core."),
    "cluster": ("--cluster", "ADDRESS", _HOW, "Play on this Dask scheduler, or on `local`."),
    "no_jit": ("--no-jit", None, _HOW, "Play in plain Python, slowly, for print and a debugger."),
    "title": ("--title", "TEXT", _HOW, "The report's title."),
    "out": ("--out", "DIR", _HOW, "Write the results and the report here."),
    "resume": ("--resume", None, _HOW, "Go on with the interrupted run in --out."),
}
_REPEATABLE = ("rules", "vary", "policies")

ONE_GAME = ("rules", "policies", "fixed_seats", "seed", "position", "day", "orders")
EXECUTION = ("jobs", "cluster", "no_jit")
STUDY = (*ONE_GAME, "games", *EXECUTION, "title", "out", "resume")


def _parameter(keyword: str) -> inspect.Parameter:
    flag, value, panel, about = _OPTIONS[keyword]
    kind = bool if value is None else list[str] | None if keyword in _REPEATABLE else str | None
    option = typer.Option(flag, metavar=value, help=about, rich_help_panel=panel, show_default=False)
    default = False if value is None else None
    return inspect.Parameter(
        keyword, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def shared_options(*keywords: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a function a command that also takes these shared options, as its `**options`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def command(**given: Any) -> None:
            with ending_cleanly():
                shared = {keyword: given.pop(keyword) for keyword in keywords}
                function(**given, **(_for_the_api(shared) if keywords else {}))

        own = inspect.signature(function, eval_str=True).parameters.values()
        parameters = [each for each in own if each.kind != each.VAR_KEYWORD]
        parameters += [_parameter(keyword) for keyword in _OPTIONS if keyword in keywords]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


def _for_the_api(shared: dict[str, Any]) -> dict[str, Any]:
    from sim._input.values import assignments

    options = {keyword: value for keyword, value in shared.items() if value not in (None, False, [])}
    for keyword in options.keys() & {"rules", "vary"}:
        with error_context(_OPTIONS[keyword][0]):
            options[keyword] = assignments(options[keyword], "rule")
    if options.pop("no_jit", False):
        options["jit"] = False
    return {**options, "progress": True, "_shell": True}
