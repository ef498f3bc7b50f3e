"""The kit refuses nonsense, compiled and in plain Python alike, and its luck is unbiased."""

from collections import Counter
from types import SimpleNamespace

import pytest
from scipy import stats
from shell import sim_json

import sim
from sim.kit import Deck, Field, Game, Rule, best_by_lot, decision, shuffle, weighted
from sim.kit._luck import mix

IN_PLAY = {
    "g.deck.discard(-1)": "this is no card",
    "g.deck.add(-1)": "this is no card",
    "g.deck.add(1, -2)": "copies must be 0 or more",
    "g.deck.add(1, 2)": "more room=",
    "[g.deck.discard(0) for _ in range(4)]": "discard pile is full",
    "roll(g, 0)": "nothing to pick",
    "between(g, 3, 2)": "low <= high",
    "chance(g, math.nan)": "from 0 to 1",
    "weighted(g, (1.0, math.inf))": "no finite number",
    "weighted(g, (1.0, -1.0))": "below 0",
    "best_by_lot(g, g.grid[0, :0])": "no best of no numbers",
    "best_by_lot(g, (1.0, math.nan))": "not a number",
    "nth_bit(6, -1)": "counts from 0",
    "bit(63)": "numbers 0 to 62",
    "with_bit(0, -1)": "numbers 0 to 62",
    "without_bit(0, 64)": "numbers 0 to 62",
    "win(g, -1)": "out of bounds",
    "knock_out(g, 2)": "out of bounds",
}
BY_TYPE = {
    "roll(g, 2.5)": "needs a whole number",
    "between(g, 0.5, 2.5)": "needs a whole number",
    "bit_count(2.0)": "needs a whole number",
    "members(2.0)": "needs a whole number",
    "g.deck.discard(1.5)": "needs a whole number",
    "shuffle(g, g.grid[:])": "one row, not a grid",
}
GAME = """\
import math
from sim.kit import *
def play(g):
    finish(g)
{}
RULES = {{"players": Rule(2, range=(2, 2)), "case": Rule(0, range=(0, 99))}}
game = Game("kit", rules=RULES, state={{"deck": Deck([0, 1], room=3), "grid": Field(0, 2, 2)}}, round=play)
"""


@pytest.mark.parametrize("jit", [True, False])
def test_a_value_that_makes_no_sense_stops_the_run(folder, jit):
    lines = [f"    if g.rules.case == {at}: {call}" for at, call in enumerate(IN_PLAY, 1)]
    (folder / "kit.py").write_text(GAME.format("\n".join(lines)))
    sim.run("kit.py", games=1, jit=jit)
    for at, problem in enumerate(IN_PLAY.values(), 1):
        with pytest.raises(sim.InputError, match=f"line {4 + at}: .*{problem}"):
            sim.run("kit.py", rules={"case": at}, games=1, jit=jit)


@pytest.mark.parametrize("jit", [True, False])
@pytest.mark.parametrize("call", BY_TYPE)
def test_a_wrong_kind_of_value_is_named(folder, call, jit):
    (folder / "kit.py").write_text(GAME.format(f"    {call}"))
    with pytest.raises(sim.InputError, match=f"line 5: .*{BY_TYPE[call]}"):
        sim.run("kit.py", games=1, jit=jit)


SETS = """\
    zero = g.rules.case
    require([n for n in members(zero + 0b10110)] == [1, 2, 4] and not any(members(zero)))
    require(sum(members(zero - 1)) == 63 * 64 // 2 and bit(zero + 62) == 2**62)
    require(has(5, zero) and not has(5, zero + 1) and not has(-1, zero - 1) and not has(-1, zero + 64))
    require(with_bit(4, zero) == with_bit(5, zero) == with_bit(4, zero, when=2) == 5)
    require(without_bit(5, zero) == without_bit(4, zero) == 4)
    require(with_bit(4, zero, when=False) == 4 and without_bit(5, zero, when=False) == 5)
    left, pairs = 7, 0
    three = members(left)
    for first in three:
        left = 0
        for second in three:
            pairs += first < second
    require(pairs == 3)
    win(g, 1)
"""


@pytest.mark.parametrize("jit", [True, False])
def test_sets_of_bits(folder, jit):
    (folder / "kit.py").write_text(GAME.format(SETS))
    assert sim.run("kit.py", games=1, jit=jit).variants[0]["measures"]["win_seat2"]["mean"] == 1


PLAYERS = {"players": Rule(2, range=(2, 2))}


@pytest.mark.parametrize(
    ("declare", "problem"),
    [
        (lambda: Deck([1], room=10**8), "at most 500,000 cards"),
        (lambda: Deck(range(10**12)), "at most 500,000 cards"),
        (lambda: Deck([1], room=2.5), "room= is a whole number"),
        (lambda: Deck(52), r"Deck\(range\(52\)\)"),
        (lambda: Field(2**63), "fit 64 bits"),
        (lambda: Field(0, True), "sizes are whole numbers"),
        (lambda: decision(lambda g: None), "function of g and seat"),
        (lambda: Game("x", rules=PLAYERS, round=print, lasts=10), "name of a rule"),
        (lambda: Game("x", rules=PLAYERS, round=print, win_rates_by=["a"]), "is a dict"),
    ],
)
def test_a_declaration_that_makes_no_sense_is_refused_at_once(declare, problem):
    with pytest.raises(sim.InputError, match=problem):
        declare()


PREPARED = """\
from sim.kit import *
def prepare(g):
    for _ in range(512 * 700):
        total = 1
    g.owns[0, 0] = {first}
def turn(g, seat):
    g.owns[seat, pick(g, 3)] += pick(g, 2)
def standing(g, seat):
    return g.owns[seat, :].sum()
RULES = {{"players": Rule(2, range=(2, 2)), "days": Rule(9, range=(1, 9))}}
game = Game("goods", rules=RULES, state={{"owns": Field(0, "players", 3)}}, prepare=prepare, turn=turn,
            standing=standing, lasts="days")
"""


def test_a_long_prepare_and_a_standing_from_numpy_are_replayed(folder):
    (folder / "goods.py").write_text(PREPARED.format(first=0))
    assert sim_json("replay", "goods.py")["length"] == 9


def test_dice_in_prepare_are_noted(folder):
    (folder / "goods.py").write_text(PREPARED.format(first="roll(g)"))
    assert "every game gets the same draw" in sim.run("goods.py", games=1, jit=False).notes[0]


def source(seed):
    return SimpleNamespace(_luck=mix(seed))


def test_shuffle_gives_every_order_equally_often():
    luck, orders = source(1), Counter()
    for _ in range(24_000):
        shuffle(luck, items := [0, 1, 2, 3])
        orders[tuple(items)] += 1
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize("weights", [(1, 0, 3, 6), (0.0, 0.25, 0.5, 0.0), (1e-9, 2e-9)])
def test_weighted_follows_the_weights(weights):
    luck = source(2)
    drawn = Counter(weighted(luck, weights) for _ in range(20_000))
    assert sorted(drawn) == [index for index, weight in enumerate(weights) if weight]
    expected = [20_000 * weights[index] / sum(weights) for index in drawn]
    assert stats.chisquare(list(drawn.values()), expected).pvalue > 0.001


def test_best_by_lot_favours_none_of_the_best():
    luck = source(3)
    drawn = Counter(best_by_lot(luck, (5, 2, 5, 5, 4)) for _ in range(9000))
    assert sorted(drawn) == [0, 2, 3]
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.parametrize("key", ["choices", "letters", "plausible"])
def test_a_rule_refuses_one_number_where_it_needs_several(key):
    with pytest.raises(sim.InputError, match="not one number"):
        Rule(1, range=(0, 5), **{key: 3})
