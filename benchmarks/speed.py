"""Times balance-sim, plain C and OpenSpiel in one run, and prints the table of `docs/speed.md`.

Rates that are compared are taken in turn, several times over, and the median of their ratios is given.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import edits
import plain_c
import versions

import sim
from sim.games import NAMES
from sim.kit import Counter, Game, Rule, Table, pick

HERE = Path(__file__).parent
ROUNDS = 9
EDIT_ROUNDS = 3
SAMPLE_SECONDS = 0.3
LONG_SAMPLE = 12  # the pilot's games also keep curves, so it overstates the time; this gives about two seconds
Rate = Callable[[], float]


def row(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    print(f"| {what} | {measured} | {target}{' (missed)' if met is False else ''} |", flush=True)


def compare(what: str, ours: Rate, theirs: Rate, unit: str, target: float = 0) -> None:
    samples = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratio = statistics.median(a / b for a, b in samples)
    rate = statistics.median(a for a, _ in samples)
    row(what, f"**{ratio:.2f} ×** ({rate:,.0f} {unit}/s)", f"{target:.2g} ×" if target else "", ratio >= target)


def our_rate(game: str | Game, policy: str | None, per: str | None = None, jobs: int = 1, stretch: int = 1) -> Rate:
    def play(games: int) -> float:
        results = sim.run(game, policies=[policy] if policy else None, games=games, jobs=jobs)
        return games / results.play_seconds * (results.variants[0]["measures"][per]["mean"] if per else 1)

    pilot = sim.run(game, policies=[policy] if policy else None, games=5000, jobs=jobs)
    games = int(5000 / pilot.play_seconds * SAMPLE_SECONDS * stretch)
    return lambda: play(games)


def c_rate(program: Path) -> Rate:
    games = 5000
    for _ in range(2):  # the first pilot may be too short to tell play from starting the program
        games = int(plain_c.games_a_second(program, games) * SAMPLE_SECONDS)
    return lambda: plain_c.games_a_second(program, games)


def c_rate_side_by_side(pig: Path, copies: int, games: int = 3_000_000) -> Rate:
    """By the wall clock: what a second core of this machine gives a program that shares nothing."""

    def rate() -> float:
        began = time.perf_counter()
        for process in [subprocess.Popen([pig, str(games)], stdout=subprocess.DEVNULL) for _ in range(copies)]:
            process.wait()
        return copies * games / (time.perf_counter() - began)

    return rate


def open_spiel_rate() -> Rate:
    """Dice rolls a second, with its random bots in its C++ loop. Rolls are counted apart from the timing."""
    import pyspiel

    game = pyspiel.load_game("pig")
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]

    def rate() -> float:
        states = [game.new_initial_state() for _ in range(5000)]
        began = time.perf_counter()
        for seed, state in enumerate(states):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds = time.perf_counter() - began
        rolls = sum(step.player == pyspiel.PlayerId.CHANCE for state in states[:1000] for step in state.full_history())
        return 5 * rolls / seconds

    return rate


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    """Wall seconds and peak megabytes. A small go-between starts it, as a child inherits its parent's peak."""
    measure = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", measure, sys.executable, "-m", "sim", *map(str, arguments)]
    seconds, peak = subprocess.check_output(line, env=os.environ | environment).split()
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def against_c(scratch: Path) -> None:
    for game in NAMES:
        policy = "hold" if game == "pig" else "random"
        rates = our_rate(game, policy, stretch=LONG_SAMPLE), c_rate(plain_c.build(game, scratch))
        compare(f"{game}, `{policy}`, against plain C", *rates, "games", 1.0)


def against_version(name: str, folder: Path, scratch: Path) -> None:
    """Each side has a process and an empty cache of its own, so that only the code differs."""
    with versions.timer(versions.ROOT, scratch / "ours") as ours, versions.timer(folder, scratch / "theirs") as theirs:
        for game in NAMES:
            for policy in (None, "random"):
                what = f"{game}, {f'`{policy}`' if policy else 'default policy'}, against {name}"
                compare(what, version_rate(ours, game, policy), version_rate(theirs, game, policy), "games")


def version_rate(seconds: versions.Timer, game: str, policy: str | None) -> Rate:
    games = int(5000 / seconds(game, policy, 5000) * SAMPLE_SECONDS)
    return lambda: games / seconds(game, policy, games)


def policies(scratch: Path) -> None:
    for game in NAMES[1:]:
        per, unit = ("turns", "turns") if game == "vendetta" else ("length", "rounds")
        rates = our_rate(game, None, per), our_rate(game, "random", per)
        compare(f"{game}, default policy, against `random`", *rates, unit, 1 / 3)
    own = shutil.copy(HERE.parent / "sim" / "games" / "pig.py", scratch / "own.py")
    compare("pig as a user's file, against built in", our_rate(str(own), None), our_rate("pig", None), "games", 0.9)


def against_open_spiel(scratch: Path) -> None:
    compare("pig, `random`, against OpenSpiel", our_rate("pig", "random", "rolls"), open_spiel_rate(), "rolls", 50)


def two_threads(scratch: Path) -> None:
    pig = plain_c.build("pig", scratch)
    threads = (our_rate("vendetta", "random", jobs=jobs, stretch=3) for jobs in (2, 1))
    compare("two threads, against one", *threads, "games", 1.8)
    compare("two copies of the C program, against one", *(c_rate_side_by_side(pig, n) for n in (2, 1)), "games")


def waits_and_memory(scratch: Path) -> None:
    def wait(what: str, target: float, *arguments: object) -> None:
        seconds = statistics.median(command(*arguments)[0] for _ in range(5))
        row(what, f"{seconds:.2f} s", f"{target} s", seconds <= target)

    wait("`sim --help`", 0.5, "--help")
    wait("a small `sim run`, warm cache", 2, "run", "vendetta", "--games", 1000)
    for game in NAMES:
        seconds, megabytes = command("run", game, "--games", 1, SIM_CACHE_DIR=str(scratch / f"cold-{game}"))
        row(f"first compile of {game}", f"{seconds:.1f} s, {megabytes:.0f} MB", "30 s", seconds <= 30)
    few, many = (command("run", "pig", "--games", games)[1] for games in ("1M", "100M"))
    row("memory, 1 M and 100 M games", f"{few:.0f} and {many:.0f} MB", "equal, under 500 MB", many < min(500, few + 10))
    sweep = ("sweep", "pig", "--games", 10_000, "--out", scratch / "out", "--vary")
    command(*sweep, "goal=101..120")
    wait("a report of 20 variants", 5, "report", scratch / "out")
    costs = [command(*sweep, f"goal=1..{count}", "--set", "sides=100") for count in (100, 1000)]
    measured = "; ".join(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in costs)
    row("sweep and report, 100 and 1,000 variants", measured, "linear", costs[1][0] <= 10 * costs[0][0])


def after_edits(scratch: Path, name: str = "", other: Path | None = None) -> None:
    """Against another version, the two take turns, and their processor times are compared."""
    folders = [versions.ROOT, *filter(None, [other])]
    desks = [edits.Desk(folder, scratch / f"desk{at}") for at, folder in enumerate(folders)]

    def tell(what: str, samples: list[list[tuple[float, float]]], most: float = 0) -> None:
        (clock, processor), *theirs = (map(statistics.median, zip(*side)) for side in zip(*samples))  # noqa: B905
        measured = f"{clock:.1f} s ({processor:.1f} s of processor)"
        for _, their_processor in theirs:
            share = processor / their_processor
            measured += f"; **{share:.2f} ×** the {their_processor:.1f} s of {name}"
        row(what, measured, *((f"{most} ×", share <= most) if other and most else ()))

    for game in ("vendetta", "race.py"):
        tell(f"first run of {game}", [[desk.wait(game) for desk in desks]])
    for edit in edits.EDITS:
        tell(f"after an edit of {edit}", [[desk.wait_after(edit) for desk in desks] for _ in range(EDIT_ROUNDS)], 0.5)


def shop(wares: int) -> Game:
    """Two players buy 50 wares each. Only the width of the row that counts them differs."""

    def buy(g: Table, seat: int) -> None:
        g.count.bought[pick(g, len(g.count.bought))] += 1

    return Game(
        "shop",
        rules={"players": Rule(2, range=(2, 2)), "days": Rule(50, range=(50, 50))},
        counters={"bought": Counter("wares bought", by=[f"ware {number}" for number in range(wares)])},
        turn=buy,
        lasts="days",
    )


def counters_and_rows(scratch: Path) -> None:
    rates = (our_rate(shop(wares), None) for wares in (100, 1))
    compare("a row of 100 counters, against one counter", *rates, "games")
    command("run", "pig", "--games", 1)  # so that no compile is timed
    for kind in ("csv", "parquet"):
        file = scratch / f"games.{kind}"
        (_, few), (seconds, many) = (command("run", "pig", "--games", n, "--per-game", file) for n in (10**6, 10**7))
        row(
            f"`--per-game`, 10 M rows of pig, {kind}",
            f"{seconds:.1f} s ({1e7 / seconds:,.0f} rows/s)",
            "60 s",
            seconds <= 60,
        )
        row(f"its memory, 1 M and 10 M rows, {kind}", f"{few:.0f} and {many:.0f} MB", "within 10%", many <= 1.1 * few)
        file.unlink()


def piles(scratch: Path) -> None:
    rates = (our_rate(str(file), None) for file in (HERE.parent / "examples" / "guilds.py", HERE / "guilds_by_hand.py"))
    compare("guilds with piles, against hands kept in a grid", *rates, "games", 1 / 1.3)


def plain_against_tuned(scratch: Path) -> None:
    for plain in sorted((HERE / "plain").glob("*_plain.py")):
        rates = (our_rate(str(plain).replace("_plain.py", f"_{style}.py"), None) for style in ("plain", "tuned"))
        compare(f"{plain.stem.removesuffix('_plain')}, plainly written, against tuned", *rates, "games", 1 / 3)
    run = ("run", HERE / "plain" / "high_dice.py", "--games")
    command(*run, 1)  # so that the compiler's memory is in neither figure
    few, many = (command(*run, games)[1] for games in ("1M", "100M"))
    row("memory with lists, 1 M and 100 M games", f"{few:.0f} and {many:.0f} MB", "equal", many < few + 10)


PARTS = {
    "plain": plain_against_tuned,
    "c": against_c,
    "policies": policies,
    "openspiel": against_open_spiel,
    "threads": two_threads,
    "waits": waits_and_memory,
    "edits": after_edits,
    "rows": counters_and_rows,
    "piles": piles,
}


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="only this part of the table")
    parser.add_argument(
        "--against",
        metavar="DIR_OR_COMMIT",
        help="time each game against this version, and no part unless one is named",
    )
    options = parser.parse_args()
    try:
        other = versions.checkout(options.against, scratch) if options.against else None
    except LookupError as error:
        parser.error(f"--against: {error}")
    print("| what | measured | target |\n|---|---|---|")
    for name, part in PARTS.items():
        if name == options.part or not (options.part or other):
            after_edits(scratch, options.against, other) if part is after_edits else part(scratch)
    if other and options.part != "edits":
        against_version(options.against, other, scratch)
    if other and not options.part:
        after_edits(scratch, options.against, other)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
