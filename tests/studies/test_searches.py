"""The four searches, against answers that are known."""

import math

import duel
import pytest
from shell import means_of, sim_command, sim_json, words_of

import sim


def test_tune_finds_the_head_start_that_evens_pig(folder):
    line = ["tune", "pig", "--vary", "head_start=0..30", "--goal", "seat_gap=0", "--games", "40k", "--out", "out"]
    tuned = sim_json(*line)
    assert tuned["rules"]["head_start"] in (6, 7)
    assert tuned["measures"]["win_seat1"]["mean"] == pytest.approx(0.5, abs=0.007)
    assert sim.run("out/tuned.toml", games=10).variants[0]["rules"] == tuned["rules"]


def test_tune_does_not_even_the_seats_by_letting_one_policy_always_win():
    # The longer the race, the surer the better policy's win, and the less shows of the first seat's advantage.
    asked = {"policies": ["hold", "random"], "games": 2000}
    found = sim.tune("pig", {"goal": [20, 1000]}, {"seat_gap": "<=0.02"}, rules={"max_rounds": 5000}, **asked)
    assert found.varied == {"goal": 20}
    hidden = sim.tune("pig", {"goal": [500, 600]}, {"seat_gap": "<=0.05"}, **asked)
    assert "still unclear" in hidden.findings[0]
    assert any("the same policy in all seats" in finding for finding in hidden.findings)


def test_exploit_finds_the_best_reply_in_pig():
    found = sim.exploit("pig", training=0, policies=["hold:at=10"], games=10_000, trials=60)
    again = means_of(sim.run("pig", policies=[found.policy, "hold:at=10"], games=1_000_000, seed=2))
    assert [found.win["mean"], again["win_policy1"]] == pytest.approx([0.6959] * 2, abs=0.005)


def test_sensitivity_gives_the_fixed_bribe_price_no_effect_under_another_rule():
    vary = {"bribe_price": "1..30", "days": "5..20"}
    found = sim.sensitivity("train", vary, rules={"bribe_rule": "highest"}, games=20, samples=16)
    assert {effect["rules"]["bribe_price"]["swing"]["high"] for effect in found.effects.values()} == {0}
    assert found.effects["robberies"]["rules"]["days"]["clear"]
    assert any("nothing changed with bribe_price" in f and "may never use it" in f for f in found.findings)


def test_a_tournament_ranks_by_strength():
    found = sim.tournament("pig", policies=["random", "hold:at=20", "hold:at=10"], games=5000)
    assert [entry["policy"] for entry in found.ranking] == ["hold:at=20", "hold:at=10", "random"]
    assert "hold:at=20 is the strongest" in found.findings[0]
    assert any("Skill pays" in finding for finding in found.findings)


def test_a_tournament_is_fair_over_seats():
    # Equal signs go to the first seat, so only the seats could set these two apart.
    found = sim.tournament(duel.game, policies=["fixed", "fixed:shows=0"], rules={"first_chance": 1}, games=20_000)
    assert [entry["win"]["mean"] for entry in found.ranking] == pytest.approx([0.5, 0.5], abs=0.015)
    assert [entry["beats"] for entry in found.ranking] == [[], []]


def test_a_tournament_finds_a_circle():
    found = sim.tournament(duel.game, policies=[f"fixed:shows={sign}" for sign in range(3)], games=200)
    assert "No policy beats all the others" in found.findings[0]
    assert "3 policies beat each other in a circle" in found.findings[1]


def test_a_newcomer_is_measured_alone_at_a_table_of_another_kind():
    rules = {"players": 4, "goal": 30}
    found = sim.tournament("pig", rules=rules, games=20_000)
    alone = means_of(sim.run("pig", rules=rules, policies=["hold", "random"], games=100_000))["win_policy1"]
    assert found.ranking[0]["as_newcomer"]["mean"] == pytest.approx(alone, abs=0.015)
    assert found.ranking[0]["win"]["mean"] < alone - 0.05


def test_exploit_reports_fresh_games_and_not_the_luck_of_the_search():
    # Against random signs every strategy wins half, however well one of them did in its few games.
    found = sim.exploit(duel.game, training=0, policies=["random"], games=20, seed=3)
    assert max(trial["win"] for trial in found.trials) > found.win["high"] > 0.5 > found.win["low"]
    assert not any(finding.startswith("It breaks") for finding in found.findings)


def test_exploit_says_when_a_table_is_broken():
    found = sim.exploit(duel.game, training=0, games=50, trials=20)
    assert (found.policy, found.win["mean"]) == (f"fixed:shows={duel.PAPER}", 1)
    assert found.findings[1].startswith("It breaks the game")


def test_tune_plays_a_small_grid_whole_and_skips_what_is_forbidden():
    found = sim.tune(duel.game, {"heavy": "0..9", "light": "0..3"}, {"sum": 21}, games=100)
    assert (found.varied, found.forbidden, len(found.trials)) == ({"heavy": 6, "light": 3}, 4, 36)


def test_tune_searches_a_large_grid():
    found = sim.tune(duel.game, {"heavy": "0..1000", "light": "0..1000"}, {"sum": 500}, games=100, trials=80)
    assert (found.whole_grid, found.measures["sum"]["mean"]) == (False, pytest.approx(500, rel=0.05))


@pytest.mark.parametrize(("weight", "heavy"), [("", 8), (":20", 4), (":200", 2)])
def test_weights_settle_goals_that_conflict(weight, heavy):
    # For heavy = 2, 4 and 8 the sum is off by 0, 1/16 and 3/16 of its goal, and the product by 6/7, 4/7 and 0.
    goals = {"sum": f"=96{weight}", "product": "=21"}
    found = sim.tune(duel.game, {"heavy": [2, 4, 8]}, goals, rules={"light": 90, "bonus": 3}, games=100)
    assert found.varied == {"heavy": heavy}
    assert any(finding.startswith("Goals conflict") for finding in found.findings)


def test_tune_can_keep_to_the_smallest_change(folder):
    found = sim.tune(duel.game, {"heavy": "0..4", "light": "0..4"}, {"sum": 16}, max_changes=1, games=100, out=".")
    assert found.changes == {"light": 4}
    assert "Each change, from the closest. lowest, light=4" in (folder / "report.md").read_text("utf-8")


def test_sensitivity_splits_the_variation_and_leaves_the_noise_out():
    found = sim.sensitivity(duel.game, assumed=True, games=20)
    assert list(found.factors) == ["heavy", "light", "inert"]
    # Each is uniform on 0 to 3, with variance 5/4, and the sum has three times heavy.
    for rule, part, swing in (("heavy", 0.9, 3 * math.sqrt(2.5)), ("light", 0.1, math.sqrt(2.5)), ("inert", 0, 0)):
        effect = found.effects["sum"]["rules"][rule]
        assert effect["share"]["low"] <= part <= effect["share"]["high"] < part + 0.2
        assert effect["swing"]["low"] <= swing <= effect["swing"]["high"]
    assert not any(effect["clear"] for effect in found.effects["noise"]["rules"].values())
    assert found.effects["noise"]["noise"] == pytest.approx(289 / math.sqrt(20), rel=0.2)


def test_sensitivity_says_how_often_a_comparison_keeps_its_sign():
    # A bonus adds heavy - 1 to the product: more for two of heavy's four values, none for one, and less for one.
    found = sim.sensitivity(duel.game, {"bonus": [0, 5]}, assumed=True, games=20, samples=64)
    product = found.comparisons[0]["measures"]["product"]
    assert (product["difference"]["mean"], product["keeps_sign"]["mean"], product["clearly_opposite"]) == (10, 0.5, 16)
    assert any("clearly reverses in 16" in finding for finding in found.findings)


@pytest.mark.parametrize(
    "line",
    [
        "tournament pig --set players=3 --games 500",
        "exploit pig --games 200 --trials 15 --training 0",
        "tune pig --vary goal=20..200 --vary sides=4..9 --goal length=6 --goal seat_gap<=0.05:2 --games 99 --trials 15",
        "sensitivity pig --vary goal=20..60 --vary sides=4..9 --games 50 --samples 16",
    ],
    ids=lambda line: line.split()[0],
)
def test_each_search_writes_a_report_and_gives_one_answer_for_one_seed(folder, line):
    printed = sim_command(*line.split(), "--out", "out", "--jobs", 3).stdout
    stored = sim.load("out")
    assert "Findings" in printed
    assert (folder / "out" / "report.md").read_text("utf-8").count("![") == len(list(folder.glob("out/charts/*"))) > 0
    assert len(stored.table) > 1
    again = sim_json(*words_of(stored.command), "--jobs", 1)
    assert {key for key in again if again[key] != stored[key]} <= {"play_seconds", "inputs"}


@pytest.mark.parametrize(
    ("search", "message"),
    [
        (lambda: sim.tune("pig"), "needs rules to search"),
        (lambda: sim.tune("pig", {"goal": "20..30"}, {"lenght": 3}), "Did you mean 'length'"),
        (lambda: sim.tune("pig", {"goal": "20..30"}, {"seat_gap": 2}), "is a share"),
        (lambda: sim.tune("pig", {"head_start": "100..105"}, {"length": 3}), "no allowed combination"),
        (
            lambda: sim.tune("pig", {"max_rounds": [1, 2]}, {"comeback": 0.3}, games=20),
            "comeback could not be measured",
        ),
        (lambda: sim.exploit("pig", training=0, policies=["hold", "random"]), "one seat stays free"),
        (lambda: sim.tournament("pig", fixed_seats=True), "deals the seats"),
        (lambda: sim.sensitivity("pig", assumed=True), "no assumed rule"),
    ],
)
def test_a_question_with_no_answer_is_refused(search, message):
    with pytest.raises(sim.InputError, match=message):
        search()
