"""The games that a player is trained on. They are counted in work, not seconds, so a seed always gives one player."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute.runner import flags_of
from sim._engine.execute.sheet import plan_sheet, ratios
from sim._engine.execute.task import Task, TaskResult
from sim._engine.execute.training.inputs import Survey, new_census, survey
from sim._engine.execute.training.weights import Pupil
from sim._engine.python.minds import Brain, Network, Seating, Shape
from sim._engine.python.tables import start_table
from sim._engine.thinking.records import LEARNED
from sim._model.aim import Aim
from sim.kit._policy import Learned, Random

# Each copy of the weights learns by itself for a round, and then they are averaged. So two threads can train, and
# the result does not depend on whether there are two.
COPIES = 2
AVERAGED = 0.3  # the last part of a lesson, whose weights are averaged to even out their noise
ROUND_WORK = 12_000_000
CENSUS_WORK = 15_000_000
MOST_CENSUS_GAMES = 4000

# Each goes from its first value to its second in the course of training. `records.Model` says what they are.
RATE = (0.35, 0.001)
NOISE = (0.01, 0.001)
SLIPS = (0.05, 0.005)  # with many more, a plan that takes long to pay, as in a deck-builder, is never learnt
TEMPERATURE = (0.3, 0.1)
TABLE_TEMPERATURE = 0.2  # times that: against rivals who do not learn, there is no need to mix
SETTINGS = {"trace": 0.65, "focus": 0.2}
# Without it, a game with no luck would be played the same way every time.
NOISE_WITHOUT_LUCK = 0.02


class Lessons:
    """Under one set of rules. `play` does tasks, and `advance` is told of work done."""

    def __init__(
        self,
        build: Build,
        shape: Shape,
        config: VariantConfig,
        seed: int,
        play: Callable[[Sequence[Task]], list[TaskResult]],
        advance: Callable[[int], None],
    ) -> None:
        self._build, self._shape, self._seed, self._play, self._advance = build, shape, seed, play, advance
        self._self_play = VariantConfig(config.rules, (PolicySpec(Learned),))
        self._played = 0
        self._work_a_game = math.inf
        self.random_play = VariantConfig(config.rules, (PolicySpec(Random),))

    def _template(self, config: VariantConfig) -> Task:
        starts = start_table(self._build, config)._memory.words[None]
        sheet, flags = plan_sheet(self._build, [config], paired=False), np.array([flags_of(config, False)])
        return Task(sheet, starts, flags, config.rules[self._build.game._limit_rule], self._seed, 0, 0)

    def _next(self, template: Task, games: int, brains: Sequence[Brain], **seating: object) -> Task:
        self._played += games
        seated = Seating(self._shape, self._self_play.seats, brains, **seating)  # type: ignore[arg-type]
        return replace(template, first=self._played - games, games=games, seatings=[seated])

    def survey(self, pupil: Pupil | None, earlier: Survey | None) -> Survey:
        """Of random play, or of the pupil's."""
        template, census = self._template(self._self_play if pupil else self.random_play), new_census(self._build)
        brains = [Brain(LEARNED, 0, pupil.copy(slips=SLIPS[0], noise=NOISE[0]).network) if pupil else Brain()]
        games = work = 0
        while work < CENSUS_WORK and games < MOST_CENSUS_GAMES:
            more = min(max(1, games), MOST_CENSUS_GAMES - games)
            work += self._play([self._next(template, more, brains, census=census)])[0].work
            games += more
        found = survey(self._build, census, template.starts[0], self._self_play.seats, earlier)
        return replace(found, work_a_game=earlier.work_a_game if earlier else work / games)

    def teach(
        self,
        pupil: Pupil,
        work: float,
        stage: tuple[float, float],
        table: tuple[VariantConfig, Sequence[Brain | None]] | None = None,
    ) -> Pupil:
        """`stage` is its part of a whole training. At a `table`, the pupil plays where a brain is None."""
        config, brains = table or (self._self_play, [None])
        template, done = self._template(config), 0
        copies = [pupil.copy(**SETTINGS) for _ in range(COPIES)]
        mean, averaged = copies[0].network.arrays["weights"].copy(), 0
        while done < work:
            progress = stage[0] + (stage[1] - stage[0]) * done / work
            games = max(1, int(min(ROUND_WORK, work / 16) / self._work_a_game))
            tasks, schedule = [], _schedule(progress)
            schedule["temperature"] *= TABLE_TEMPERATURE if table else 1
            for copy in copies:
                learner = Network({**copy.network.numbers, **schedule}, copy.network.arrays)
                seated = [brain or Brain(LEARNED, 0, learner) for brain in brains]
                tasks.append(self._next(template, games, seated, learner=learner, habits=config.habits))
            spent = sum(result.work for result in self._play(tasks))
            for name in ("weights", "squares"):
                first, *others = (copy.network.arrays[name] for copy in copies)
                for other in others:
                    first += other
                first *= np.float32(1 / COPIES)
                for other in others:
                    other[:] = first
            self._work_a_game = max(spent / (COPIES * games), self._work_a_game / 8 if games > 1 else 0)
            self._advance(int(min(spent, work - done)))
            done += spent
            if done > work * (1 - AVERAGED):
                averaged += 1
                mean += (copies[0].network.arrays["weights"] - mean) * np.float32(1 / averaged)
        copies[0].network.arrays["weights"][:] = mean
        return copies[0].copy(noise=0.0 if pupil.survey.has_luck else NOISE_WITHOUT_LUCK, slips=0.0)

    def is_clearly_better(self, one: Pupil, other: Pupil, work: float) -> bool:
        """`one` in a single seat among copies of `other`, against `other` there, on the same dice."""
        config = replace(self._self_play, players=(PolicySpec(Learned), PolicySpec(Learned)))
        template, games = self._template(config), min(50_000, max(20, int(work / 2 / self._work_a_game)))
        rival = Brain(LEARNED, 0, other.network)
        aim = Aim(self._build.about, config.seats)
        task = self._next(template, games, [rival, rival])
        challenger = Brain(LEARNED, 0, one.network)
        seating = replace(task.seatings[0], brains=[challenger, challenger if aim.is_cooperative else rival])
        tallies = [result.tallies[0] for result in self._play([replace(task, seatings=[seating]), task])]
        column = ratios(self._build, config)[aim.of_policy(0)].numerator
        means = [tally.product(column) / games for tally in tallies]
        variance = sum(
            tally.product(column, column) / games - mean**2 for tally, mean in zip(tallies, means, strict=True)
        )
        self._advance(int(work))
        return means[0] - means[1] > 3 * math.sqrt(max(0, variance) / games)


def _schedule(progress: float) -> dict[str, float]:
    """Slips fall quickly at first, which leaves most of the time for fine work."""
    ranges = {"rate": (RATE, 1), "noise": (NOISE, 1), "slips": (SLIPS, 4), "temperature": (TEMPERATURE, 1)}
    return {
        name: last + (first - last) * math.prod([1 - progress] * power)
        for name, ((first, last), power) in ranges.items()
    }
