"""Intervals cover. `make error-rates` measures the same with more runs."""

import math
import statistics

import numpy as np
import pytest
import toy
from SALib.sample import sobol
from scipy import stats
from shell import measures_of

import sim
from sim._engine.python.replay import play_plainly
from sim._input.scenario import open_scenario
from sim._model.interval import Interval
from sim._model.measure import counter
from sim._model.tally import Ratio, Tally
from sim._stats.intervals import bounded
from sim._stats.measures import measures
from sim._stats.sobol import sobol_indices
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.robustness import over_draws

RUNS = 400
# A true 95% falls below this in one of 300 trials of that many runs.
ENOUGH = 0.92


def repeated(target, games, changes=None, **options):
    """The measures of many runs; with `changes`, their paired differences from the base."""
    context = StudyContext(open_scenario(target, options), ExecutionOptions(jobs=1))
    base, config = context.scenario.config(), context.scenario.config(changes)
    with context.working():
        for run in range(RUNS):
            (tally,) = context.play([config], games, first=run * games, base=base if changes else None)
            yield context.differences(config, base, tally) if changes else context.measures(config, tally)


def coverage(runs, **truths):
    runs = list(runs)
    return {name: statistics.mean(bool(r[name].low <= it <= r[name].high) for r in runs) for name, it in truths.items()}


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 10), (3, 10), (10, 10), (1, 5000), (2500, 5000)])
def test_wins_and_losses_get_the_clopper_pearson_interval(wins, games):
    share = wins / games
    exact = stats.binomtest(wins, games).proportion_ci()
    assert tuple(bounded(share, share * (1 - share) / games, games, 0, 1))[1:] == pytest.approx(tuple(exact), abs=1e-9)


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


def interval_of(values, **known):
    products = {(0, 0): len(values), (0, 1): int(values.sum()), (1, 1): int(values @ values)}
    tally = Tally(0, len(values), products, [(1, 1), (int(values.min()), int(values.max()))])
    return measures(tally, {"value": Ratio(counter("value"), 1, **known)})


def test_a_few_hundred_games_allow_for_the_one_in_200_that_runs_to_the_round_limit():
    many = measures_of(sim.run("comploty", games=200_000, seed=2))
    truths = {name: many[name]["mean"] for name in ("length", "bankruptcies")}
    assert min(coverage(repeated("comploty", 200), **truths).values()) >= 0.95


def test_a_count_that_is_now_and_then_far_lower_is_covered():
    runs = np.where(np.random.default_rng(1).random((RUNS, 400)) < 0.005, 0, 3)
    assert coverage(map(interval_of, runs), value=2.985)["value"] >= 0.95


def test_the_round_limit_caps_an_interval_and_many_games_get_the_plain_one():
    assert interval_of(np.array([8, 9, 10]), limit=10)["value"].high == 10
    lengths = np.random.default_rng(1).poisson(10, 100_000)
    found = interval_of(lengths, limit=1000)["value"]
    assert found.high - found.low == pytest.approx(2 * 1.96 * math.sqrt(10 / 100_000), rel=0.02)


@pytest.mark.parametrize("rule", [0, 1])
def test_a_swing_that_one_value_in_a_hundred_makes_is_covered(rule):
    # Like the length of Pig by the die's sides and the goal.
    means = np.outer(2 + 100 / np.arange(1, 99) ** 2, [0.9, 1, 1.1])
    problem = {"num_vars": 2, "names": ["sides", "goal"], "bounds": [[0, 1]] * 2}

    def study(seed):
        points = sobol.sample(problem, 128, calc_second_order=False, seed=seed)
        noise = np.random.default_rng(seed).normal(1, 0.03, (2, len(points)))
        found = sobol_indices(problem["names"], noise * means[tuple((points * means.shape).astype(int).T)], 2)
        return {key: getattr(found.rules[problem["names"][rule]], key) for key in ("swing", "share")}

    variance = means.var(axis=rule).mean()
    assert rule or study(1)["swing"].low > 0
    covered = coverage(map(study, range(1, 101)), swing=math.sqrt(2 * variance), share=variance / means.var())
    assert min(covered.values()) >= ENOUGH


def test_draws_within_noise_leave_open_how_often_a_sign_is_kept():
    draws = [Interval(2, 1, 3)] * 20 + [Interval(-0.1, -1, 1)] * 20
    kept = over_draws(Interval(2, 1, 3), draws).keeps_sign
    assert kept.as_dict() == pytest.approx({"mean": 0.5, "low": 0.321, "high": 1}, abs=0.001)


def test_a_rule_with_no_effect_gives_exactly_zero():
    results = sim.sweep(toy.game, {"inert": [5]}, rules={"most": 100, "tie_chance": 0.3}, games=500)
    differences = results.variants[0]["versus_base"]
    assert differences.keys() == measures_of(results).keys()
    assert {value for interval in differences.values() for value in interval.values()} == {0}


def test_the_paired_interval_is_that_of_the_differences_game_by_game():
    context = StudyContext(open_scenario("pig", {}), ExecutionOptions())
    rounds = [
        [play_plainly(context.build, context.scenario.config({"goal": goal}), 1, index).rounds for goal in (100, 90)]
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
