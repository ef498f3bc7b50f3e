"""Which policy is strongest?"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean, mean
from typing import Any

from sim._engine.config import PolicySpec, VariantConfig
from sim._errors import InputError
from sim._input.catalogue import find_policies, with_distinct_labels
from sim._input.scenario import Scenario
from sim._model.aim import Aim
from sim._model.interval import Z95, Interval
from sim._model.measure import UNFINISHED, policy_measure
from sim._model.studies.tournament import HALF_TABLE, NEWCOMER, MatchUp, Ranked, Standing, TournamentResult
from sim._options import Call
from sim._stats.intervals import z_for
from sim._studies.budget import STAGE_GAP, affordable_games
from sim._studies.commands import command
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim._studies.request import Plan, request
from sim.kit._policy import Learned, Random, policy_about

MAX_ENTRANTS = 24
# A lead of less than this part of the aim's yardstick is no win.
_LEAD_THAT_MATTERS = 0.02
Table = tuple[int, int, int]  # the policy that is measured, its rival, and the seats of the rival


def plan(call: Call) -> Plan:
    asked = request(call).unvaried()
    return Plan(asked, tournament, also=_unscripted(asked.scenario), retrains=_learned_against_the_best)


def _unscripted(scenario: Scenario) -> tuple[PolicySpec, ...]:
    """Those that stand in for the policies of a game that has none."""
    given = [player for player in scenario.players if scenario.names_policies]
    if scenario.game.policies != (Random,) or len({player.label for player in given}) >= 2:
        return ()
    wanted = find_policies(scenario.game, ["search", "learned"])
    return tuple(each for each in wanted if all(each.policy is not player.policy for player in given))


def _learned_against_the_best(context: StudyContext, result: TournamentResult) -> VariantConfig | None:
    by_label = {player.label: player for player in _entrants(context)}
    ranked = [by_label[each.policy] for each in result.ranking]
    for learned in (player for player in ranked if player.policy is Learned):
        rival = next(player for player in ranked if player is not learned)
        is_alone = result.about.is_cooperative(result.players)
        return context.scenario.config(players=[learned] if is_alone else [learned, rival])
    return None


def tournament(context: StudyContext) -> TournamentResult:
    scenario = context.scenario
    sample = grid(scenario, scenario.players[:1])[0].config
    entrants = _entrants(context)
    if scenario.fixed_seats or not sample.fresh:
        raise InputError("a tournament deals the seats fairly, so it takes neither fixed seats nor a position")
    played = _Tables(context, entrants, context.aim(sample))
    aim, everyone = played.aim, range(len(entrants))
    others = [[b for b in everyone if b != a] for a in everyone]
    z, matters = z_for(0.05 / sum(map(len, others))), _LEAD_THAT_MATTERS * aim.yardstick

    def lead(a: int, b: int) -> Interval:
        own, other = (played.figure(HALF_TABLE, *pair, aim.of_policy) for pair in ((a, b), (b, a)))
        mean, half_width = own.mean - other.mean, Z95 * math.hypot(own.error, other.error)
        found = Interval(mean, mean - half_width, mean + half_width)
        return found if aim.is_score else found.clipped(-1.0, 1.0)

    def beats(a: int, b: int) -> bool:
        return lead(a, b).mean > max(z * lead(a, b).error, matters)

    def figures(a: int, rivals: Sequence[int]) -> dict[str, Any]:
        keys = {"win": (HALF_TABLE, policy_measure), "as_newcomer": (NEWCOMER, policy_measure)}
        if aim.is_score:
            keys |= {"score": (HALF_TABLE, aim.of_policy), "score_as_newcomer": (NEWCOMER, aim.of_policy)}
        return {"policy": entrants[a].label} | {
            key: played.average(form, a, rivals, of) for key, (form, of) in keys.items()
        }

    def merit(a: int) -> tuple[int, float]:
        # A score has no limit, so what is taken from one weak rival could outweigh losing to all the others.
        beaten = sum(beats(a, b) for b in others[a]) if aim.is_score else 0
        return -beaten, -Standing(**figures(a, others[a])).in_format(HALF_TABLE).mean

    order = sorted(everyone, key=merit)
    ranking = [
        Ranked(
            **figures(a, others[a]),
            about=policy_about(entrants[a].policy),
            beats=[entrants[b].label for b in order if b != a and beats(a, b)],
            own_table=None if aim.splits_one_win else played.measures[a, a, 0][aim.of_policy(0)],
        )
        for a in order
    ]
    match_ups = [
        MatchUp(**figures(a, [b]), against=entrants[b].label, lead=lead(a, b), unfinished=played.unfinished(a, b))
        for a, b in itertools.permutations(order, 2)
    ]
    return context.results(
        TournamentResult,
        command("tournament", scenario),
        sample,
        players=entrants,
        rules=dict(sample.rules),
        games=played.games,
        fair=played.fair,
        lead_that_matters=matters,
        ranking=ranking,
        match_ups=match_ups,
    )


class _Tables:
    """Plays every table that the match-ups need. The policy that is measured fills the last seats."""

    def __init__(self, context: StudyContext, entrants: Sequence[PolicySpec], aim: Aim) -> None:
        self.aim, everyone = aim, range(len(entrants))
        pairs = list(itertools.permutations(everyone, 2))
        keys = [key for form in (HALF_TABLE, NEWCOMER) for a, b in pairs for key in self._keys(form, a, b)]
        keys += [] if aim.splits_one_win else [(a, a, 0) for a in everyone]
        configs = {
            (a, b, rivals): context.scenario.config(players=[*[entrants[b]] * rivals, entrants[a]])
            for a, b, rivals in keys
        }
        self.games = affordable_games(context, list(configs.values()), len(configs))
        context.progress.stage("Playing the match-ups", self.games * len(configs))
        self.measures: dict[Table, dict[str, Interval]] = {}
        spreads = []
        for rival in everyone:
            # Each rival is met on other games, so that the errors of a policy's match-ups add simply.
            column = {key: config for key, config in configs.items() if key[1] == rival}
            tallies = context.play(list(column.values()), self.games, first=rival * STAGE_GAP)
            for (key, config), tally in zip(column.items(), tallies, strict=True):
                self.measures[key] = context.measures(config, tally)
                spreads.append(context.aim(config, tally).spread)
        self.aim = replace(aim, spread=fmean(spreads))
        self.fair = mean(aim.fair({name: f.mean for name, f in each.items()}) for each in self.measures.values())

    def _keys(self, form: str, a: int, b: int) -> list[Table]:
        seats = self.aim.seats
        if seats == 1 or (self.aim.is_cooperative and form == HALF_TABLE):
            return [(a, a, 0)]
        if form == NEWCOMER:
            return [(a, b, seats - 1)]
        # Where a table's total depends on who sits at it, both policies must be measured at the same tables.
        is_uneven = seats % 2 and not self.aim.splits_one_win
        return [(a, b, seats // 2 + more) for more in range(1 + is_uneven)]

    def figure(self, form: str, a: int, b: int, measure: Callable[[int], str]) -> Interval:
        """Two tables of one match-up share their luck, so their errors are not taken to cancel."""
        first, *more = (self.measures[key][measure(key[2])] for key in self._keys(form, a, b))
        return Interval(*map(fmean, zip(first, *more, strict=True))) if more else first

    def average(self, form: str, a: int, rivals: Sequence[int], measure: Callable[[int], str]) -> Interval:
        """A table that stands for several match-ups counts once."""
        figures = list({self._keys(form, a, b)[0]: self.figure(form, a, b, measure) for b in rivals}.values())
        return _average(figures) if len(figures) > 1 else figures[0]

    def unfinished(self, a: int, b: int) -> float:
        keys = [*self._keys(HALF_TABLE, a, b), *self._keys(NEWCOMER, a, b)]
        return max(self.measures[key][UNFINISHED].mean for key in keys)


def _entrants(context: StudyContext) -> tuple[PolicySpec, ...]:
    """The policies given; with fewer than two, the game's own as well."""
    scenario = context.scenario
    given = {player.label: player for player in scenario.players if scenario.names_policies}
    if len(given) < 2:
        unscripted = _unscripted(scenario) if context.build.about.has_decisions else ()
        everyone = [*find_policies(scenario.game, scenario.game.policies), *unscripted, *given.values()]
        given = {player.label: player for player in with_distinct_labels(scenario.game, everyone)}
    if len(given) < 2 and not context.build.about.has_decisions:
        raise InputError(f"{scenario.game.name} has no decisions, so there are no ways to play it to compare")
    if not 2 <= len(given) <= MAX_ENTRANTS:
        raise InputError(f"a tournament takes 2 to {MAX_ENTRANTS} different policies; give them with --policy")
    return tuple(given.values())


def _average(shares: Sequence[Interval]) -> Interval:
    mean = sum(share.mean for share in shares) / len(shares)
    below = math.hypot(*(share.mean - share.low for share in shares)) / len(shares)
    above = math.hypot(*(share.high - share.mean for share in shares)) / len(shares)
    return Interval(mean, mean - below, mean + above)
