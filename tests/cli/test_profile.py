"""`sim profile` lays the time at the function that takes it."""

import pytest
from shell import sim_json

GAME = """\
from sim.kit import *
def toil(g):
    return sum([roll(g) for _ in range(5000)])
def rest(g):
    return roll(g)
def one_round(g):
    g.count.points += toil(g) + rest(g)
    finish(g)
game = Game("uneven", rules={"players": Rule(2, range=(2, 2))}, counters={"points": ""}, round=one_round)
"""


def test_a_function_answers_for_its_dice_and_lists_but_its_caller_does_not(folder):
    (folder / "uneven.py").write_text(GAME)
    found = sim_json("profile", "uneven.py")
    first, *others = found["functions"]
    assert (first["name"], first["line"]) == ("toil", 2)
    assert first["share"] > 10 * sum(each["share"] for each in others)
    assert sum(each["share"] for each in found["functions"]) + found["engine"] == pytest.approx(1)
