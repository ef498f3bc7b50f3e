"""Teams, co-op, scores, rows of counters, curves and match-ups, in games whose every figure can be worked out."""

import pytest
from shell import means_of

import sim
from sim.kit import Counter, Field, Game, Rule, finish, knock_out, lose, pick, roll, win

STORIES = ("outcast", "last_team", "tie", "lost", "by_score", "dealt")


def deal(g):
    g.side[pick(g, g.rules.players) if g.rules.story == "dealt" else 0] = 1


def night(g):
    if g.rules.story == "outcast":
        knock_out(g, 2)
        win(g, 1)
    elif g.rules.story == "last_team":
        knock_out(g, 3 if g.round == 1 else 0)
    elif g.rules.story == "tie":
        for seat in range(3):
            win(g, seat)
    elif g.rules.story == "lost":
        win(g, 0)
        lose(g)
    elif g.rules.story == "by_score":
        finish(g)
    else:
        win(g, pick(g, g.rules.players))


def worth(g, seat):
    return (4, 9, 7, -2)[seat]


TEAMS = Game(
    "teams",
    rules={"players": Rule(4, range=(4, 4)), "story": Rule(STORIES[0], choices=STORIES)},
    state={"side": Field(0, "players", hidden=True)},
    teams={"side": ["village", "wolves"]},
    setup=deal,
    round=night,
    score=worth,
)
both_ways = pytest.mark.parametrize("jit", [True, False])


@both_ways
@pytest.mark.parametrize(
    ("story", "village", "wolves", "more"),
    [
        ("outcast", 1, 0, {"length": 1}),
        ("last_team", 1, 0, {"length": 2}),
        ("tie", 0.5, 0.5, {"tied": 1}),
        ("lost", 0, 0, {"lost": 1}),
        ("by_score", 1, 0, {"winning_score": 9, "margin": 5, "score_seat4": -2, "score_policy1": 4.5}),
    ],
)
def test_a_team_wins_whole(story, village, wolves, more, jit):
    means = means_of(sim.run(TEAMS, rules={"story": story}, games=5, jit=jit))
    expected = {"win_team_village": village, "win_team_wolves": wolves, "win_seat1": wolves, "win_seat3": village}
    expected |= {
        "tied": 0,
        "lost": 0,
        "unfinished": 0,
        "seat_gap": 0,
        "win_policy1": (3 * village + wolves) / 4,
        **more,
    }
    assert {name: means[name] for name in expected} == expected


def test_seats_are_alike_where_they_are_dealt_the_same_teams():
    fixed, dealt = sim.sweep(TEAMS, {"story": ["outcast", "dealt"]}, games=40_000).variants
    assert fixed["teams"]["alike"] == [[1], [2, 3, 4]]
    assert dealt["teams"] == {"sizes": {"village": 3, "wolves": 1}, "of_seat": [None] * 4, "alike": [[1, 2, 3, 4]]}
    # A seat is the wolf, who wins 1 in 4, in a quarter of the games.
    assert dealt["measures"]["win_seat2"]["mean"] == pytest.approx(1 / 16 + 9 / 16, abs=0.01)


def hazard(g, seat):
    if roll(g, 2) == 1:
        knock_out(g, seat)


COOP = Game(
    "coop",
    rules={"players": Rule(2, range=(1, 3)), "nights": Rule(1, range=(1, 1))},
    turn=hazard,
    cooperative=True,
    lasts="nights",
)


@both_ways
def test_a_cooperative_game_is_lost_only_when_all_are_out(jit):
    results = sim.sweep(COOP, {"players": [1, 2, 3]}, games=2000, jit=jit)
    for players in (1, 2, 3):
        means = means_of(results, players - 1)
        assert means["lost"] == pytest.approx(0.5**players, abs=0.04)
        assert (means["win_seat1"], means["tied"]) == (means["won"], 0) == (pytest.approx(1 - means["lost"]), 0)


def found(g):
    g.tribe[0], g.tribe[1] = pick(g, 2), pick(g, 2)


def harvest(g, seat):
    g.cash[seat] += g.rules.unit * (1 + g.tribe[seat] * 2) - seat
    g.count.bought[g.tribe[seat]] += 1
    g.count.earned[seat] += seat + 1
    if g.round == 1 + g.tribe[0] and seat == 1:
        finish(g)


def cash(g, seat):
    return g.cash[seat]


def eighths(g, seat):
    return (seat + 1) / 8


MARKET = Game(
    "market",
    rules={"players": Rule(2, range=(2, 2)), "unit": Rule(10, range=(-(10**9), 10**9))},
    state={"cash": Field(0, "players"), "tribe": Field(0, "players")},
    counters={"bought": Counter("built", by=["Farm", "Old Mill"]), "earned": Counter("pay", by="players")},
    win_rates_by={"tribe": ["poor", "rich"]},
    setup=found,
    turn=harvest,
    score=cash,
    aim="score",
    track={"cash": cash, "eighths": eighths},
)


def test_rows_scores_curves_and_match_ups():
    """The tribes give, each in a quarter of the games, the scores 10:9, 10:29, 60:18 and 60:58."""
    results = sim.run(MARKET, games=40_000)
    means, (variant,) = means_of(results), results.variants
    expected = {"bought_farm": 1.25, "bought_old_mill": 1.75, "earned_seat1": 1.5, "earned_seat2": 3}
    expected |= {"score_seat1": 35, "score_seat2": 28.5, "score_gap": 6.5, "winning_score": 39.75, "margin": 16}
    for name, value in expected.items():
        figure = variant["measures"][name]
        assert abs(means[name] - value) < figure["high"] - figure["low"] < 0.1 * value, name
    assert [variant["scores"]["all"][end] for end in ("least", "most", "count")] == [9, 60, 80_000]
    assert variant["scores"]["margin"]["percentiles"]["95"]["mean"] == 42
    curve = variant["curves"]["cash"]
    assert (curve["rounds"], curve["running"]) == ([0, 1, 2], [4000, 4000, pytest.approx(2000, abs=130)])
    assert [(point["mean"], point["spread"]) for point in curve["winners"][::2]] == [(0, 0), (60, 0)]
    assert [curve["others"][2][key] for key in ("mean", "spread")] == pytest.approx([38, 20], abs=1.4)
    assert variant["curves"]["eighths"]["others"][2]["mean"] == 0.25
    wins = {(each["group"], each["against"]): each["win"]["mean"] for each in variant["match_ups"]["tribe"]}
    assert wins == {("poor", "poor"): 0.5, ("poor", "rich"): 0, ("rich", "poor"): 1, ("rich", "rich"): 0.5}


def test_the_details_are_the_same_however_they_are_played():
    vary = {"unit": [-7, 10, 10**9]}
    first, *others = (
        sim.sweep(MARKET, vary, games=300, **how).variants for how in ({"jobs": 1}, {"jobs": 3}, {"jit": False})
    )
    assert others == [first, first]
    assert first[0]["scores"]["all"]["least"] == -44
    assert first[1]["curves"] == sim.run(MARKET, games=300).variants[0]["curves"]
    assert first[2]["curves"]["cash"]["winners"][2]["mean"] == 6 * 10**9


@pytest.mark.parametrize(
    ("more", "problem"),
    [
        ({"teams": {"side": ["a"]}}, "two or more teams"),
        ({"teams": {"nowhere": ["a", "b"]}}, 'teams needs "nowhere"'),
        ({"teams": {"side": ["a", "b"]}, "cooperative": True}, "does not go with teams"),
        ({"aim": "score"}, "needs score="),
        ({"track": {"cash": 3}}, "track= must be a function"),
        ({"score": eighths}, "score must return a whole number"),
        ({"counters": {"a": Counter("", by=["b"]), "a_b": ""}}, "two measures would be called a_b"),
    ],
)
def test_a_slip_in_the_declaration_is_named(more, problem):
    with pytest.raises(sim.InputError, match=problem):
        sim.run(Game("x", rules=COOP.rules, state=TEAMS.state, turn=hazard, **more), games=1, jit=False)
