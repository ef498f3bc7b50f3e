"""A game so short that 100 million take about a minute. Its lists are short, nested, and now and then long."""

from sim.kit import Field, Game, Rule, roll


def throw(g):
    hands = [sorted([roll(g), roll(g)]) for _ in range(2)]
    for seat, hand in enumerate(hands):
        if hand == [6, 6]:
            hand.extend([roll(g) for _ in range(50)])
        g.points[seat] = sum([die for die in hand if die > 1])


game = Game(
    "high_dice",
    rules={"players": Rule(2, range=(2, 2)), "throws": Rule(1, range=(1, 1))},
    state={"points": Field(0, "players")},
    round=throw,
    lasts="throws",
    score=lambda g, seat: g.points[seat],
)
