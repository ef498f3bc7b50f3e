"""Each rule of the train robbery, on a position whose outcome follows from the rules."""

import pytest
from tables import answer, draws, table, told

from sim._errors import BrokenRule, InputError
from sim.games.train import game
from sim.games.train.table import all_along, wealth

NAMES = "ABCDEFGH"


def gang(orders="", *, bandits=None, jail=(), dollars=20):
    """A seat, with its orders on one line. Unless told, it has a bandit for each place named and its police on 9."""
    lines = {line[0]: line for line in orders.split("; ") if line}
    free = len(lines["B"].split(",")) if lines.get("B", "-")[-1] != "-" else 0
    return {"P": "P: 9", **lines}, f"bandits = {bandits or free + len(jail)}\njail = {list(jail)}\ndollars = {dollars}"


def day(*gangs, on=("train up 30$",), **rules):
    """The table after day 10."""
    seats = [f'[[seat]]\nname = "{name}a"\n{keys}' for name, (_, keys) in zip(NAMES, gangs, strict=False)]
    g = table(game, "\n".join(["day = 10", *seats]), **rules)
    game.texts.read_announcements(g, on)
    posts = [line for name, (lines, _) in zip(g.names, gangs, strict=True) for line in (name, *lines.values())]
    game.texts.read_orders(g, "\n".join(posts))
    return play(g)


def play(g):
    g.round += 1
    game.round(g)
    game.invariants(g)
    return g


def cells(g):
    return [list(g.jail[seat])[: g.jailed[seat]] for seat in range(g.rules.players)]


def test_r1_a_train_meets_the_places_in_its_own_direction():
    g = day(gang("B: 2"), gang("B: 7"), on=["train up 30$", "train down 11G"])
    assert (list(g.dollars), list(g.gold), g.count.robberies) == ([50, 20], [0, 11], 2)
    assert wealth(g, 1) == 42


@pytest.mark.parametrize("places", [2, 9, 16])
def test_a_set_of_places_turns_round_for_a_downward_train(places):
    g = table(game, places=places)
    for place in range(1, places + 1):
        assert all_along(g, False, 1 << place) == 1 << places + 1 - place


def test_r2_every_free_bandit_and_the_policeman_are_placed():
    g = table(game, "day = 5\n[[seat]]\njail = [2]\n[[seat]]\njail = [2]", sit_out=True)
    asked = []
    answer(
        g,
        sits_out=lambda seat: seat == 1,
        ambush=lambda *details: asked.append(details) or 4,
        patrol=lambda *details: asked.append(details) or 1,
    )
    play(g)
    assert asked == [(0, 0, 0), (0, 1, 1 << 4), (0, 1 << 4), (1, 0)]


@pytest.mark.parametrize("crowd", [("B: 2", "B: 2"), ("B: 2,2", "B: 8")])
def test_r3_a_train_passes_two_bandits_of_any_gangs(crowd):
    g = day(gang(crowd[0]), gang(crowd[1]), gang("B: 3"))
    assert list(g.dollars) == [20, 20, 50]


def test_r4_a_policeman_lets_the_train_pass_and_is_paid_for_each():
    g = day(gang("B: 2"), gang("B: 5; P: 2"), on=["train up 39$", "train up 25G"])
    assert (list(g.dollars), list(g.gold)) == ([20, 20 + 3 + 39], [0, 2])
    assert (cells(g), g.count.rewards, g.count.police_arrests) == ([[10], []], 3 + 2 * 2, 1)


def test_r4_his_own_bandit_pays_too():
    g = day(gang("B: 1; P: 1"), gang("B: 5,5"), reward_percent=50)
    assert (list(g.dollars), cells(g)) == ([35, 20], [[10], []])


@pytest.mark.parametrize(
    ("when", "dollars"), [("arrest", [20, 23, 23]), ("lone_bandit", [20, 23, 20]), ("always", [23, 23, 23])]
)
def test_reward_when(when, dollars):
    g = day(gang("B: 2; P: 1"), gang("B: 3; P: 2"), gang("B: 3; P: 3"), reward_when=when)
    assert list(g.dollars) == dollars


@pytest.mark.parametrize(("split", "each"), [(False, 5), (True, 2)])
def test_policemen_on_one_place_earn_alike(split, each):
    g = day(gang("B: 2; P: 2"), gang("B: 2; P: 2"), on=["train up 59$"], reward_split=split)
    assert (list(g.dollars), g.count.rewards) == ([20 + each] * 2, 2 * each)


def test_r5_r8_a_robbery_stops_the_train_and_the_robber_leaves():
    g = day(gang("B: 1"), gang("B: 2"), gang("B: 3; P: 3"), on=["train up 30$", "train up 40$"])
    assert list(g.dollars) == [50, 60, 20]


def test_r6_armour_repels_one_bandit_who_stays():
    g = day(gang("B: 1"), gang("B: 2"), on=["train up 30$ armoured", "train up 40$"])
    assert (list(g.dollars), cells(g)) == ([60, 50], [[], []])


def test_r7_guards_seize_one_bandit_at_once():
    g = day(gang("B: 1"), gang("B: 2,3"), on=["train up 30$ guarded", "train up 40$"])
    assert (list(g.dollars), cells(g), g.count.guard_arrests) == ([20, 90], [[10], []], 1)


@pytest.mark.parametrize(
    ("order", "dollars", "jail"),
    [
        ("armour_first", [20, 20, 50], [[], [10], []]),
        ("guard_first", [20, 20, 50], [[10], [], []]),
        ("together", [20, 50, 20], [[10], [], []]),
    ],
)
def test_defence_order(order, dollars, jail):
    g = day(gang("B: 1"), gang("B: 2"), gang("B: 3"), on=["train up 30$ armoured guarded"], defence_order=order)
    assert (list(g.dollars), cells(g)) == (dollars, jail)


def test_r9_the_police_arrest_where_no_train_came():
    g = day(gang("B: 1,6,6"), gang("B: 6; P: 6"))
    assert (list(g.dollars), cells(g)) == ([50, 20], [[10, 10], [10]])


def test_r10_sitting_out_frees_one_from_his_own_oldest_cell():
    g = day(gang("B: -", bandits=4, jail=[4, 4, 7]), gang("B: 5", jail=[2]), amnesty=False)
    assert (cells(g), list(g.free), list(g.dollars)) == ([[4, 7], [2]], [2, 1], [20, 50])
    assert (g.count.sit_outs, g.count.sit_out_releases) == (1, 1)


def test_without_the_rule_nobody_sits_out():
    g = table(game, "day = 5\n[[seat]]\njail = [2]\n[[seat]]", sit_out=False)
    answer(g, sits_out=True)
    assert play(g).count.sit_outs == 0


@pytest.mark.parametrize(
    ("rule", "dollars", "jail"),
    [
        ("highest", [4, 20, 20], [[5], [3], [2]]),
        ("second_price", [8, 20, 20], [[5], [3], [2]]),
        ("all_pay", [4, 14, 18], [[5], [3], [2]]),
        ("fixed", [10, 15, 20], [[5], [], [2]]),
        ("none", [20, 20, 20], [[3, 3, 5], [3], []]),
    ],
)
def test_r11_bribe_rule(rule, dollars, jail):
    gangs = gang("U: 8", jail=[3, 3, 5]), gang("U: 6", jail=[3]), gang("U: 2", jail=[2])
    g = day(*gangs, bribe_rule=rule, bribe_price=5)
    assert (list(g.dollars), cells(g), g.count.bribes_paid) == (dollars, jail, 60 - sum(dollars))


@pytest.mark.parametrize("rule", ["highest", "second_price", "all_pay"])
def test_equal_bribes_all_win_and_pay_while_they_can(rule):
    g = day(gang("U: 8", jail=[3, 3, 3]), gang("U: 8", jail=[4]), bribe_rule=rule)
    assert (list(g.dollars), cells(g), g.count.bribe_releases) == ([4, 12], [[3], []], 3)


def test_a_lone_second_price_is_one_dollar():
    assert day(gang("U: 8", jail=[3]), gang(jail=[2]), bribe_rule="second_price").dollars[0] == 19


def test_an_offer_does_not_stand_once_the_prisoner_is_out():
    g = day(gang("B: -; U: 9", jail=[3]), gang("U: 2", jail=[4]), bribe_rule="all_pay")
    assert (list(g.dollars), cells(g)) == ([20, 18], [[], []])


@pytest.mark.parametrize(("amnesty", "jail"), [(True, [[6], [4]]), (False, [[3, 6], [3, 3, 4]])])
def test_amnesty_empties_the_oldest_cell(amnesty, jail):
    g = day(gang(jail=[3, 6]), gang(jail=[3, 3, 4]), amnesty=amnesty)
    assert (cells(g), g.count.amnesty_releases) == (jail, 3 * amnesty)


def test_an_offer_below_the_fixed_price_leaves_the_amnesty():
    assert day(gang("U: 9", jail=[3]), gang(jail=[4]), bribe_rule="fixed").count.amnesty_releases == 1


LOCKPICK = {"on": ["train up 30$", "lockpick"], "amnesty": False}


def test_r12_the_lockpick_empties_whole_cells_oldest_first_while_paid():
    g = day(gang("L: 8", jail=[3, 3, 5, 7]), gang("L: 7", jail=[2, 5, 5, 7]), **LOCKPICK)
    assert (list(g.dollars), cells(g)) == ([4, 20], [[7], [2, 7]])
    assert (g.count.lockpick_paid, g.count.lockpick_releases) == (16, 5)


def test_two_winners_who_share_a_cell_both_pay():
    g = day(gang("L: 5", jail=[3]), gang("L: 5", jail=[3, 4]), **LOCKPICK)
    assert (list(g.dollars), cells(g), g.count.lockpick_releases) == ([15, 10], [[], []], 3)


@pytest.mark.parametrize(
    ("timing", "dollars", "releases"),
    [("before_sit_out", 11, (0, 3, 0)), ("before_bribe", 14, (1, 2, 0)), ("after_bribe", 12, (1, 1, 1))],
)
def test_lockpick_timing(timing, dollars, releases):
    g = day(gang("B: -; U: 5; L: 3", jail=[3, 4, 5]), gang("B: 1,1"), lockpick_timing=timing, **LOCKPICK)
    assert g.dollars[0] == dollars
    assert (g.count.sit_out_releases, g.count.lockpick_releases, g.count.bribe_releases) == releases


def test_an_offer_falls_when_an_earlier_one_has_drained_the_purse():
    g = day(gang("L: 15; U: 15", jail=[3, 4]), gang("U: 1", jail=[5]), **LOCKPICK)
    assert (list(g.dollars), cells(g)) == ([5, 19], [[4], []])


def test_the_recruit_goes_to_the_best_offer_that_can_still_be_paid():
    g = day(gang("U: 5; R: 20", jail=[3]), gang("B: 1,1; R: 9"), gang("B: 1; R: 8"), on=["train up 30$", "recruit"])
    assert (list(g.dollars), list(g.free), g.count.recruits) == ([15, 11, 20], [1, 3, 1], 1)


@pytest.mark.parametrize(("lot", "free"), [(1, [2, 1, 1]), (2, [1, 1, 2])])
def test_equal_offers_for_the_recruit_are_drawn_by_lot(lot, free):
    with draws(lot):
        g = day(gang("B: 1; R: 9"), gang("B: 1; R: 3"), gang("B: 1; R: 9"), on=["train up 30$", "recruit"])
    assert list(g.free) == free


def test_a_full_gang_is_not_asked_to_hire():
    g = table(game, recruit_chance=1, bandits_max=3)
    answer(g, recruit_offer=1)
    assert play(g).count.recruits == 0


def test_the_jail_holds_the_largest_game():
    gangs = [gang("L: 1", jail=range(1, 9)) for _ in range(8)]
    g = day(*gangs, **LOCKPICK)
    assert (g.count.lockpick_releases, g.count.lockpick_paid) == (64, 64)
    g = day(*[gang("B: 16,16,16,16,16,16,16,16; P: 16")] * 8, places=16)
    assert cells(g) == [[10] * 8] * 8


@pytest.mark.parametrize("wrong", [{"ambush": 0}, {"patrol": 10}, {"sheriff_offer": 21}, {"sheriff_offer": -1}])
def test_an_illegal_answer_is_refused(wrong):
    g = table(game, "day = 5\n[[seat]]\njail = [2]\n[[seat]]")
    answer(g, sits_out=False, **wrong)
    with pytest.raises(BrokenRule, match=f"{next(iter(wrong))}: the legal answers are (1, 2, .*, 9|0 to 20)$"):
        play(g)


@pytest.mark.parametrize("rules", [{"bandits": 5, "bandits_max": 4}, {"trains_min": 4}, {"cargo_max": 9}])
def test_forbidden_rules_are_named(rules):
    with pytest.raises(InputError, match=next(iter(rules))):
        table(game, **rules)


def test_a_day_is_told():
    with told() as lines:
        day(gang("B: 1,4; U: 3", jail=[2]), gang("B: 2; P: 4"), on=["train down 30G guarded"])
    assert lines == [
        "Train 1 will go down with 30G, guarded.",
        "Aa: bandits on 1, 4; policeman on 9; 3$ for the sheriff.",
        "Ba: bandit on 2; policeman on 4.",
        "Aa pays the sheriff 3$ and frees a bandit from the cell of day 2.",
        "Train 1 sets out from place 9.",
        "  Place 4: Ba's policeman earns 3G.",
        "  Place 2: Ba's bandit is seized and jailed, and the train loses its guards.",
        "  Place 1: Aa's bandit robs it of 30G.",
        "In the evening the police jail bandits of: Aa.",
        "Purses and free bandits: Aa 17$ 30G (2/3), Ba 20$ 3G (0/1).",
    ]


@pytest.mark.parametrize(
    ("seat", "problem"),
    [
        ("jail = [1, 1, 2, 2]", "4 prisoners"),
        ("jail = [5]", "cell of day 5"),
        ("bandits = 6", "bandits_max=5"),
        ("dollars = -1", "dollars"),
        ("out = true", "cannot be out"),
        ('name = "A, B"', "name"),
        ("silver = 1", "unknown key"),
    ],
)
def test_an_inconsistent_position_is_refused(seat, problem):
    with pytest.raises(InputError, match=problem):
        table(game, f"day = 5\n[[seat]]\n{seat}\n[[seat]]\n[[seat]]", bandits_max=5)
