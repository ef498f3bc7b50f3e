"""What a game deals anew for a player who looks ahead: all that they cannot know, and nothing that they can."""

from shell import ROOT
from tables import table

from sim._input.catalogue import find_game
from sim.games import comploty, train
from sim.games.comploty.table import DEFENCE, add_weapons
from sim.games.train.table import bandits_of, post_bandit, post_policeman
from sim.kit import has, knock_out


def example(name, **rules):
    game = find_game(str(ROOT / "examples" / f"{name}.py"))
    return game, table(game, policy=game.policies[0].__name__.lower(), **rules)


def redeals(game, g, seat, look, times=60):
    """All that `look` sees, over many deals."""
    seen = set()
    for _ in range(times):
        game.redeal(g, seat)
        seen.add(look())
    return seen


def test_kuhn_gives_the_rival_either_other_card():
    game, g = example("kuhn")
    g.card[0], g.card[1] = 2, 1
    assert redeals(game, g, 1, lambda: tuple(g.card)) == {(0, 1), (2, 1)}


def test_a_villager_knows_only_the_sides_of_those_who_are_out_and_a_wolf_knows_all():
    game, g = example("werewolf", players=6)
    g.side[0] = g.side[3] = 1
    knock_out(g, 0)
    knock_out(g, 1)

    def wolves():
        return tuple(seat for seat in range(6) if g.side[seat])

    assert redeals(game, g, 3, wolves) == {(0, 3)}
    assert redeals(game, g, 2, wolves) == {(0, 3), (0, 4), (0, 5)}


def test_comploty_keeps_the_number_of_a_rivals_weapons():
    g = table(comploty.game, weapon_kinds=1)
    add_weapons(g, 0, 0, 1)
    add_weapons(g, 1, DEFENCE, 2)

    def look():
        comploty.game.invariants(g)
        return g.hands[0, 0], g.hands[1, 0], g.hands[1, DEFENCE], g.attacks_held[1], tuple(g.weapons_held)

    assert redeals(comploty.game, g, 0, look) == {(1, n, 2 - n, n, (1, 2, 0, 0)) for n in range(3)}


def test_the_train_forgets_a_rivals_posted_orders():
    g = table(train.game, players=2, places=2, bandits=1)
    g.orders_posted = 0b11
    for seat in range(2):
        post_bandit(g, seat, 1)
        post_policeman(g, seat, 2)
        g.recruit_bids[seat] = 5

    def orders(seat):
        bandits = tuple(bandits_of(g.crowd_at[place], seat) for place in (1, 2))
        return bandits, tuple(place for place in (1, 2) if has(g.police_at[place], seat)), g.recruit_bids[seat]

    assert redeals(train.game, g, 0, lambda: (orders(0), orders(1), g.crowded)) == {
        (((1, 0), (2,), 5), (bandits, (police,), 0), crowded)
        for bandits, crowded in (((1, 0), 0b10), ((0, 1), 0))
        for police in (1, 2)
    }
