"""Two stored studies, before and after an edit."""

import pytest
import toy
from shell import ROOT, means_of, sim_command, sim_json

import sim
from sim.kit import Cards, Game, Rule, win


def coin(chance, **how):
    return sim.run(toy.game, rules={"first_chance": chance}, games=2000, **how)


@pytest.mark.parametrize("apart", [0, 1000])
def test_intervals_cover_the_true_difference_and_noise_is_no_finding(apart):
    covered = alarms = 0
    for seed in range(12):
        before = coin(0.5, seed=seed)
        found = sim.compare(before, coin(0.6, seed=seed + apart))
        difference = found["variants"][0]["difference"]["win_seat1"]
        covered += difference["low"] <= 0.1 <= difference["high"]
        assert difference["low"] > 0.02
        alarms += any(
            each.startswith("The edit") for each in sim.compare(before, coin(0.5, seed=seed + apart)).findings
        )
    assert covered >= 10
    assert alarms <= 1


def test_the_command_matches_variants_by_their_values(folder):
    before = sim.sweep("pig", {"goal": [20, 30, 40]}, games=2000, out="a")
    after = sim.sweep("pig", {"goal": [40, 30]}, rules={"sides": 4}, games=2000, out="b")
    found = sim_json("compare", "a", "b", "--out", "c")
    assert found["changes"] == [{"name": "sides", "before": 6, "after": 4}]
    moved = found["variants"][0]["difference"]["length"]["mean"]
    assert moved == pytest.approx(means_of(after, 0)["length"] - means_of(before, 2)["length"])
    assert "goal=20" in found["notes"][0]
    assert any("the edit makes the game" in each for each in sim.load("c").findings)
    assert "would replace" in sim_command("compare", "a", "b", "--out", "b", code=2).stderr


def test_an_edit_to_a_card_is_named():
    def played(cost):
        rules, cards = {"players": Rule(2, range=(2, 2))}, Cards([{"name": "Mill", "cost": cost}])
        game = Game("lot", rules=rules, cards=cards, round=lambda g: win(g, g.cards.cost[0] % 2))
        return sim.run(game, games=50, jit=False)

    found = sim.compare(played(2), played(3))
    assert found["changes"] == [{"name": "mill.cost", "before": 2, "after": 3}]
    assert found["variants"][0]["difference"]["win_seat1"]["mean"] == -1


def test_seats_are_not_compared_between_tables_of_two_sizes():
    found = sim.compare(*(sim.run("pig", rules={"players": seats}, games=200) for seats in (2, 3)))
    assert {"length", "win_seat1"} & found["variants"][0]["difference"].keys() == {"length"}
    assert "players went from 2 to 3" in repr(found)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: coin(0.5), "differ in the game"),
        (lambda: sim.run("pig", games=9), "differ in the varied rules"),
        (lambda: sim.sweep("pig", {"goal": [20]}, games=9, policies=["random"]), "differ in the policies"),
        (lambda: sim.sweep("pig", {"goal": [30]}, games=9), "no variant in common"),
        (lambda: sim.tournament("pig", games=9), "only runs and sweeps"),
        (lambda: "nowhere", "holds no results.json"),
    ],
)
def test_what_cannot_be_compared_is_refused(other, message):
    with pytest.raises(sim.InputError, match=message):
        sim.compare(sim.sweep("pig", {"goal": [20]}, games=9), other())


def test_results_of_the_release_compare():
    stored = (ROOT / "tests" / "stored" / "format-1" / "results").rglob("*.json")
    sweeps = [path for path in stored if sim.load(path)["study"] in ("run", "sweep")]
    assert sweeps
    for path in sweeps:
        assert "Nothing moved" in sim.compare(path, path).findings[-1]
