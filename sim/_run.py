"""What happens round every study: the options are checked, progress is saved, and the results are stored."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
import pkgutil
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim import _folder
from sim._engine.config import PolicySpec
from sim._engine.execute.checkpoint import refuse_other_inputs, saved_inputs
from sim._errors import InputError, shown
from sim._files import with_home
from sim._input.catalogue import is_python_file, split_policy
from sim._input.modules import source_digest
from sim._model.studies.sweep import RunResult
from sim._options import Call
from sim._registry import STUDIES
from sim._report.document import study_of
from sim._results import Results, load
from sim._studies.compare import compare
from sim._studies.context import StudyContext
from sim._studies.request import Plan, Request
from sim._studies.retraining import second_training
from sim._studies.sweep import CutShort


def run_study(name: str, call: Call, **own: Any) -> Results:
    plan: Plan = pkgutil.resolve_name(STUDIES[name].plan)(call, **own)
    asked, also, arguments, writes = plan.request, plan.also, plan.arguments, plan.writes
    context = StudyContext(asked.scenario, asked.execution, also)
    options = json.dumps(
        [arguments, dict(asked.scenario.goals)], default=lambda each: getattr(each, "label", str(each))
    )
    inputs = {"the study": name, **context.inputs, "the study's own options": options}
    out = asked.out or (_own_folder(asked, also, inputs) if call.picks_folder else None)
    with contextlib.ExitStack() as held, context.working():
        if plan.per_game:
            held.enter_context(plan.per_game.claimed())
        if out:
            # Not yet, so that input which the study refuses leaves no folder behind.
            context.before_play = functools.cache(lambda: held.enter_context(_folder.holding(out, writes)))
            context.keep_progress(
                out / _folder.PROGRESS, inputs, resume=asked.resume and _can_resume(context, out, inputs)
            )
        try:
            result = plan.play(context, **arguments)
            if context.build.has_minds:
                result.retraining = result.retraining or second_training(context, plan.retrains(context, result))
        except KeyboardInterrupt as cut:
            if out and out.exists():  # training comes before the folder
                cut.add_note(f"What was played is kept in {out}; the same command with --resume goes on from there.")
            if out and isinstance(cut, CutShort):
                context.before_play()
                _folder.store(out, {_folder.PARTIAL: Results(cut.results).to_json().encode()})
            raise
        finally:
            context.runner.checkpoint.save()
        study_of(result).write_texts(result)
        results = Results({**result.as_dict(), "inputs": inputs})
        if out:
            context.progress.stage("Drawing the report")
            context.before_play()  # a resumed study may have had nothing left to play
            own_files = {file: text(results, out).encode() for file, text in writes.items()}
            _folder.store(out, results._files() | own_files)
        if plan.per_game:
            results._per_game = plan.per_game.write(context, result.variants)
        if out:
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


def run_comparison(first: object, second: object, out: str | os.PathLike[str] | None) -> Results:
    results = Results(compare(*_opened(first, "the first study"), *_opened(second, "the second study")).as_dict())
    if out is not None:
        if not str(out).strip():
            raise InputError("--out is empty; give a folder")
        folder = with_home(out)
        sources = [with_home(name).resolve() for name in results["sources"]]
        if any(folder.resolve() == (path.parent if path.is_file() else path) for path in sources):
            raise InputError(f"--out {out} would replace a study that is compared; give another folder")
        results._written_to = results.report(folder).parent
    return results


def _opened(given: object, unnamed: str) -> tuple[str, RunResult]:
    if isinstance(given, Results):
        # Through JSON, so that a rule's value has one form whether or not it was stored.
        name, result = str(given._source or given._written_to or unnamed), Results(json.loads(given.to_json()))._typed
    elif isinstance(given, str | os.PathLike):
        name, result = os.fspath(given), load(given)._typed
    else:
        raise InputError(f"{shown(given)} is no study; give a folder that --out wrote, or a study's results")
    if not isinstance(result, RunResult):
        raise InputError(f"{name}: it holds a study of `sim {result.study}`; only runs and sweeps can be compared")
    return name, result
