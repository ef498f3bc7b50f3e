"""How often the 95% intervals hold the truth, and how many games pairing saves: the tables of `docs/statistics.md`."""

import statistics
from collections.abc import Iterator
from typing import Any

import sim
from sim._input.scenario import open_scenario
from sim._spelling import spell_rules
from sim._stats.intervals import Interval
from sim._studies.lab import Lab, Means

RUNS = 2000
SIZES = (10, 100, 2000)
PIG_FIRST_SEAT, WITH_HEAD_START_2 = 0.534698, 0.523778


def repeated(game: str, games: int, changes: dict[str, Any] | None, **options: Any) -> Iterator[dict[str, Interval]]:
    lab = Lab(open_scenario(game, options), Means())
    base, setup = lab.scenario.setup(), lab.scenario.setup(changes)
    with lab.working():
        for run in range(RUNS):
            (tally,) = lab.play([setup], games, first=run * games, base=base if changes else None)
            yield lab.differences(setup, base, tally) if changes else lab.measures(setup, tally)


def coverage(what: str, game: str, truths: dict[str, float], changes: Any = None, **options: Any) -> None:
    runs = [list(repeated(game, games, changes, **options)) for games in SIZES]
    for name, truth in truths.items():
        shares = (statistics.mean(run[name].low <= truth <= run[name].high for run in size) for size in runs)
        print(f"| {what} | `{name}` | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def long_tails(game: str, changes: dict[str, Any], *names: str) -> None:
    """With no exact values to go by, the truth is taken from two million other games."""
    many = sim.sweep(game, {rule: [value] for rule, value in changes.items()}, games="2M", seed=2)
    coverage(game, game, {name: many.base["measures"][name]["mean"] for name in names})
    truths = {name: many.variants[0]["versus_base"][name]["mean"] for name in names[:2]}
    coverage(f"{game}, `{spell_rules(changes)}` less base", game, truths, changes)


def saving(game: str, rule: str, value: Any) -> None:
    results = sim.sweep(game, {rule: [value]}, games=50_000)

    def variance(entry: dict[str, Any], key: str, name: str) -> float:
        return (entry[key][name]["high"] - entry[key][name]["low"]) ** 2

    (variant,) = results.variants
    factors = [
        (variance(variant, "measures", name) + variance(results.base, "measures", name))
        / variance(variant, "versus_base", name)
        for name in ("win_seat1", "lead_changes")
    ]
    print(f"| {game} | `{rule}={value}` | {' | '.join(f'{factor:.1f} ×' for factor in factors)} |", flush=True)


if __name__ == "__main__":
    print(f"| case | measure | {' | '.join(f'{games:,} games' for games in SIZES)} |\n|---|---|---|---|---|")
    coverage("Pig", "pig", {"win_seat1": PIG_FIRST_SEAT, "seat_gap": 2 * PIG_FIRST_SEAT - 1})
    change = WITH_HEAD_START_2 - PIG_FIRST_SEAT
    coverage("Pig, `head_start=2` less base", "pig", {"win_seat1": change, "seat_gap": 2 * change}, {"head_start": 2})
    # To win at once with a 100-sided die, the second seat needs the first to roll a 1, and not to roll one itself.
    coverage("Pig, a share of 1%", "pig", {"win_seat2": 1 / 101}, rules={"goal": 2, "sides": 100})
    coverage("train, 10 days", "train", {"win_seat1": 1 / 6, "seat_gap": 0}, rules={"days": 10})
    coverage("train, 1 day: many ties", "train", {"win_seat1": 1 / 6, "seat_gap": 0}, rules={"days": 1})
    long_tails("comploty", {"ransom": 250}, "length", "fees", "massacres", "comeback")
    long_tails("vendetta", {"stack_limit": 2}, "length", "recalled")

    print("\n| game | variant | `win_seat1` | `lead_changes` |\n|---|---|---|---|")
    saving("pig", "head_start", 2)
    saving("vendetta", "stack_limit", 2)
    saving("vendetta", "recall", "one")
    saving("train", "bribe_rule", "second_price")
    saving("train", "lockpick_timing", "after_bribe")
    saving("comploty", "ransom", 250)
    saving("comploty", "melee_by", "value")
