"""What happens round every study: the options are checked, progress is saved, and the results are stored."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim import _folder
from sim._engine.config import PolicySpec
from sim._engine.execute.checkpoint import refuse_other_inputs, saved_inputs
from sim._engine.execute.runner import Progress
from sim._errors import InputError, error_context, unknown
from sim._input.catalogue import is_python_file, split_policy
from sim._input.modules import source_digest
from sim._input.scenario import Scenario, open_scenario, option_label
from sim._input.values import MAX_JOBS, whole_number
from sim._model.results import StudyResult
from sim._progress import ProgressBar
from sim._results import Results, load
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.sweep import CutShort

_SCENARIO_KEYS = ("rules", "policies", "games", "seed", "fixed_seats", "precision", "orders", "day", "title")
OPTIONS = (*_SCENARIO_KEYS, "position", "jobs", "cluster", "jit", "progress", "out", "resume")


@dataclass(frozen=True)
class Request:
    """One call's checked options. `files_anyway` picks a folder if none is given."""

    scenario: Scenario
    execution: ExecutionOptions
    out: Path | None
    resume: bool
    files_anyway: bool
    from_shell: bool

    def label(self, key: str) -> str:
        return option_label(key, self.from_shell)

    def count(self, key: str, value: object, least: int, most: int) -> int | None:
        with error_context(self.label(key)):
            return None if value is None else whole_number(value, least, most)

    def unvaried(self) -> Request:
        if self.scenario.vary:
            self.execution.progress.warn("This plays the rules as they stand before [vary]; --set picks a variant.")
        return replace(self, scenario=replace(self.scenario, vary={}))


def request(target: Any, options: Mapping[str, Any], *, without: Collection[str] = (), **own: Any) -> Request:
    """`own` are further scenario keys that this study takes. The shell passes `_shell` and `_files_anyway`."""
    allowed = [name for name in OPTIONS if name not in without]
    for name in options.keys() - {*allowed, "_shell", "_files_anyway"}:
        raise InputError(unknown(name, allowed, "option"))
    shell = bool(options.get("_shell"))
    jobs = options.get("jobs")
    with error_context(option_label("jobs", shell)):
        jobs = None if jobs is None else whole_number(jobs, 1, MAX_JOBS)
    given = {key: options.get(key) for key in _SCENARIO_KEYS} | {"from": options.get("position"), **own}
    scenario = open_scenario(target, given, as_flags=shell)
    progress = ProgressBar(show_bar=options.get("progress", False))
    execution = ExecutionOptions(jobs, options.get("cluster"), options.get("jit", True), progress)
    if execution.cluster is not None and (
        not execution.jit or not isinstance(execution.cluster, str) or not execution.cluster.strip()
    ):
        raise InputError("--cluster takes a Dask scheduler's address, or local, and does not go with --no-jit")
    out, files_anyway = options.get("out"), bool(options.get("_files_anyway"))
    if out is not None and not str(out).strip():
        raise InputError("--out is empty; give a folder")
    if options.get("resume") and out is None and not files_anyway:
        raise InputError("--resume needs --out: the folder of the run to go on with")
    folder = None if out is None else Path(os.path.expanduser(out))  # noqa: PTH111  # never raises
    return Request(scenario, execution, folder, bool(options.get("resume")), files_anyway, shell)


@contextlib.contextmanager
def closing_progress(progress: Progress) -> Iterator[None]:
    try:
        yield
    finally:
        progress.close()


def run_study(
    asked: Request,
    study: Callable[..., StudyResult],
    *,
    also: Sequence[PolicySpec] = (),
    writes: Mapping[str, Callable[[Results, Path], str]] | None = None,
    **arguments: Any,
) -> Results:
    """`also` are policies that the study may seat, and `writes` the files that only it writes."""
    context = StudyContext(asked.scenario, asked.execution, also)
    own = json.dumps([arguments, dict(asked.scenario.goals)], default=lambda each: getattr(each, "label", str(each)))
    inputs = {"the study": study.__name__, **context.inputs, "the study's own options": own}
    out = asked.out or (_own_folder(asked, also, inputs) if asked.files_anyway else None)
    with closing_progress(context.progress), contextlib.ExitStack() as held, context.working():
        if out:
            # Not yet, so that input which the study refuses leaves no folder behind.
            context.before_play = functools.cache(lambda: held.enter_context(_folder.holding(out, writes or ())))
            context.keep_progress(
                out / _folder.PROGRESS, inputs, resume=asked.resume and _can_resume(context, out, inputs)
            )
        try:
            results = Results({**study(context, **arguments).as_dict(), "inputs": inputs})
        except KeyboardInterrupt as cut:
            if out:
                cut.add_note(f"What was played is kept in {out}; the same command with --resume goes on from there.")
            if out and isinstance(cut, CutShort):
                context.before_play()
                _folder.store(out, {_folder.PARTIAL: Results(cut.results).to_json().encode()})
            raise
        finally:
            context.runner.checkpoint.save()
        if out:
            context.progress.stage("Drawing the report")
            context.before_play()  # a resumed study may have had nothing left to play
            own_files = {name: text(results, out).encode() for name, text in (writes or {}).items()}
            _folder.store(out, results._files() | own_files)
            _folder.remove(out / _folder.PROGRESS, out / _folder.PARTIAL)
            results._written_to = out
    return results


def _has_progress(folder: Path) -> bool:
    return (folder / _folder.PROGRESS).is_file() and (folder / _folder.PROGRESS).stat().st_size > 0


def _can_resume(context: StudyContext, out: Path, inputs: Mapping[str, Any]) -> bool:
    _folder.check_replaceable(out / _folder.PROGRESS)
    if _has_progress(out):
        return True
    if (out / _folder.RESULTS).exists():
        refuse_other_inputs(load(out)._data.get("inputs", {}), inputs)
    context.progress.warn(f"{out} holds no unfinished run, so this one starts from the first game.")
    return False


def _own_folder(asked: Request, also: Sequence[PolicySpec], inputs: Mapping[str, Any]) -> Path:
    """Named after the question and then the code that answers it, so that no other answer is ever replaced."""
    scenario = asked.scenario
    named = [scenario.source, *(split_policy(player.label)[0] for player in (*scenario.players, *also))]
    files = [Path(name).resolve() for name in named if is_python_file(name)]
    places = [_from_here(path) for path in (scenario.path, *files) if path]
    question = {name: value for name, value in inputs.items() if "code" not in name and "version" not in name}
    subject = Path(scenario.source).stem if is_python_file(scenario.source) else scenario.game.name
    words = [scenario.path.stem] if scenario.path else [subject, *list(scenario.vary)[:2]]
    words += [inputs["the study"]] if inputs["the study"] != "sweep" else []
    stem = re.sub(r"[^\w-]+", "-", "-".join(words))[:80] + f"-{_digest([question, places])}"
    folder = Path("reports", f"{stem}-{_digest([inputs, [source_digest(path) for path in files]])}")
    if not asked.resume or _has_progress(folder):
        return folder
    # A file was edited since. The saved run goes on if play is still the same, and is refused with the reason if not.
    unfinished = sorted(filter(_has_progress, folder.parent.glob(f"{stem}-*")))
    same = [each for each in unfinished if saved_inputs(each / _folder.PROGRESS) == json.loads(json.dumps(inputs))]
    return [*same, *unfinished, folder][0]


def _from_here(path: Path) -> str:
    """The same however the path was typed, and after the whole project was moved."""
    path, here = path.resolve(), Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:6]
