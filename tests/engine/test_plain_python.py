"""Ordinary Python compiles and gives Python's own results; what cannot compile is told at once."""

import linecache
import re
import tracemalloc

import pytest
from shell import means_of

import sim
from sim._engine.compile.build import Build
from sim._engine.compile.native.compiler import can_compile
from sim._engine.compile.screening import screen

CONSTANTS = """\
import collections, itertools, math, random
from dataclasses import dataclass
from typing import NamedTuple
from sim.kit import *

class Card(NamedTuple):
    cost: int
    gain: float

class Move(NamedTuple):
    to: int
    cost: int = 2
    odds: float = 0.5

@dataclass(frozen=True)
class Unit:
    name: str
    power: int

class Box:
    pass

LADDERS, PRICES, SPOTS = {1: 38, 4: 14, 6: 2}, {"a": 3, "b": 5}, {(1, 2): 5, (3, 3): 7}
SHOP = [{"name": "mill", "cost": 3}, {"name": "mine", "cost": 4}]
SAFE, NEAR, COSTS, ORDER = frozenset({2, 5}), ((1, 2), (0,), ()), [3, 1, 2, 1], (6, 5, 4, 3, 2, 1)
CARDS, UNITS, DEBUG, BOX = [Card(1, 0.5), Card(2, 2)], [Unit("x", 3), Unit("y", 4)], False, Box()

def longer(xs, ys):
    for _ in xs:
        xs = xs[1:]
    return xs if len(xs) > len(ys) else ys

def outliving(first, rows):
    rows[0] = [0]
    rows.append([9, 9])
    return first
"""

# Each is the body of a function, where `a` and `b` are dice and `g.row` holds four more.
CASES = [
    "return sum((x * y for x in g.row if x > 2 for y in range(x)), a) + sum(a for a in range(a))",
    "return max((x for x in g.row if x > 5), default=-1) + min(g.grid[:, 1])",
    "return any(roll(g) > 3 for _ in range(4)) + all([roll(g) > 3 for _ in range(4)]) + 2 * roll(g)",
    "return next((i for i, x in enumerate(reversed(g.row), start=1) if x == a), -1) + math.comb(a + 3, b)",
    "return len({x % 3 for x in g.row}) + {x: x * a for x in g.row}[g.row[0]]",
    "return y if (y := roll(g)) > 3 else sum([z for x in g.row if (z := x - a) > 0])",
    "return ORDER.index(a) + (a, b, 3).count(3) + COSTS.count(a) + g.row.index(g.row[2])",
    "g.grid[seat] += g.row; g.row *= 2; return g.grid[seat, 2] + g.row[0]",
    "return 10 * (0.2, 0, 0.6)[a % 3] + max((a, b, 1), (b, a, 2))[2] + len(NEAR[a % 3])",
    "return max(range(4), key=lambda i: g.row[i] * a % 5)",
    "first, *rest = sorted(range(4), key=lambda i: g.row[i] % 2, reverse=True); return first + 4 * rest[1]",
    "xs = [x for x in range(300 * a) if roll(g) > 1]; xs.reverse(); xs.sort(); return xs[b] + xs[-9] + len(set(xs))",
    "return LADDERS.get(a, a) + (LADDERS[b] if b in LADDERS else 0) + sum(k * v for k, v in LADDERS.items())",
    "return PRICES[g.rules.mode] + SHOP[a % 2]['cost'] + SPOTS.get((a, b), 0) + (a in SAFE) + (b in {1, 2})",
    "return CARDS[a % 2].cost + UNITS[b % 2].power",
    "xs = []\n    for _ in range(3): xs.append(sum(xs) + a)\n    return xs[2] + (not xs)",
    "n = {}\n    for x in g.row: n[x] = n.get(x, 0) + 1\n    return max(n, key=n.get) + len(dict.fromkeys(g.row, 0))",
    "n = (a - 4) * (2**61 // 3) + b; return (a - 9) // 3 * 100 + (b - 9) % 7 + n // 13 % 8 + n // 4 % 13",
    "return sum(((a % 2, b) < (1, x)) + 2 * ((a > 3, x) >= (True, b)) for x in g.row)",
    "xs = ([a, b] * (a - 2) + list(g.row))[::-1]; xs.remove(g.row[1]); xs[-1] = xs.pop(-2) + xs.pop(0); ys = xs * 30\n"
    "    for _ in range(200): ys.append(ys.count(b))\n"
    "    return sum(i * x for i, x in enumerate(ys[b:-a:2])) + ys.pop()",
    "xs = [a]\n    for x in xs:\n        if len(xs) < 99: xs.append(x + b)\n    return longer(xs, [b] * a)[-1]",
    "rows = [[a, b]]; kept = outliving(rows[0], rows); more = [[7, 7], [8, 8]]; return kept[1] + len(more + rows)",
    "return Move(a).cost + 4 * Move(a, b).odds + Move(to=a, odds=1.5).cost + max([Move(a), Move(b, a)]).cost",
    "n = {}\n    for x in g.row: n[x] = n.get(x, False) + 2\n    return n[g.row[0]] + len([a] * (b > 3))",
    "last = None\n    for x in g.row:\n        if last is not None: a += sum([y * last for y in COSTS])\n"
    "        last = x\n    return a",
]

GAME = """
def turn(g, seat):
    a, b = roll(g), roll(g)
    for i in range(4):
        g.row[i] = roll(g)
{body}

game = Game(
    "plain",
    rules={{"players": Rule(2, range=(2, 2)), "n": Rule(3, range=(1, 3)), "mode": Rule("b", choices=("a", "b"))}},
    state={{"row": Field(0, 4), "grid": Field(0, "players", 4)}},
    counters={{f"case{{n}}": "" for n in range({cases})}},
    lasts="n",
    turn=turn,
)
"""


def write(folder, body, top="", cases=1):
    (folder / "game.py").write_text(CONSTANTS + top + GAME.format(body=body, cases=cases))
    return folder / "game.py"


def test_ordinary_python_gives_pythons_results(folder):
    top = "".join(f"def case{n}(g, seat, a, b):\n    {case}\n" for n, case in enumerate(CASES))
    body = "".join(f"    g.count.case{n} += int(case{n}(g, seat, a, b))\n" for n in range(len(CASES)))
    path = write(folder, body, top, len(CASES))
    compiled, plain = (means_of(sim.run(path, games=25, jit=jit)) for jit in (True, False))
    assert compiled == plain
    assert all(plain[f"case{n}"] for n in range(len(CASES)))


def test_lists_are_given_back_within_a_turn_and_after_an_abandoned_trial(folder):
    top = "@decision\ndef stops(g, seat):\n    return yes_no()\n"
    body = """\
    held = [a] * 1000
    for _ in range(2000 * (g.rules.mode == "a")):
        g.count.case0 += len([b] * 1000) + len([a, b])
    for _ in range(3):
        g.count.case0 += held[stops(g, seat)]
    if a > b + 3:
        win(g, seat)"""
    path = write(folder, body, top)

    def play():
        sim.run(path, policies=["search:effort=20"], games=20, jobs=2)
        return sim.run(path, policies=["search:effort=2"], rules={"mode": "a", "n": 1}, games=1)

    play()
    tracemalloc.start()  # which sees the pool's memory too
    try:
        before = play()
        held = tracemalloc.get_traced_memory()[1]
        assert play().variants == before.variants
        assert tracemalloc.get_traced_memory()[1] < held + 2e6  # a leak of either kind would be ten times that
    finally:
        tracemalloc.stop()


def test_all_that_cannot_compile_is_told_at_once(folder):
    faults = {
        "import os": "cannot import",
        "g.rwo[0] = 1": "Did you mean 'row'",
        "a = g.rules.player": "Did you mean 'players'",
        "a = missing(b)": "'missing' is not defined",
        "c = collections.Counter(g.row)": r"cannot use 'collections.Counter'.*items.count\(x\)",
        "c = itertools.product(g.row)": "Write `for` loops",
        "c = (x for x in g.row)": r"Put it in \[ \]",
        "c = Box()": "object of the class Box",
        "c = BOX.size": "cannot use 'BOX'",
        "COSTS.append(a)": "global cannot be changed",
        "if a > 3: LADDERS[a] = b": "global cannot be changed",
        "a = sum(x + nowhere for x in g.row)": "'nowhere' is not defined",
        "c = random.choice(COSTS)": "draw with the kit's",
        "random.shuffle(c)": "draw with the kit's",
        "turn(g, a)": "turn calls itself",
    }
    path = write(folder, "\n".join(f"    {line}" for line in faults))
    with pytest.raises(sim.InputError, match=f"^{len(faults)} things") as caught:
        sim.run(path, games=1)
    lines = path.read_text().splitlines()
    for told, (line, words) in zip(str(caught.value).split("\n\n")[1:], faults.items(), strict=True):
        assert f"game.py, line {lines.index(f'    {line}') + 1}: " in told
        assert re.search(words, told, re.DOTALL)


def test_catching_one_kind_of_exception_is_refused(folder):
    path = write(folder, "    try: COSTS.index(a)\n    except ValueError: pass")
    with pytest.raises(sim.InputError, match=r"one kind of exception.*\n    except ValueError: pass\nTest first"):
        sim.run(path, games=1)


def test_a_policys_own_dice_are_refused_in_plain_python_too(folder):
    top = "@decision\ndef stops(g, seat):\n    return yes_no()\n"
    top += "class Coin(Policy):\n    def stops(self, g):\n        return random.random() < 0.5\n"
    path = write(folder, "    stops(g, seat)", top)
    path.write_text(path.read_text().replace("turn=turn,", "turn=turn, policies=[Coin],"))
    with pytest.raises(sim.InputError, match=r"draw with the kit's.*\n    return random.random"):
        sim.run(path, games=1, jit=False)


def test_faults_of_type_in_several_functions_are_told_together(folder):
    faults = {
        "return tuple(g.row)": r"tuple of a row.*list\(items\)",
        "return roll(g, a / 2)": "needs a whole number",
        "return roll(g, a / 3)": "needs a whole number",
        "g.row[0] = a / 2": "holds whole numbers",
        "n = {}; n[a] = n.get(a, 0) + 0.5": "this dict holds whole numbers",
        "return Move(a, price=1)": r"Move\(...\): got an unexpected keyword argument 'price'",
        "return [a] + (a, 1)": r"cannot do list\[int\] \+ tuple\n",
    }
    top = "".join(f"def case{n}(g, a):\n    {line}\n" for n, line in enumerate(faults))
    # The last two lines are sound, but cannot be typed without the result of `case0`.
    body = "    case1(g, a); case2(g, a); case3(g, a); case4(g, a); case5(g, a); case6(g, a)\n"
    body += "    xs = []; xs.append(case0(g, a))\n    g.row[1] = xs[0][1]"
    path = write(folder, body, top)
    score = "score=lambda g, seat: g.row[seat / 2],"
    path.write_text(path.read_text().replace("turn=turn,", f"turn=turn,\n    {score}"))
    faults[score] = "is a fraction"
    with pytest.raises(sim.InputError, match=f"^{len(faults)} things") as caught:
        sim.run(path, games=1)
    for told, (line, words) in zip(str(caught.value).split("\n\n")[1:], faults.items(), strict=True):
        assert f"\n    {line}" in told
        assert re.search(words, told, re.DOTALL)


@pytest.mark.parametrize(
    "body",
    [
        "if DEBUG: BOX.look()",
        "a = BOX.size if DEBUG else 0",
        "a = DEBUG and BOX.size",
        "quiet = True\n    if not quiet: BOX.look()",
        "if not DEBUG: return\n    BOX.look()",
        "if seat is None: BOX.look()",
        "say(f'{BOX} {g.names[seat]}'); require(a, str(BOX))",
        "c: Box = 1",
        "COSTS = [1]; COSTS.append(a)",
    ],
)
def test_what_the_compiler_drops_is_not_refused(body):
    def screened(body, name):
        scope, source = {"__name__": "game"}, CONSTANTS + GAME.format(body=f"    {body}", cases=1)
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        exec(compile(source, name, "exec"), scope)
        screen(Build(scope["game"]), can_compile)

    screened(body, "<cell-fine>")
    with pytest.raises(sim.InputError, match=r"^<cell-faulty>, line \d+: the name 'missing'"):
        screened(f"missing()\n    {body}", "<cell-faulty>")


def test_a_round_may_be_played_again_but_not_past_the_limit(folder):
    body = """\
    g.grid[0, 0] += 1
    if g.grid[0, 0] < (5000 if g.rules.mode == "a" else 3):
        g.round = 0
    if g.grid[0, 0] == 4 and g.rules.mode == "b":
        win(g, seat)"""
    path = write(folder, body)
    assert means_of(sim.run(path, games=5))["length"] == 2
    with pytest.raises(sim.InputError, match=r"g\.round was set back"):
        sim.run(path, rules={"mode": "a"}, games=1000)
