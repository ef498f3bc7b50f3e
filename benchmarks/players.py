"""Measures the strength and the speed of `search` and `learned`, and prints the table of `docs/players.md`."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import sim
from sim import _run

ROOT = Path(__file__).resolve().parents[1]
CONNECT_FOUR = ROOT / "examples" / "connect_four.py"
# For each game: its script, and the games to play with `learned` and with `search`.
MATCHES = {
    "pig": ("hold", 200_000, 3000),
    "vendetta": ("veteran", 40_000, 1000),
    "train": ("outlaw", 10_000, 600),
    "comploty": ("raider", 20_000, 400),
    "examples/harbour.py": (str(ROOT / "examples" / "harbour_money.py"), 3000, 100),
    "benchmarks/unseen/kalah.py": ("greedy", 10_000, 2000),
    "benchmarks/unseen/liars_dice.py": ("doubter", 50_000, 5000),
}
EFFORT = 10_000  # for the race against OpenSpiel


def share(target: str | Path, policies: list[str], games: int) -> str:
    win = sim.run(target, policies=policies, games=games).variants[0]["measures"]["win_policy1"]
    return f"{win['mean']:.1%} ± {50 * (win['high'] - win['low']):.1f}"


def strength(name: str) -> None:
    script, learned_games, search_games = MATCHES[name]
    target = ROOT / name if name.endswith(".py") else name
    pilot = sim.run(target, policies=["learned:effort=1", script], games=1)  # so that compiling is not timed
    players = pilot.variants[0]["rules"]["players"]
    seconds, cells = 0.0, []
    for player in ("learned", "learned:adapts=true"):  # the second goes on from the first
        began = time.process_time()
        sim.run(target, policies=[player, script], games=1)
        seconds += time.process_time() - began
        cells.append(f"{share(target, [player, script], learned_games)} ({seconds:.0f} s)")
    cells.append(share(target, ["search", script], search_games))
    print(f"| {Path(name).stem} | `{Path(script).stem}` | {1 / players:.1%} | {' | '.join(cells)} |", flush=True)


def rate(target: str, policy: str, games: int) -> float:
    results = sim.run(target, policies=[policy], games=games, jobs=1)
    return games / results.play_seconds


def learned_speed() -> None:
    ratios = [rate("vendetta", "veteran", 20_000) / rate("vendetta", "learned", 1500) for _ in range(5)]
    print(
        f"\nVendetta with `learned` in every seat, against `veteran`: 1/{statistics.median(ratios):.0f} of the games."
    )


def search_speed() -> None:
    """Both play whole games against themselves, with one random rollout a simulation."""
    import pyspiel

    game = pyspiel.load_game("connect_four")

    def theirs(seed: int) -> float:
        bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 1.4, EFFORT, 1000, False, seed, False)
        state, moves, began = game.new_initial_state(), 0, time.perf_counter()
        while not state.is_terminal():
            state.apply_action(bot.step(state))
            moves += 1
        return moves * EFFORT / (time.perf_counter() - began)

    def ours(seed: int) -> float:
        results = sim.run(CONNECT_FOUR, policies=[f"search:effort={EFFORT}"], games=4, jobs=1, seed=seed)
        # The last round may have one move, and a forced move is not searched.
        moves = 4 * (2 * results.variants[0]["measures"]["length"]["mean"] - 2)
        return moves * EFFORT / results.play_seconds

    samples = [(ours(seed), theirs(seed)) for seed in range(5)]
    ratio, own = statistics.median(a / b for a, b in samples), statistics.median(a for a, _ in samples)
    print(f"Connect Four: {own:,.0f} simulations a second, {ratio:.0f} × OpenSpiel's MCTS.")
    print(f"With 100 of them it wins {share(CONNECT_FOUR, ['search:effort=100', 'random'], 5000)} against `random`.")


def main() -> None:
    parts = [*MATCHES, "learned-speed", "search-speed"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"only these, of: {', '.join(parts)}")
    parser.add_argument("--cache", help="keep the trained players in this folder; a second run then times no training")
    options = parser.parse_args()
    _run.second_training = lambda context, plan: None  # it would double the time, and is not what is measured
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SIM_CACHE_DIR"] = options.cache or scratch
        print("| game | against | fair | `learned` | with `adapts` | `search` |\n|---|---|---|---|---|---|")
        for part in options.parts or parts:
            if part in MATCHES:
                strength(part)
            else:
                {"learned-speed": learned_speed, "search-speed": search_speed}[part]()


if __name__ == "__main__":
    main()
