"""Whatever play can reach is in the cache's key, and what cannot be hashed is not cached."""

import pytest
from shell import means_of

import sim
from sim._engine.compile.build import Build
from sim._engine.compile.native import compiler
from sim._input.catalogue import find_game

GAME = """\
import collections, enum, functools, math
import numba
import numpy as np
from sim.kit import *
{decorator}
def bonus(n=0):
    return {value}
{top}
def play(g):
    g.count.points += {call}
    finish(g)
game = Game("stale", rules={{"players": Rule(2, range=(2, 2))}}, counters={{"points": ""}}, round=play)
"""
WAYS = {
    "tuple": ("EFFECTS = (bonus,)", "EFFECTS[0]()"),
    "picked in play": ("def other(n):\n    return n\nEFFECTS = [other, bonus]", "EFFECTS[g.round](7)"),
    "loop": ("def other(n):\n    return n\nEFFECTS = (other, bonus)", "sum([effect(0) for effect in EFFECTS])"),
    "default": ("def score(effect=bonus):\n    return effect()", "score()"),
    "named tuple": ("CARD = collections.namedtuple('Card', 'cost effect')(3, bonus)", "CARD.effect()"),
    "nested": ("CARDS = ((3, bonus),)", "CARDS[0][1]()"),
    "closure": ("def made(effect):\n    return lambda: effect()\nscore = made(bonus)", "score()"),
    "enum": ("class Prize(enum.IntEnum):\n    TOP = bonus()\n    __repr__ = lambda _: ''\nTOP = Prize.TOP", "TOP + 0"),
}


def written(folder, value, top, call, decorator="@numba.njit"):
    (folder / "stale.py").write_text(GAME.format(value=value, top=top, call=call, decorator=decorator))
    return "stale.py"


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_changes_the_key_and_nothing_else_does(folder, way):
    keys = [Build(find_game(written(folder, value, *WAYS[way]))).program.fingerprint for value in (1, 5, 1)]
    assert keys[0] == keys[2] != keys[1]


def test_each_way_to_hold_a_function_plays_the_edited_one(folder):
    tops = [top.replace("EFFECTS", f"E{at}").replace("score", f"s{at}") for at, (top, _) in enumerate(WAYS.values())]
    calls = [call.replace("EFFECTS", f"E{at}").replace("score", f"s{at}") for at, (_, call) in enumerate(WAYS.values())]
    for value in (1, 5):
        results = sim.run(written(folder, value, "\n".join(tops), " + ".join(calls)), games=1)
        assert (means_of(results)["points"], results.notes) == (value * len(WAYS), [])


def test_what_cannot_be_hashed_is_compiled_each_time(folder):
    for value in (1, 5):
        path = written(folder, value, "", "bonus(0)", decorator="@numba.vectorize")
        assert not Build(find_game(path)).program.is_cacheable
        assert means_of(sim.run(path, games=1))["points"] == value


def test_libraries_functions_do_not_stop_caching(folder):
    top = "from math import floor\nfrom numpy import int64, sqrt, zeros\nfrom numba import float64"
    assert Build(find_game(written(folder, 1, top, "floor(sqrt(float64(zeros(1, int64)[0])))"))).program.is_cacheable


EDITED = """\
import collections
from sim.kit import *
STEP = {step}
Prize = collections.namedtuple("Prize", "{fields}")
def gain(g, extra={default}):
    return {gain} + extra
def prize():
    return Prize(1, 10)
def through_numba(g):
    twice = lambda n: n + STEP
    return next(each(g)) + twice(0)
def each(g):
    yield g.kept + prize().small
@decision
def bids(g, seat):
    "A number."
class Bidder(Policy):
    def bids(self, g):
        return self.limit()
    def limit(self):
        return {bid} + self.seat
def one_round(g):
    g.count.points += int(2 * gain(g)) + through_numba(g) + bids(g, 0)
    finish(g)
game = Game("edited", rules={{"players": Rule(2, range=(2, 2))}}, state={state}, counters={{"points": ""}},
            round=one_round, policies=[Bidder])
"""
FIRST = {"step": 0, "fields": "small large", "default": 0, "gain": 1, "bid": 100, "state": "{'kept': Field(0)}"}
# Each edit stays for the next: the points, and which of gain, limit and one_round have to be translated again.
EDITS = [
    ({}, 103, {"gain", "limit", "one_round"}),
    ({"gain": 2}, 105, {"gain"}),
    ({"bid": 200}, 205, {"limit"}),
    ({"gain": 2.5}, 206, {"gain", "one_round"}),
    ({"default": 1}, 208, {"gain", "one_round"}),
    ({"step": 3}, 211, set()),
    ({"fields": "large small"}, 220, set()),
    ({"state": "{'before': Field(7), 'kept': Field(1)}"}, 221, {"gain", "one_round"}),
]


@pytest.fixture
def translated(folder, monkeypatch):
    """The names of the functions that are translated, starting from an empty cache."""
    names, translate = set(), compiler._compile
    monkeypatch.setenv("SIM_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setattr(compiler, "_compile", lambda *given: names.add(given[0].__name__) or translate(*given))
    return names


def test_an_edit_is_played_and_only_what_it_touches_is_translated_again(folder, translated):
    text = FIRST
    for edit, points, again in EDITS:
        text = text | edit
        (folder / "edited.py").write_text(EDITED.format(**text))
        translated.clear()
        results = sim.run("edited.py", games=1)
        assert (means_of(results)["points"], results.notes) == (points, []), edit
        assert translated & {"gain", "limit", "one_round"} == again, edit
        assert ("play_block" in translated) == (not edit), edit
