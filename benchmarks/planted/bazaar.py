"""A card game of buying goods. Each turn, three of the five goods are on sale at new prices, and the player takes one.

A good is worth its points less the day's price, and 2 more to a player who has bought it before.
"""

from sim.kit import Cards, Field, Game, Policy, Rule, among, bit, decision, has, members, pick, roll

GOODS = Cards([{"name": name, "points": 7} for name in ("Silk", "Tea", "Salt", "Amber", "Wool")])

RULES = {
    "players": Rule(3, "at the table", range=(3, 3)),
    "days": Rule(8, "rounds in a game", range=(4, 16)),
    "stalls": Rule(3, "goods on sale", range=(2, 5)),
    "last_gift": Rule(0, "points that the last seat starts with", range=(0, 10)),
    "interest": Rule(0, "percent that each player's points grow by, each day", range=(0, 100)),
    "windfall": Rule(0, "sides of a die that adds to each player's points on the last day", range=(0, 1000)),
    "hasty_trader": Rule(False, "the script buys the first good that it sees"),
}


@decision(names=GOODS)
def buys(g, seat):
    """Which good to buy."""
    return among(g.on_sale)


def value(g, seat, good):
    return g.cards.points[good] - g.price[good] + 2 * has(g.bought[seat], good)


def setup(g):
    g.points[g.rules.players - 1] = g.rules.last_gift


def turn(g, seat):
    g.on_sale = 0
    for _ in range(g.rules.stalls):
        good = pick(g, len(g.cards))
        while has(g.on_sale, good):
            good = pick(g, len(g.cards))
        g.on_sale |= bit(good)
        g.price[good] = roll(g)
    good = buys(g, seat)
    g.points[seat] += g.points[seat] * g.rules.interest // 100 + value(g, seat, good)
    g.bought[seat] |= bit(good)
    if g.round == g.rules.days and g.rules.windfall:
        g.points[seat] += roll(g, g.rules.windfall)


def score(g, seat):
    return g.points[seat]


class Trader(Policy):
    """Buys what is worth most today."""

    def buys(self, g):
        best = -1
        for good in members(g.on_sale):
            if best < 0 or (not g.rules.hasty_trader and value(g, self.seat, good) > value(g, self.seat, best)):
                best = good
        return best


game = Game(
    "bazaar",
    "A card game of buying goods.",
    rules=RULES,
    cards=GOODS,
    state={
        "points": Field(0, "players"),
        "bought": Field(0, "players"),
        "on_sale": Field(0),
        "price": Field(0, len(GOODS)),
    },
    policies=[Trader],
    setup=setup,
    turn=turn,
    score=score,
    lasts="days",
)
