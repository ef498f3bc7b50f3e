"""Vendetta's rules and policies on small positions.

With two players on the default ring of 48, the second gang's door is field 24: Red's step `s` is Blue's `s ± 24`.
Within each twelve steps, 1 is safe, 4 and 9 are fate fields, and 6 and 12 are danger fields.
"""

import random
from pathlib import Path

import pytest
from tables import answer, build_of, draws, table, told

from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.python.replay import play_plainly
from sim._errors import BrokenRule, InputError
from sim.games.vendetta import game, play
from sim.games.vendetta.board import BANISHED, BOSS, is_captive
from sim.games.vendetta.policies import Veteran

RED, BLUE, GREEN = range(3)
SCRIPTED = ["veteran", "boss_rush", "escort", "hunter"]


def gangs(*seats, **rules):
    """A table with these gangs, and an idle Blue if only Red is given."""
    seats = [*seats, {}] if len(seats) == 1 else seats
    tables = ("[[seat]]\n" + "".join(f"{key} = {value}\n" for key, value in seat.items()) for seat in seats)
    return table(game, "".join(tables), **rules)


def on_ring(g, gang):
    return sorted(step for step in list(g.step[gang])[1:] if step > 0)


def banished(g, gang):
    return list(g.step[gang]).count(BANISHED)


def listed(g, seat, moves):
    """Each listed move as (who, step, distance)."""
    pieces = list(g.move_piece)[:moves]
    who = ["boss" if piece == BOSS else "man" for piece in pieces]
    return [(who[n], g.step[seat, piece], g.move_distance[n]) for n, piece in enumerate(pieces)]


def can_move(g, piece, distance, seat=RED):
    return play.list_moves(g, seat, 1 << piece, (distance,)) == 1


def take_turn(g, luck, *moves):
    """Red plays these moves and no others. The result is what he was offered at each choice."""
    wanted, offers = list(moves), []

    def choose(seat, count, pips):
        offers.append(listed(g, seat, count))
        return offers[-1].index(wanted.pop(0))

    answer(g, choose_move=choose)
    with draws(*luck):
        play.turn(g, RED)
    assert not wanted
    game.invariants(g)
    return offers


def spin_to(g, field):
    with draws(field + 1):
        play.spin(g, RED)
    game.invariants(g)


def played_by(policy, dice, *seats, **rules):
    g = gangs(*seats, policy=policy, **rules)
    with draws(*dice):
        play.turn(g, RED)
    return g


# The board


def test_doors_are_spread_over_the_sectors():
    g = table(game, players=3, sectors=5, sector=".SF.D")
    assert g.board.ring == 25
    assert [g.board.field[seat, 1] for seat in range(3)] == [0, 5, 15]
    assert g.board.field[GREEN, 25] == 14


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"players": 5}, "players=5.*sectors=4"),
        ({"sector": "S.F"}, "ring of 12"),
        ({"sector": "." * 61}, "ring of 244"),
    ],
)
def test_forbidden_rules(rules, message):
    with pytest.raises(InputError, match=message):
        table(game, **rules)


# A turn


def test_henchmen_on_one_step_give_one_move_for_each_distance():
    g = gangs({"boss": 10, "henchmen": [10, 10]})
    [offer] = take_turn(g, (2, 5), ("boss", 10, 7))
    starts = [("boss", 10), ("man", 10), ("man", 0)]
    assert sorted(offer) == sorted((*start, distance) for start in starts for distance in (2, 5, 7))


def test_the_other_die_moves_a_different_piece():
    g = gangs({}, henchmen=1)
    assert take_turn(g, (2, 5), ("man", 0, 2), ("boss", 0, 5))[1] == [("boss", 0, 5)]


def test_a_henchman_who_came_home_cannot_use_the_other_die_but_one_recalled_can():
    g = gangs({"henchmen": [47]}, henchmen=1)
    assert take_turn(g, (2, 5), ("man", 47, 2), ("boss", 0, 5))[1] == [("boss", 0, 5)]
    g = gangs({"henchmen": [47], "banished": 1}, henchmen=2)
    take_turn(g, (2, 5), ("man", 47, 2), ("man", 0, 5))
    assert on_ring(g, RED) == [5]


def test_the_other_die_is_lost_when_no_other_piece_can_move():
    g = gangs({}, henchmen=0)
    take_turn(g, (2, 5), ("boss", 0, 2))
    assert (g.step[RED, BOSS], g.count.passes) == (2, 0)


def test_unsplit_dice_offer_only_the_sum():
    assert take_turn(gangs({}, henchmen=0, split_dice=False), (2, 5), ("boss", 0, 7)) == [[("boss", 0, 7)]]


def test_doubles_offer_one_die_and_give_another_turn():
    g = gangs({}, henchmen=0)
    offers = take_turn(g, (1, 1, 1, 2), ("boss", 0, 2), ("boss", 2, 3))
    assert sorted(offers[0]) == [("boss", 0, 1), ("boss", 0, 2)]
    assert g.count.turns == 2
    take_turn(gangs({}, doubles_again=False), (1, 1), ("boss", 0, 2))


def test_doubles_give_another_turn_after_a_pass():
    g = gangs({"boss": 26, "banished": 8}, {"boss": 2, "holds": [2]})
    take_turn(g, (3, 3, 1, 2))
    assert (g.count.turns, g.count.passes) == (2, 2)


@pytest.mark.parametrize("chosen", [-1, 6])
def test_a_move_that_is_not_listed_is_refused(chosen):
    g = gangs({})
    answer(g, choose_move=chosen)
    with draws(1, 2), pytest.raises(BrokenRule, match="0 to 5"):
        play.turn(g, RED)


# Allowed moves


@pytest.mark.parametrize(
    ("red", "blue", "rules", "allowed"),
    [
        ([26, 26], [], {}, True),
        ([26, 26, 26], [], {}, False),
        ([26], [], {"stack_limit": 1}, False),
        ([], [2], {}, True),
        ([], [2], {"gang_limit": 1}, False),
        ([26], [], {"gang_limit": 1}, True),
        ([], [2], {"block_size": 1}, False),
        ([], [2, 2], {}, False),
        ([], [2, 2], {"block_size": 3}, True),
    ],
)
def test_limits_on_landing(red, blue, rules, allowed):
    assert can_move(gangs({"boss": 23, "henchmen": red}, {"henchmen": blue}, **rules), BOSS, 3) == allowed


@pytest.mark.parametrize(("gang_limit", "allowed"), [(2, False), (3, True)])
def test_a_third_gang(gang_limit, allowed):
    g = gangs({"boss": 23}, {"boss": 14, "holds": [14]}, {"boss": 2}, gang_limit=gang_limit)
    assert can_move(g, BOSS, 3) == allowed


@pytest.mark.parametrize("bar", [False, True])
@pytest.mark.parametrize(
    ("piece", "step", "distance", "blue_block", "in_the_way"),
    [
        (BOSS, 23, 4, 2, True),
        (BOSS, 23, 2, 2, False),
        (BOSS, 0, 2, 25, True),
        (BOSS, 46, 3, 24, True),  # on the way home
        (BOSS, 46, 3, 25, False),  # home lies before the door
        (BOSS, 46, 4, 25, True),  # walking past, he crosses his door
        (1, 46, 6, 25, False),  # a henchman turns in before it
    ],
)
def test_blocks_bar_passing(bar, piece, step, distance, blue_block, in_the_way):
    red = {"henchmen": [step]} if piece else {"boss": step}
    g = gangs(red, {"henchmen": [blue_block] * 2}, blocks_bar_passing=bar)
    assert can_move(g, piece, distance) != (bar and in_the_way)


def test_a_gang_passes_its_own_block():
    assert can_move(gangs({"henchmen": [2, 2]}, blocks_bar_passing=True), BOSS, 5)


# Coming home


def test_the_boss_wins_at_once_and_stands_past_the_ring():
    g = gangs({"boss": 46})
    take_turn(g, (3, 3), ("boss", 46, 3))
    assert g.over and list(g._won) == [True, False]
    assert play.standing(g, RED) == 49


@pytest.mark.parametrize(("exact", "step", "overshoots"), [(True, 3, 1), (False, 49, 0)])
def test_boss_exact(exact, step, overshoots):
    g = gangs({"boss": 46}, boss_exact=exact)
    play.move(g, RED, BOSS, 5)
    assert (g.step[RED, BOSS], g.count.overshoots, g.over) == (step, overshoots, not exact)


@pytest.mark.parametrize(
    ("rules", "ring", "recalled"), [({}, [], 3), ({"recall": "one"}, [], 1), ({"henchman_exact": True}, [3], 0)]
)
def test_a_homecoming(rules, ring, recalled):
    g = gangs({"henchmen": [46], "banished": 3}, **rules)
    play.move(g, RED, 1, 5)
    assert (on_ring(g, RED), banished(g, RED)) == (ring, 3 - recalled)
    assert (g.count.recalled, g.count.overshoots) == (recalled, 0)


# Meeting


@pytest.mark.parametrize("captives_move", [False, True])
def test_a_captive_is_held_until_his_captor_leaves(captives_move):
    g = gangs({"henchmen": [23]}, {"boss": 1}, captives_move=captives_move)
    play.move(g, RED, 1, 2)
    assert g.count.captures == 1
    assert can_move(g, BOSS, 1, BLUE) == captives_move
    play.move(g, RED, 1, 2)
    assert can_move(g, BOSS, 1, BLUE)


@pytest.mark.parametrize(("red_holds", "blue_holds"), [([26], []), ([], [2])])
def test_the_next_to_come_banishes_the_other_side(red_holds, blue_holds):
    g = gangs({"boss": 23, "henchmen": [26], "holds": red_holds}, {"henchmen": [2], "holds": blue_holds})
    play.move(g, RED, BOSS, 3)
    assert (banished(g, BLUE), g.count.outnumbered, g.count.captures) == (1, 1, 0)
    assert can_move(g, 1, 1)


@pytest.mark.parametrize(("follows", "left"), [(True, []), (False, [7])])
def test_an_outnumbered_boss_goes_home(follows, left):
    red = {"boss": 23, "henchmen": [26], "holds": [26]}
    g = gangs(red, {"boss": 2, "henchmen": [7], "banished": 2}, gang_follows_boss=follows)
    play.move(g, RED, BOSS, 3)
    assert (g.step[BLUE, BOSS], on_ring(g, BLUE), banished(g, BLUE)) == (0, left, 2)
    assert (g.count.boss_resets, g.count.outnumbered) == (1, 0)


def test_an_outnumbered_mover_still_spins():
    g = gangs({"henchmen": [25]}, {"henchmen": [4, 4]}, block_size=3)
    with draws(1):
        play.move(g, RED, 1, 3)
    assert (banished(g, RED), on_ring(g, BLUE), g.count.spins, g.count.captures) == (1, [4, 4], 1, 0)


def test_two_captives_are_both_free_when_a_third_gang_leaves():
    g = gangs({"boss": 23}, {"boss": 14, "holds": [14]}, {"boss": 2}, gang_limit=3)
    play.move(g, RED, BOSS, 3)
    assert [is_captive(g, gang, 25) for gang in range(3)] == [False, True, True]
    play.move(g, RED, BOSS, 1)
    assert not any(is_captive(g, gang, 25) for gang in range(3))


# The wheel


@pytest.mark.parametrize(("step", "shot"), [(1, 0), (2, 1), (4, 1), (6, 3)])
def test_a_gunman_on_each_kind_of_field(step, shot):
    g = gangs({"henchmen": [step] * 3})
    answer(g, choose_target=0)
    spin_to(g, step - 1)
    assert banished(g, RED) == g.count.shot == shot


@pytest.mark.parametrize(("gunmen", "left"), [(0, [2, 11, 14, 41]), (4, [2, 11, 14]), (5, [11, 14])])
def test_gunmen_are_spread_round_the_ring(gunmen, left):
    g = gangs({"henchmen": [2, 11, 14, 41]}, gunmen=gunmen)
    spin_to(g, 40)  # five gunmen point at fields 40, 1, 11, 20 and 30
    assert on_ring(g, RED) == left


def test_the_spinner_chooses_and_a_shot_captor_frees_his_captive():
    g = gangs({"boss": 26}, {"henchmen": [2], "holds": [2]})
    answer(g, choose_target=lambda seat, targets: list(g.target_gang)[:targets].index(1 - seat))
    spin_to(g, 25)
    assert banished(g, BLUE) == 1 and can_move(g, BOSS, 1)


def test_a_target_that_is_not_listed_is_refused():
    g = gangs({"henchmen": [2, 2]})
    answer(g, choose_target=2)
    with pytest.raises(BrokenRule, match="0 to 1"):
        spin_to(g, 1)


def test_henchmen_swept_with_their_boss_are_banished_first():
    g = gangs({"boss": 6, "henchmen": [6, 7]})
    spin_to(g, 5)
    assert (g.step[RED, BOSS], on_ring(g, RED), banished(g, RED), g.count.boss_resets) == (0, [], 1, 1)


@pytest.mark.parametrize(("stop", "shot"), [(1, 0), (13, 1)])
def test_gunmen_fire_in_order(stop, shot):
    g = gangs({"boss": 2, "henchmen": [14]})
    spin_to(g, stop)
    assert g.count.shot == shot


def test_narration():
    g = gangs({"henchmen": [25]}, {"boss": 4, "henchmen": [7]})
    answer(g, choose_target=1)
    with told() as lines:
        take_turn(g, (1, 2, 28), ("man", 25, 3))
    assert lines == [
        "Seat 1 rolls 1 and 2.",
        "  A henchman goes 3 from step 25 to step 28 (fate field 27).",
        "    Seat 1 captures Seat 2's boss.",
        "    The wheel spins and points at fields 27, 39, 3, 15.",
        "    On fate field 27, Seat 2's boss is shot.",
        "    Seat 2's boss goes back to HQ from step 4, with 1 henchman.",
    ]


# Policies


@pytest.mark.parametrize("policy", SCRIPTED)
def test_a_win_is_taken(policy):
    assert played_by(policy, (2, 5), {"boss": 47, "henchmen": [18]}, {"boss": 47}).over


@pytest.mark.parametrize("policy", SCRIPTED)
def test_the_boss_waits_rather_than_walk_past(policy):
    assert played_by(policy, (3, 5), {"boss": 47}).step[RED, BOSS] == 47


@pytest.mark.parametrize("policy", SCRIPTED)
def test_a_gunman_is_turned_on_the_rival(policy):
    g = gangs({"boss": 26, "holds": [26]}, {"henchmen": [2]}, policy=policy)
    spin_to(g, 25)
    assert (g.step[RED, BOSS], banished(g, BLUE)) == (26, 1)
    g = gangs({"boss": 26, "henchmen": [26]}, policy=policy)
    spin_to(g, 25)
    assert (g.step[RED, BOSS], banished(g, RED)) == (26, 1)


@pytest.mark.parametrize(("policy", "step"), [("boss_rush", 26), ("escort", 25)])
def test_the_escort_stops_short_on_a_safe_field(policy, step):
    assert played_by(policy, (1, 5), {"boss": 20}).step[RED, BOSS] == step


def test_the_escort_frees_his_boss():
    g = played_by("escort", (2, 5), {"boss": 26, "henchmen": [10, 21]}, {"henchmen": [2], "holds": [2]})
    assert banished(g, BLUE) == 1


@pytest.mark.parametrize(("policy", "captures"), [("boss_rush", 0), ("hunter", 1), ("veteran", 1)])
def test_hunters_catch_a_boss_who_is_nearly_home(policy, captures):
    assert played_by(policy, (2, 5), {"henchmen": [15]}, {"boss": 44}).count.captures == captures


def test_the_hunter_holds_his_captive_until_his_patience_ends():
    g = gangs(
        {"boss": 25, "henchmen": [13], "holds": [13]},
        {"boss": 37, "henchmen": [1], "holds": [1]},
        policy="hunter",
        stack_limit=2,
        gunmen=0,
    )
    for _ in range(20):
        play.turn(g, RED)
    assert is_captive(g, BLUE, 12)
    for _ in range(100):
        play.turn(g, RED)
    assert not is_captive(g, BLUE, 12)


@pytest.mark.parametrize("stack_limit", [1, 2, 3, 4])
def test_the_default_policy_finishes_under_each_stack_limit(stack_limit):
    setup = VariantConfig(game._full_rules({"stack_limit": stack_limit, "max_rounds": 200}), (PolicySpec(Veteran),))
    assert all(play_plainly(build_of(game), setup, 1, index).winners for index in range(3))


@pytest.mark.parametrize("seed", range(12))
def test_invariants_hold_on_a_crowded_ring(seed):
    lot = random.Random(seed)
    rules = {name: lot.random() < 0.5 for name, rule in game.rules.items() if isinstance(rule.default, bool)}
    rules |= {name: lot.randint(2, 5) for name in ("stack_limit", "gang_limit", "block_size", "gunmen")}
    rules |= {"players": 5, "sectors": 5, "sector": "S.FD", "henchmen": 12, "max_rounds": 12}
    setup = VariantConfig(
        game._full_rules(rules), (PolicySpec(lot.choice(game.policies)), PolicySpec(game.policies[-1]))
    )
    lines = []
    end = play_plainly(build_of(game), setup, seed, 0, hear=lines.append, watch=lambda g, moment: game.invariants(g))
    assert sum(" rolls " in line for line in lines) == end.table.count.turns
    assert sum(" captures " in line for line in lines) == end.table.count.captures


def test_the_largest_board():
    g = gangs(*[{"boss": 240, "henchmen": [239] * 12}] * 6, sectors=6, sector="." * 40, henchmen=12, stack_limit=13)
    play.move(g, 5, BOSS, 12)
    assert g.step[5, BOSS] == 12
    game.invariants(g)


# Positions


def test_the_example_position():
    g = table(game, (Path(__file__).parents[2] / "scenarios/positions/vendetta-hostage.toml").read_text())
    assert [play.standing(g, seat) for seat in range(4)] == [43, 25, 34, 0]
    assert (on_ring(g, BLUE), banished(g, GREEN)) == ([7, 31], 3)
    assert not can_move(g, BOSS, 6)


@pytest.mark.parametrize(
    ("red", "blue", "rules", "message"),
    [
        ({"boss": 49}, {}, {}, "0 to 48"),
        ({"henchmen": [-1]}, {}, {}, "0 to 48"),
        ({"henchmen": 3}, {}, {}, "give a list"),
        ({"henchmen": [2, 3], "banished": 7}, {}, {}, "henchmen is 8"),
        ({"bos": 3}, {}, {}, "boss"),
        ({"henchmen": [2] * 4}, {}, {}, "stack_limit is 3"),
        ({"holds": [5]}, {}, {}, "no piece on step 5"),
        ({"boss": 26}, {"boss": 2}, {}, "give that seat holds"),
        ({"boss": 26, "holds": [26]}, {"boss": 2, "holds": [2]}, {}, "holds too"),
        ({"boss": 26, "holds": [26]}, {"boss": 2}, {"gang_limit": 1}, "gang_limit is 1"),
        ({"boss": 26, "holds": [26]}, {"boss": 2}, {"block_size": 1}, "block_size 1"),
        ({"henchmen": [26, 26], "holds": [26]}, {"boss": 2}, {}, "one piece there"),
    ],
)
def test_inconsistent_positions(red, blue, rules, message):
    with pytest.raises(InputError, match=message):
        gangs(red, blue, **rules)


def test_nobody_is_out():
    with pytest.raises(InputError, match="nobody goes out"):
        gangs({"out": "true"}, {}, {})
