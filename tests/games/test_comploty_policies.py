"""How Comploty's policies decide. Positions count from 1 in a file, and from 0 in an answer."""

from collections import Counter

import pytest
from tables import table

from sim.games.comploty import decisions, game
from sim.games.comploty.policies import lacking_one
from sim.games.comploty.table import DEFENCE, NONE

SCRIPTED = ("raider", "builder", "collector")


def facing(policy, mine="", his="", **rules):
    return table(game, f"[[seat]]\n{mine}\n[[seat]]\n{his}\n[[seat]]", policy=policy, **rules)


def bits(*numbers):
    return sum(1 << number - 1 for number in numbers)


def test_the_collector_prefers_cheap_positions():
    g = facing("collector")
    assert [decisions.buys(g, 0, position) for position in (0, 3)] == [True, False]
    assert [decisions.bids(g, 0, position) for position in (0, 3)] == [200, 340]


def test_the_builder_bids_most_for_a_whole_department():
    offers = {policy: decisions.bids(facing(policy, "positions = [1, 2]"), 0, 2) for policy in SCRIPTED}
    assert offers == {"raider": 250, "builder": 700, "collector": 220}


def test_a_bid_rises_to_block_a_rival_and_stops_at_the_cash():
    assert decisions.bids(facing("raider", "", "positions = [1, 2]"), 0, 2) == 140
    assert decisions.bids(facing("raider", "cash = 30"), 0, 2) == 30


def test_only_the_builder_spends_its_last_cash_on_a_cell():
    mine = "cash = 100\npositions = [1, 2, 3, 4, 5, 6]"
    assert [decisions.builds(facing(policy, mine), 0, 0b111111) for policy in SCRIPTED] == [NONE, 3, NONE]


def test_the_raider_spreads_its_cells_and_the_builder_stacks_them():
    mine = "positions = [4, 5, 6]\ncells = [4]"
    assert [decisions.builds(facing(policy, mine), 0, bits(4, 5, 6)) for policy in ("raider", "builder")] == [4, 3]


def test_a_building_site_is_redeemed_first_and_from_a_smaller_reserve():
    g = facing("raider", "cash = 300\npositions = [1, 2, 3, 4]\nmortgaged = [1, 4]")
    assert [decisions.redeems(g, 0, allowed) for allowed in (bits(1, 4), bits(4))] == [0, NONE]


def test_only_the_raider_spends_its_last_cash_on_a_weapon():
    tables = [facing(policy, "cash = 100") for policy in SCRIPTED]
    assert [decisions.buys_weapon(g, 0, g.hands[0]) for g in tables] == [True, False, False]


@pytest.mark.parametrize(
    ("policy", "his", "target"),
    [
        ("raider", [1, 4], 4),
        ("raider", [4, 15], 15),
        ("builder", [1, 4], None),
        ("builder", [4, 15], 15),
        ("builder", [1, 2, 3, 4], 1),
    ],
)
def test_the_target_of_an_attack(policy, his, target):
    g = facing(policy, "attacks = [1]\npositions = [13, 14]", f"positions = {his}")
    assert decisions.attacks(g, 0, g.hands[0], bits(*his)) == (target - 1 if target else NONE)


@pytest.mark.parametrize(("cash", "activation", "rival"), [(1000, 0.5, NONE), (50, 0.5, 1), (50, 0.1, NONE)])
def test_a_massacre_is_a_last_resort(cash, activation, rival):
    g = facing("raider", f"cash = {cash}\nattacks = [1, 1]", "cash = 2000", activation_chance=activation)
    assert decisions.massacres(g, 0, g.hands[0]) == rival


def test_it_attacks_with_its_commonest_kind_and_plots_with_defences():
    g = facing("raider", "attacks = [2, 3, 3]\ndefences = [4]")
    assert [decisions.spends(g, 0, g.hands[0], any_sort) for any_sort in (False, True)] == [2, DEFENCE + 3]


def test_the_collector_buys_its_freedom_while_much_is_for_sale():
    sold = f"positions = {list(range(1, 14))}"
    tables = facing("collector"), facing("collector", "", sold), facing("raider")
    assert [decisions.pays_ransom(g, 0) for g in tables] == [True, False, False]


def test_lacking_one():
    assert lacking_one(bits(1, 2, 4, 6, 8, 9, 10, 13, 14, 15, 22, 23)) == bits(3, 5, 7, 24)


@pytest.mark.parametrize(
    ("ask", "chances"),
    [
        (lambda g: decisions.redeems(g, 0, bits(1, 9)), {NONE: 1 / 2, 0: 1 / 4, 8: 1 / 4}),
        (lambda g: decisions.builds(g, 0, bits(1, 9)), {NONE: 1 / 2, 0: 1 / 4, 8: 1 / 4}),
        (lambda g: decisions.massacres(g, 0, g.hands[0]), {NONE: 0.98, 1: 0.01, 2: 0.01}),
        (lambda g: decisions.attacks(g, 0, g.hands[0], bits(2, 24)), {NONE: 3 / 4, 1: 1 / 8, 23: 1 / 8}),
        (lambda g: decisions.spends(g, 0, g.hands[0], False), {0: 2 / 3, 2: 1 / 3}),
        (lambda g: decisions.spends(g, 0, g.hands[0], True), {0: 1 / 2, 2: 1 / 4, DEFENCE: 1 / 4}),
        (lambda g: decisions.buys(g, 0, 0), {True: 3 / 4, False: 1 / 4}),
        (lambda g: decisions.bids(g, 0, 0), dict.fromkeys(range(3), 1 / 3)),
        (lambda g: decisions.bids(g, 0, 3), dict.fromkeys(range(4), 1 / 4)),
    ],
)
def test_the_chances_of_random(ask, chances):
    g = facing("random", "cash = 3\nattacks = [1, 1, 3]\ndefences = [1]", prices=[2] + [9] * 7)
    tries = 2000
    seen = Counter(ask(g) for _ in range(tries))
    assert set(seen) == set(chances)
    for given, chance in chances.items():
        assert seen[given] / tries == pytest.approx(chance, abs=4 * (chance * (1 - chance) / tries) ** 0.5)
