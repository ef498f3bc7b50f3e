"""A call's options once checked, and a study's plan for them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim._engine.config import PolicySpec, VariantConfig
from sim._errors import InputError, error_context, unknown
from sim._files import with_home
from sim._input.scenario import Scenario, open_scenario, option_label
from sim._input.values import MAX_JOBS, whole_number
from sim._options import Call, Options
from sim._progress import ProgressBar
from sim._studies.context import ExecutionOptions
from sim._studies.per_game import PerGame
from sim._studies.retraining import base_table

_SCENARIO_KEYS = ("rules", "policies", "games", "seed", "fixed_seats", "precision", "orders", "day", "title")


@dataclass(frozen=True)
class Request:
    call: Call
    scenario: Scenario
    execution: ExecutionOptions
    out: Path | None
    resume: bool

    def label(self, key: str) -> str:
        return option_label(key, self.call.from_shell)

    def count(self, key: str, value: object, least: int, most: int) -> int | None:
        with error_context(self.label(key)):
            return None if value is None else whole_number(value, least, most)

    def unvaried(self) -> Request:
        if self.scenario.vary:
            self.execution.progress.warn("This plays the rules as they stand before [vary]; --set picks a variant.")
        return replace(self, scenario=replace(self.scenario, vary={}))


@dataclass(frozen=True)
class Plan:
    """`play` is called with a `StudyContext` and `arguments`, and returns a `StudyResult`."""

    request: Request
    play: Callable[..., Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    also: Sequence[PolicySpec] = ()  # further policies that it may seat
    writes: Mapping[str, Callable[[Any, Path], str]] = field(default_factory=dict)  # files of its own, from its result
    per_game: PerGame | None = None
    # The table at which a second training of `learned` is measured, given the context and the result.
    retrains: Callable[[Any, Any], VariantConfig | None] = base_table


def request(call: Call, *, without: Collection[str] = ("precision", "per_game"), **own: Any) -> Request:
    """`own` are further scenario keys that this study takes."""
    options, shell = call.options, call.from_shell
    if "per_game" in without and options.get("per_game"):
        problem = "is for run and sweep, since other studies play many sets of games; run the rules that they find"
        raise InputError(f"{option_label('per_game', shell)} {problem}")
    allowed = [name for name in Options.__annotations__ if name not in without]
    for name in options.keys() - allowed:
        raise InputError(unknown(name, allowed, "option"))
    jobs = options.get("jobs")
    with error_context(option_label("jobs", shell)):
        jobs = None if jobs is None else whole_number(jobs, 1, MAX_JOBS)
    given = {key: options.get(key) for key in _SCENARIO_KEYS} | {"from": options.get("position"), **own}
    scenario = open_scenario(call.target, given, as_flags=shell)
    progress = ProgressBar(show_bar=options.get("progress", False))
    execution = ExecutionOptions(jobs, options.get("cluster"), options.get("jit", True), progress)
    if execution.cluster is not None and (
        not execution.jit or not isinstance(execution.cluster, str) or not execution.cluster.strip()
    ):
        raise InputError("--cluster takes a Dask scheduler's address, or local, and does not go with --no-jit")
    out = options.get("out")
    if out is not None and not str(out).strip():
        raise InputError("--out is empty; give a folder")
    if options.get("resume") and out is None and not call.picks_folder:
        raise InputError("--resume needs --out: the folder of the run to go on with")
    folder = None if out is None else with_home(out)
    return Request(call, scenario, execution, folder, bool(options.get("resume")))
