"""Which policy is strongest?"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from sim._engine.config import PolicySpec
from sim._errors import InputError
from sim._input.catalogue import find_policies, with_distinct_labels
from sim._model.interval import Z95, Interval
from sim._model.measure import UNFINISHED, policy_measure
from sim._model.outcome import Outcome
from sim._model.studies.tournament import MatchUp, Ranked, TournamentResult
from sim._options import Call
from sim._stats.intervals import z_for
from sim._studies.budget import STAGE_GAP, affordable_games
from sim._studies.commands import command
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim._studies.request import Plan, request
from sim.kit._policy import policy_about

MAX_ENTRANTS = 24
# A lead of less than this part of the fair share is no win.
_LEAD_THAT_MATTERS = 0.02
Pair = tuple[int, int]


def plan(call: Call) -> Plan:
    return Plan(request(call).unvaried(), tournament)


def tournament(context: StudyContext) -> TournamentResult:
    scenario = context.scenario
    sample = grid(scenario, scenario.players[:1])[0].config
    entrants, seats = _entrants(context), sample.seats
    if seats < 2:
        raise InputError("a tournament needs players=2 or more")
    if scenario.fixed_seats or not sample.fresh:
        raise InputError("a tournament deals the seats fairly, so it takes neither fixed seats nor a position")
    pairs = list(itertools.permutations(range(len(entrants)), 2))
    # The policy that is measured fills the last seats: half the table, or one seat of it.
    formats = {"half_table": seats // 2, "newcomer": seats - 1} if seats > 2 else {"half_table": 1}
    configs = {
        (name, a, b): scenario.config(players=[*[entrants[b]] * rivals, entrants[a]])
        for name, rivals in formats.items()
        for a, b in pairs
    }
    games = affordable_games(context, list(configs.values()), len(configs))
    context.progress.stage("Playing the match-ups", games * len(configs))
    shares: dict[str, dict[Pair, Interval]] = {name: {} for name in formats}
    unfinished: dict[Pair, float] = {}
    for rival in range(len(entrants)):
        # Each rival is met on other games, so that a policy's match-ups are independent and their errors add simply.
        column = {key: config for key, config in configs.items() if key[2] == rival}
        tallies = context.play(list(column.values()), games, first=rival * STAGE_GAP)
        for ((name, a, b), config), tally in zip(column.items(), tallies, strict=True):
            measures = context.measures(config, tally)
            shares[name][a, b] = measures[policy_measure(len(config.players) - 1)]
            unfinished[a, b] = max(unfinished.get((a, b), 0.0), measures[UNFINISHED].mean)

    even, alone = shares["half_table"], shares.get("newcomer", shares["half_table"])
    others = [[b for b in range(len(entrants)) if b != a] for a in range(len(entrants))]
    scores = [_average([even[a, b] for b in rivals]) for a, rivals in enumerate(others)]
    order = sorted(range(len(entrants)), key=lambda a: -scores[a].mean)
    z = z_for(0.05 / len(pairs))

    def lead(a: int, b: int) -> Interval:
        mean, half_width = even[a, b].mean - even[b, a].mean, Z95 * math.hypot(even[a, b].error, even[b, a].error)
        return Interval(mean, max(-1.0, mean - half_width), min(1.0, mean + half_width))

    def beats(a: int, b: int) -> bool:
        return lead(a, b).mean > max(z * lead(a, b).error, _LEAD_THAT_MATTERS / seats)

    ranking = [
        Ranked(
            policy=entrants[a].label,
            about=policy_about(entrants[a].policy),
            win=scores[a],
            as_newcomer=_average([alone[a, b] for b in others[a]]),
            beats=[entrants[b].label for b in order if b != a and beats(a, b)],
        )
        for a in order
    ]
    match_ups = [
        MatchUp(entrants[a].label, even[a, b], alone[a, b], entrants[b].label, lead(a, b), unfinished[a, b])
        for a, b in itertools.permutations(order, 2)
    ]
    return context.results(
        TournamentResult,
        command("tournament", scenario),
        sample,
        players=entrants,
        rules=dict(sample.rules),
        games=games,
        fair=Outcome(seats).fair_share,
        lead_that_matters=_LEAD_THAT_MATTERS / seats,
        ranking=ranking,
        match_ups=match_ups,
    )


def _entrants(context: StudyContext) -> tuple[PolicySpec, ...]:
    """The policies given; with fewer than two, the game's own as well."""
    scenario = context.scenario
    given = {player.label: player for player in scenario.players if scenario.names_policies}
    if len(given) < 2:
        everyone = [*find_policies(scenario.game, scenario.game.policies), *given.values()]
        given = {player.label: player for player in with_distinct_labels(scenario.game, everyone)}
    if not 2 <= len(given) <= MAX_ENTRANTS:
        raise InputError(f"a tournament takes 2 to {MAX_ENTRANTS} different policies; give them with --policy")
    return tuple(given.values())


def _average(shares: Sequence[Interval]) -> Interval:
    mean = sum(share.mean for share in shares) / len(shares)
    below = math.hypot(*(share.mean - share.low for share in shares)) / len(shares)
    above = math.hypot(*(share.high - share.mean for share in shares)) / len(shares)
    return Interval(mean, mean - below, mean + above)
