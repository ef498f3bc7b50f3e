"""Comploty's rules, each on a small position. Files count from 1; the table and the decisions count from 0.

The default board, as a file numbers it. Seats 1 to 4 have their HQs on fields 1, 12, 23 and 34.

    field     1  2  3  4  5  6  7  8  9 10 11 12 13
    type      H  K  E  K  K  A  K  F  K  K  P  H  K
    position     1     2  3     4     5  6        7
    price      100   100 100  380   380 380     140
"""

import json

import pytest
from tables import answer, draws, table, told

from sim._errors import BrokenRule, InputError
from sim.games.comploty import game
from sim.games.comploty.money import auction, owe
from sim.games.comploty.table import BANK, DEFENCE, NONE, fee

A, B, C, D = range(4)
PASSIVE = {"redeems": NONE, "builds": NONE, "massacres": NONE, "attacks": NONE, "bids": 0, "plots": True}
PASSIVE |= {"buys": True, "buys_weapon": True, "takes_ability": False, "pays_ransom": False}
GOES_OFF, FIZZLES = 0.49, 0.5


def seated(*seats, **rules):
    """Four seats, each with 1000 A on his own HQ unless told otherwise."""
    tables = [*seats, *[{}] * (rules.get("players", 4) - len(seats))]
    lines = [["[[seat]]", *(f"{key} = {json.dumps(value)}" for key, value in seat.items())] for seat in tables]
    g = table(game, "\n".join(line for seat in lines for line in seat), **rules)
    answer(g, **PASSIVE, spends=lambda seat, hand, any_sort: next(w for w, count in enumerate(hand) if count))
    return g


def play(g, *luck, seat=A, **answers):
    answer(g, **answers)
    with draws(*luck):
        game.turn(g, seat)
    game.invariants(g)
    return g


def before(field):
    """The field from which a roll of 1 and 2 leads to this one."""
    return (field - 4) % 44 + 1


def land(field, *luck, mover=None, others=(), answers=None, **rules):
    return play(seated({"field": before(field), **(mover or {})}, *others, **rules), 1, 2, *luck, **(answers or {}))


def owned(g, seat):
    return [position + 1 for position, owner in enumerate(g.owner) if owner == seat]


# The board and moving


@pytest.mark.parametrize(("players", "hqs"), [(2, [0, 22]), (3, [0, 11, 22]), (4, [0, 11, 22, 33])])
def test_each_starts_on_his_own_hq(players, hqs):
    g = table(game, players=players, start_cash=7)
    assert (list(g.at), list(g.cash)) == (hqs, [7] * players)


def test_the_sector_lays_out_the_board():
    g = play(seated({"field": 27}, sector="HKKKKKK", prices=[1, 2, 3, 4, 5, 6, 7, 8]), 3, 3)
    assert (g.at[A], owned(g, A), g.cash[A]) == (4, [4], 1000 + 200 - 2)


@pytest.mark.parametrize(
    "rules",
    [{"sector": s} for s in ("KHKKKKK", "HKKKKKKH", "KKKKKK", "HKKKKK", "HKKKKKKK", "HKKKKKK" + "." * 24)]
    + [{"torture_min": 4}],
)
def test_forbidden_rules_are_named(rules):
    with pytest.raises(InputError, match=next(iter(rules))):
        table(game, **rules)


@pytest.mark.parametrize(("start", "reward"), [(7, 0), (9, 200), (10, 200), (12, 0), (43, 0)])
def test_a_lap_is_passing_or_landing_on_ones_own_hq(start, reward):
    g = seated({"field": 30}, {"field": start}, hq_bonus=0)
    assert play(g, 1, 2, seat=B, buys=False, buys_weapon=False).cash[B] == 1000 + reward


@pytest.mark.parametrize("others", [{"players": 3}, {"others": [{}, {}, {"out": True}]}])
def test_an_hq_with_no_owner_in_the_game_is_blank(others):
    g = land(34, **others)
    assert (g.at[A], g.captor[A], g.cash[A]) == (33, NONE, 1000)


# The melee table. The mover is A and his opponent B; the one who is to win has more positions.

OUTCOMES = ("no melee", "won", "lost")


def meet(field, outcome, *luck, mover=None, third=None, **options):
    strong, weak = [10, 13, 16, 19, 22], [23]
    mover = {"positions": weak if outcome == "lost" else strong, **(mover or {})}
    opponent = {"positions": strong if outcome == "lost" else weak, "field": 40 if outcome == "no melee" else field}
    g = land(field, *luck, mover=mover, others=[opponent, third or {}], **options)
    assert (g.count.melees, g.count.mover_wins) == (outcome != "no melee", outcome == "won")
    if outcome != "no melee":
        winner, loser = (A, B) if outcome == "won" else (B, A)
        assert (g.captor[loser], g.at[loser], g.served[loser]) == (winner, g.board.hq[winner], 0)
        assert (g.captor[winner], g.at[winner], g.count.tortures) == (NONE, field - 1, 1)
    return g


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_melee_on_a_rivals_position(outcome):
    g = meet(7, outcome, third={"positions": [4]})
    assert (list(g.cash), g.count.fees) == ([810, 1000, 1190, 1000], 190)


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize("buys", [True, False])
def test_melee_on_an_unowned_position(outcome, buys):
    g = meet(7, outcome, answers={"buys": buys, "bids": lambda seat, position: 50 * (seat == B)})
    expected = (BANK, 1000, 1000) if outcome == "lost" else (A, 620, 1000) if buys else (B, 1000, 999)
    assert (g.owner[3], g.cash[A], g.cash[B]) == expected


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize(
    ("field", "luck", "cash"), [(14, [301], 1150), (8, [], 900), (6, [1], 900), (11, [1], 1900)], ids="EFAP"
)
def test_melee_on_an_event_fact_check_arms_trade_or_plot(outcome, field, luck, cash):
    armed = {"abilities": 1, "defences": [1, 1]}
    g = meet(field, outcome, *([] if outcome == "lost" else luck), mover=armed, plot_departments=1)
    assert g.cash[A] == (1000 if outcome == "lost" else cash)


@pytest.mark.parametrize(
    ("outcome", "wish", "cash", "abilities"),
    [
        ("no melee", False, 1250, 0),
        ("no melee", True, 1200, 1),
        ("won", False, 1200, 1),
        ("lost", False, 1200, 0),
        ("lost", True, 1200, 0),
    ],
)
def test_melee_on_his_own_hq(outcome, wish, cash, abilities):
    g = meet(1, outcome, answers={"takes_ability": wish}, hq_bonus=50)
    assert (g.cash[A], g.abilities[A], g.count.abilities) == (cash, abilities, abilities)


@pytest.mark.parametrize("outcome", ["won", "lost"])
def test_melee_on_the_opponents_hq(outcome):
    g = meet(12, outcome)
    assert (list(g.harsh), g.count.harsh_tortures) == ([outcome == "lost", False, False, False], outcome == "lost")
    assert list(g.cash) == [1000] * 4


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_melee_on_another_rivals_hq(outcome):
    g = meet(23, outcome, third={"field": 41})
    if outcome == "no melee":
        assert (g.captor[A], g.count.tortures, g.count.ransoms, list(g.cash)) == (C, 1, 0, [1000] * 4)
    else:
        assert (g.count.ransoms, list(g.cash)) == (200, [800, 1000, 1200, 1000])
    assert not any(g.harsh)


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize(
    "other",
    [
        {"field": 3, "sector": "HK.KKAKFKKP", "mover": {"field": 44}, "lap_reward": 0},
        {"field": 7, "third": {"positions": [4], "mortgaged": [4]}},
        {"field": 34, "players": 3},
    ],
    ids=["blank", "mortgaged", "ownerless HQ"],
)
def test_melee_on_any_other_field(outcome, other):
    g = meet(outcome=outcome, **other)
    assert set(g.cash) == {1000}
    assert g.count.tortures == (outcome != "no melee")


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_melee_on_his_own_position(outcome):
    g = meet(32, outcome, mover={"positions": [18, 1]})
    assert (set(g.cash), g.owner[17]) == ({1000}, A)


# Who fights, and who wins


@pytest.mark.parametrize(
    ("mine", "his", "rules", "loser"),
    [
        ({"positions": [1, 2]}, [4], {}, B),
        ({"positions": [1, 2], "mortgaged": [1, 2]}, [4], {}, B),
        ({"positions": [1]}, [4], {}, A),
        ({"positions": [4], "mortgaged": [4]}, [10], {}, B),
        ({"positions": [1, 2]}, [4], {"melee_by": "value"}, A),
        ({"positions": [1, 13]}, [4], {"melee_by": "value", "prices": [100, 280, 1, 1, 180, 1, 1, 1]}, B),
        ({"abilities": 1}, [4], {}, A),
        ({"abilities": 2}, [4, 5, 6], {"ability_strength": 2}, B),
        ({"abilities": 2}, [4, 5], {"ability_strength": 1}, A),
        ({"abilities": 1}, [], {"ability_strength": 1, "melee_by": "value"}, B),
        ({"positions": [1]}, [2], {}, None),
        ({"positions": [1]}, [2], {"melee_full_tie": "mover"}, B),
        ({"positions": [1]}, [2], {"melee_full_tie": "defender"}, A),
        ({"positions": [1, 2]}, [4], {"melee": False}, None),
    ],
)
def test_what_decides_a_melee(mine, his, rules, loser):
    g = land(8, mover=mine, others=[{"field": 8, "positions": his}], **rules)
    assert [seat for seat in range(4) if g.captor[seat] != NONE] == ([] if loser is None else [loser])
    assert g.count.melees == (loser is not None)


@pytest.mark.parametrize(("luck", "loser"), [(0.49, B), (0.5, A)])
def test_by_dice_positions_do_not_count(luck, loser):
    g = land(8, luck, others=[{"field": 8, "positions": [1]}], melee_by="dice")
    assert g.captor[loser] == A + B - loser


def test_the_next_in_seat_order_fights():
    g = seated({"field": 8}, {"field": 8}, {"field": 5, "positions": [1]}, {"field": 20})
    assert list(play(g, 1, 2, seat=C).captor) == [C, NONE, NONE, NONE]


def test_prisoners_do_not_fight():
    g = land(23, mover={"positions": [1]}, others=[{"captor": 3}, {"field": 40}])
    assert (g.count.melees, g.captor[A]) == (0, C)


def test_a_full_tie_at_a_rivals_hq_means_his_chamber():
    g = land(12)
    assert (g.count.melees, g.captor[A], g.harsh[A]) == (0, B, False)


# Fields


@pytest.mark.parametrize(
    ("holding", "due"),
    [
        ({"positions": [4, 5]}, 125),
        ({"positions": [4, 5, 6], "mortgaged": [5]}, 250),
        ({"positions": [4, 5, 6], "cells": [5]}, 250),
        ({"positions": [4, 5, 6], "cells": [4, 4]}, 1000),
        ({"positions": [4], "cells": [4]}, 625),
        ({"positions": [4], "captor": 3}, 125),
    ],
)
def test_fees(holding, due):
    g = land(7, others=[holding], fee_percent=33)
    assert (g.cash[A], g.cash[B], g.count.fees) == (1000 - due, 1000 + due, due)


def test_the_largest_fees_pass_32_bits():
    largest = {"prices": [100_000] * 8, "fee_percent": 1000, "cell_fee": 100, "cells_max": 10}
    g = land(7, mover={"cash": 10**12}, others=[{"positions": [4], "cells": [4] * 10, "cash": 2**32}], **largest)
    assert fee(g, 3) == 1_002_000_000
    assert (g.cash[A], g.cash[B]) == (10**12 - 1_002_000_000, 2**32 + 1_002_000_000)


@pytest.mark.parametrize(
    ("offers", "luck", "buyer", "paid"),
    [([0, 0, 0], [], BANK, 0), ([0, 9, 0], [], C, 1), ([30, 90, 50], [], C, 50), ([70, 20, 70], [2], D, 70)],
)
def test_auctions(offers, luck, buyer, paid):
    g = land(7, *luck, mover={"cash": 379}, answers={"bids": lambda seat, position: [379, *offers][seat]})
    assert g.owner[3] == buyer
    assert list(g.cash) == [379] + [1000 - paid * (seat == buyer) for seat in (B, C, D)]


@pytest.mark.parametrize(("draw", "cash"), [(1, 850), (151, 1000), (301, 1150)])
def test_events(draw, cash):
    assert land(14, draw).cash[A] == cash


@pytest.mark.parametrize(("draw", "weapon"), [(1, 0), (3, 2), (4, DEFENCE), (6, DEFENCE + 2)])
def test_the_arms_trade_draws_from_all_attacks_and_defences(draw, weapon):
    g = land(6, draw, mover={"cash": 100}, weapon_kinds=3)
    assert (g.hands[A, weapon], g.cash[A]) == (1, 0)


@pytest.mark.parametrize("mover", [{"cash": 99, "defences": [1]}, {"cash": 500, "defences": [1, 1, 2, 2]}])
def test_no_weapon_for_the_poor_or_the_fully_armed(mover):
    assert land(6, mover=mover).cash[A] == mover["cash"]


PLOTTER = {"positions": [1, 4, 7, 10], "abilities": 1, "attacks": [1], "defences": [3]}


def test_a_plot():
    g = land(11, 2, mover=PLOTTER, others=[{"defences": [2, 1]}, {"captor": 2, "defences": [1]}, {"cash": 40}])
    assert (list(g.cash), list(g.weapons_held), g.abilities[A]) == ([1340, 1000, 700, 0], [0, 1, 1, 0], 0)
    assert (g.count.plots, g.out[D]) == (1, True)


@pytest.mark.parametrize("lack", [{"positions": [1, 2, 4, 7]}, {"abilities": 0}, {"attacks": []}])
def test_what_a_plot_needs(lack):
    assert land(11, mover=PLOTTER | lack).count.plots == 0


# Before the roll. From field 5, a roll of 1 and 2 leads to a fact check, which is free here.


def act(mover, *others, luck=(), rolls=True, rules=None, **answers):
    g = seated({"field": 5, **mover}, *others, fact_check_fine=0, **(rules or {}))
    return play(g, *luck, *((1, 2) if rolls else ()), **answers)


def offered(decision, *seats, **options):
    """The positions among which the mover may choose."""
    sets = [0]
    act(*seats, **options, **{decision: lambda seat, *details: sets.append(details[-1]) or NONE})
    return [position + 1 for position in range(24) if sets[-1] >> position & 1]


def test_redeeming():
    mover = {"positions": [1, 4, 7, 8], "mortgaged": [1, 4, 7], "cash": 93}
    assert offered("redeems", mover, rules={"interest_percent": 33}) == [1, 7]
    g = act(mover, redeems=6, rules={"interest_percent": 33})
    assert (g.cash[A], g.mortgaged) == (0, 0b1001)


def test_building():
    mover = {"positions": [1, 2, 3, 4, 5], "mortgaged": [1], "cells": [2] * 4, "cash": 100}
    assert offered("builds", mover) == [3]
    assert offered("builds", mover | {"cash": 99}) == []
    assert offered("builds", mover | {"cells": []}, rules={"cells_max": 0}) == []
    g = act(mover, builds=2)
    assert (g.cells[2], g.cash[A], g.count.cells_built) == (1, 0, 1)


def test_what_may_be_attacked():
    seats = {"attacks": [1], "positions": [1]}, {"positions": [4, 5, 6], "cells": [4], "mortgaged": [5]}
    assert offered("attacks", *seats) == [5, 6]
    assert offered("attacks", *seats, rules={"attacks": False}) == []


@pytest.mark.parametrize(
    ("fuse", "defences", "owner", "left"), [(FIZZLES, [2], B, 1), (GOES_OFF, [2], B, 0), (GOES_OFF, [1], A, 1)]
)
def test_an_attack(fuse, defences, owner, left):
    g = act({"attacks": [2]}, {"positions": [4], "mortgaged": [4], "defences": defences}, luck=[fuse], attacks=3)
    assert (g.owner[3], g.mortgaged, g.count.seizures) == (owner, 0b1000, owner == A)
    assert (list(g.weapons_held), g.cash[A]) == ([0, left, 0, 0], 1000)


KILLER = {"attacks": [1, 2, 3], "positions": [7, 8], "cells": [7], "mortgaged": [8], "abilities": 1}
VICTIM = {"positions": [1, 4], "cells": [1], "mortgaged": [4], "abilities": 2, "defences": [3, 3, 4, 4]}


def test_a_massacre_takes_everything_and_leaves_no_attack():
    g = act(KILLER, VICTIM, {"captor": 2, "positions": [9]}, luck=[GOES_OFF] * 2, massacres=B, attacks=8)
    assert (g.out[B], g.captor[C], owned(g, A), g.cells[0], g.mortgaged) == (True, NONE, [1, 4, 7, 8], 1, 0b10001000)
    assert (g.cash[A], g.abilities[A], g.weapons_held[A]) == (2000, 3, 5)
    assert (g.count.massacres, g.count.bankruptcies) == (1, 0)


@pytest.mark.parametrize(
    ("luck", "defences", "left"),
    [
        ([FIZZLES], [1], [1, 0]),
        ([GOES_OFF, FIZZLES], [1], [1, 0]),
        ([GOES_OFF] * 2, [1, 2], [0, 1]),
        ([GOES_OFF] * 2, [2], [0, 0]),
    ],
)
def test_a_failed_massacre_puts_the_attacker_out(luck, defences, left):
    g = act(KILLER, {"defences": defences}, luck=luck, rolls=False, massacres=B, bids=lambda seat, _: 5 * (seat == C))
    assert (g.out[A], owned(g, C), g.with_cells, g.mortgaged) == (True, [7, 8], 0, 0)
    assert (list(g.cash), list(g.hands[B])[DEFENCE : DEFENCE + 2]) == ([0, 1000, 998, 1000], left)


def test_the_game_ends_at_once_with_the_last_rival():
    assert act(KILLER, luck=[GOES_OFF] * 2, rolls=False, rules={"players": 2}, massacres=B).over


@pytest.mark.parametrize(("attacks", "rules"), [([1], {}), ([1, 1], {"massacres": False})])
def test_what_a_massacre_needs(attacks, rules):
    assert act({"attacks": attacks, "defences": [1]}, rules=rules, massacres=B).count.massacres == 0


@pytest.mark.parametrize(
    "answers",
    [
        {"redeems": 6},
        {"builds": 64},
        {"builds": -2},
        {"attacks": 0},
        {"massacres": A},
        {"massacres": 4},
        {"massacres": D},
        {"massacres": B, "spends": 1},
        {"massacres": B, "spends": DEFENCE},
    ],
)
def test_a_wrong_answer_is_refused(answers):
    mover = {"positions": [1, 2, 3, 7], "mortgaged": [1], "attacks": [1, 1], "defences": [1]}
    with pytest.raises(BrokenRule, match=f"{list(answers)[-1]}: the legal answers"):
        act(mover, {"positions": [4]}, {}, {"out": True}, **answers)


@pytest.mark.parametrize("bid", [-1, 1001])
def test_a_wrong_bid_is_refused(bid):
    g = seated()
    answer(g, bids=bid)
    with pytest.raises(BrokenRule, match=r"0 to 1000$"):
        auction(g, 0, NONE)


# Torture. From B's HQ, 7 leads to a fact check and 4 to position 9.


def test_before_the_minimum_he_neither_pays_nor_rolls():
    g = play(seated({"captor": 2}), pays_ransom=True)
    assert (g.captor[A], g.served[A], g.cash[A]) == (B, 1, 1000)


@pytest.mark.parametrize(("served", "least"), [(1, 1), (0, 0)])
def test_the_ransom_buys_a_whole_turn(served, least):
    g = seated({"captor": 2, "served": served, "positions": [1, 2, 3]}, torture_min=least)
    play(g, 3, 4, pays_ransom=True, builds=0)
    assert (g.captor[A], g.at[A], g.cells[0], g.cash[A], g.cash[B], g.count.ransoms) == (NONE, 18, 1, 600, 1200, 200)


def test_an_early_ransom_comes_from_cash_in_hand():
    g = play(seated({"captor": 2, "served": 1, "cash": 199, "positions": [4]}), 3, 4, pays_ransom=True)
    assert (g.captor[A], g.served[A], g.at[A]) == (B, 2, 11)


def test_doubles_free_him_for_the_move_alone():
    g = play(seated({"captor": 2, "served": 2, "positions": [1, 2, 3]}), 2, 2, builds=0)
    assert (g.captor[A], g.at[A], g.cells[0], g.cash[A], g.count.ransoms) == (NONE, 15, 0, 860, 0)


@pytest.mark.parametrize(("rules", "luck"), [({}, [3, 4]), ({"doubles_escape": False}, []), ({"torture_min": 3}, [])])
def test_at_the_maximum_he_owes_the_ransom_and_stays_put(rules, luck):
    g = play(seated({"captor": 2, "served": 2}, **rules), *luck)
    assert (g.captor[A], g.at[A], g.cash[A], g.cash[B]) == (NONE, 11, 800, 1200)


def test_a_harsh_torture_is_served_in_full():
    g = seated({"captor": 2, "harsh": True}, harsh_rounds=5, harsh_factor=3)
    for _ in range(4):
        assert play(g, pays_ransom=True).captor[A] == B
    play(g)
    assert (g.captor[A], g.harsh[A], g.cash[A], g.cash[B], g.count.ransoms) == (NONE, False, 400, 1600, 600)


def test_a_ransom_can_bankrupt_and_counts_in_full():
    g = play(seated({"captor": 2, "served": 2, "cash": 30}), 3, 4)
    assert (g.out[A], g.cash[B], g.count.ransoms) == (True, 1030, 200)


# Debts

DEBTOR = {"cash": 10, "positions": [1, 2, 4, 7], "cells": [4, 7, 7], "abilities": 1, "attacks": [2]}


@pytest.mark.parametrize(
    ("debt", "cells", "mortgaged", "left"),
    [
        (10, (1, 2), [], 0),
        (11, (1, 1), [], 49),
        (110, (1, 0), [], 0),
        (161, (0, 0), [1], 49),
        (261, (0, 0), [1, 2, 7], 69),
        (520, (0, 0), [1, 2, 4, 7], 0),
    ],
)
def test_cells_are_sold_and_then_positions_mortgaged_cheapest_first(debt, cells, mortgaged, left):
    g = seated(DEBTOR)
    owe(g, A, B, debt)
    assert ((g.cells[3], g.cells[6]), g.cash[A], g.cash[B]) == (cells, left, 1000 + debt)
    assert g.mortgaged == sum(1 << number - 1 for number in mortgaged)


def test_bankrupt_to_a_player():
    g = seated(DEBTOR, {}, {"captor": 1, "harsh": True})
    owe(g, A, B, 521)
    game.invariants(g)
    assert (g.out[A], owned(g, B), g.abilities[B], g.hands[B, 1]) == (True, [1, 2, 4, 7], 0, 1)
    assert (g.cash[B], g.count.bankruptcies) == (1000 + 520 - (10 + 10 + 38 + 14), 1)
    assert (g.captor[C], g.at[C]) == (NONE, 0)


def test_a_bankrupts_abilities_leave_the_game():
    with told() as lines:
        g = land(2, mover={"cash": 0, "abilities": 2}, others=[{"positions": [1], "abilities": 1}], lap_reward=0)
    assert (g.out[A], list(g.abilities)) == (True, [0, 1, 0, 0])
    assert [line for line in lines if "takes over" in line and "abilit" not in line]


def test_the_creditor_pays_interest_as_far_as_his_cash_goes():
    g = seated({"cash": 5, "positions": [4], "mortgaged": [4]}, {"cash": 10, "positions": [1]})
    owe(g, A, B, 6)
    assert (g.cash[B], g.mortgaged) == (0, 0b1000)


def test_bankrupt_to_the_bank():
    g = seated(DEBTOR, {"cash": 2})
    answer(g, bids=lambda seat, position: g.cash[seat] * (seat == B))
    with told() as lines:
        owe(g, A, BANK, 521)
    game.invariants(g)
    assert (owned(g, B), g.mortgaged, sum(g.weapons_held), sum(g.abilities)) == ([1, 2], 0, 0, 0)
    assert lines[-1] == "Nobody wants position 7."


def test_standing():
    g = seated({"cash": 7, "positions": [1, 4], "mortgaged": [1], "cells": [4, 4]}, prices=[101, 380, 1, 1, 1, 1, 1, 1])
    assert game.standing(g, A) == 7 + 50 + 380 + 200
