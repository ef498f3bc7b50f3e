"""The quick part of `benchmarks/audit.py`, and audits of games without options."""

import pytest
from shell import ROOT, words_of

import sim
from sim.kit import Field, Game, Policy, Rule, decision, finish, one_of, roll

CARAVAN = ROOT / "benchmarks" / "planted" / "caravan.py"


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr("sim._studies.verify._PLAIN_LINES", 300)
    monkeypatch.setattr("sim._studies.verify._COMPILED_TURNS", 20_000)
    monkeypatch.setattr("sim._studies.audit.mends._MOST_CHANGES", 8)


def audit(**rules):
    return sim.audit(CARAVAN, rules={"players": 2, **rules}, effort=4, games=3000)


def named(found):
    return [(flaw["kind"], flaw["about"]) for flaw in found.flaws]


def test_a_sound_game_has_no_flaw():
    found = audit()
    assert (found.flaws, found.unjudged, found.faults) == ([], [], [])
    assert len(found.checked) == 7  # all but a team's advantage


def test_a_dominant_option_is_named_confirmed_and_mended():
    found = audit(ride_bonus=4)
    assert named(found)[0] == ("dominant_option", "ride")
    assert ("dead_option", "walk") in named(found)
    flaw = found.flaws[0]
    assert (flaw["policy"], flaw["confirmed_by"]) == ("learned:effort=2", "learned:effort=2,seed=1")
    assert flaw["mend"]["rule"] == "ride_bonus"
    assert words_of(flaw["command"])[0] == "worth"
    assert flaw["text"].startswith("ride (travels) is dominant")


def test_options_are_not_judged_where_nobody_beats_chance():
    found = audit(mirage=True)
    assert named(found) == [("no_skill", "the game")]
    assert {each["kind"] for each in found.unjudged} == {"dominant_option", "dead_option"}
    assert "dead_option" not in found.checked


@decision
def stakes(g, seat):
    """How much to add to the die, which fails if the two come to more than 8."""


def turn(g, seat):
    total = stakes(g, seat) + roll(g)
    g.points[seat] += total * (total <= 8) + g.rules.second_bonus * seat
    if seat == 1 and g.round == 4:
        finish(g)


class Timid(Policy):
    adds = Rule(0, range=(0, 4))

    def stakes(self, g):
        return self.adds


def test_scripts_alone_find_a_flaw_in_the_games_own_rules_and_its_mend(folder):
    game = Game(
        "stakes",
        rules={"players": Rule(2, range=(2, 2)), "second_bonus": Rule(2, range=(0, 9))},
        state={"points": Field(0, "players")},
        policies=[Timid],
        turn=turn,
        standing=lambda g, seat: g.points[seat],
    )
    found = sim.audit(game, effort=4, games=3000, out="out")
    assert named(found)[0] == ("seat_advantage", "seat 2")
    assert ("exploitable_policy", "timid") in named(found)
    assert found.tables[0]["strongest"] == "timid:adds=2"  # 5.5 a turn, against 5 with 3 and 4.5 with 1
    assert [found.flaws[0]["mend"][key] for key in ("rule", "value")] == ["second_bonus", 0]
    assert {each["kind"] for each in found.unjudged} == {"dominant_option", "dead_option", "no_skill"}
    assert sim.load("out").findings == found.findings


@pytest.mark.parametrize("options", [{"effort": 0}, {"fixed_seats": True}])
def test_bad_options_are_refused(options):
    with pytest.raises(sim.InputError, match=next(iter(options))):
        sim.audit("pig", **options)


def test_poker_has_skill_and_no_dominant_option_though_safe_play_hides_both():
    assert sim.audit(ROOT / "examples" / "kuhn.py", effort=20).flaws == []


def test_a_game_without_decisions_has_no_skill():
    def throw(g, seat):
        g.points[seat] += roll(g)

    rules = {"players": Rule(2, range=(2, 3)), "rounds": Rule(6, range=(6, 6))}
    game = Game(
        "dice",
        rules=rules,
        state={"points": Field(0, "players")},
        turn=throw,
        lasts="rounds",
        score=lambda g, seat: g.points[seat],
    )
    found = sim.audit(game, effort=1, games=400)
    assert [(flaw["kind"], flaw["players"]) for flaw in found.flaws] == [("no_skill", [2, 3])]


CROPS = ["weed", "rye", "oats"]


@decision(names=CROPS)
def discards(g, seat):
    return one_of(3)


@decision(names=CROPS)
def sows(g, seat):
    return one_of(3)


def test_a_card_that_is_only_ever_thrown_away_is_dead():
    def farm(g, seat):
        """Each round's weather suits one grain. A weed yields nothing, and the others cost 2 to throw away."""
        g.points[seat] += 2 * (discards(g, seat) == 0)
        g.points[seat] += 2 * (sows(g, seat) == 1 + g.round % 2) + roll(g)

    rules = {"players": Rule(2, range=(2, 2)), "rounds": Rule(4, range=(4, 4))}
    state = {"points": Field(0, "players")}
    game = Game("farm", rules=rules, state=state, turn=farm, lasts="rounds", score=lambda g, seat: g.points[seat])
    flaws = sim.audit(game, effort=4, games=2000).flaws
    assert [(flaw["about"], flaw["decision"]) for flaw in flaws if flaw["kind"].endswith("option")] == [
        ("weed", "sows")
    ]
