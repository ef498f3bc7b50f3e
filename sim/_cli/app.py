"""The list of commands."""

from __future__ import annotations

from typing import Annotated

import typer

from sim._cli import author, browse, gate, play, search
from sim._version import VERSION

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"balance-sim {VERSION}")
        raise typer.Exit


@app.callback()
def sim(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Is my game fair, and what happens if I change this rule?

    Try: sim sweep vendetta --vary stack_limit=1..4
    """


for command in (
    browse.games,
    browse.rules,
    play.run,
    play.sweep,
    play.report,
    play.replay,
    play.referee,
    gate.check,
    search.tournament,
    search.exploit,
    search.tune,
    search.sensitivity,
    author.verify,
):
    app.command()(command)
app.add_typer(author.new, name="new")
