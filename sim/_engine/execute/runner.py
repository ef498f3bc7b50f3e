"""Plays a range of games under many variants: cuts it into tasks, keeps the workers busy and merges the tallies."""

from __future__ import annotations

import hashlib
import heapq
import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.diagnosis import arithmetic_in_compiled_play, unseen_in_plain_python
from sim._engine.config import VariantConfig
from sim._engine.execute.checkpoint import Checkpoint, defer_signals
from sim._engine.execute.sheet import plan_sheet
from sim._engine.execute.task import PlayFailed, Task, TaskResult
from sim._engine.execute.workers import POLL_SECONDS, PlainPython, Workers
from sim._engine.faults import describe, game_error_context
from sim._engine.kernel.exact import MAX_BLOCK
from sim._engine.kernel.records import IN_DETAIL
from sim._engine.python.replay import play_plainly
from sim._engine.python.tables import start_table
from sim._errors import GameError
from sim._model.outcome import Outcome
from sim._model.tally import Tally
from sim.kit._luck import wrap

Given = TypeVar("Given")
Result = TypeVar("Result")

# A task plays this many variants on the same games. Each such group plays the base again, so more is less waste.
GROUP_SIZE = 24
_FIRST_TASK_GAMES = 4
_STUCK_SECONDS = 5
_MOST_ROW_VALUES = 2**18  # in one task


class Progress:
    """Is told how a study is getting on. This one keeps quiet."""

    def stage(self, label: str, games: int | None = None) -> None:
        """Work of a new kind begins: this many games, if that is known."""

    def advance(self, games: int) -> None: ...

    @contextmanager
    def aside(self, label: str) -> Iterator[Callable[[], None]]:
        """Round other work that may prove long. Call what it yields once it does."""
        yield lambda: None

    @contextmanager
    def side_task(self, label: str) -> Iterator[Callable[[float], None]]:
        """Round long work that is not the study's games. Call what it yields with the share that is done."""
        yield lambda share: None

    def warn(self, message: str) -> None: ...

    def close(self) -> None: ...


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during play, with each variant's games so far."""

    def __init__(self, tallies: list[Tally]) -> None:
        super().__init__()
        self.tallies = tallies


class PlayFault(GameError):
    """A fault in game `index` of `setup`."""

    def __init__(self, message: str, config: VariantConfig, index: int) -> None:
        super().__init__(message)
        self.config, self.index = config, index


@dataclass
class _Group:
    """Variants that are played together. Their tallies always cover an unbroken run of games from the first."""

    configs: list[VariantConfig]
    template: Task
    tallies: list[Tally]
    sent: int = 0
    task_games: int = _FIRST_TASK_GAMES
    rows: list[np.ndarray] = field(default_factory=list)  # in order, and not yet passed on
    early: dict[int, TaskResult] = field(default_factory=dict)

    def next_task(self, workers: int) -> Task:
        left = self.template.games - self.sent
        # Tasks shrink towards the end, so that all workers finish together.
        games = min(left, self.task_games, max(self.task_games // 16, left // (2 * workers), 1))
        self.sent += games
        return replace(self.template, first=self.template.first + self.sent - games, games=games)

    def take(self, task: Task, done: TaskResult, seconds: float) -> None:
        most = max(1, _MOST_ROW_VALUES // task.sheet.columns) if task.keeps_rows else MAX_BLOCK
        fitting = int(task.games * seconds / max(done.seconds, 1e-6))
        self.task_games = max(1, min(fitting, 32 * task.games, most))
        self.early[task.first - self.template.first] = done
        while ready := self.early.pop(self.tallies[0].games, None):
            for tally, later in zip(self.tallies, ready.tallies, strict=True):
                tally.add(later)
            self.rows += [ready.rows[0]] if task.keeps_rows else []


def flags_of(config: VariantConfig, is_base: bool) -> list[int]:
    return [config.shuffle_seats, config.fresh, Outcome(config.seats).win_unit, is_base, config.in_detail]


class Runner:
    """Totals are exact whole numbers, so nothing in them depends on the workers or on how tasks were cut."""

    def __init__(self, build: Build, start_workers: Callable[[VariantConfig], Workers], progress: Progress) -> None:
        """`hire` is called when there is first something to play, with that variant."""
        self.build = build
        self.progress = progress
        self.play_seconds = 0.0
        self.checkpoint = Checkpoint()
        # Told once of a game that has not ended for seconds.
        self.when_stuck: Callable[[VariantConfig, int], None] = lambda config, index: None
        self._start_workers = start_workers
        self._workers: Workers | None = None

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def play(
        self,
        configs: Sequence[VariantConfig],
        seed: int,
        games: int,
        *,
        first: int = 0,
        base: VariantConfig | None = None,
        shaped_for: Sequence[VariantConfig] = (),
    ) -> list[Tally]:
        """A tally for each setup, paired with `base` if given. Tallies add up if `shaped_for` covered both calls."""
        groups = self._groups(configs, wrap(seed), first, games, base, shaped_for)
        tallies = [tally for group in groups for tally in group.tallies]
        self.checkpoint.begin(self._key(groups), tallies)
        for group in groups:
            group.sent = group.tallies[0].games
        self.progress.advance(sum(tally.games for tally in tallies))
        try:
            if any(group.sent < games for group in groups):
                for _ in self._drive(groups, seed):
                    pass
        except KeyboardInterrupt:
            raise Interrupted(tallies) from None
        return tallies

    def rows(self, config: VariantConfig, seed: int, games: int) -> Iterator[np.ndarray]:
        """The sheet of every game, in order, as pieces of [column, game]. Play waits while they are being used."""
        (group,) = self._groups([config], wrap(seed), 0, games, None, ())
        group.template = replace(group.template, keeps_rows=True)
        for _ in self._drive([group], seed):
            yield from group.rows
            group.rows.clear()

    def _groups(
        self,
        configs: Sequence[VariantConfig],
        seed: int,
        first: int,
        games: int,
        base: VariantConfig | None,
        others: Sequence[VariantConfig],
    ) -> list[_Group]:
        lead = [base] if base else []
        sheet = plan_sheet(self.build, [*lead, *configs, *others], paired=base is not None)
        with game_error_context():
            starts = [start_table(self.build, config)._memory.words for config in [*lead, *configs]]
        groups = []
        for at in range(0, len(configs), GROUP_SIZE):
            members = [*lead, *configs[at : at + GROUP_SIZE]]
            words = np.array(starts[: len(lead)] + starts[len(lead) + at : len(lead) + at + GROUP_SIZE])
            is_base = [row > 0 and config == base for row, config in enumerate(members)]
            variant_flags = np.array([flags_of(*each) for each in zip(members, is_base, strict=True)])
            if base:  # it is played in its first row, whose details then stand for the variant that equals it
                variant_flags[0, IN_DETAIL] = variant_flags[is_base, IN_DETAIL].any()
            most_rounds = max(config.rules[self.build.game._limit_rule] for config in members)
            template = Task(sheet, words, variant_flags, most_rounds, seed, first, games)
            if self.build.has_minds:
                template = replace(template, seatings=[self.build.seating(config, seed) for config in members])
            groups.append(_Group(members, template, [Tally() for _ in members[len(lead) :]]))
        return groups

    @staticmethod
    def _key(groups: Sequence[_Group]) -> str:
        digest = hashlib.sha256()
        for task in (group.template for group in groups):
            digest.update(repr((task.sheet, task.seed, task.first, task.games)).encode())
            digest.update(task.starts.tobytes() + task.variant_flags.tobytes())
        return digest.hexdigest()[:16]

    def _drive(self, groups: list[_Group], seed: int) -> Iterator[None]:
        """Plays the groups' games, with a pause each time that results may have come in."""
        workers = self._workers = self._workers or self._start_workers(
            groups[0].configs[groups[0].template.sheet.paired]
        )
        # The group that is furthest behind goes next, so that an interrupted sweep has games of every variant.
        waiting = sorted((group.sent, at) for at, group in enumerate(groups) if group.sent < group.template.games)
        flying: dict[Future[TaskResult], tuple[_Group, Task]] = {}
        began = time.perf_counter()
        patience = _STUCK_SECONDS * max(1, *(config.cost / 10 for group in groups for config in group.configs))
        look_at = began + patience
        seen: dict[Future[TaskResult], tuple[int, int]] = {}
        try:
            while waiting or flying:
                # Results that wait for a slow task count too, so that memory stays bounded.
                held = max((len(group.early) for group, _ in flying.values()), default=0)
                width = workers.width
                while waiting and len(flying) < 2 * width and held < 32 * width:
                    at = heapq.heappop(waiting)[1]
                    group, task = groups[at], groups[at].next_task(width)
                    if group.sent < group.template.games:
                        heapq.heappush(waiting, (group.sent, at))
                    flying[self._attempt(workers.submit, task, group, seed)] = group, task
                for future in wait(flying, POLL_SECONDS, FIRST_COMPLETED).done:
                    group, task = flying.pop(future)
                    done = self._attempt(Future.result, future, group, seed)
                    with defer_signals():
                        group.take(task, done, workers.task_seconds)
                    self.progress.advance(task.games * len(group.tallies))
                if time.perf_counter() > look_at:
                    earlier, seen = seen, {future: place for future in flying if (place := workers.playing(future))}
                    look_at = time.perf_counter() + patience
                    for future, (row, index) in list(seen.items() & earlier.items())[:1]:
                        look_at = math.inf
                        self.when_stuck(flying[future][0].configs[row], index)
                self.checkpoint.save_now_and_then()
                yield
        finally:
            self.play_seconds += time.perf_counter() - began

    def _attempt(self, step: Callable[[Given], Result], given: Given, group: _Group, seed: int) -> Result:
        """Compiled code has no traceback, so a game that failed is played again in plain Python for one."""
        try:
            return step(given)
        except PlayFailed as failed:
            config, message = group.configs[failed.variant], failed.error
            if isinstance(self._workers, PlainPython) and failed.__cause__:
                message = describe(failed.__cause__)
            elif failed.arithmetic and (placed := arithmetic_in_compiled_play(self.build.program, *failed.arithmetic)):
                message = placed
            else:
                try:
                    play_plainly(self.build, config, seed, failed.index)
                except Exception as error:
                    message = describe(error)
                else:
                    message = unseen_in_plain_python(message, self.build.program)
            raise PlayFault(message, config, failed.index) from None
