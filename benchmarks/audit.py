"""How often `sim audit` names a planted flaw, and how often it raises a false one in a sound game.

python benchmarks/audit.py [--effort 100] [--seeds 1] [--sound-seeds 20] [--game caravan]
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path

import sim

GAMES = Path(__file__).parent / "planted"
# For each game: the kind of flaw, what it must be about (if not the game), and the rules that plant it.
PLANTED = {
    "caravan": [
        ("seat_advantage", "seat 1", {"head_start": 4}),
        ("dominant_option", "ride", {"ride_bonus": 4}),
        ("dead_option", "leap", {"leap": -4}),
        ("no_skill", "", {"mirage": True}),
        ("runaway_leader", "", {"slipstream": 4}),
        ("never_ends", "", {"storm": 0.25}),
        ("exploitable_policy", "guide", {"lazy_guide": True}),
    ],
    "bazaar": [
        ("seat_advantage", "seat 3", {"last_gift": 2}),
        ("dominant_option", "Silk", {"silk.points": 13}),
        ("dead_option", "Wool", {"wool.points": 1}),
        ("no_skill", "", {"windfall": 1000}),
        ("runaway_leader", "", {"interest": 60}),
        ("exploitable_policy", "trader", {"hasty_trader": True}),
    ],
    "tug": [
        ("team_advantage", "reds", {"slope": 4}),
        ("dominant_option", "heave", {"heave": 6, "heave_breath": 0}),
        ("dead_option", "rest", {"rest_breath": 0}),
        ("no_skill", "", {"fog": True}),
        ("runaway_leader", "", {"momentum": 3}),
        ("never_ends", "", {"lead_to_win": 20}),
    ],
}


def audit(game: str, rules: dict, seed: int, options: argparse.Namespace) -> tuple[list[dict], float]:
    began = time.process_time()
    found = sim.audit(GAMES / f"{game}.py", rules=rules, seed=seed, effort=options.effort, jobs=options.jobs)
    return found.flaws, time.process_time() - began


def told(flaws: Iterable[dict]) -> str:
    return ", ".join(f"{flaw['kind']} ({flaw['about']})" for flaw in flaws) or "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=1, help="audits of each planted flaw")
    parser.add_argument("--sound-seeds", type=int, default=20, help="audits of each sound game")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--game", choices=PLANTED, action="append")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    named, mended, alarms = [], [], []
    print("| game | planted | named | mend | other flaws | CPU s |\n|---|---|---|---|---|---|")
    for game in options.game or PLANTED:
        for seed in range(options.first_seed, options.first_seed + options.sound_seeds):
            flaws, seconds = audit(game, {}, seed, options)
            alarms.append(bool(flaws))
            print(f"| {game} | nothing | | | {told(flaws)} | {seconds:.0f} |", flush=True)
        for kind, about, rules in PLANTED[game]:
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                flaws, seconds = audit(game, rules, seed, options)
                hits = [flaw for flaw in flaws if flaw["kind"] == kind and about in ("", flaw["about"])]
                mend = hits[0]["mend"] if hits else None
                named.append(bool(hits))
                mended += [bool(mend)] if kind != "exploitable_policy" else []
                change = f"{mend['rule']}={mend['value']}" if mend else ""
                others = told(flaw for flaw in flaws if flaw not in hits)
                print(
                    f"| {game} | {kind} | {'yes' if hits else 'NO'} | {change} | {others} | {seconds:.0f} |", flush=True
                )
    print(f"\nNamed {sum(named)} of {len(named)} planted flaws (target: 90%).")
    print(f"Found a mend for {sum(mended)} of the {len(mended)} that a rule can mend.")
    print(f"Raised a flaw in {sum(alarms)} of {len(alarms)} audits of a sound game (target: at most 5%).")


if __name__ == "__main__":
    main()
