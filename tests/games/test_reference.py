"""Our figures against those of independent programs, and against Pig's exact values."""

import json
import math

import pytest
from shell import ROOT, means_of

import sim
from sim import games

GAMES, REFERENCE_GAMES = 20_000, 200_000


def cases(game):
    return json.loads((ROOT / "tests" / "reference" / f"{game}.json").read_text())["cases"]


@pytest.mark.parametrize("case", cases("pig"))
def test_pig_agrees_with_the_exact_values(case):
    count = 1_000_000
    results = sim.run("pig", rules=case["rules"], policies=case["policies"], fixed_seats=True, games=count)
    assert means_of(results)["win_seat1"] == pytest.approx(case["win_seat1"], abs=4 * math.sqrt(0.25 / count))


@pytest.mark.parametrize(("game", "case"), [(game, case) for game in games.NAMES[1:] for case in cases(game)])
def test_every_figure_is_within_five_standard_errors(game, case):
    means = means_of(sim.run(game, rules=case["rules"], policies=["random"], games=GAMES))
    expected = {name: (share, math.sqrt(share * (1 - share))) for name, share in case["shares"].items()}
    expected |= {name: (figure["mean"], figure["sd"]) for name, figure in case["measures"].items()}
    for name, (mean, sd) in expected.items():
        assert means[name] == pytest.approx(mean, abs=5 * sd * math.sqrt(1 / GAMES + 1 / REFERENCE_GAMES)), name
