"""Comploty's position files, and whole games under odd rules."""

import contextlib
import json
import random
from pathlib import Path

import pytest
from tables import build_of, table

from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.python.replay import play_plainly
from sim._errors import InputError
from sim.games.comploty import game
from sim.games.comploty.table import BANK, DEFENCE, NONE

EXAMPLE = Path(__file__).parents[2] / "scenarios" / "positions" / "comploty-midgame.toml"


def test_the_example_is_read_as_written():
    g = table(game, EXAMPLE.read_text(encoding="utf-8"))
    assert (list(g.cash), list(g.at)) == ([240, 610, 890, 0], [8, 29, 11, NONE])
    assert (list(g.captor), list(g.served), list(g.abilities)) == ([NONE, NONE, 1, NONE], [0, 0, 1, 0], [0, 1, 0, 0])
    assert (list(g.cells)[3:6], g.mortgaged, g.owner[22], g.owner[23]) == ([1, 2, 0], 0b11, 0, BANK)
    assert (g.hands[0, DEFENCE + 1], list(g.hands[1])[:4]) == (1, [1, 0, 1, 0])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("positions = [24]", "24 is listed already, for Seat 1"),
        ("positions = [1, 1]", "1 is listed already"),
        ("positions = [25]", "1 to 24"),
        ("mortgaged = [24]", "not among this seat's positions"),
        ("cells = [1]", "not among this seat's positions"),
        ("positions = [1]\nmortgaged = [1, 1]", "listed twice"),
        ("positions = [1]\nmortgaged = [1]\ncells = [1]", "mortgaged, so it can have no cells"),
        ("positions = [1]\ncells = [1, 1, 1, 1, 1]", "cells_max is 4"),
        ("attacks = [5]", "1 to 4"),
        ("cash = -1", "cash"),
        ("field = 45", "1 to 44"),
        ("captor = 2", "must be a rival"),
        ("captor = 3", "still in the game"),
        ("captor = 1\nfield = 5", "stands on field 1"),
        ("captor = 1\nserved = 3", "torture_max=3"),
        ("captor = 1\nserved = 2\nharsh = true", "harsh_rounds=2"),
        ("served = 1", "no captor"),
        ("harsh = true", "no captor"),
        ("out = true\ncash = 1", "is out"),
        ("out = true\ndefences = [1]", "is out"),
        ("out = true\nfield = 1", "is out"),
        ("defenses = [1]", "Did you mean 'defences'"),
    ],
)
def test_an_inconsistent_position_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        table(game, f"[[seat]]\npositions = [24]\n[[seat]]\n{keys}\n[[seat]]\nout = true\n[[seat]]")


def test_any_position_is_refused_or_can_be_played():
    luck = random.Random(1)
    keys = ["cash", "field", "positions", "mortgaged", "cells", "attacks", "defences", "abilities", "captor", "served"]
    values = [0, 1, 2, 3, -1, 10**12, 10**18, 1.5, True, "x", [], [1], [2, 2], [1, 2, 3], [0], [[1]], ["1"]]
    played = 0
    for _ in range(400):
        seats = [luck.sample([*keys, "harsh", "out"], luck.randrange(3)) for _ in range(3)]
        text = "".join("[[seat]]\n" + "".join(f"{k} = {json.dumps(luck.choice(values))}\n" for k in s) for s in seats)
        with contextlib.suppress(InputError):
            g = table(game, text)
            game.turn(g, list(g.out).index(False))
            game.invariants(g)
            played += 1
    assert played > 20


@pytest.mark.parametrize("seed", range(16))
def test_the_invariants_hold_at_the_ends_of_every_range(seed):
    luck = random.Random(seed)
    numeric = {name: rule for name, rule in game.rules.items() if rule._numeric}
    rules = {name: luck.choice([*rule.range, rule.default]) for name, rule in numeric.items()}
    rules["torture_min"] = min(rules["torture_min"], rules["torture_max"])
    rules["prices"] = [luck.choice([1, 100, 100_000]) for _ in range(8)]
    rules["sector"] = luck.choice(["HKKKKKK", "HAAKKKAAPPKKK", "HKKKKKK" + "EFAP." * 4 + "AAA"])
    line_up = tuple(PolicySpec(policy) for policy in luck.sample(game.policies, 2))
    setup = VariantConfig(game._full_rules(rules | {"max_rounds": 30}), line_up)
    outcome = play_plainly(build_of(game), setup, seed, 0, watch=lambda g, moment: game.invariants(g))
    left = tuple(seat for seat, out in enumerate(outcome.table.out) if not out)
    assert outcome.winners == (left if len(left) == 1 else ())
