"""An overflow, or a value that is no number, stops the run at its line. Sound arithmetic gives what Python gives."""

import pytest
from shell import means_of, sim_json

import sim

TOO_LARGE, NO_NUMBER = "too large", "not a number"
# Each is run with big = 2**62, minus = -1, row = [big, big, big] and huge = 1e308.
FAULTS = {
    "g.count.out = big + big": TOO_LARGE,
    "g.count.out = -big - big - 1": TOO_LARGE,
    "g.count.out = big * 3": TOO_LARGE,
    "g.count.out = big**2": TOO_LARGE,
    "g.count.out = 3 ** (41 + minus)": TOO_LARGE,
    "g.count.out = big << 1": TOO_LARGE,
    "g.count.out = 1 << 65 + minus": TOO_LARGE,
    "g.count.out = abs(big * -2)": TOO_LARGE,
    "g.count.out = big * -2 // minus": TOO_LARGE,
    "g.count.out = int(big * 2.5)": TOO_LARGE,
    "g.count.out = round(big * 2.5)": TOO_LARGE,
    "g.count.out = sum(g.row)": TOO_LARGE,
    "g.count.out = g.row[:].sum()": TOO_LARGE,
    "g.count.out = np.prod(g.row[:])": TOO_LARGE,
    "g.row[:] = g.row[:] * 3": TOO_LARGE,
    "g.row[:] += big": TOO_LARGE,
    "g.row[:] = np.floor(g.row[:] * 2.5)": TOO_LARGE,
    "g.huge = g.huge * 10": TOO_LARGE,
    "g.huge = minus**0.5": NO_NUMBER,
    "g.huge = math.inf * (minus + 1)": NO_NUMBER,
    "g.huge = np.sqrt(g.row[:] * minus)[0]": NO_NUMBER,
    "g.count.out = np.sqrt(minus * 1.0) > 0": NO_NUMBER,
    "g.count.out = np.log(minus + 1.0) > 0": TOO_LARGE,
    "g.count.out = Suit.HIGH * big": TOO_LARGE,
    "g.count.out = [big, 1][minus - 2]": "out of range",
    "[big, 1][1 - minus] = 0": "out of range",
    "[big][: minus + 1].pop()": "empty list",
    "[big, 1].remove(minus)": "not in list",
}
# Python goes on with these, or has words of its own.
COMPILED_FAULTS = {
    "g.count.out = big * 4 // 8": TOO_LARGE,
    "g.count.out = math.sqrt(minus) > 0": NO_NUMBER,
    "g.count.out = math.log(minus + 1) > 0": TOO_LARGE,
    "g.count.out = int(100 * 2**minus)": "negative power",
    "g.count.out = 1 << minus": "negative number of places",
    "g.count.out = (g.row[:] // (minus + 1))[0]": TOO_LARGE,
    "g.count.out = np.multiply(big, 4)": TOO_LARGE,
    "g.count.out = np.square(big)": TOO_LARGE,
    "g.count.out = np.power(10, 30 + minus)": TOO_LARGE,
    "g.count.out = np.left_shift(big, 3)": TOO_LARGE,
    "g.count.out = np.floor_divide(big, minus + 1)": NO_NUMBER,
    "g.count.out = np.int32(big)": TOO_LARGE,
    "g.count.out = g.row[:].astype(np.int32)[0]": TOO_LARGE,
    "np.zeros(1, np.uint8)[0] = 257 + minus": TOO_LARGE,
    "g.count.out = big * 4 & minus": TOO_LARGE,
    "g.count.out = bit_count(big | 1 << 65 + minus)": TOO_LARGE,
}
SOUND = {
    "g.count.out = big - 1 + big": 2**63 - 1,
    "g.count.out = (minus << 63) + 1": 1 - 2**63,
    "g.count.out = (big >> 65 + minus) + (minus >> 70) + (minus + 1 << 99)": -1,
    "g.count.out = 3 ** (40 + minus)": 3**39,
    "g.count.out = minus**5 + 7 // minus": -8,
    "g.count.out = big * -2 // 7 % 1000 + big * -2 % 7 + minus // 8 + minus % 8": -(2**63) // 7 % 1000 + 12,
    "g.count.out = max(-math.inf - 1, g.huge) > 0": 1,
    "g.count.out = (g.row[:] // 4).sum()": 3 * 2**60,
    "g.count.out = bit_count(big | 1 << 64 + minus)": 2,
    "g.count.out = (big + 3 << 8 | 1) & big - 1": 769,
    "g.count.out = (big + 1) * 1103515245 + 12345 & 0x7FFFFFFF": 1103527590,
    "g.count.out = np.isnan(np.full(3, np.nan)).sum()": 3,
    "least = np.zeros(1, np.int8); least[0] = 128 * minus; g.count.out = least[0]": -128,
}
LINES = ["pass", *SOUND, *FAULTS, *COMPILED_FAULTS]
HEAD = f"""\
import enum, math
import numpy as np
from sim.kit import *
Suit = enum.IntEnum("Suit", {{"HIGH": 4}})
RULES = {{"players": Rule(2, range=(2, 2)), "case": Rule(0, range=(0, {len(LINES) - 1}))}}
STATE = {{"row": Field(2**62, 3), "minus": Field(-1), "huge": Field(1e308)}}
def play(g):
    finish(g)
    big, minus = g.row[0], g.minus
"""
TAIL = 'game = Game("sums", rules=RULES, state=STATE, counters={"out": ""}, round=play)\n'


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("sums") / "sums.py"
    path.write_text(HEAD + "".join(f"    if g.rules.case == {at}: {line}\n" for at, line in enumerate(LINES)) + TAIL)
    sim.run(path, games=1)  # so that every case meets a warm cache
    return path


@pytest.mark.parametrize(
    ("line", "jit"), [*((line, True) for line in FAULTS | COMPILED_FAULTS), *((line, False) for line in FAULTS)]
)
def test_a_fault_stops_the_sweep_at_its_line(game, line, jit):
    number = HEAD.count("\n") + 1 + LINES.index(line)
    with pytest.raises(sim.InputError, match=f"sums.py, line {number}: .*{(FAULTS | COMPILED_FAULTS)[line]}"):
        sim.sweep(game, {"case": [0, LINES.index(line)]}, games=2, jit=jit)


@pytest.mark.parametrize("jit", [True, False])
@pytest.mark.parametrize("line", SOUND)
def test_sound_arithmetic_goes_on(game, line, jit):
    results = sim.run(game, rules={"case": LINES.index(line)}, games=1, jit=jit)
    assert (means_of(results)["out"], results.notes) == (float(SOUND[line]), [])


def test_cached_code_names_the_line_where_it_stands_now(game, folder):
    (folder / "moved.py").write_text(game.read_text().replace("    finish(g)\n", "    finish(g)\n\n    # a remark\n"))
    line = next(iter(FAULTS))
    with pytest.raises(sim.InputError, match=rf"moved.py, line {HEAD.count(chr(10)) + 3 + LINES.index(line)}: "):
        sim.run("moved.py", rules={"case": LINES.index(line)}, games=1)


INTEREST = """\
from sim.kit import *
def play(g):
    g.cash[:] = g.cash[:] * 1.1
    g.count.cash = g.cash[0]
def standing(g, seat):
    return (g.cash[seat] - g.rules.debt) ** 0.5
RULES = {"players": Rule(2, range=(2, 2)), "years": Rule(2, range=(1, 2)), "debt": Rule(0, range=(0, 99))}
game = Game("interest", rules=RULES, state={"cash": Field(15, "players")}, counters={"cash": ""}, round=play,
            standing=standing, lasts="years")
"""


@pytest.mark.parametrize("jit", [True, False])
def test_dropped_fractions_are_noted_and_a_standing_must_be_a_number(folder, jit):
    (folder / "interest.py").write_text(INTEREST)
    for _ in range(2):
        results = sim.run("interest.py", games=1, jit=jit)
        assert means_of(results)["cash"] == 17
        (note,) = results.notes
        assert note.startswith("interest.py, line 3: g.cash holds whole numbers, so the fractions")
    with pytest.raises(sim.InputError, match=NO_NUMBER):
        sim.run("interest.py", rules={"debt": 99}, games=1, jit=jit)


def test_verify_warns_of_dropped_fractions(folder):
    (folder / "interest.py").write_text(INTEREST)
    (warning,) = sim_json("verify", "interest.py", "--set", "debt=0", "--games", 5)["warnings"]
    assert "line 3: g.cash holds whole numbers" in warning["problem"]


GROWTH = """\
from sim.kit import *
def grown(cash):
    return cash * 1e20
def play(g):
    if g.rules.kept: g.cash = grown(g.cash)
    cash = 1.0
    for _ in range(20 * (not g.rules.kept)): cash = grown(cash)
    g.count.rich = cash > 0
def standing(g, seat):
    return g.cash * g.cash * (seat + 1) if g.round == 10 == g.rules.years else 0.0
RULES = {"players": Rule(2, range=(2, 2)), "years": Rule(1, range=(1, 20)), "kept": Rule(True)}
game = Game("growth", rules=RULES, state={"cash": Field(1.0)}, counters={"rich": ""}, round=play, lasts="years",
            standing=standing)
"""


@pytest.mark.parametrize(("rules", "line"), [({"years": 20}, 5), ({"kept": False}, 7), ({"years": 10}, 10)])
def test_a_fraction_that_grows_step_by_step_is_caught(folder, rules, line):
    (folder / "growth.py").write_text(GROWTH)
    sim.run("growth.py", games=1)
    with pytest.raises(sim.InputError, match=f"line {line}: .*{TOO_LARGE}"):
        sim.run("growth.py", rules=rules, games=1)


DISTANCES = """\
import math
from sim.kit import *
def prepare(g):
    g.board.steps[0], g.board.steps[1] = math.inf, 2.0
def play(g):
    nearest, seen = 100.0, 0
    for town in range(2):
        g.way = g.board.steps[town] + 1
        nearest = min(nearest, g.way)
        square = 1 << 62 + town
        if not seen & square: seen |= square
    g.count.out = int(nearest) + 10 * bit_count(seen)
    finish(g)
game = Game("ways", rules={"players": Rule(2, range=(2, 2))}, state={"way": Field(0.0)}, board={"steps": Field(0.0, 2)},
            counters={"out": ""}, prepare=prepare, round=play)
"""


def test_infinity_from_prepare_and_the_last_square_of_a_bit_board_are_sound(folder):
    (folder / "ways.py").write_text(DISTANCES)
    assert means_of(sim.run("ways.py", games=1))["out"] == 23
