"""Small positions in plain Python, for tests of single rules."""

import functools
from contextlib import contextmanager
from unittest import mock

from sim._engine.compile.build import Build
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.python.asking import legal_answers
from sim._engine.python.replay import listening
from sim._engine.python.tables import start_table
from sim._errors import BrokenRule
from sim._input.position import parse_position, place
from sim.kit import _luck
from sim.kit._answers import allows, in_words
from sim.kit._policy import policy_name
from sim.kit._rule import checked_values

build_of = functools.cache(Build)


def table(game, position=None, *, policy="random", **rules):
    """A prepared table under these rules. `position` is TOML, or the game's own text."""
    parsed = position and parse_position(game, position, "position", is_toml=False)
    values = game._full_rules({**(parsed.rules if parsed else {}), **checked_values(game.rules, rules, "rule")})
    player = PolicySpec(next(each for each in game.policies if policy_name(each) == policy))
    g = start_table(build_of(game), VariantConfig(values, (player,)))
    if parsed:
        place(game, parsed, g)
    vars(g)["_questions"] = build_of(game).questions
    return g


def answer(g, **answers):
    """Script decisions: each is a constant, or a function of the seat and the decision's details."""
    ask = g._ask

    def scripted(decision, seat, details):
        if decision not in answers:
            return ask(decision, seat, details)
        given = answers[decision](seat, *details) if callable(answers[decision]) else answers[decision]
        legal = legal_answers(g._questions[decision], g, seat, details)
        if legal and not allows(legal, given):
            raise BrokenRule(f"{decision}: the legal answers are {in_words(legal)}")
        return given

    vars(g)["_ask"] = scripted


@contextmanager
def draws(*values):
    """Script all luck, in order. A whole number is a draw counted from 1, as on a die; a float is a `fraction`."""
    left = list(values)

    def scripted(word, count):
        assert left, "the play drew more than was scripted"
        value = left.pop(0)
        drawn = int(value * count) if isinstance(value, float) else value - 1
        assert 0 <= drawn < count, f"{value} cannot be drawn from {count}"
        return drawn

    with mock.patch.object(_luck, "scale", scripted):
        yield
    assert not left, f"the play never drew {left}"


@contextmanager
def told():
    """The lines that the game says."""
    lines = []
    with listening(lines.append):
        yield lines
