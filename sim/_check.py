"""`sim.check`: finds the scenarios, checks them all before any is played, and gives the verdict."""

from __future__ import annotations

import contextlib
import difflib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sim._errors import InputError, error_context
from sim._files import MARK, probe_writing, write_atomically
from sim._folder import holding_file, refuse_read_only, writing_to
from sim._input.baseline import baseline_path, baseline_text, read_baseline
from sim._input.stored import NewerFormat
from sim._input.text import decode, parse_toml, read_bytes
from sim._input.values import game_count
from sim._options import Call, Options
from sim._results import Verdict
from sim._studies.context import StudyContext
from sim._studies.gate import Gate, not_compared, overall
from sim._studies.request import request
from sim._version import RESULTS_FORMAT

_NOT_TAKEN = ("precision", "out", "resume", "title")
# Any of these marks a scenario, even one whose `game` is misspelt or missing.
_SCENARIO_SIGNS = {"policies", "tolerance", "vary", "expect"}


def check(targets: Sequence[Any], update: bool, tolerance: Any, options: Options, from_shell: bool = False) -> Verdict:
    with error_context("--games" if from_shell else "games"):
        games = None if options.get("games") is None else game_count(options["games"])
    paths = list(dict.fromkeys(path for target in targets for path in _scenarios(Path(target))))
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
        scenarios.append(
            {
                "scenario": str(path),
                "baseline": str(baseline_path(path)),
                "title": gate.scenario.title,
                "verdict": "updated" if update else overall(variants),
                "tolerance": gate.scenario.tolerance,
                "games": sum(variant["games"] for variant in variants),
                "changed": json.loads(json.dumps(gate.changes(stored))) if stored else [],
                "not_compared": not_compared(variants),
                "variants": variants,
            }
        )
    passed = all(scenario["verdict"] in ("pass", "updated") for scenario in scenarios)
    return Verdict({"format": RESULTS_FORMAT, "generator": MARK, "passed": passed, "scenarios": scenarios})


def _baseline(gate: Gate, path: Path, update: bool) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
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


def _scenarios(target: Path) -> Iterator[Path]:
    if not os.path.isdir(target):  # noqa: PTH112  # never raises
        if target.suffix.lower() != ".toml":
            raise InputError(
                f"{target}: give a scenario (.toml) or a folder of them; `sim new scenario GAME` makes one"
            )
        yield target
        return
    found = []
    for folder, inner, files in os.walk(target):
        inner[:] = [name for name in inner if not name.startswith(".")]
        found += [Path(folder, name) for name in files if name.lower().endswith(".toml") and not name.startswith(".")]
    scenarios = sorted(filter(_may_be_scenario, found))
    if not scenarios:
        raise InputError(f"{target}: this folder holds no scenario (.toml)")
    yield from scenarios


def _may_be_scenario(path: Path) -> bool:
    """Positions and other tools' files are passed over. One that cannot be read is not: it is reported."""
    with contextlib.suppress(InputError):
        keys = {key.lower() for key in parse_toml(decode(read_bytes(path)))}
        names_a_game = any(difflib.get_close_matches(key, ["game"], cutoff=0.75) for key in keys - {"name"})
        return baseline_path(path).exists() or ("seat" not in keys and (names_a_game or bool(keys & _SCENARIO_SIGNS)))
    return True
