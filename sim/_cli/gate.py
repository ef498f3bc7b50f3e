"""The command for CI."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from sim._cli.ending import CHECK_FAILED
from sim._cli.options import EXECUTION, ONE_GAME, AsJson, shared_options
from sim._errors import InputError
from sim._files import MARK, probe_writing, with_home, write_atomically
from sim._folder import holding_file, is_ours, refuse_read_only, writing_to
from sim._options import Options


@shared_options(*ONE_GAME, "games", *EXECUTION)
def check(
    scenarios: Annotated[list[Path], typer.Argument(metavar="SCENARIO...", help="Scenario files, or folders of them.")],
    update: Annotated[
        bool, typer.Option("--update", help="Store the balance as it is now, and show what moved.")
    ] = False,
    tolerance: Annotated[
        str | None, typer.Option(metavar="SHARE", help="How far a win share may move, such as 0.005.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the verdict as JUnit XML.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a summary for a pull request.")] = None,
    as_json: AsJson = False,
    *,
    options: Options,
) -> None:
    """Compare the balance with the figures stored earlier (the baseline).

    Exits with 1 if a figure moved too far, a limit in the scenario is broken, or --games was too few to tell.
    """
    from sim._report.gate import as_junit, as_markdown, as_text
    from sim._studies.gate.check import check

    files = [(with_home(path), render) for path, render in ((junit, as_junit), (markdown, as_markdown)) if path]
    if len({path.resolve() for path, _ in files}) < len(files):
        raise InputError("--junit and --markdown name one file; give each its own")
    with contextlib.ExitStack() as held:
        for path, _ in files:
            held.enter_context(_claimed(path))
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            verdict = check(scenarios, update, tolerance, options, from_shell=True)
        for path, render in files:
            with writing_to(path):
                if _is_stream(path):
                    with path.open("ab") as file:
                        file.write(b"\n\n" * (path.is_file() and path.stat().st_size > 0) + render(verdict).encode())
                else:
                    write_atomically(path, render(verdict).encode())
    print(json.dumps(verdict.as_dict(), indent=1) if as_json else as_text(verdict))
    if not verdict.passed:
        raise typer.Exit(CHECK_FAILED)


def _is_stream(path: Path) -> bool:
    """A pipe, a device or a file that a CI server made for us: it must be added to, not replaced."""
    if (summary := os.environ.get("GITHUB_STEP_SUMMARY")) and Path(summary).resolve() == path.resolve():
        return True
    return path.exists() and not path.is_dir() and (not path.is_file() or path.stat().st_size == 0)


def _claimed(path: Path) -> contextlib.AbstractContextManager[None]:
    from sim._report.gate import is_verdict

    with writing_to(path):
        if _is_stream(path):
            refuse_read_only(path)
            return contextlib.nullcontext()
        if path.exists() and not is_ours(path):
            raise InputError(f"{path} was not written by {MARK}; move it, or choose another file")
        if path.exists() and not is_verdict(path.read_bytes()):
            raise InputError(f"{path} belongs to a study; choose another file")
        path.parent.mkdir(parents=True, exist_ok=True)
        probe_writing(path.parent)
    return holding_file(path)
