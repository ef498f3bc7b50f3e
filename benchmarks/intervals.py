"""How often the 95% intervals hold the truth, and how many games pairing saves: the tables of `docs/statistics.md`.

`python benchmarks/intervals.py [exact] [tails] [outcomes] [pairing]` runs only the parts that are named.
"""

import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import lottery
import numpy as np

import sim
from sim._formatting import format_rules
from sim._input.scenario import open_scenario
from sim._model.interval import Interval
from sim._model.tally import Tally
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.details import details_of

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNS = 1000
SIZES = (10, 100, 300, 2000)
BATCH, BATCHES = 10, 4000
PIG_FIRST_SEAT, WITH_HEAD_START_2 = 0.534698, 0.523778


class Case:
    """A game's measures; with `changes`, their paired differences from the base."""

    def __init__(self, game: str, changes: dict[str, Any] | None, **options: Any) -> None:
        self.context = StudyContext(open_scenario(game, options), ExecutionOptions(jobs=1))
        self.config, self.base = (
            self.context.scenario.config(changes),
            self.context.scenario.config() if changes else None,
        )

    def play(self, games: int, run: int) -> Tally:
        return self.context.play([self.config], games, first=run * games, base=self.base)[0]

    def figures(self, tally: Tally) -> dict[str, Interval]:
        return (
            self.context.differences(self.config, self.base, tally)
            if self.base
            else self.context.measures(self.config, tally)
        )

    def print_coverage(self, what: str, truths: dict[str, float], tally_of: Callable[[int, int], Tally]) -> None:
        runs = [[self.figures(tally_of(games, run)) for run in range(RUNS)] for games in SIZES]
        for name, truth in truths.items():
            shares = (statistics.mean(r[name].low <= truth <= r[name].high for r in size if name in r) for size in runs)
            print(f"| {what} | `{name}` | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


class DetailedCase(Case):
    """With the points of its curves and its match-ups, as `cash winners 3` and `tribe poor rich`."""

    def play(self, games: int, run: int) -> Tally:
        # Curves come from the first games of a run, so these runs differ by their seeds.
        return self.context.runner.play([replace(self.config, in_detail=True)], run, games)[0]

    def figures(self, tally: Tally) -> dict[str, Interval]:
        found, details = super().figures(tally), details_of(self.context.build, self.config, tally)
        for name, curve in details["curves"].items():
            for side in ("winners", "others"):
                points = zip(curve.rounds, getattr(curve, side), strict=True)
                found |= {f"{name} {side} {at}": Interval(p.mean, p.low, p.high) for at, p in points if p}
        for name, match_ups in details["match_ups"].items():
            found |= {f"{name} {each.group} {each.against}": each.win for each in match_ups}
        return found


def played(what: str, game: str, truths: dict[str, float], changes: Any = None, **options: Any) -> None:
    case = Case(game, changes, **options)
    with case.context.working():
        case.print_coverage(what, truths, case.play)


def resampled(game: str, names: Iterable[str], changes: Any = None) -> None:
    """With no exact values to go by, runs are drawn from a stock of games, whose own means are then the truth."""
    case, rng = Case(game, changes), np.random.default_rng(1)
    with case.context.working():
        stock = [case.play(BATCH, run) for run in range(BATCHES)]
    pairs = list(stock[0].products)
    products = np.array([[each.products[pair] for pair in pairs] for each in stock], dtype=np.int64)
    ranges = np.array([each.ranges for each in stock], dtype=np.int64)

    def joined(batches: np.ndarray) -> Tally:
        totals = dict(zip(pairs, products[batches].sum(axis=0).tolist(), strict=True))
        least, most = ranges[batches, :, 0].min(axis=0).tolist(), ranges[batches, :, 1].max(axis=0).tolist()
        return Tally(stock[0].base_at, BATCH * len(batches), totals, list(zip(least, most, strict=True)))

    whole = case.figures(joined(np.arange(BATCHES)))
    what = f"{game}, `{format_rules(changes)}` less base" if changes else game
    truths = {name: whole[name].mean for name in names}
    case.print_coverage(what, truths, lambda games, _: joined(rng.integers(BATCHES, size=games // BATCH)))


def saving(game: str, rule: str, value: Any) -> None:
    results = sim.sweep(game, {rule: [value]}, games=50_000, jobs=1)

    def variance(entry: dict[str, Any], key: str, name: str) -> float:
        return (entry[key][name]["high"] - entry[key][name]["low"]) ** 2

    (variant,) = results.variants
    factors = [
        (variance(variant, "measures", name) + variance(results.base, "measures", name))
        / variance(variant, "versus_base", name)
        for name in ("win_seat1", "lead_changes")
    ]
    print(f"| {game} | `{rule}={value}` | {' | '.join(f'{factor:.1f} ×' for factor in factors)} |", flush=True)


def print_heading() -> None:
    print(f"\n| case | measure | {' | '.join(f'{games:,} games' for games in SIZES)} |\n{'|---' * (2 + len(SIZES))}|")


def exact() -> None:
    print_heading()
    played("Pig", "pig", {"win_seat1": PIG_FIRST_SEAT, "seat_gap": 2 * PIG_FIRST_SEAT - 1})
    change = WITH_HEAD_START_2 - PIG_FIRST_SEAT
    played("Pig, `head_start=2` less base", "pig", {"win_seat1": change, "seat_gap": 2 * change}, {"head_start": 2})
    # To win at once with a 100-sided die, the second seat needs the first to roll a 1, and not to roll one itself.
    played("Pig, a share of 1%", "pig", {"win_seat2": 1 / 101}, rules={"goal": 2, "sides": 100})
    played("train, 10 days", "train", {"win_seat1": 1 / 6, "seat_gap": 0}, rules={"days": 10})
    played("train, 1 day: many ties", "train", {"win_seat1": 1 / 6, "seat_gap": 0}, rules={"days": 1})


def tails() -> None:
    print_heading()
    resampled("comploty", ["length", "bankruptcies", "fees", "comeback"])
    resampled("comploty", ["length", "bankruptcies", "fees"], {"ransom": 250})
    resampled("vendetta", ["length", "recalled"])
    resampled("vendetta", ["length", "recalled"], {"stack_limit": 2})


def outcomes() -> None:
    print_heading()
    kuhn, werewolf, summit = (str(EXAMPLES / f"{name}.py") for name in ("kuhn", "werewolf", "summit"))
    played("Kuhn poker", kuhn, {"score_seat1": -1 / 18, "score_gap": 1 / 9})
    played("Kuhn poker, always betting", kuhn, {"score_policy1": -1 / 9}, policies=["always_bet", "balanced"])
    # Both always bet, so the stake is the ante and the bet, and the seats are equal.
    always = {"policies": ["always_bet"]}
    played("Kuhn poker, equal seats", kuhn, {"score_gap": 0}, **always)
    played("Kuhn poker, `bet=3` less base", kuhn, {"score_seat1": 0, "score_gap": 0}, {"bet": 3}, **always)
    # The lone wolf is one of three who vote by lot.
    three = {"rules": {"players": 3, "wolves": 1}, "policies": ["disguised"]}
    played("werewolf, 3 players", werewolf, {"win_team_village": 1 / 3, "team_gap": 1 / 3}, **three)
    played("summit", summit, {"won": 2 / 3}, rules={"height": 4, "days": 2}, policies=["bold"])
    case = DetailedCase(str(Path(__file__).with_name("lottery.py")), None)
    with case.context.working():
        case.print_coverage("lottery", lottery.truths(), case.play)


def pairing() -> None:
    print("\n| game | variant | `win_seat1` | `lead_changes` |\n|---|---|---|---|")
    saving("pig", "head_start", 2)
    saving("vendetta", "stack_limit", 2)
    saving("vendetta", "recall", "one")
    saving("train", "bribe_rule", "second_price")
    saving("train", "lockpick_timing", "after_bribe")
    saving("comploty", "ransom", 250)
    saving("comploty", "melee_by", "value")


PARTS = {"exact": exact, "tails": tails, "outcomes": outcomes, "pairing": pairing}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
