"""How the train robbery's policies behave, and that no seat and no sealed order gives an edge."""

import random

import pytest
from tables import build_of, table

import sim
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.python.replay import play_plainly
from sim._engine.python.tables import start_table
from sim._errors import GameError
from sim.games.train import game
from sim.games.train.policies import Farmer
from sim.kit import Policy
from sim.kit._policy import policy_name

PRISONERS = "day = {day}\n[[seat]]\njail = [1]\ndollars = 500\n[[seat]]\n[[seat]]\n[[seat]]"
STANDOFF = "day = 5\n" + "[[seat]]\njail = [1, 2]\n" * 8


def morning(policy, *announcements, day=10, **rules):
    g = table(game, PRISONERS.format(day=day), policy=policy, **rules)
    game.texts.read_announcements(g, announcements or ["train up 30$"])
    g.round += 1
    return g


def answers(g, decision, *details):
    return [g._ask(decision, 0, details) for _ in range(200)]


def story(policy, **rules):
    lines = []
    setup = VariantConfig(game._full_rules({"days": 8, "lockpick_chance": 0.4, **rules}), (PolicySpec(policy),))
    play_plainly(build_of(game), setup, 1, 0, hear=lines.append)
    return lines


@pytest.mark.parametrize(("policy", "decision", "details"), [("raider", "ambush", (0, 0)), ("outlaw", "patrol", (0,))])
def test_places_are_mixed_and_favour_the_rich_trains_start(policy, decision, details):
    places = answers(morning(policy, "train down 50G", "train up 10$"), decision, *details)
    assert len(set(places)) > 4
    assert sum(place > 5 for place in places) > 2 * sum(place < 5 for place in places)


def test_the_outlaw_leaves_the_guards_to_others():
    assert 1 in answers(morning("outlaw", "train up 30$"), "ambush", 0, 0)
    assert 1 not in answers(morning("outlaw", "train up 30$ guarded"), "ambush", 0, 0)


def test_the_outlaw_keeps_clear_of_his_own_bandits_while_he_can():
    g = morning("outlaw")
    assert not {1, 2} & {*answers(g, "ambush", 2, 0b110), *answers(g, "patrol", 0b110)}
    assert set(answers(morning("outlaw", places=2), "patrol", 0b110)) <= {1, 2}


@pytest.mark.parametrize("decision", ["sheriff_offer", "lockpick_offer", "recruit_offer"])
def test_offers_follow_what_a_bandit_can_still_earn(decision):
    early, late, last = (answers(morning("outlaw", day=day, cargo_max=500), decision) for day in (10, 49, 50))
    assert len(set(early)) > 3
    assert sum(early) > sum(late) > sum(last) == 0
    assert not any(answers(morning("miser"), decision))


def test_a_fixed_price_is_paid_only_if_it_is_worth_it():
    assert set(answers(morning("outlaw", bribe_rule="fixed", bribe_price=3), "sheriff_offer")) == {3}
    assert set(answers(morning("outlaw", bribe_rule="fixed", bribe_price=300), "sheriff_offer")) == {0}


def test_the_outlaw_sits_out_a_poor_day():
    assert answers(morning("outlaw", "train up 10$"), "sits_out")[0]
    assert not answers(morning("outlaw", "train up 500$"), "sits_out")[0]


def test_the_farmer_arrests_his_own_bandit_where_the_richer_trains_enter():
    g = morning("farmer", "train up 30$", "train down 20G")
    assert set(answers(g, "ambush", 0, 0)) == set(answers(g, "patrol", 1 << 9)) == {9}


@pytest.mark.parametrize(
    ("values", "farms"), [({"least_reward": 4}, True), ({"least_reward": 5}, False), ({"farming": 0.0}, False)]
)
def test_the_farmer_can_be_choosy(values, farms):
    g = start_table(build_of(game), VariantConfig(game._full_rules({}), (PolicySpec(Farmer, values),)))
    game.texts.read_announcements(g, ["train up 30$", "train down 20G"])
    g.round += 1
    place = answers(g, "ambush", 0, 0)[-1]
    assert (place in answers(g, "patrol", 1 << place)) == farms


@pytest.mark.parametrize(("dollars", "offers"), [(0, {0}), (3, {0, 1, 2, 3}), (500, set(range(21)))])
def test_randoms_offers(dollars, offers):
    g = morning("random")
    g.dollars[0] = dollars
    made = answers(g, "sheriff_offer") + answers(g, "sheriff_offer")
    assert set(made) == offers
    assert not dollars or 160 < made.count(0) < 240


@pytest.mark.parametrize("policy", game.policies, ids=policy_name)
@pytest.mark.parametrize("rule", ["highest", "second_price", "all_pay", "none"])
def test_bribe_price_matters_only_when_it_is_fixed(policy, rule):
    assert story(policy, bribe_rule=rule, bribe_price=1) == story(policy, bribe_rule=rule, bribe_price=100_000)


def test_a_policy_cannot_read_sealed_orders():
    class Peeker(Policy):
        def patrol(self, g, taken):
            return 1 + g.ambushed % 2

    with pytest.raises(GameError, match="hidden"):
        sim.run(game, policies=[Peeker], games=1, jit=False)


def test_the_last_to_order_sees_what_the_first_saw():
    g = table(game, STANDOFF, lockpick_chance=1, recruit_chance=1)
    shown = [name for name, kept in game.state.items() if not getattr(kept, "hidden", True)]
    ask, seen = g._ask, set()

    def watched(*question):
        seen.add(repr([[getattr(g, name) for name in shown], [getattr(g.count, name) for name in game.counters]]))
        return ask(*question)

    vars(g)["_ask"] = watched
    g.round += 1
    game.round(g)
    assert len(seen) == 1


@pytest.mark.parametrize("seed", range(30))
def test_the_order_of_seats_changes_nothing_where_ties_are_common(seed):
    dice = random.Random(seed)
    rules = {name: dice.choice(rule.choices) for name, rule in game.rules.items() if rule.choices}
    rules |= {"places": 3, "bribe_price": 2, "reward_split": seed % 2 == 0}
    gangs = [
        (
            f'[[seat]]\nname = "N{number}"\ndollars = {dice.randint(2, 5)}\njail = {dice.choices([1, 2, 3], k=2)}\n',
            f"N{number}\nB: {dice.choice('-123')}\nP: {dice.choice('112')}\nU: {dice.choice('-12')}\n"
            f"L: {dice.choice('-12')}\n",
        )
        for number in range(5)
    ]

    def outcome(gangs):
        g = table(game, "day = 5\n" + "".join(seat for seat, _ in gangs), **rules)
        game.texts.read_announcements(g, ["train up 35$ guarded", "train down 21G", "lockpick"])
        game.texts.read_orders(g, "".join(orders for _, orders in gangs))
        g.round += 1
        game.round(g)
        game.invariants(g)
        return {name: (g.dollars[seat], g.gold[seat], list(g.jail[seat])) for seat, name in enumerate(g.names)}

    assert outcome(gangs) == outcome(gangs[::-1]) == outcome(gangs[2:] + gangs[:2])


def test_equal_wealth_shares_the_win():
    rules = game._full_rules({"days": 2, "gold_chance": 1.0, "gold_value": 0, "start_cash": 0, "players": 3})
    assert play_plainly(build_of(game), VariantConfig(rules, (PolicySpec(game.policies[0]),)), 1, 0).winners == (
        0,
        1,
        2,
    )
