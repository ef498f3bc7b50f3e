"""Did balance drift from the baseline, and are the targets met? Every scenario is read before any is played."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim._errors import InputError, error_context
from sim._files import MARK, probe_writing, write_atomically
from sim._folder import holding_file, refuse_read_only, writing_to
from sim._input.baseline import baseline_path, baseline_text, read_baseline
from sim._input.finding import find_scenarios
from sim._input.stored import NewerFormat
from sim._input.values import game_count
from sim._model.gate import FAIL, OPEN, PASS, UPDATED, Baseline, CheckResult, ScenarioVerdict
from sim._options import Call, Options
from sim._stats.sequential import Reading
from sim._studies.context import StudyContext
from sim._studies.gate.play import Gate
from sim._studies.request import request
from sim._version import RESULTS_FORMAT

_NOT_TAKEN = ("precision", "per_game", "out", "resume", "title")


def check(
    targets: Sequence[Any], update: bool, tolerance: Any, options: Options, from_shell: bool = False
) -> CheckResult:
    with error_context("--games" if from_shell else "games"):
        games = None if options.get("games") is None else game_count(options["games"])
    paths = list(dict.fromkeys(path for target in targets for path in find_scenarios(Path(target))))
    if not paths:
        raise InputError("give a scenario (.toml), or a folder of them")
    uncapped = options.copy()
    uncapped.pop("games", None)
    gates = []
    for path in paths:
        asked = request(Call(path, uncapped, from_shell), without=_NOT_TAKEN, tolerance=tolerance)
        gates.append(Gate(StudyContext(asked.scenario, asked.execution)))
    baselines = [_baseline(gate, path, update) for gate, path in zip(gates, paths, strict=True)]

    scenarios = []
    for gate, path, (stored, olds) in zip(gates, paths, baselines, strict=True):
        held = holding_file(baseline_path(path)) if update else contextlib.nullcontext()
        with held, gate.context.working():
            if update:
                baseline, tallies = gate.new_baseline(games or 0)
                with writing_to(baseline_path(path)):
                    write_atomically(baseline_path(path), baseline_text(baseline).encode())
                variants = gate.after_update(olds, tallies)
            else:
                variants = gate.check(olds, games)
        verdicts = {row.verdict for variant in variants for row in variant.checks}
        scenarios.append(
            ScenarioVerdict(
                scenario=str(path),
                baseline=str(baseline_path(path)),
                title=gate.scenario.title,
                verdict=UPDATED if update else FAIL if FAIL in verdicts else OPEN if OPEN in verdicts else PASS,
                tolerance=gate.scenario.tolerance,
                games=sum(variant.games for variant in variants),
                changed=gate.changes(stored) if stored else [],
                not_compared=list(dict.fromkeys(row for variant in variants for row in variant.not_compared)),
                variants=variants,
                aim=gate.aim.name,
            )
        )
    return CheckResult(RESULTS_FORMAT, MARK, all(each.verdict in (PASS, UPDATED) for each in scenarios), scenarios)


def _baseline(gate: Gate, path: Path, update: bool) -> tuple[Baseline | None, list[dict[str, Reading]]]:
    """The stored baseline and its figures. An update does without one that is missing or does not fit."""
    if update:
        with writing_to(baseline_path(path)):
            probe_writing(path.parent)
        refuse_read_only(baseline_path(path))
    try:
        stored = read_baseline(path)
        olds = gate.matched(stored)
        if not update:
            gate.refuse_unstored(olds)
        return stored, olds
    except InputError as error:
        if not update or isinstance(error, NewerFormat):
            raise
        return None, [{} for _ in gate.variants]
