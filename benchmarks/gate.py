"""The gate's error rates over many seeds: the table of `docs/gate.md`."""

import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import sim
from sim._stats.intervals import z_for

SEEDS = int(sys.argv[1]) if len(sys.argv) > 1 else 500
TOLERANCE = 0.005
ONE_VARIANT = 'game = "pig"\n'
TWELVE_VARIANTS = 'game = "pig"\n[vary]\nplayers = [2, 3, 4, 6]\ngoal = [10, 15, 20]\n'
# Only the win shares are watched, or the lead changes would give a head start away long before they do.
SHARES_ALONE = "[watch]\ndefault = false\n"


def measure(folder: Path, stored: str, cases: dict[str, tuple[str, dict[str, Any]]]) -> None:
    """Each seed gets a baseline of its own, and is checked on other dice, as after a refactoring."""
    path = folder / "scenario.toml"
    verdicts = {case: Counter[str]() for case in cases}
    games: dict[str, list[int]] = {case: [] for case in cases}
    for seed in range(SEEDS):
        path.write_text(stored)
        sim.check(path, update=True, seed=seed)
        for case, (more, rules) in cases.items():
            path.write_text(stored + more)
            (found,) = sim.check(path, seed=SEEDS + seed, rules=rules).scenarios
            verdicts[case][found["verdict"]] += 1
            games[case].append(found["games"] // len(found["variants"]))
    for case in cases:
        counts = " | ".join(str(verdicts[case][verdict]) for verdict in ("pass", "open", "fail"))
        print(f"| {case} | {counts} | {statistics.mean(games[case]):,.0f} |", flush=True)


def fixed_size(standard_errors: float, baseline_games: int = 440_000) -> str:
    """The games with which the tolerance spans this many standard errors, for a share of a half."""
    return f"{1 / ((TOLERANCE / standard_errors) ** 2 / 0.25 - 1 / baseline_games):,.0f}"


if __name__ == "__main__":
    print(f"| over {SEEDS} seeds | pass | open | fail | mean games a variant |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        cases = {
            "Pig, unchanged": ("", {}),
            "Pig, `head_start=2` (a drift of 0.0109), win shares alone": (SHARES_ALONE, {"head_start": 2}),
            "Pig, `head_start=1` (just over the tolerance), win shares alone": (SHARES_ALONE, {"head_start": 1}),
            "Pig, `head_start=20`": ("", {"head_start": 20}),
        }
        measure(Path(name), ONE_VARIANT, cases)
        measure(Path(name), TWELVE_VARIANTS, {"12 variants of Pig, unchanged": ("", {})})
    print(f"\nA fixed size for 1% false alarms and 99% power at twice the tolerance: {fixed_size(z_for(0.005))}")
    print(f"The same, and at most 5% passes right on the tolerance: {fixed_size(z_for(0.005) + z_for(0.05))}")
