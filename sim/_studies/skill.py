"""How much does thinking pay, and how much is luck?"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from sim._engine.config import PolicySpec, VariantConfig
from sim._errors import InputError
from sim._formatting import round_up
from sim._input.catalogue import find_policies, policy_label, with_distinct_labels
from sim._input.scenario import Scenario
from sim._model.interval import Interval
from sim._model.measure import LENGTH, UNFINISHED, policy_measure
from sim._model.studies.skill import SkillResult, Step
from sim._options import Call
from sim._stats.intervals import z_for
from sim._studies.budget import STAGE_GAP, TURNS
from sim._studies.commands import command
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim._studies.request import Plan, request
from sim.kit._policy import Learned, Search, parameters

TOP_EFFORT = 256
_LOWEST_EFFORT, _GROWTH = 4, 4
_MOST_PLACED = 8
_TURNS_A_MATCH_UP = TURNS / 50  # a few seconds on two cores
_PILOT_GAMES, _FEWEST_GAMES, _MOST_GAMES = 200, 400, 20_000
# A lead of less than this part of the aim's yardstick is no step up.
_LEAD_THAT_MATTERS = 0.04


@dataclass(frozen=True)
class Climbers:
    random: PolicySpec
    searches: Sequence[PolicySpec]  # by growing effort
    placed: Sequence[PolicySpec]  # those whose place has to be found

    @property
    def everyone(self) -> tuple[PolicySpec, ...]:
        """What the study's context must be able to seat."""
        return self.random, *self.searches, *self.placed


@dataclass(frozen=True)
class Ladder:
    steps: list[Step]
    by_effort: list[Step]
    against_random: Step
    best: PolicySpec
    lead_that_matters: float


def climbers(scenario: Scenario, top_effort: int = TOP_EFFORT) -> Climbers:
    """The scenario's own policies join in, and a `learned` among them stands in for the usual one."""
    efforts = [top_effort]
    while efforts[0] // _GROWTH >= _LOWEST_EFFORT:
        efforts.insert(0, efforts[0] // _GROWTH)
    (random,) = find_policies(scenario.game, ["random"])
    searches = [PolicySpec(Search, {"effort": each}, policy_label("search", {"effort": each})) for each in efforts]
    given = list(scenario.players) if scenario.names_policies else []
    if all(player.policy is not Learned for player in given):
        given.append(PolicySpec(Learned, {}, "learned"))
    labelled = with_distinct_labels(scenario.game, [random, *searches, *given])
    random, *rest = {player.label: player for player in labelled}.values()
    if len(rest) - len(searches) > _MOST_PLACED:
        raise InputError(f"a ladder takes at most {_MOST_PLACED} policies, with learned; `sim tournament` takes more")
    return Climbers(random, rest[: len(searches)], rest[len(searches) :])


def plan(call: Call, effort: object = None) -> Plan:
    asked = request(call).unvaried()
    top = asked.count("effort", effort, _LOWEST_EFFORT, int(parameters(Search)["effort"].range[1])) or TOP_EFFORT
    players = climbers(asked.scenario, top)

    def retrains(context: StudyContext, result: SkillResult) -> VariantConfig:
        learned = next(player for player in players.placed if player.policy is Learned)
        if result.about.is_cooperative(result.players):
            return context.scenario.config(players=[learned])
        cheap = [player for player in (players.random, *players.searches) if player.cost <= learned.cost]
        return context.scenario.config(players=[learned, cheap[-1]])

    return Plan(asked, skill, {"effort": top}, also=players.everyone, retrains=retrains)


def skill(context: StudyContext, effort: int) -> SkillResult:
    scenario, players = context.scenario, climbers(context.scenario, effort)
    found = climb(context, players)
    sample = scenario.config(players=[players.random])
    return context.results(
        SkillResult,
        command("skill", scenario, *["--effort", effort] * (effort != TOP_EFFORT)),
        sample,
        players=players.everyone,
        rules=dict(sample.rules),
        games=min(step.games for step in found.steps),
        lead_that_matters=found.lead_that_matters,
        ladder=found.steps,
        by_effort=found.by_effort,
        against_random=found.against_random,
    )


def climb(context: StudyContext, players: Climbers, size: float = 1) -> Ladder:
    """The context must seat `players.everyone`. `size` scales the games, unless the scenario gives their number."""
    scenario = context.scenario
    sample = grid(scenario, [players.random])[0].config
    if not context.build.about.has_decisions:
        raise InputError(f"{scenario.game.name} has no decisions, so luck alone decides it")
    if scenario.fixed_seats or not sample.fresh:
        raise InputError("a ladder deals the seats fairly, so it takes neither fixed seats nor a position")
    matches = _Matches(context, players, size)
    order = [players.random, *players.searches]
    by_effort = [matches.step(upper, lower) for lower, upper in itertools.pairwise(order)]
    for player in players.placed:
        # From the top, so that a strong player needs one match-up. Nobody goes below random.
        below = next((at for at in range(len(order) - 1, 0, -1) if matches.step(player, order[at]).lead.mean >= 0), 0)
        order.insert(below + 1, player)
    steps = [matches.foot, *(matches.step(upper, lower) for lower, upper in itertools.pairwise(order))]
    return Ladder(steps, by_effort, matches.step(order[-1], players.random), order[-1], matches.matters)


class _Matches:
    """Plays each pair of policies once, on games of its own."""

    def __init__(self, context: StudyContext, players: Climbers, size: float) -> None:
        self._context, self._size = context, size
        self._played: dict[tuple[str, str], tuple[Step, Step]] = {}
        table = context.scenario.config(players=[players.random])
        context.progress.stage("Sizing the study")
        (pilot,) = context.play([table], min(_PILOT_GAMES, context.scenario.games or _PILOT_GAMES))
        self._length = context.measures(table, pilot)[LENGTH].mean
        games = self._games([table])
        (tally,) = context.play([table], games, first=STAGE_GAP)
        self._aim = context.aim(table, tally)
        self.matters = _LEAD_THAT_MATTERS * self._aim.yardstick
        most_match_ups = len(players.searches) + len(players.placed) * len(players.everyone) + 1
        self._z = z_for(0.05 / most_match_ups)
        found = context.measures(table, tally)
        self.foot = self._step(players.random, players.random, games, found, 0, found[self._aim.of_policy(0)], None)

    def _games(self, tables: Sequence[VariantConfig]) -> int:
        """By the length of the games that were played last, as better players may end them sooner or later."""
        turns = sum((self._length * table.seats + 4) * table.cost for table in tables)
        usual = min(_MOST_GAMES, max(_FEWEST_GAMES, _TURNS_A_MATCH_UP / turns))
        return self._context.scenario.games or round_up(max(2, usual * self._size))

    def step(self, upper: PolicySpec, lower: PolicySpec) -> Step:
        key = upper.label, lower.label
        if key not in self._played:
            # A lone player among others is another table than its reverse, unless there are only two.
            is_symmetric = self._aim.is_cooperative or self._aim.seats == 2
            if is_symmetric and key[::-1] in self._played:
                return self._played[key[::-1]][1]
            self._played[key] = self._play(upper, lower)
        return self._played[key][0]

    def _play(self, upper: PolicySpec, lower: PolicySpec) -> tuple[Step, Step]:
        """The match-up as each side sees it."""
        context, aim = self._context, self._aim
        lineups = [[upper], [lower]] if aim.is_cooperative else [[upper, lower]]
        tables = [context.scenario.config(players=lineup) for lineup in lineups]
        games, base = self._games(tables), tables[1] if aim.is_cooperative else None
        context.progress.stage(f"Playing {upper.label} against {lower.label}", games * len(tables))
        tallies = context.play(tables, games, first=(2 + len(self._played)) * STAGE_GAP, base=base)
        own, other = (context.measures(tables[at], tallies[at]) for at in (0, -1))
        self._length, entry = own[LENGTH].mean, 0 if base else 1
        figure, rival = own[aim.of_policy(0)], other[aim.of_policy(entry)]
        lead = context.differences(tables[0], base, tallies[0])[aim.of_policy(0)] if base else figure.apart_from(rival)
        return (
            self._step(upper, lower, games, own, 0, rival, lead),
            self._step(lower, upper, games, other, entry, figure, lead.times(-1)),
        )

    def _step(
        self,
        player: PolicySpec,
        against: PolicySpec,
        games: int,
        found: dict[str, Interval],
        entry: int,
        rival: Interval,
        lead: Interval | None,
    ) -> Step:
        lead = lead or Interval(0.0, 0.0, 0.0)
        return Step(
            policy=player.label,
            against=against.label,
            games=games,
            win=found[policy_measure(entry)],
            score=found[self._aim.of_policy(entry)] if self._aim.is_score else None,
            rival=rival,
            lead=lead,
            is_better=lead.mean > max(self.matters, self._z * lead.error),
            unfinished=found[UNFINISHED].mean,
        )
