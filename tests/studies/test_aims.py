"""The searches, the gate and replays, for games of teams, of one common win and of scores."""

import json
from pathlib import Path

import pytest
from shell import ROOT, sim_json

import sim
from sim._input.scenario import open_scenario
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.replay import replay
from sim._studies.verify import verify
from sim.kit import Field, Game, Policy, Rule, decision, lose, pick, win

KUHN = str(ROOT / "examples" / "kuhn.py")
PLAYERS = Rule(3, range=(1, 3))


def said(results):
    return " ".join(results.findings)


def holds(figure, exact):
    return abs(figure["mean"] - exact) <= figure["high"] - figure["low"]


@decision
def tries(g, seat):
    """True to do their best."""


class Keen(Policy):
    def tries(self, g):
        return True


class Idle(Policy):
    def tries(self, g):
        return False


def pull(g):
    effort = 0
    for seat in range(g.rules.players):
        effort += tries(g, seat)
    if pick(g, g.rules.weight) <= effort:
        win(g, 0)
    else:
        lose(g)


ROPE = Game(
    "rope",
    rules={"players": PLAYERS, "weight": Rule(5, range=(5, 20))},
    policies=[Idle, Keen],
    round=pull,
    cooperative=True,
)


def deal_spy(g):
    g.side[pick(g, 3)] = 1


def mission(g):
    """The spy who tries wins by the odds. One who does not gives the win to the other two."""
    for seat in range(3):
        if g.side[seat]:
            win(g, seat if tries(g, seat) and pick(g, 10) < g.rules.odds else (seat + 1) % 3)


SPY = Game(
    "spy",
    rules={"players": Rule(3, range=(3, 3)), "odds": Rule(9, range=(0, 10))},
    state={"side": Field(0, "players", hidden=True)},
    teams={"side": ["loyal", "spies"]},
    policies=[Keen, Idle],
    setup=deal_spy,
    round=mission,
)


def test_kuhn_poker_is_judged_by_chips():
    league = sim.tournament(KUHN, games=20_000)
    best, bettor = league["ranking"]
    assert (best["policy"], best["beats"], bettor["beats"], league["fair"]) == ("balanced", ["always_bet"], [], 0)
    assert holds(bettor["score"], -1 / 9)
    assert bettor["win"]["low"] > 0.5
    found = sim.exploit(KUHN, training=0, games=2000, trials=12)
    assert found["gain"]["low"] <= 0
    assert "Nothing that was tried breaks the game" in said(found)
    assert sim.exploit(KUHN, training=0, policies=["always_bet"], games=2000, trials=12)["gain"]["low"] > 0.1


def test_precision_and_the_default_goal_go_by_score():
    (variant,) = sim.run(KUHN, precision=0.02).variants
    figure = variant["measures"]["score_seat1"]
    assert 0.03 < figure["high"] - figure["low"] <= 0.04
    tuned = sim.tune(KUHN, {"bet": [1, 2]}, games=500)
    assert [name for name, goal in tuned["goals"].items() if goal["asked"]] == ["score_gap"]
    drawn = sim.sensitivity(KUHN, {"ante": [1, 9]}, samples=16, games=4000)
    assert "moves the score of seat" in said(drawn)


@pytest.mark.parametrize(("players", "keen", "keen_newcomer"), [(1, 2 / 5, 2 / 5), (3, 4 / 5, 2 / 5)])
def test_a_cooperative_tournament_compares_whole_tables(players, keen, keen_newcomer):
    league = sim.tournament(ROPE, rules={"players": players}, games=4000)
    best, worst = league["ranking"]
    assert (best["policy"], best["beats"]) == ("keen", ["idle"])
    assert holds(best["win"], keen) and holds(best["as_newcomer"], keen_newcomer) and holds(worst["win"], 1 / 5)
    assert "fair" not in said(league)
    assert holds(sim.exploit(ROPE, training=0, rules={"players": players}, games=200)["gain"], keen - 1 / 5)


def test_tune_sets_the_difficulty():
    assert sim.tune(ROPE, {"weight": "5..20"}, {"won": 0.4}, policies=["keen"], games=4000)["changes"] == {"weight": 10}
    with pytest.raises(sim.InputError, match=r"--goal won=0\.4"):
        sim.tune(ROPE, {"weight": "5..20"})
    text = said(sim.sensitivity(ROPE, {"weight": "5..20"}, samples=16, games=2000))
    assert "moves the players' win rate" in text
    assert "seat" not in text


def test_giving_the_game_to_the_larger_team_is_not_strength():
    """Idle spies raise the wins of the average player, so both policies must be measured at the same tables."""
    league = sim.tournament(SPY, games=4000)
    assert [(each["policy"], each["beats"]) for each in league["ranking"]] == [("keen", ["idle"]), ("idle", [])]
    # As the spy they win 0.9 against 0. When loyal, they meet a keen spy at one table in 4, against 3 in 4.
    assert holds(league["match_ups"][0]["lead"], 0.9 / 3 + 2 / 3 * 0.9 / 2)
    assert sim.tune(SPY, {"odds": "0..10"}, games=2000)["changes"] == {"odds": 5}


def context_of(game, **options):
    return StudyContext(open_scenario(game, options), ExecutionOptions(jit=False))


def told(game, **options):
    lines = []
    return replay(context_of(game, **options), 0, lines.append), "\n".join(lines)


def test_a_replay_says_who_won():
    ending, text = told(SPY, rules={"odds": 10})
    assert (ending.winning_teams, ending.winners) == (["spies"], [ending.teams.index("spies") + 1])
    assert "The team spies wins after 1 round." in text
    ending, text = told(ROPE, rules={"weight": 20})
    assert (ending.won, ending.lost, "The players lose" in text) == (False, True, True)
    hand = sim_json("replay", KUHN, "--policy", "always_bet")
    assert (sorted(hand["scores"]), hand["winners"]) == ([-2, 2], [hand["scores"].index(2) + 1])


def broken(g, seat):
    return g.side[seat + 3]


def test_verify_finds_a_fault_in_what_is_tracked():
    game = Game("x", rules=SPY.rules, state=SPY.state, round=lose, track={"side": broken})
    assert "g.side[3] is out of bounds" in verify(context_of(game)).faults[0].problem
    with pytest.raises(sim.InputError, match="no decisions"):
        sim.tournament(game)


SHOP = """
from sim.kit import Counter, Field, Game, Rule, finish, pick

def shop(g):
    g.count.bought[pick(g, g.rules.wares)] += 10
    g.debt[0], g.debt[1] = -pick(g, 1000) - g.rules.fee, -pick(g, 1000)
    finish(g)

def debt(g, seat):
    return g.debt[seat]

game = Game(
    "shop",
    rules={"players": Rule(2, range=(2, 2)), "wares": Rule(100, range=(1, 100)), "fee": Rule(0, range=(0, 99))},
    state={"debt": Field(0, "players")},
    counters={"bought": Counter("", by=[f"ware {number}" for number in range(100)])},
    round=shop,
    score=debt,
    aim="score",
)
"""


def test_the_gate_watches_negative_scores_and_a_hundred_counters(tmp_path: Path):
    (tmp_path / "shop.py").write_text(SHOP)
    path, stored = tmp_path / "shop.toml", tmp_path / "shop.baseline.json"

    def check(more="", **how):
        path.write_text(f'game = "shop.py"\n{more}')
        return sim.check(path, **how)

    check(update=True)
    assert all(check(f"seed = {seed}").passed for seed in (2, 3, 4))
    # 2% of the mean score, and 3% of its spread.
    assert repr(check("[rules]\nfee = 10")).count("score_seat1 went from") == 1
    flood = check("[rules]\nwares = 20")
    for text in (flood.message, repr(flood)):
        assert (text.count("bought_ware"), "90 more did not pass" in text) == (10, True)
    assert check("[rules]\nwares = 20\n[watch]\nbought = false").passed
    assert not check("[rules]\nwares = 99\n[watch]\nbought = false\n[expect]\nbought = { min = 0.05 }").passed

    old = json.loads(stored.read_text())
    measures = old["variants"][0]["measures"]
    old["variants"][0]["measures"] = {name: f for name, f in measures.items() if name.startswith(("win_", "unf"))}
    stored.write_text(json.dumps(old))
    assert check().passed
