"""Different policies of one name stay apart in every study."""

import json

import sim
from sim._input.catalogue import find_policies
from sim.games import pig
from sim.kit import Policy

QUICK = {"games": 60, "jit": False, "rules": {"goal": 30}}
FILE = """
from sim.kit import Policy

class Mine(Policy):
    def holds(self, g, points):
        return points >= {}
"""


def holding_at(limit, name="Mine"):
    def holds(self, g, points):
        return points >= limit

    return type(name, (Policy,), {"holds": holds, "__doc__": f"Holds at {limit}."})


def test_a_tournament_ranks_every_entrant():
    ranking = sim.tournament("pig", policies=[holding_at(limit) for limit in (1, 15, 500)], **QUICK).ranking
    assert {row["policy"]: row["about"] for row in ranking} == {
        "mine": "Holds at 1.",
        "mine_2": "Holds at 15.",
        "mine_3": "Holds at 500.",
    }
    assert ranking[-1]["policy"] == "mine"  # one roll a turn is far the slowest


def test_a_lone_entrant_does_not_push_out_the_games_policy_of_its_name():
    ranking = sim.tournament("pig", policies=[holding_at(500, "Hold")], **QUICK).ranking
    about = {row["policy"]: row["about"] for row in ranking}
    assert (about.keys(), about["hold_2"]) == ({"hold", "random", "hold_2"}, "Holds at 500.")


def test_a_run_describes_each_policy():
    results = sim.run("pig", policies=[holding_at(5, "Hold"), "hold"], **QUICK)
    assert results.policies == ["hold_2", "hold"]
    assert results.about["policies"]["hold_2"] == "Holds at 5."


def test_a_number_never_takes_another_policys_name():
    first = holding_at(1)
    players = find_policies(pig.game, [first, holding_at(2), holding_at(3, "Mine_2"), first])
    assert [player.label for player in players] == ["mine", "mine_3", "mine_2", "mine"]


def test_an_exploit_tells_its_candidates_from_each_other_and_from_the_table():
    how = {**QUICK, "games": 5, "trials": 1}
    found = sim.exploit("pig", policies=[holding_at(1)], candidates=[holding_at(2), holding_at(15)], **how)
    assert (found.policies, [row["policy"] for row in found.finalists]) == (["mine"], ["mine_3", "mine_2"])
    assert found.policy_about == "Holds at 15."
    found = sim.exploit("pig", policies=[holding_at(1, "Hold")], **{**how, "games": 1})
    assert {"hold", "hold_2"} <= found.searched.keys()


def test_a_baseline_names_each_policy(folder):
    for name, limit in (("a.py", 5), ("b.py", 9)):
        (folder / name).write_text(FILE.format(limit))
    (folder / "s.toml").write_text('game = "pig"\npolicies = ["a.py", "b.py"]\ntolerance = 0.2\n[rules]\ngoal = 6')
    sim.check("s.toml", update=True, jit=False)
    baseline = folder / "s.baseline.json"
    assert json.loads(baseline.read_text())["policies"] == ["mine", "mine_2"]
    baseline.write_text(baseline.read_text().replace("mine_2", "mine"))
    assert sim.check("s.toml", jit=False).scenarios[0]["changed"] == []
