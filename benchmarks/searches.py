"""How often the 95% intervals of the searches hold the truth: the tables of `docs/statistics.md`.

`python benchmarks/searches.py [played] [swings] [comparisons]` runs only the parts that are named.
"""

import itertools
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from SALib.sample import sobol

from sim._input.scenario import open_scenario
from sim._model.interval import Interval
from sim._stats.intervals import bounded
from sim._stats.sobol import sobol_indices
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.exploit import exploit
from sim._studies.robustness import over_draws
from sim._studies.tournament import tournament
from sim._studies.tune import tune
from sim.kit import Game, Policy, Rule, chance, decision, pick, win

STUDIES, DESIGNS = 200, 500
GAMES, DRAWS = (20, 500), (16, 64, 128)
# For each kind of interval in one study: what was found, and the truth.
Claims = Iterator[tuple[str, Interval, float]]


@decision
def tickets(g: Any, seat: int) -> Any:
    """How many tickets this player holds."""


def draw_a_ticket(g: Any) -> None:
    g.count.prize += 100 * g.rules.stake if chance(g, 0.01) else pick(g, 2 * g.rules.stake + 1)
    total, winner = 0, 0
    for seat in range(g.rules.players):
        held = tickets(g, seat)
        total += held
        if pick(g, total) < held:
            winner = seat
    win(g, winner)


class Holds(Policy):
    """Wins in proportion to its tickets."""

    held = Rule(1, range=(1, 100))

    def tickets(self, g: Any) -> int:
        return self.held


RAFFLE = Game(
    "raffle",
    rules={"players": Rule(4, range=(4, 4)), "stake": Rule(1, range=(1, 9))},
    counters={"prize": "one in a hundred is a hundred times the usual"},
    policies=[Holds],
    round=draw_a_ticket,
)


def held(label: str) -> int:
    return int(label.partition("=")[2])


def tournament_claims(context: StudyContext) -> Claims:
    def truths(own: int, rival: int) -> dict[str, float]:
        win, lead = (part / (2 * own + 2 * rival) for part in (own, own - rival))
        return {"win": win, "as_newcomer": own / (own + 3 * rival), "lead": lead}

    found = tournament(context)
    for match in found.match_ups:
        for key, truth in truths(held(match.policy), held(match.against)).items():
            yield f"a match-up's `{key}`", getattr(match, key), truth
    for entry, key in itertools.product(found.ranking, ("win", "as_newcomer")):
        rivals = [held(other.policy) for other in found.ranking if other is not entry]
        truth = statistics.mean(truths(held(entry.policy), rival)[key] for rival in rivals)
        yield f"the ranking's `{key}`", getattr(entry, key), truth


def exploit_claims(context: StudyContext) -> Claims:
    found = exploit(context, [], 3, training=0)
    truth = held(found.policy) / (held(found.policy) + 3 * held(found.usual.policy))
    yield "`win`", found.win, truth
    yield "`gain`", found.gain, truth - 1 / 4


def tune_claims(context: StudyContext) -> Claims:
    found = tune(context, 200, None)
    for name, truth in {"win_seat1": 1 / 4, "seat_gap": 0, "prize": 1.99 * found.rules["stake"]}.items():
        yield f"`{name}`", found.measures[name], truth


def print_coverage(case: str, sizes: list[list[Claims]]) -> None:
    covered: dict[str, list[list[bool]]] = {}
    for at, studies in enumerate(sizes):
        for kind, found, truth in itertools.chain(*studies):
            holds = found.low - 1e-9 <= truth <= found.high + 1e-9
            covered.setdefault(kind, [[] for _ in sizes])[at].append(bool(holds))
    for kind, by_size in covered.items():
        shares = (f"{statistics.mean(each):.1%}" if each else "-" for each in by_size)
        print(f"| {case} | {kind} | {' | '.join(shares)} |", flush=True)


def print_heading(sizes: tuple[int, ...], unit: str) -> None:
    print(f"\n| case | interval | {' | '.join(f'{size} {unit}' for size in sizes)} |\n{'|---' * (2 + len(sizes))}|")


def played() -> None:
    """Whole searches of a raffle, whose true figures are plain fractions."""

    def cover(case: str, claims: Callable[[StudyContext], Claims], **options: Any) -> None:
        context = StudyContext(open_scenario(RAFFLE, options), ExecutionOptions(jobs=1))

        def study(games: int, seed: int) -> Claims:
            context.scenario = replace(context.scenario, games=games, seed=seed)
            yield from claims(context)

        with context.working():
            print_coverage(case, [[study(games, seed) for seed in range(STUDIES)] for games in GAMES])

    print_heading(GAMES, "games")
    cover("tournament, close", tournament_claims, policies=[f"holds:held={count}" for count in (10, 11, 12)])
    cover("tournament, lopsided", tournament_claims, policies=[f"holds:held={count}" for count in (1, 10, 100)])
    cover("exploit, a strong table", exploit_claims, policies=["holds:held=90"])
    cover("exploit, a weak table", exploit_claims, policies=["holds:held=1"])
    cover("tune", tune_claims, vary={"stake": "1..4"}, goals={"prize": 5, "seat_gap": 0})


def cover_swings(case: str, means: np.ndarray, noise: np.ndarray | float) -> None:
    """`means` has an axis for each rule, and `noise` is the standard error of one half's games."""
    rules = [f"rule {at + 1}" for at in range(means.ndim)]
    problem = {"num_vars": means.ndim, "names": rules, "bounds": [[0, 1]] * means.ndim}
    errors = np.broadcast_to(noise, means.shape)

    def study(draws: int, seed: int) -> Claims:
        points = sobol.sample(problem, draws, calc_second_order=False, seed=seed + 1)
        cells = tuple((points * means.shape).astype(int).T)
        luck = np.random.default_rng(seed).normal(size=(2, len(points)))
        found = sobol_indices(rules, means[cells] + luck * errors[cells], 2).rules
        for at, rule in enumerate(rules):
            variance = means.var(axis=at).mean()
            yield f"`swing` of {rule}", found[rule].swing, math.sqrt(2 * variance)
            if found[rule].share:
                yield f"`share` of {rule}", found[rule].share, variance / means.var()

    print_coverage(case, [[study(draws, seed) for seed in range(DESIGNS)] for draws in DRAWS])


def pig_lengths() -> tuple[np.ndarray, np.ndarray]:
    """The mean length for each die and goal, and its standard error in 200 games. Three sides make it far longer."""
    context = StudyContext(open_scenario("pig", {}), ExecutionOptions(jobs=1))
    configs = [
        context.scenario.config({"sides": sides, "goal": goal}) for sides in range(3, 101) for goal in (90, 100, 110)
    ]
    with context.working():
        found = [context.measures(*each)["length"] for each in zip(configs, context.play(configs, 20_000), strict=True)]
    return np.reshape([each.mean for each in found], (-1, 3)), np.reshape([10 * each.error for each in found], (-1, 3))


def of_swings() -> None:
    """Saltelli's draws from tables of known means, with normal noise in place of play."""
    first, second = np.meshgrid(*[np.linspace(0, 1, 100)] * 2, indexing="ij")
    print_heading(DRAWS, "draws")
    cover_swings("Pig's length by `sides=3..100` and `goal=90,100,110`", *pig_lengths())
    cover_swings("a sum, with much noise", 3 * first + second, 0.7)
    cover_swings("a steep product", np.exp(5 * first + 2 * second), 1)
    cover_swings("a jump in 4% of the draws", first + 10 * ((first > 0.8) & (second > 0.8)), 0.1)


def comparisons() -> None:
    """A variant that adds wins, in a share of the games that depends on the draw; below 0, it takes them away."""

    def cover(case: str, changes: np.ndarray, games: int = 400) -> None:
        def study(draws: int, seed: int) -> Claims:
            rng = np.random.default_rng(seed)

            def measured(change: float, games: int) -> Interval:
                up, down, _ = rng.multinomial(games, [0.01 + max(0, change), 0.01 + max(0, -change), 0]) / games
                return bounded(up - down, (up + down - (up - down) ** 2) / games, games, -1, 1)

            drawn = [measured(change, games) for change in rng.choice(changes, draws)]
            found = over_draws(measured(changes[-1], 8 * games), drawn)
            yield "`difference`", found.difference, changes[-1]
            yield "`average`", found.average, changes.mean()
            yield "`keeps_sign`", found.keeps_sign, np.mean(changes > 0)

        print_coverage(case, [[study(draws, seed) for seed in range(DESIGNS)] for draws in DRAWS])

    print_heading(DRAWS, "draws")
    cover("from -10 to 30 points", np.linspace(-0.1, 0.3, 100))
    cover("small beside the noise", np.linspace(0.002, 0.02, 100))
    cover("skewed, from 0.2 to 80 points", 0.8 / np.arange(100, 0, -1) ** 1.3)


PARTS = {"played": played, "swings": of_swings, "comparisons": comparisons}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
