"""A command for each registered study, and `report`."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import sim
from sim._cli.options import STUDY, AsJson, Target, shared_options
from sim._errors import printable
from sim._options import Call, Options
from sim._registry import Registration


def study_command(name: str, study: Registration) -> Callable[..., None]:
    @shared_options(*STUDY, *study.shared, own=study.flags)
    def command(target: Target, as_json: AsJson = False, *, options: Options, **own: Any) -> None:
        from sim._run import run_study

        call = Call(target, options, from_shell=True, picks_folder=study.picks_folder and not as_json)
        present(functools.partial(run_study, name, call, **own), as_json)

    return command


def present(study: Callable[[], sim.Results], as_json: bool) -> None:
    """Call a study and print its results; after Ctrl-C, those of the games so far."""
    try:
        # What a user's own code prints must not get into the JSON.
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            results = study()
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


@shared_options()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --out wrote.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the report here instead.")] = None,
    workbook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the figures to an .xlsx file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw the report again from stored results."""

    def redraw() -> sim.Results:
        results = sim.load(folder)
        assert results._source
        if workbook:
            results.workbook(workbook)
        results._written_to = results.report(out or results._source.parent).parent
        return results

    present(redraw, as_json)


@shared_options()
def compare(
    before: Annotated[Path, typer.Argument(metavar="DIR", help="The run or sweep from before the edit.")],
    after: Annotated[Path, typer.Argument(metavar="DIR", help="The one from after it.")],
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Write the results and the report here.")] = None,
    as_json: AsJson = False,
) -> None:
    present(lambda: sim.compare(before, after, out=out), as_json)
