"""What every built-in game must do. A new game gets these tests by being listed in `sim.games.NAMES`."""

import os
import runpy

import pytest
from shell import ROOT, means_of

import sim
from sim._engine.python.replay import play_plainly
from sim._input.catalogue import find_game
from sim._input.scenario import open_scenario
from sim._studies import replay as story
from sim._studies import verify
from sim._studies.context import ExecutionOptions, StudyContext
from sim.games import NAMES

SHORT = {
    "pig": {"goal": 30},
    "vendetta": {"players": 2, "henchmen": 2, "sector": "S.F.D.F.", "sectors": 2, "boss_exact": False},
    "train": {"players": 3, "days": 5, "places": 4, "lockpick_chance": 0.5, "recruit_chance": 0.4},
    "comploty": {"players": 3, "start_cash": 400, "fee_percent": 150, "max_rounds": 12},
}


def context_for(game, **options):
    return StudyContext(open_scenario(game, options), ExecutionOptions())


@pytest.mark.parametrize("game", NAMES)
def test_invariants_hold_under_random_legal_rules_and_policies(game, monkeypatch):
    monkeypatch.setattr(verify, "VARIANTS", 30)
    context = context_for(game, games=50)
    with context.working():
        review = verify.verify(context, 30)
    assert (review.faults, review.variants > 30) == ([], True)


@pytest.mark.parametrize("game", NAMES)
def test_the_playthrough_is_unchanged(game):
    """After a change that is meant: UPDATE_PLAYTHROUGHS=1 pytest -k playthrough, and read the diff."""
    lines = []
    story.replay(
        context_for(game, rules=SHORT[game], policies=[find_game(game).policies[0], "random"]), 2, lines.append
    )
    stored = ROOT / "tests" / "playthroughs" / f"{game}.txt"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        stored.write_text("\n".join([*lines, ""]), "utf-8")
    assert lines == stored.read_text("utf-8").splitlines()


@pytest.mark.parametrize("game", NAMES[1:])
def test_the_default_policy_is_strong_and_finishes(game):
    default = find_game(game).policies[0]
    against_random = sim.run(game, policies=[default, "random"], games=3000)
    assert means_of(against_random)["win_policy1"] >= 2 / against_random.variants[0]["rules"]["players"]
    assert means_of(sim.run(game, games=3000))["unfinished"] <= 0.05


@pytest.mark.parametrize(
    ("game", "counter", "rules"),
    [
        ("train", "rewards", {"days": 1000, "cargo_min": 10_000, "cargo_max": 10_000, "gold_value": 100, "players": 8,
                              "reward_percent": 100, "reward_when": "always", "gold_chance": 1, "trains_min": 6,
                              "trains_max": 6, "places": 2}),
        ("comploty", "fees", {"prices": [100_000] * 8, "fee_percent": 1000, "start_cash": 10**6, "cell_fee": 100,
                              "cells_max": 10, "cell_price": 0, "lap_reward": 100_000, "max_rounds": 300}),
    ],
)  # fmt: skip
def test_totals_are_exact_at_the_largest_rules(game, counter, rules):
    context = context_for(game, rules=rules, policies=["random"])
    config, column = context.scenario.config(), context.build.columns.numerator(counter)
    with context.working():
        (tally,) = context.play([config], 3)
    values = [getattr(play_plainly(context.build, config, 1, index).table.count, counter) for index in range(3)]
    assert max(values) > (2**32 if game == "train" else 2**21)
    assert (tally.product(column), tally.product(column, column)) == (sum(values), sum(value**2 for value in values))


@pytest.mark.parametrize("game", NAMES)
def test_the_docs_page_has_the_usual_headings_and_fresh_tables(game):
    page = (ROOT / "docs" / "games" / f"{game}.md").read_text("utf-8")
    headings = [line[3:] for line in page.splitlines() if line.startswith("## ")]
    usual = ["How it plays", "Rules", "What is published and what is assumed", "Policies", "Measures", "Positions"]
    assert headings[:6] == usual
    assert page == runpy.run_path(str(ROOT / "docs" / "refresh.py"))["refreshed"](game), "run `make docs`"


@pytest.mark.parametrize("scenario", sorted((ROOT / "scenarios").glob("*.toml")), ids=lambda path: path.stem)
def test_each_scenario_says_what_it_asks_and_runs(scenario):
    assert scenario.read_text("utf-8").startswith("# ")
    study = sim.run if open_scenario(scenario, {}).goals else sim.sweep
    assert {variant["games"] for variant in study(scenario, games=20).variants} == {20}
