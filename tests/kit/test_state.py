"""A table that is declared as a class: what the game makes of it, and what a type checker sees."""

import collections
import re

import pytest
from mypy import api
from shell import ROOT

import sim
from sim.kit import Counter, Deck, Field, Game, Rule, State, finish


class Rules:
    players = Rule(2, range=(2, 2))
    wage = Rule(3, range=(0, 9))


class Board:
    bonus = Field(4)


class Counters:
    paid = Counter("coins paid")


class Bank(State):
    rules = Rules()
    board = Board()
    count = Counters()
    cash = Field(5, "players")


class Market(Bank):
    deck = Deck([1])


def pay(g):
    g.count.paid += g.cash[1] + g.rules.wage + g.board.bonus + g.deck.draw()
    finish(g)


def test_a_class_becomes_the_dicts_that_programs_read():
    game = Game("market", state=Market, round=pay)
    assert list(game.state) == ["cash", "deck"]
    assert list(game.rules) == ["players", "wage", "max_rounds"]
    assert (game.board, game.counters) == ({"bonus": Board.bonus}, {"paid": "coins paid"})
    assert sim.run(game, rules={"wage": 7}, games=2, jit=False).variants[0]["measures"]["paid"]["mean"] == 17


def test_classes_and_dicts_mix():
    game = Game("mixed", rules=Rules, state={"cash": Field(0)}, counters={"paid": Counter("coins")}, round=pay)
    assert (game.rules["wage"].default, game.counters) == (3, {"paid": "coins"})


@pytest.mark.parametrize(
    ("body", "arguments", "problem"),
    [
        ({"debt": 0}, {}, "'debt' must be Field"),
        ({"__annotations__": {"debt": int}}, {}, "Wrong.debt has a type but no value"),
        ({"count": Field(0)}, {}, "Wrong.count is for a class of your own"),
        ({"over": Field(False)}, {}, "'over' is taken by the engine"),
        ({}, {"rules": Rules}, "rules= and Wrong.rules are both given"),
    ],
)
def test_a_wrong_declaration_is_named(body, arguments, problem):
    with pytest.raises(sim.InputError, match=problem):
        Game("wrong", state=type("Wrong", (Bank,), body), round=pay, **arguments)


def test_a_star_import_leaves_a_game_its_own_names():
    scope = {}
    exec("from collections import Counter\nfrom random import shuffle\nfrom sim.kit import *", scope)
    assert (scope["Counter"], scope["State"], scope["shuffle"]) == (collections.Counter, State, sim.kit.shuffle)


CHECKED = """\
from sim.games.pig import Pig, standing
from sim.kit import *
class Shop(Pig):
    goods = Field(0.0, "players", 3)
def turn(g: Shop, seat: int) -> None:
    g.score[seat] += g.rules.goal + g.count.rolls + g.round
    g.goods[seat, 0] = sum(g.goods[seat]) / 2
    win(g, seat)
    g.scroe[seat] = 1  # wrong
    g.cash = 1  # wrong
    g.score[seat] = 0.5  # wrong
    g.score[seat, 0] = 1  # wrong
    g.count.rols += 1  # wrong
    g.rules.gaol  # wrong
def loose(g: Table) -> None:
    g.anything = g.at_all + standing(g, 0)
game = Game("shop", state=Shop, turn=turn, round=loose)
game.rules["goal"].about.upper()
"""


def test_mypy_finds_the_wrong_lines_and_no_others(monkeypatch):
    monkeypatch.chdir(ROOT)
    lines = CHECKED.splitlines()
    printed = api.run(["--config-file=", "--follow-imports=silent", "--cache-dir=.mypy_cache/kit", "-c", CHECKED])[0]
    found = {lines[int(number) - 1] for number in re.findall(r"<string>:(\d+): error", printed)}
    assert found == {line for line in lines if line.endswith("# wrong")}, printed
