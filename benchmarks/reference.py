"""Redraws the figures in `tests/reference/` for the cases listed there, without any code of balance-sim.

To add a case, add a line with its `rules` (for Pig, its `policies` too) and run `make reference`.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import plain_c

FOLDER = Path(__file__).parents[1] / "tests" / "reference"
GAMES, SEED = 200_000, 7
Case = dict[str, Any]


def sampled(program: Path, case: Case) -> Case:
    tally = plain_c.play(program, case["rules"] | {"games": GAMES, "seed": SEED})
    shares = {f"win_seat{seat}": share for seat, share in enumerate(tally["win"], 1)}
    shares["unfinished"] = tally["unfinished"] / GAMES
    return {"rules": case["rules"], "shares": shares, "measures": tally["measures"]}


def turn_ends(enough: int, sides: int) -> np.ndarray:
    """The chance of each gain in a turn of Pig that stops at `enough` points. A bust is a gain of 0."""
    chances = np.zeros(enough + sides)
    chances[0] = 1
    for points in range(enough):
        chances[points + 2 : points + sides + 1] += chances[points] / sides
    chances[:enough] = 0
    chances[0] = 1 - chances.sum()
    return chances


def last_turn(at: int, needed: int, sides: int) -> np.ndarray:
    """For each turn, the chance that a player who holds at `at` gathers `needed` points in just that one."""
    moves = np.zeros((needed, needed))
    for score in range(needed):
        ends = turn_ends(min(at, needed - score), sides)[: needed - score]
        moves[score, score : score + len(ends)] = ends
    scores, chances = np.eye(needed)[0], []
    while (playing := scores.sum()) > 1e-13:
        scores = scores @ moves
        chances.append(playing - scores.sum())
    return np.array(chances)


def exact(case: Case) -> Case:
    """Neither `hold` looks at the other's score, so the first seat wins unless the second needs fewer turns."""
    rules = {"goal": 100, "sides": 6, "head_start": 0} | case["rules"]
    first, second = (
        last_turn(int(policy.removeprefix("hold:at=")), rules["goal"] - start, rules["sides"])
        for policy, start in zip(case["policies"], (0, rules["head_start"]), strict=True)
    )
    share = sum(chance * second[turn:].sum() for turn, chance in enumerate(first))
    return case | {"win_seat1": round(float(share), 6)}


def redraw(game: str, scratch: Path) -> None:
    path = FOLDER / f"{game}.json"
    old = json.loads(path.read_text("utf-8"))
    if game == "pig":
        cases = [exact(case) for case in old["cases"]]
    else:
        program = plain_c.build(game, scratch)
        cases = [sampled(program, case) for case in old["cases"]]
    lines = ",\n".join(f"  {json.dumps(case)}" for case in cases)
    path.write_text(f'{{"about": {json.dumps(old["about"])},\n "cases": [\n{lines}\n]}}\n', "utf-8")
    changed = sum(case != before for case, before in zip(cases, old["cases"], strict=True))
    print(f"{game}: {changed} of {len(cases)} cases changed", flush=True)


if __name__ == "__main__":
    known = sorted(path.stem for path in FOLDER.glob("*.json"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", choices=known, help="only this game")
    chosen = parser.parse_args().game
    with tempfile.TemporaryDirectory() as folder:
        for name in [chosen] if chosen else known:
            redraw(name, Path(folder))
