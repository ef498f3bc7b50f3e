"""Gets each variant's unscripted players ready: from memory, from the disk cache, or by training.

One player is trained on the game's own rules. Every variant's player, the base's too, is that one after further
training on the variant's rules. So a variant has the same player in every study, and none is favoured.
"""

from __future__ import annotations

import copy
import functools
import hashlib
import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sim._engine.compile.build import Build, thinking_program
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute import training
from sim._engine.execute.runner import Progress
from sim._engine.execute.task import PlayFailed, Task, TaskResult
from sim._engine.execute.training.boards import doubtful_inputs
from sim._engine.execute.training.lessons import COPIES, Lessons
from sim._engine.execute.training.weights import Pupil, View, new_pupil
from sim._engine.execute.workers import POLL_SECONDS, Threads, interruptibly
from sim._engine.faults import describe, game_error_context
from sim._engine.python.minds import Brain, Seating, Shape, shape_of, thinking_kernel
from sim._engine.python.replay import play_plainly
from sim._engine.python.tables import start_table
from sim._engine.thinking.records import LEARNED, SEARCH
from sim._errors import GameError
from sim.kit._luck import mix, wrap
from sim.kit._policy import Learned, Random, Search, parameters

if TYPE_CHECKING:
    from sim._engine.compile.native.machine_code import Kernel

# Training grows with the net, up to a limit of work or of games. The most takes up to two minutes on two cores.
WORK = 60_000_000
MOST_WORK = 22_000_000_000
MOST_GAMES = 500_000
ADAPTATION = 1 / 8
_KEPT = 64  # players, in memory


class Coach:
    def __init__(self, build: Build, kernel: Callable[[], Kernel], threads: int, progress: Progress) -> None:
        self._build, self._kernel, self._threads, self._progress = build, kernel, min(threads, COPIES), progress
        self._pupils: dict[str, Pupil] = {}

    @functools.cached_property
    def _shape(self) -> Shape:
        self._kernel()
        with self._progress.aside("Compiling the players that need no script, once for all games") as announce:
            from sim._engine.compile.native.machine_code import load

            if load(thinking_program()) is None:
                announce()
            interruptibly(thinking_kernel)
        return shape_of(self._build)

    def seating(self, config: VariantConfig, seed: int) -> Seating:
        school = replace(config, rules=config.trained_on or config.rules)
        brains = [self._brain(player, school, wrap(seed)) for player in config.players]
        for entry, player in enumerate(config.players):
            if player.policy is Learned and _value(player, "adapts"):
                brains[entry] = self._adapted_to_table(entry, brains, config, wrap(seed))
        return Seating(self._shape, config.seats, brains, habits=config.habits, counts_choices=config.counts_choices)

    def _brain(self, player: PolicySpec, config: VariantConfig, seed: int) -> Brain:
        if player.policy is Search:
            return Brain(SEARCH, _value(player, "effort"))
        return Brain(LEARNED, 0, self._pupil(player, config, seed).network) if player.policy is Learned else Brain()

    def _pupil(self, player: PolicySpec, config: VariantConfig, seed: int) -> Pupil:
        seed, effort = mix(mix(seed) + _value(player, "seed")), _value(player, "effort") / 100
        own = VariantConfig(self._build.game._full_rules({}), (player,))
        key = (seed, effort, self._start(own))

        def parent() -> Pupil:
            return self._cached(key, lambda: self._train(own, seed, effort))

        def adapted() -> Pupil:
            share = ADAPTATION * (1 if config.seats == own.seats else 3)
            return self._adapt(parent(), config, mix(seed + 1), effort * share)

        return self._cached((*key, self._start(config)), adapted)

    def _adapted_to_table(self, entry: int, brains: Sequence[Brain], config: VariantConfig, seed: int) -> Brain:
        player = config.players[entry]
        table = VariantConfig(config.rules, config.players, config.fixed_seats or config.position is not None)
        table = replace(table, habits=config.habits if config.shows_habits else {})

        def adapted() -> Pupil:
            pupil = self._pupil(player, config, seed)
            work = _full_work(pupil) * _value(player, "effort") / 100 / 2
            seated = [None if at == entry else brain for at, brain in enumerate(brains)]
            label = "Training a player against this table"
            return self._attend(
                config,
                mix(seed + 2),
                label,
                lambda: work,
                lambda lessons: lessons.teach(pupil, work, (0.3, 1), (table, seated)),
            )

        with game_error_context():
            start = start_table(self._build, table)._memory.words.tobytes()
        key = (seed, entry, table.fixed_seats, self._build.program.fingerprint, start, *table.habits.items())
        return Brain(LEARNED, 0, self._cached(key, adapted).network)

    def _train(self, config: VariantConfig, seed: int, effort: float) -> Pupil:
        """An eighth to begin, then a match for each way to widen the player's view, and the rest for the winner."""
        work = 0.0

        def course(lessons: Lessons) -> Pupil:
            nonlocal work
            first = new_pupil(self._build, lessons.survey(None, None), config.seats, View(), seed, None)
            work = _full_work(first) * effort
            first = lessons.teach(first, work / 8, (0, 0.15))
            survey = lessons.survey(first, first.survey)

            def candidate(view: View) -> Pupil:
                pupil = new_pupil(self._build, survey, config.seats, view, seed, first)
                return lessons.teach(pupil, work / 10, (0.15, 0.3))

            best, left = candidate(View()), work * (1 - 1 / 8 - 1 / 10)
            has_doubts = bool(doubtful_inputs(self._build, survey, config.seats))
            for widening in ["reads_all"] * has_doubts + ["knows_seat"] * (config.seats > 1):
                challenger = candidate(replace(best.view, **{widening: True}))
                best = challenger if lessons.is_clearly_better(challenger, best, work / 20) else best
                left -= work / 10 + work / 20
            return lessons.teach(best, left, (0.3, 0.95))

        return self._attend(config, seed, f"Training a player for {self._build.game.name}", lambda: work, course)

    def _adapt(self, parent: Pupil, config: VariantConfig, seed: int, share: float) -> Pupil:
        work = _full_work(parent) * share

        def course(lessons: Lessons) -> Pupil:
            pupil = parent
            for is_skilled in (False, True):
                survey = lessons.survey(pupil if is_skilled else None, pupil.survey)
                pupil = new_pupil(self._build, survey, config.seats, parent.view, seed, pupil)
            return lessons.teach(pupil, work, (0.7, 1))

        return self._attend(config, seed, "Adapting it to these rules", lambda: work, course)

    def _attend(
        self,
        config: VariantConfig,
        seed: int,
        label: str,
        work: Callable[[], float],
        course: Callable[[Lessons], Pupil],
    ) -> Pupil:
        shape, threads, done = self._shape, Threads(self._kernel().play_block, self._threads), 0

        def play(tasks: Sequence[Task]) -> list[TaskResult]:
            futures = [threads.submit(task) for task in tasks]
            while wait(futures, POLL_SECONDS).not_done:
                pass
            try:
                return [future.result() for future in futures]
            except PlayFailed as failed:
                raise self._fault(failed, lessons.random_play, seed) from None

        def advance(more: int) -> None:
            nonlocal done
            done += more
            show(done / work())

        lessons = Lessons(self._build, shape, config, seed, play, advance)
        try:
            with self._progress.side_task(label) as show, game_error_context():
                return course(lessons)
        finally:
            threads.close()

    def _fault(self, failed: PlayFailed, random_play: VariantConfig, seed: int) -> GameError:
        """Most faults show in the first games, which are random and so can be played again for a traceback."""
        try:
            play_plainly(self._build, random_play, seed, failed.index)
        except Exception as error:
            return GameError(f"{describe(error)}\nThis happened in random play, which training begins with.")
        return GameError(
            f"play failed while a player was being trained ({failed.error}). `sim verify`, or more games with"
            " --policy random, should show where; if not, check that redeal leaves a table that play can reach."
        )

    def _start(self, config: VariantConfig) -> bytes:
        """The rules, and all that `prepare` made of them."""
        with game_error_context():
            words = start_table(self._build, VariantConfig(config.rules, (PolicySpec(Random),)))._memory.words
        texts = repr(sorted((name, value) for name, value in config.rules.items() if isinstance(value, str)))
        return words[: self._build.layout.table.slots["_seats"].at].tobytes() + texts.encode()

    @functools.cached_property
    def _identity(self) -> tuple[str, bool]:
        """Of the rules' code and the trainer's, and whether it can be relied on. An edit to a policy keeps it."""
        game = copy.copy(self._build.game)
        game.policies = (Random,)
        program = Build(game, [Learned]).program
        sources = [Path(__file__), *sorted(Path(training.__file__).parent.glob("*.py"))]
        trainer = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
        questions = [question.sealed for question in self._build.questions.values()]
        secrets = [getattr(kept, "hidden", None) for kept in game.state.values()]
        return repr(
            (program.fingerprint, thinking_program().fingerprint, trainer, questions, secrets)
        ), program.is_cacheable

    def _cached(self, key: object, train: Callable[[], Pupil]) -> Pupil:
        from sim._engine.compile.native import cache

        identity, is_cacheable = self._identity
        name = hashlib.sha256(f"{identity}{key!r}".encode()).hexdigest()[:32]
        pupil = self._pupils.pop(name, None)
        if pupil is None:
            path = cache.cache_file(name, ".kernel-player")
            stored = cache.read(path) if is_cacheable else None
            pupil = pickle.loads(stored).copy() if stored else train()
            if is_cacheable and not stored:
                cache.write(path, pickle.dumps(pupil))
        self._pupils[name] = pupil
        if len(self._pupils) > _KEPT:
            del self._pupils[next(iter(self._pupils))]
        return pupil


def _value(player: PolicySpec, name: str) -> int:
    return player.values.get(name, parameters(player.policy)[name].default)


def _full_work(pupil: Pupil) -> float:
    return min(MOST_WORK, WORK * round(len(pupil.keys) ** (2 / 3)), MOST_GAMES * pupil.survey.work_a_game)
