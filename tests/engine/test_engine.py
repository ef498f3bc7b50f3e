"""What holds for any game: reproducible luck, exact totals, fair seating, and the measures' definitions."""

import math
import re

import pytest
import toy
from shell import ROOT, means_of, measures_of

import sim
from sim import games
from sim._engine.execute import runner
from sim._engine.execute.workers import Threads
from sim._engine.kernel import exact
from sim._engine.kernel.columns import COLUMN
from sim._engine.python.replay import play_plainly
from sim._input.scenario import open_scenario
from sim._studies.context import ExecutionOptions, StudyContext


def context_for(target, **options):
    return StudyContext(open_scenario(target, options), ExecutionOptions())


@pytest.mark.parametrize("count", [3, 10_007])
def test_variants_do_not_depend_on_the_threads(count):
    def variants(jobs):
        return sim.sweep("pig", {"players": [2, 5]}, policies=["random", "hold"], games=count, jobs=jobs).variants

    assert variants(1) == variants(2) == variants(7)
    assert [variant["games"] for variant in variants(2)] == [count, count]


def test_variants_do_not_depend_on_how_the_work_is_cut(monkeypatch):
    whole = sim.sweep("pig", {"goal": "20..26"}, games=1500).variants
    monkeypatch.setattr(runner, "GROUP_SIZE", 2)
    monkeypatch.setattr(Threads, "task_seconds", 1e-4)
    assert sim.sweep("pig", {"goal": "20..26"}, games=1500).variants == whole


def test_a_variant_of_a_sweep_is_the_run_of_its_rules():
    swept = sim.sweep("pig", {"players": [3, 4]}, games=2000)
    assert measures_of(swept, 0) == measures_of(sim.run("pig", rules={"players": 3}, games=2000))


def test_seeds_give_unrelated_games():
    context = context_for(toy.game, rules={"most": 2**60})
    seeds = (0, 1, 2, 3, 2**32, 2**63, 2**64 - 1)
    drawn = [
        play_plainly(context.build, context.scenario.config(), seed, index) for seed in seeds for index in range(30)
    ]
    assert len({outcome.table.count.amount for outcome in drawn}) == len(drawn)


def test_plain_python_gives_the_results_of_compiled_play():
    options = {"policies": ["random", "hold:at=7"], "games": 230, "seed": 2**64 - 1}
    vary = {"players": [3, 4]}
    assert sim.sweep("pig", vary, jit=False, **options).variants == sim.sweep("pig", vary, **options).variants


def test_a_game_that_cannot_end_is_unfinished():
    means = means_of(sim.run(toy.game, rules={"winner": "nobody", "max_rounds": 7}, games=50))
    assert (means["unfinished"], means["length"]) == (1, 7)
    assert means["tied"] == means["win_seat1"] == means["win_seat2"] == means["win_policy1"] == 0
    assert "comeback" not in means


def test_a_tie_is_split():
    means = means_of(sim.run(toy.game, rules={"tie_chance": 1, "players": 3}, games=50))
    assert (means["win_seat1"], means["win_seat2"], means["win_seat3"], means["tied"]) == (0.5, 0.5, 0, 1)


@pytest.mark.parametrize(("least", "most"), [(2**61, 2**62), (-(2**62), -(2**40)), (0, 2**21), (-5, 5)])
def test_sums_and_squares_are_exact_past_64_bits(least, most):
    context = context_for(toy.game, rules={"least": least, "most": most})
    config = context.scenario.config()
    with context.working():
        (tally,) = context.play([config], 450)
    amounts = [play_plainly(context.build, config, 1, index).table.count.amount for index in range(450)]
    assert tally.product(len(COLUMN)) == sum(amounts)
    assert tally.product(len(COLUMN), len(COLUMN)) == sum(amount**2 for amount in amounts)


def test_a_small_spread_round_a_huge_mean_keeps_its_interval():
    amount = measures_of(sim.run(toy.game, rules={"least": 10**12, "most": 10**12 + 1}, games=10_000))["amount"]
    assert amount["high"] - amount["low"] == pytest.approx(2 * 1.96 * 0.5 / 100, rel=0.06)


def test_a_mixed_line_up_has_no_better_seat_and_no_fixed_neighbour():
    line_up = ["badge:number=1", "badge:number=2", "badge"]
    rules, count = {"players": 5, "first_chance": 1}, 40_000
    means = means_of(sim.run(toy.game, rules=rules, policies=line_up, games=count))
    noise = 4 * math.sqrt(0.25 / count)
    assert [means[f"win_policy{n}"] for n in (1, 2, 3)] == pytest.approx([1 / 5] * 3, abs=noise)
    assert means["one_before_two"] == pytest.approx(1 / 4, abs=noise)

    fixed = means_of(sim.run(toy.game, rules=rules, policies=line_up, games=100, fixed_seats=True))
    assert (fixed["win_policy1"], fixed["win_policy2"], fixed["one_before_two"]) == (1, 0, 1)


def test_lead_measures_of_a_scripted_game():
    # The sole leaders are 1, none, 1, 1, 2, 1, none, 2; the second seat wins after round 8.
    means = means_of(sim.run(toy.game, rules={"winner": "script"}, games=10))
    assert (means["length"], means["lead_changes"], means["comeback"]) == (8, 3, 1)
    assert (means["leader_wins_50"], means["leader_wins_75"]) == (0, 0)
    assert "leader_wins_25" not in means


def test_win_rates_by_role_are_for_each_seat_that_had_it():
    # The first seat wins if it is a dog, and otherwise the second does: a dog wins (1 + 1/2) / 2 of the time.
    means = means_of(sim.run(toy.game, rules={"winner": "role"}, games=40_000))
    assert (means["win_role_big_dog"], means["win_role_cat"]) == pytest.approx((0.75, 0.25), abs=0.01)


def test_long_lengths_fall_in_narrow_bins():
    for length in (0, 1, 1023, 1024, 1025, 2047, 2048, 99_999, 10**6):
        assert length * (1 - 1 / 512) <= exact.bin_start(exact.bin_of(length)) <= length


def test_no_code_outside_games_names_a_game():
    names = "|".join(name for name in games.NAMES if name != "train")  # a word with other uses
    for layer in ("_engine", "_stats", "_studies", "_report", "kit"):
        for source in (ROOT / "sim" / layer).rglob("*.py"):
            assert not re.search(rf"\b({names})\b|['\"]train['\"]", source.read_text("utf-8"), re.IGNORECASE), source
