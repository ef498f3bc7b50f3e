"""What every study works with: a scenario, a runner for it, and the figures of its tallies."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.cards import unread_cells
from sim._engine.compile.decisions import thinks
from sim._engine.compile.program import RUNNING, Function
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute import sheet
from sim._engine.execute.checkpoint import Checkpoint
from sim._engine.execute.coach import Coach
from sim._engine.execute.runner import PlayFault, Progress, Runner
from sim._engine.execute.sheet import ratios
from sim._engine.execute.workers import PlainPython, Threads, Workers, compiled, usable_cores
from sim._engine.faults import game_error_context
from sim._engine.python.minds import Seating
from sim._engine.python.secrets import refusal, unredealt_fields
from sim._engine.python.tables import start_table
from sim._errors import GameError, InputError
from sim._files import MARK
from sim._input.scenario import Scenario
from sim._model.about import AboutRule
from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._model.results import StudyResult
from sim._model.tally import Tally
from sim._registry import study_name
from sim._stats.intervals import TAIL
from sim._stats.measures import measures, score_spread, versus_base
from sim._studies.commands import format_axis, replay_command, replay_of
from sim._studies.cross_check import DIFFERS, first_difference
from sim._version import RESULTS_FORMAT, VERSION
from sim.kit._policy import Random, policy_about

if TYPE_CHECKING:
    from sim._engine.compile.native.machine_code import Kernel

Result = TypeVar("Result", bound=StudyResult)
_MOST_PROBED = 4  # sets of rules, in one study
_ONLY_RANDOM = "The players chose at random. For players who try to win, add --policy learned."
_WITH_OWN_PLAYERS = ("audit", "tournament", "exploit")


@dataclass(frozen=True)
class ExecutionOptions:
    """How a study is played. None of it changes the answer."""

    jobs: int | None = None
    cluster: str | None = None
    jit: bool = True
    progress: Progress = field(default_factory=Progress)


_DISABLED = "numba's compiler is switched off, by NUMBA_DISABLE_JIT or by disable_jit in .numba_config.yaml"


def _is_jit_disabled() -> bool:
    from sim._engine.compile.native.machine_code import is_jit_disabled

    return is_jit_disabled()


class StudyContext:
    def __init__(self, scenario: Scenario, execution: ExecutionOptions, also: Sequence[PolicySpec] = ()) -> None:
        self.scenario = scenario
        self.progress = execution.progress
        self.notes: list[str] = []
        self.before_play: Callable[[], None] = lambda: None
        self._execution = execution
        self._probed: list[Mapping[str, Any]] = []
        self._trained, self._expected, self._has_forecast = set[str](), 0, False
        own = dict.fromkeys(player.policy for player in (*scenario.players, *also))
        with game_error_context():
            self.build = Build(scenario.game, [policy for policy in own if policy not in scenario.game.policies])
        if self.build.has_minds:
            threads = execution.jobs or usable_cores()
            self._coach = Coach(self.build, lambda: self._kernel[0], threads, execution.progress)
            self.build.seating = self._seating
        named = [name for name in (*scenario.given_rules, *scenario.vary) if name not in scenario.parameters]
        for name in unread_cells(self.build.layout, scenario.game, named):
            self.note(f"Play does not read the column {name.rpartition('.')[2]}, so {name} changes nothing in it.")
        self.runner = Runner(self.build, self._start_workers, execution.progress)
        self.runner.when_stuck = lambda config, index: self.progress.warn(
            f"A game has gone on for seconds, perhaps in a loop that never ends: {self._to_watch(config, index)}"
        )

    @functools.cached_property
    def _kernel(self) -> tuple[Kernel, bool]:
        if _is_jit_disabled():
            raise InputError(f"search and learned need compiled play, but {_DISABLED}")
        # An audit compiles a game both without and with these players.
        name = self.scenario.game.name + " for search and learned" * self.build.has_minds
        with self.progress.aside(f"Compiling {name}; later runs start at once") as announce:
            return compiled(self.build, announce)

    def watch(self, functions: Sequence[Function]) -> ctypes.c_int64:
        """Play with a build that is never kept. Returns its word that says which of these is running, from 1."""
        if _is_jit_disabled():
            raise InputError(f"a profile needs compiled play, but {_DISABLED}")
        with self.progress.aside(f"Compiling {self.scenario.game.name} for the profile") as announce:
            kernel, _ = compiled(self.build, announce, functions)
        self.__dict__["_kernel"] = kernel, False
        address = kernel.address(RUNNING)  # none, if play calls none of them
        return ctypes.c_int64.from_address(address) if address else ctypes.c_int64()

    def of(self, scenario: Scenario) -> StudyContext:
        """A further context of the same study. `search` and `learned` slow down all who are compiled with them."""
        other = StudyContext(scenario, self._execution)
        other.notes, other.before_play, other.runner.checkpoint = self.notes, self.before_play, self.runner.checkpoint
        return other

    def seat_players(self, config: VariantConfig) -> Seating | None:
        """For one game in plain Python, where `search` and `learned` still think in compiled code."""
        if not self.build.has_minds:
            return None
        with contextlib.closing(self.progress):
            self._refuse_cheating([config])
            if self._kernel[1]:
                with contextlib.suppress(PlayFault):  # the game itself shows a fault best
                    self._cross_check(self._kernel[0], replace(config, players=(PolicySpec(Random),)))
                self.__dict__["_kernel"] = self._kernel[0], False
            return self._seating(config, self.scenario.seed)

    def _seating(self, config: VariantConfig, seed: int) -> Seating:
        self._refuse_cheating([config])
        began, seating = time.monotonic(), self._coach.seating(config, seed)
        if self.scenario.trains and (rules := repr(config.rules)) not in self._trained:
            self._trained.add(rules)
            # The first variant's time is mostly the training that all share.
            minutes = (time.monotonic() - began) * (self._expected - len(self._trained)) / 60 * (len(self._trained) > 1)
            if minutes >= 1 and not self._has_forecast:
                self._has_forecast = True
                self.progress.warn(
                    f"learned adapts to each of up to {self._expected:,} variants, which will take about"
                    f" {minutes:.0f} min. Fewer variants, or --policy learned:effort=20, would be quicker."
                )
        return seating

    def expect_variants(self, count: int) -> None:
        """So that a user can be told early if training for them all will take long."""
        self._expected = max(self._expected, count)

    def _refuse_cheating(self, configs: Sequence[VariantConfig]) -> None:
        """A rule may bring in a secret, so the first and the last variants are probed."""
        looking = [config for config in configs if any(thinks(player.policy) for player in config.players)]
        for config in [*looking[:1], *looking[-1:], *looking] if self.build.has_minds else ():
            if len(self._probed) < _MOST_PROBED and config.rules not in self._probed:
                if fields := unredealt_fields(self.scenario.game, config.rules):
                    raise GameError(refusal(self.scenario.game, fields))
                self._probed.append(config.rules)

    def _start_workers(self, first: VariantConfig) -> Workers:
        self.before_play()
        execution = self._execution
        if not execution.jit:
            return PlainPython(self.build)
        if _is_jit_disabled():
            if execution.cluster is not None:
                raise InputError(f"--cluster needs compiled play, but {_DISABLED}")
            return PlainPython(self.build)
        kernel, is_new = self._kernel
        if is_new:
            self._cross_check(kernel, first)
        if execution.cluster is not None:  # compiled here all the same, where a fault in the code is told best
            from sim._engine.execute.cluster import Cluster

            return Cluster(execution.cluster, self.build.program, execution.jobs or usable_cores(), self.progress.warn)
        return Threads(kernel.play_block, execution.jobs or usable_cores())

    def _cross_check(self, kernel: Kernel, config: VariantConfig) -> None:
        """Code that fails is not kept, so that every run says so until it is mended."""
        from sim._engine.compile.native.machine_code import keep

        index = first_difference(self.build, kernel.play_block, config, self.scenario.seed)
        if index is None:
            keep(kernel)
        else:
            self.note(f"These figures may be wrong: in game {index}, {DIFFERS}. --no-jit plays the code as written.")

    def _to_watch(self, config: VariantConfig, index: int) -> str:
        if self.scenario.in_memory:
            return f"play game {index} in plain Python, with jit=False and games={index + 1}"
        return replay_of(self.scenario, config, index)

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        try:
            yield
        except PlayFault as fault:
            raise GameError(f"{fault}\nTo watch it happen: {self._to_watch(fault.config, fault.index)}") from None
        finally:
            self.runner.close()
            self.progress.close()

    def keep_progress(self, path: Path, inputs: Mapping[str, Any], *, resume: bool) -> None:
        self.runner.checkpoint = Checkpoint(path, inputs)
        if resume:
            self.runner.checkpoint.resume()

    def note(self, message: str) -> None:
        """Something that a reader of the results should know."""
        self.notes.append(message)
        self.progress.warn(message)

    def play(self, configs: Sequence[VariantConfig], games: int, **how: Any) -> list[Tally]:
        self._refuse_cheating(configs)
        self.expect_variants(len(configs))
        tallies = self.runner.play(configs, self.scenario.seed, games, **how)
        for warning in [each for each in self.build.warnings if each not in self.notes]:
            self.note(warning)
        return tallies

    def rows(self, config: VariantConfig, games: int) -> Iterator[np.ndarray]:
        return self.runner.rows(config, self.scenario.seed, games)

    def measures(self, config: VariantConfig, tally: Tally, tail: float = TAIL) -> dict[str, Interval]:
        return measures(tally, ratios(self.build, config), tail)

    def differences(self, config: VariantConfig, base: VariantConfig, tally: Tally) -> dict[str, Interval]:
        return versus_base(tally, ratios(self.build, config), ratios(self.build, base))

    def aim(self, config: VariantConfig, tally: Tally | None = None) -> Aim:
        """With a tally, it knows the scores' spread."""
        return Aim(self.build.about, config.seats, score_spread(tally, ratios(self.build, config)) if tally else 0)

    def describe(self, config: VariantConfig) -> dict[str, Measure]:
        return sheet.measures(self.build, config)

    def measure_names(self, config: VariantConfig) -> list[str]:
        return list(self.describe(config))

    def is_share(self, config: VariantConfig, name: str) -> bool:
        return name not in self.describe(config) or self.describe(config)[name].is_share

    def check_targets(self, config: VariantConfig, name: str, targets: Sequence[float]) -> None:
        if self.is_share(config, name) and not all(0 <= target <= 1 for target in targets):
            raise InputError(f"{name} is a share; give a number from 0 to 1 (0.02 is two points)")

    @functools.cached_property
    def inputs(self) -> dict[str, Any]:
        """All that the answer depends on, by the names that a refusal to resume gives."""
        scenario, position = self.scenario, self.scenario.position
        start = position and position.table, position and position.notes, scenario.day, scenario.orders
        return {
            "the version of balance-sim": VERSION,
            "the game": scenario.game.name,
            "the game's or a policy's code": self.build.program.fingerprint,
            "the rules": {name: rule.default for name, rule in scenario.game.rules.items()} | scenario.given_rules,
            **({"the cards": self.build.about.cards.digest} if self.build.about.cards else {}),
            "the varied rules": [[name, format_axis(values)] for name, values in scenario.vary.items()],
            "the policies": [[self.build.declared.index(p.policy), p.values] for p in scenario.players],
            "the seating": scenario.fixed_seats,
            "the position or orders": hashlib.sha256(repr((*start[:3], start[3] and start[3][1])).encode()).hexdigest(),
            "the games": scenario.games,
            "the precision": scenario.precision,
            "the seed": scenario.seed,
        }

    def results(
        self,
        result_type: type[Result],
        command: str,
        sample: VariantConfig,
        players: Sequence[PolicySpec] = (),
        **answer: Any,
    ) -> Result:
        """The `answer` has the fields that `result_type` adds to those of every study."""
        return result_type(**self._common_fields(study_name(result_type), command, sample, players), **answer)

    def _common_fields(
        self, study: str, command: str, sample: VariantConfig, players: Sequence[PolicySpec]
    ) -> dict[str, Any]:
        """All that a report needs to explain the answer without the game at hand."""
        scenario, game = self.scenario, self.scenario.game
        start = start_table(self.build, sample) if scenario.position else None
        cells = {
            name: scenario.rule(name) for name in (*scenario.given_rules, *scenario.vary) if name not in game.rules
        }
        is_implied = game.policies == (Random,) and not scenario.names_policies and self.build.about.has_decisions
        if is_implied and study not in _WITH_OWN_PLAYERS and _ONLY_RANDOM not in self.notes:
            self.notes.append(_ONLY_RANDOM)
        return {
            "format": RESULTS_FORMAT,
            "generator": MARK,
            "version": VERSION,
            "study": study,
            "game": game.name,
            "title": scenario.title,
            "seed": scenario.seed,
            "policies": [player.label for player in players or scenario.players],
            "fixed_seats": scenario.fixed_seats or sample.position is not None,
            "names": start and list(start.names),
            "seats_out": [seat + 1 for seat, out in enumerate(start.out) if out] if start else [],
            "command": command,
            "replay": replay_command(scenario),
            "notes": self.notes,
            "play_seconds": round(self.runner.play_seconds, 6),
            "about": msgspec.structs.replace(
                self.build.about,
                rules=self.build.about.rules
                | {name: AboutRule(c.about, False, c.default) for name, c in cells.items()},
                policies={player.label: policy_about(player.policy) for player in players or scenario.players},
            ),
        }
