"""The small examples, against answers that are worked out here exactly from their rules."""

import itertools
from fractions import Fraction
from functools import cache

import pytest
from shell import ROOT, measures_of

import sim

EXAMPLES = ROOT / "examples"
GAMES = 400_000
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


def assert_near(figure, exact):
    """Within four standard errors, which are small enough to tell a wrong rule."""
    assert abs(figure["mean"] - exact) <= figure["high"] - figure["low"] < 0.015


def summit_chance(height, days, route_for):
    if height <= 0 or days == 0:
        return Fraction(height <= 0)
    steps, up, stay = {"path": (1, 6, 0), "ridge": (2, 4, 2), "wall": (4, 3, 2)}[route_for(height, days)]
    after = [summit_chance(left, days - 1, route_for) for left in (height - steps, height)]
    return (up * after[0] + stay * after[1]) / 6


def careful(height, days):
    return "path" if height <= days else "ridge" if height <= 2 * days else "wall"


def test_the_solo_game_is_won_as_often_as_its_dice_allow():
    heights = [6, 9, 13]
    results = sim.sweep(EXAMPLES / "summit.py", {"height": heights}, games=GAMES)
    for variant, height in enumerate(heights):
        measures, exact = measures_of(results, variant), summit_chance(height, 6, careful)
        assert_near(measures["won"], exact)
        assert_near(measures["lost"], 1 - exact)
    assert [measures_of(results)[f"climbed_{route}"]["mean"] for route in ("path", "ridge", "wall")] == [6, 0, 0]
    # Two days on the wall: up at once, or a day lost and then up.
    bold = sim.run(EXAMPLES / "summit.py", rules={"height": 4, "days": 2}, policies=["bold"], games=GAMES)
    assert_near(measures_of(bold)["won"], HALF + THIRD * HALF)


def shipwreck_chance(players, leak):
    @cache
    def chance(hours, to_act, water, raft):
        if raft == 5 or water >= 10 or hours == to_act == 0:
            return Fraction(raft == 5)
        if to_act == 0:
            return sum(chance(hours - 1, players, water + die, raft) for die in range(1, leak + 1)) / leak
        if water >= 6:
            return chance(hours, to_act - 1, water - 2, raft)
        return sum(chance(hours, to_act - 1, water, raft + plank) for plank in (0, 1)) / 2

    return chance(8, 0, 0, 0)


def test_the_cooperative_game_by_players_and_difficulty():
    results = sim.sweep(EXAMPLES / "shipwreck.py", {"players": [1, 3, 5], "leak": [3, 6]}, games=GAMES)
    assert len(results.variants) == 6
    for variant, (players, leak) in enumerate(itertools.product([1, 3, 5], [3, 6])):
        measures = measures_of(results, variant)
        assert_near(measures["won"], shipwreck_chance(players, leak))
        assert measures["won"]["mean"] + measures["lost"]["mean"] == pytest.approx(1)


def village_chance(players, wolves, finds_wolf):
    if wolves == 0 or 2 * wolves >= players:
        return Fraction(wolves == 0)
    found = finds_wolf(players, wolves)
    after = [village_chance(players - 2, left, finds_wolf) for left in (wolves - 1, wolves)]
    return found * after[0] + (1 - found) * after[1]


def finds_loyal_wolf(players, wolves):
    """Over every way to vote. The wolves have the first seats."""
    ballots = [
        [other for other in range(players) if other != seat and max(seat, other) >= wolves] for seat in range(players)
    ]
    shares = []
    for votes in itertools.product(*ballots):
        most = max(map(votes.count, votes))
        tied = {seat for seat in votes if votes.count(seat) == most}
        shares.append(Fraction(sum(seat < wolves for seat in tied), len(tied)))
    return sum(shares) / len(shares)


def finds_disguised_wolf(players, wolves):
    return Fraction(wolves, players)


@pytest.mark.parametrize(
    ("policy", "players", "wolves", "finds_wolf"),
    [
        ("disguised", 5, 1, finds_disguised_wolf),
        ("disguised", 7, 2, finds_disguised_wolf),
        ("loyal", 5, 2, finds_loyal_wolf),
    ],
)
def test_hidden_teams_of_unequal_size(policy, players, wolves, finds_wolf):
    rules = {"players": players, "wolves": wolves}
    results = sim.run(EXAMPLES / "werewolf.py", rules=rules, policies=[policy], games=GAMES)
    measures, village = measures_of(results), village_chance(players, wolves, finds_wolf)
    assert_near(measures["win_team_village"], village)
    assert_near(measures["win_team_wolves"], 1 - village)
    assert_near(measures["win_seat1"], (village * (players - wolves) + (1 - village) * wolves) / players)
    assert results.variants[0]["teams"]["alike"] == [list(range(1, players + 1))]


# The chances to bet and to call, with the jack, the queen and the king; for each seat.
BALANCED = [((THIRD, 0, 1), (0, 2 * THIRD, 1)), ((THIRD, 0, 1), (0, THIRD, 1))]
ALWAYS_BET = ((1, 1, 1), (1, 1, 1))
EVERY_WAY = list(itertools.product(itertools.product((0, 1), repeat=3), repeat=2))


def first_players_chips(first, second):
    total = Fraction(0)
    for mine, theirs in itertools.permutations(range(3), 2):
        (i_bet, i_call), (they_bet, they_call) = [each[mine] for each in first], [each[theirs] for each in second]
        shown = 1 if mine > theirs else -1
        betting = they_call * 2 * shown + (1 - they_call)
        checking = they_bet * (i_call * 2 * shown - (1 - i_call)) + (1 - they_bet) * shown
        total += i_bet * betting + (1 - i_bet) * checking
    return total / 6


def test_the_first_player_of_kuhn_poker_loses_an_eighteenth_at_equilibrium():
    best_first = max(first_players_chips(way, BALANCED[1]) for way in EVERY_WAY)
    best_second = min(first_players_chips(BALANCED[0], way) for way in EVERY_WAY)
    assert best_first == best_second == first_players_chips(*BALANCED) == Fraction(-1, 18)
    measures = measures_of(sim.run(EXAMPLES / "kuhn.py", games=2_000_000))
    assert_near(measures["score_seat1"], Fraction(-1, 18))
    assert measures["score_seat2"]["mean"] == -measures["score_seat1"]["mean"]


def test_always_betting_wins_most_hands_of_kuhn_poker_and_loses_a_ninth_of_a_chip():
    exact = (first_players_chips(ALWAYS_BET, BALANCED[1]) - first_players_chips(BALANCED[0], ALWAYS_BET)) / 2
    assert exact == Fraction(-1, 9)
    measures = measures_of(sim.run(EXAMPLES / "kuhn.py", policies=["always_bet", "balanced"], games=2_000_000))
    assert_near(measures["score_policy1"], exact)
    assert measures["win_policy1"]["low"] > 0.5


def test_exploit_finds_a_third_of_a_chip_against_always_betting():
    best_first = max(first_players_chips(way, ALWAYS_BET) for way in EVERY_WAY)
    best_second = -min(first_players_chips(ALWAYS_BET, way) for way in EVERY_WAY)
    assert best_first == best_second == THIRD
    found = sim.exploit(EXAMPLES / "kuhn.py", training=0, policies=["always_bet"], games=20_000)["score"]
    assert found["mean"] == pytest.approx(1 / 3, abs=0.03)
