"""The studies, with players that need no script."""

import pytest
from shell import ROOT, means_of

import sim
from sim._input.scenario import open_scenario
from sim._options import Call
from sim._studies import tournament, tune
from sim._studies.budget import usual_games
from sim.kit import Game, Rule, pick, win

SHORT = {"rules": {"goal": 30}}
LEARNED = "learned:effort=1"


def test_exploit_trains_a_player_that_beats_a_weak_table(folder):
    how = {"policies": ["hold:at=2"], "candidates": ["hold:at=2"], "games": 100, **SHORT}
    found = sim.exploit("pig", training=1, out="out", **how)
    assert found["unscripted"]["win"]["low"] > 0.6 > found["win"]["high"]
    assert "trained player" in found.findings[0]
    assert "It breaks the game" in found.findings[1]
    assert sim.load("out").findings == found.findings
    assert "unscripted" not in sim.exploit("pig", **how).to_json()


def test_exploit_takes_a_game_without_decisions_but_cannot_train_for_it():
    game = Game("lot", rules={"players": Rule(2, range=(2, 2))}, round=lambda g: win(g, pick(g, 2)))
    assert sim.exploit(game, games=2, trials=1, jit=False)["gain"]["mean"] == 0
    with pytest.raises(sim.InputError, match="nothing to learn"):
        sim.exploit(game, training=5)


def test_a_second_training_is_measured_on_the_same_games_whatever_the_threads():
    first, again = (sim.run("pig", policies=[LEARNED], games=2000, jobs=jobs, **SHORT) for jobs in (1, 3))
    second = sim.run("pig", policies=[f"{LEARNED},seed=1"], games=2000, **SHORT)
    assert (first["variants"], first["retraining"]) == (again["variants"], again["retraining"])
    moved = {name: figure["mean"] for name, figure in first["retraining"]["differences"].items()}
    expected = {name: means_of(second)[name] - means_of(first)[name] for name in ("win_seat1", "win_seat2", "length")}
    assert moved == pytest.approx(expected)
    assert moved["length"] != 0
    assert "A second training of learned moved" in " ".join(repr(first).split())


@pytest.mark.parametrize(
    ("policies", "games"),
    [(["hold"], 100_000), (["learned"], 10_000), (["search"], 1000), (["search", "hold"], 2000)],
)
def test_slow_players_get_fewer_games(policies, games):
    assert usual_games([open_scenario("pig", {"policies": policies}).config()]) == games


def test_tune_tries_fewer_variants_if_each_needs_training():
    plans = [
        tune.plan(Call("pig", {"policies": [each]}), {"goal": "9..999"}, None, None, None)
        for each in ("hold", "learned")
    ]
    assert [plan.arguments["trials"] for plan in plans] == [200, 30]


@pytest.mark.parametrize(("given", "added"), [(None, ["search", "learned"]), ([LEARNED], ["search"])])
def test_a_game_without_policies_has_a_tournament_of_the_unscripted(given, added):
    plan = tournament.plan(Call(ROOT / "examples" / "connect_four.py", {"policies": given}))
    assert [player.label for player in plan.also] == added
