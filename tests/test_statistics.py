"""Intervals cover. `make error-rates` measures the same with more runs."""

import math
import statistics

import pytest
import toy
from scipy import stats
from shell import measures_of

import sim
from sim._engine.replay import play_plainly
from sim._input.scenario import open_scenario
from sim._stats.intervals import bounded
from sim._studies.lab import Lab, Means

RUNS = 400
# A true 95% falls below this in one of 300 trials of that many runs.
ENOUGH = 0.92


def repeated(target, games, changes=None, **options):
    """The measures of many runs; with `changes`, their paired differences from the base."""
    lab = Lab(open_scenario(target, options), Means(jobs=1))
    base, setup = lab.scenario.setup(), lab.scenario.setup(changes)
    with lab.working():
        for run in range(RUNS):
            (tally,) = lab.play([setup], games, first=run * games, base=base if changes else None)
            yield lab.differences(setup, base, tally) if changes else lab.measures(setup, tally)


def coverage(runs, **truths):
    runs = list(runs)
    return {name: statistics.mean(r[name].low <= truth <= r[name].high for r in runs) for name, truth in truths.items()}


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 10), (3, 10), (10, 10), (1, 5000), (2500, 5000)])
def test_wins_and_losses_get_the_clopper_pearson_interval(wins, games):
    share = wins / games
    exact = stats.binomtest(wins, games).proportion_ci()
    assert bounded(share, share * (1 - share) / games, games, 0, 1)[1:] == pytest.approx(tuple(exact), abs=1e-9)


@pytest.mark.parametrize("games", [5, 2000])
def test_pig_intervals_cover_the_exact_values(games):
    covered = coverage(repeated("pig", games), win_seat1=0.534698, seat_gap=0.069396)
    assert min(covered.values()) >= ENOUGH
    assert games < 100 or covered["win_seat1"] < 0.98


@pytest.mark.parametrize("games", [10, 2000])
def test_paired_intervals_cover_the_exact_difference(games):
    change = 0.523778 - 0.534698
    covered = coverage(repeated("pig", games, {"head_start": 2}), win_seat1=change, seat_gap=2 * change)
    assert min(covered.values()) >= ENOUGH


@pytest.mark.parametrize("games", [4, 300])
@pytest.mark.parametrize(("first", "tie"), [(0.002, 0), (0.999, 0), (0.9, 0.9), (0.5, 0.5)])
def test_shares_near_the_ends_and_split_ties_are_covered(games, first, tie):
    runs = repeated(toy.game, games, rules={"first_chance": first, "tie_chance": tie, "rare_chance": 0.004, "most": 9})
    share = tie / 2 + (1 - tie) * first
    covered = coverage(runs, win_seat1=share, tied=tie, seat_gap=abs(2 * share - 1), rare=0.004, amount=4.5)
    assert min(covered.values()) >= ENOUGH


@pytest.mark.parametrize(("games", "name", "policy"), [(5, "length", "random"), (30, "recalled", "veteran")])
def test_long_tails_and_rare_bursts_are_covered_in_few_games(games, name, policy):
    game = "comploty" if name == "length" else "vendetta"
    truth = measures_of(sim.run(game, policies=[policy], games=100_000, seed=2))[name]["mean"]
    assert coverage(repeated(game, games, policies=[policy]), **{name: truth})[name] >= ENOUGH


@pytest.mark.parametrize(("players", "games"), [(2, 1000), (6, 20), (6, 1000)])
def test_the_seat_gap_of_a_fair_game_reaches_zero(players, games):
    runs = repeated(toy.game, games, rules={"winner": "anyone", "players": players})
    assert min(coverage(runs, seat_gap=0, win_role_cat=1 / players).values()) >= ENOUGH


def test_a_rule_with_no_effect_gives_exactly_zero():
    results = sim.sweep(toy.game, {"inert": [5]}, rules={"most": 100, "tie_chance": 0.3}, games=500)
    differences = results.variants[0]["versus_base"]
    assert differences.keys() == measures_of(results).keys()
    assert {value for interval in differences.values() for value in interval.values()} == {0}


def test_the_paired_interval_is_that_of_the_differences_game_by_game():
    lab = Lab(open_scenario("pig", {}), Means())
    rounds = [
        [play_plainly(lab.build, lab.scenario.setup({"goal": goal}), 1, index).rounds for goal in (100, 90)]
        for index in range(600)
    ]
    differences = [changed - base for base, changed in rounds]
    length = sim.sweep("pig", {"goal": [90]}, games=600).variants[0]["versus_base"]["length"]
    assert length["mean"] == pytest.approx(statistics.mean(differences))
    plain = 1.96 * statistics.stdev(differences) / math.sqrt(600)
    assert plain <= length["high"] - length["mean"] <= 1.6 * plain

    percentiles = sim.run("pig", games=600).variants[0]["lengths"]["percentiles"]
    assert percentiles["50"]["mean"] == statistics.median_low(base for base, _ in rounds)


def test_variants_with_other_players_compare_on_the_measures_that_they_share():
    (variant,) = sim.sweep("pig", {"players": [3]}, games=2000).variants
    assert set(variant["measures"]) - set(variant["versus_base"]) == {"win_seat3"}


def test_precision_is_reached_whatever_the_threads():
    one, many = (sim.sweep("pig", {"players": [2, 6]}, precision=0.004, jobs=jobs) for jobs in (1, 5))
    assert one.variants == many.variants
    assert one.precision["reached"]
    for variant in one.variants:
        arms = [m["high"] - m["mean"] for name, m in variant["measures"].items() if name.startswith("win_")]
        assert 0.0035 < max(arms) <= 0.004


def test_a_cap_that_comes_before_the_precision_is_said(capsys):
    results = sim.run("pig", precision=0.001, games=5000)
    assert (results.variants[0]["games"], results.precision["reached"]) == (5000, False)
    assert "cap of 5,000 games" in capsys.readouterr().err
