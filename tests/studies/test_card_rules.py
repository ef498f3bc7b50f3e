"""Play reads a sheet's columns, and each cell is a rule."""

import json

import msgspec
import pytest
from shell import means_of, sim_command, words_of

import sim
from sim._engine.compile.build import Build
from sim._input.catalogue import find_game
from sim._model.cards import StoredCards, changed_rules
from sim.kit import InputError

SHEET = """\
Name,Qty,Cost,Weight,Kind,Tags,Players,Rare,Effect,Text,Art
Old Mill,2,3,1.5,Building,"basic,melee","3,4",x,Grind,"Gain 2 coins, then rest.",X
Farm,,1,2,building,"basic,spell",2,,,Nothing.,3
=Fire,0,5,0.5,Spell,,"2,4",yes,burn,Hot!,1+
"""
GAME = """\
from sim.kit import *

CARDS = Cards("cards.csv")
MILL, FIRE = CARDS["old mill"], CARDS["=Fire"]

def grind(g, seat, card):
    return 1

def burn(g, seat, card):
    return 10 * g.cards.cost[card]

effect = CARDS.effects(grind, burn)

@decision(names=CARDS)
def takes(g, seat):
    return one_of(len(g.cards))

def turn(g, seat):
    cards = g.cards
    for card in range(len(cards)):
        g.count.cost += cards.cost[card] * cards.count[card]
        g.count.weight += int(10 * cards.weight[card])
        g.count.kinds += (cards.kind[card] == "BUILDING") + 10 * (cards.kind[card] != cards.kind[MILL])
        g.count.kinds += 100 * (cards.kind[card] in ("Spell", "")) + 1000 * int(cards.kind[card])
        g.count.tags += ("Melee" in cards.tags[card]) + 10 * cards.rare[card]
        g.count.tags += 100 * (cards.kind[FIRE] in cards.tags[card])
        for players in cards.players[card]:
            g.count.players += players + 100 * (3 in cards.players[card])
        g.count.effects += effect(g, seat, card)
        say(f"{cards.name[card]}: {cards.text[card]} {cards.art[card]}")
    card = takes(g, seat)
    g.count.took[card] += 1
    win(g, int(roll(g) <= cards.cost[MILL]))

counters = {name: name for name in ("cost", "weight", "kinds", "tags", "players", "effects")}
game = Game("shop", cards=CARDS, rules={"players": Rule(2, range=(2, 2))}, turn=turn,
            counters={**counters, "took": Counter("cards taken", by=CARDS)})
"""
AS_IN_THE_SHEET = {"cost": 7, "weight": 40, "kinds": 1112, "tags": 121, "players": 215, "effects": 51}


@pytest.fixture
def shop(folder):
    def write(old="", new="", *, code=("", "")):
        (folder / "shop").mkdir(exist_ok=True)
        (folder / "shop" / "cards.csv").write_text(SHEET.replace(old, new), "utf-8")
        (folder / "shop" / "shop.py").write_text(GAME.replace(*code), "utf-8")
        return "shop/shop.py"

    return write


def counted(results, variant=0):
    return {name: mean for name, mean in means_of(results, variant).items() if name in AS_IN_THE_SHEET}


@pytest.mark.parametrize("jit", [True, False])
def test_play_reads_each_kind_of_column_and_each_cell_is_a_rule(shop, jit):
    results = sim.run(shop(), games=20, jobs=1, jit=jit)
    assert counted(results) == AS_IN_THE_SHEET
    assert sum(means_of(results)[f"took_{name}"] for name in ("old_mill", "farm", "=fire")) == pytest.approx(1)
    cells = {"Old Mill.Qty": 3, "farm.weight": "0.1", "farm.kind": "SPELL", "farm.tags": "melee", "farm.rare": True}
    cells |= {"farm.players": [3], "=fire.effect": "-"}
    results = sim.run(shop(), rules=cells, games=20, jobs=1, jit=jit)
    assert counted(results) == {"cost": 10, "weight": 21, "kinds": 2221, "tags": 32, "players": 316, "effects": 1}


def test_a_scenario_sets_and_varies_cells_and_the_results_list_only_those(shop, folder):
    text = f'game = "{shop()}"\ngames = 20\n[rules]\nfarm.cost = 4\n[vary]\n"=Fire".count = [1, 2]\n'
    (folder / "s.toml").write_text(text)
    results = sim.sweep("s.toml", jobs=1)
    assert [counted(results, at)["cost"] for at in (0, 1)] == [15, 20]
    assert results["base"]["rules"] == {"players": 2, "max_rounds": 1000, "farm.cost": 4, "=fire.count": 0}
    assert "--set farm.cost=4 --vary =fire.count=1,2" in " ".join(words_of(results["command"]))


def test_a_replay_has_the_free_text(shop):
    told = sim_command("replay", shop(), "--set", "=Fire.cost=2").stdout
    assert "(=fire.cost=2)" in told
    assert "Old Mill: Gain 2 coins, then rest. X" in told


@pytest.mark.parametrize(
    ("old", "new"), [("Mill,2,3,1.5", "Mill,900,-7,3"), ('"3,4"', '"1,2,70"'), ("2 coins", "3 coins"), (",X\n", ",4\n")]
)
def test_a_changed_number_finds_the_same_code(shop, old, new):
    before, after = (Build(find_game(shop(*change))).program for change in ((), (old, new)))
    assert before.is_cacheable
    assert before.fingerprint == after.fingerprint


def test_results_tell_which_cells_changed_and_resuming_refuses_another_sheet(shop):
    old = sim.run(shop(), rules={"farm.cost": 2}, games=20, jobs=1, out="out")
    changed = shop("Mill,2,3", "Mill,2,4")
    with pytest.raises(InputError, match="differs in: the cards"):
        sim.run(changed, rules={"farm.cost": 2}, games=20, jobs=1, out="out", resume=True)
    new = sim.run(changed, games=20, jobs=1)
    sheets = [msgspec.convert(each["about"]["cards"], StoredCards) for each in (old, new)]
    rules = [each["variants"][0]["rules"] for each in (old, new)]
    assert changed_rules(*rules, *sheets) == {"old_mill.cost": (3, 4), "farm.cost": (2, 1)}


def test_the_gate_names_the_cell(shop, folder):
    (folder / "s.toml").write_text(f'game = "{shop()}"\ntolerance = 0.05\n')
    sim_command("check", "s.toml", "--update", "--jobs", 1)
    assert json.loads((folder / "s.baseline.json").read_text())["rules"] == {"players": 2, "max_rounds": 1000}
    shop("Mill,2,3", "Mill,2,5")
    assert "since the baseline: old_mill.cost: 3 -> 5\n" in sim_command("check", "s.toml", "--jobs", 1, code=1).stdout


def test_searches_take_cells(shop):
    tuned = sim.tune(shop(), vary={"old_mill.cost": "1..5"}, goals={"cost": 9}, games=200, jobs=1)
    assert tuned["varied"] == {"old_mill.cost": 4}
    vary = {"old_mill.cost": "1..5", "farm.weight": [1, 2]}
    assert list(sim.sensitivity(shop(), vary=vary, samples=16, games=20, jobs=1)["factors"]) == list(vary)


@pytest.mark.parametrize(
    ("sheet", "code", "rules", "message"),
    [
        ((",5,", ",X,"), ("", ""), {}, "cards.csv, row 4, column Cost: 'X' is not a number"),
        (("burn", "brun"), ("", ""), {}, "row 4, column Effect: unknown choice 'brun'. Did you mean 'burn'"),
        ((), ('"Melee"', '"mele"'), {}, "unknown tag 'mele'. Did you mean 'melee'"),
        ((), ("g.cards.cost", "g.cards.cots"), {}, "line 10: .*unknown column 'cots'. Did you mean 'cost'"),
        ((), ("[MILL]))", '[CARDS["Farm"]]))'), {}, "turn uses CARDS, which play cannot"),
        ((), ("", ""), {"old_mil.cost": 1}, "Did you mean 'Old Mill'"),
        ((), ("", ""), {"farm.cost": 1.5}, "farm.cost: 1.5 is not allowed"),
        ((), ("", ""), {"farm.qty": 1, "Farm.count": 2}, "given twice"),
    ],
)
def test_a_fault_gets_a_message(shop, sheet, code, rules, message):
    with pytest.raises(InputError, match=message):
        sim.run(shop(*sheet, code=code), rules=rules, games=1, jit=False)
