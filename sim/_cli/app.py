"""The list of commands."""

from __future__ import annotations

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from sim._cli import author, browse, gate, play, studies
from sim._registry import DRIFT, FAIRNESS, STUDIES
from sim._version import VERSION


class _WithoutTypes:
    """Some versions of Typer print `<bool>` or `<str>` in the help, and have no setting for it."""

    def get_params(self, context: Any) -> list[Any]:
        parameters = super().get_params(context)  # type: ignore[misc]
        for each in parameters:
            if getattr(each, "is_flag", True):
                each.display_type_rich = lambda ctx: None
        return parameters


class _Command(_WithoutTypes, TyperCommand):
    pass


class _Group(_WithoutTypes, TyperGroup):
    pass


app = typer.Typer(
    cls=_Group,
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


_ONE_GAME, _AUTHOR = "What happened in one game?", "How do I write my own game?"
for name, study in STUDIES.items():
    function = studies.study_command(name, study) if study.plan else getattr(studies, name)
    app.command(name, cls=_Command, help=study.help, rich_help_panel=study.group)(function)
for group, commands in {
    FAIRNESS: [studies.report],
    _ONE_GAME: [play.play, play.replay, play.referee],
    DRIFT: [gate.check],
    _AUTHOR: [browse.games, browse.rules, author.verify, author.profile],
}.items():
    for command in commands:
        app.command(cls=_Command, rich_help_panel=group)(command)

new = typer.Typer(cls=_Group, no_args_is_help=True, help="Print a file to start from: a game, a policy or a scenario.")
for command in (author.new_game, author.new_policy, author.new_scenario):
    new.command(command.__name__.removeprefix("new_"), cls=_Command)(command)
app.add_typer(new, name="new", rich_help_panel=_AUTHOR)
