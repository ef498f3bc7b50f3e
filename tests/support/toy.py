"""One-round games with outcomes that are known exactly, for tests of the engine and the statistics."""

from sim.kit import Field, Game, Policy, Rule, between, chance, decision, pick, win


@decision
def badge(g, seat):
    """Which policy sits here."""


def play_round(g):
    g.count.amount += between(g, g.rules.least, g.rules.most)
    g.count.rare += chance(g, g.rules.rare_chance)
    for seat in range(g.rules.players):
        g.role[seat] = pick(g, 2)
        following = (seat + 1) % g.rules.players
        g.count.one_before_two += badge(g, seat) == 1 and badge(g, following) == 2
    if g.rules.winner == "first":
        if chance(g, g.rules.tie_chance):
            win(g, 0)
            win(g, 1)
        else:
            win(g, 0 if chance(g, g.rules.first_chance) else 1)
    elif g.rules.winner == "anyone":
        win(g, pick(g, g.rules.players))
    elif g.rules.winner == "role":
        win(g, 1 - g.role[0])
    elif g.rules.winner == "script" and g.round == len(SCRIPT):
        win(g, 1)


# The standings of two seats after each round of the scripted game.
SCRIPT = ((1, 0), (1, 1), (2, 1), (3, 1), (3, 4), (5, 4), (5, 5), (5, 6))


def standing(g, seat):
    return SCRIPT[g.round - 1][seat] if g.rules.winner == "script" and g.round else 0


class Badge(Policy):
    """Shows its number."""

    number = Rule(0, range=(0, 9))

    def badge(self, g):
        return self.number


game = Game(
    "toy",
    rules={
        "players": Rule(2, range=(2, 16)),
        "winner": Rule("first", choices=("first", "anyone", "role", "script", "nobody")),
        "first_chance": Rule(0.5, range=(0, 1)),
        "tie_chance": Rule(0.0, range=(0, 1)),
        "rare_chance": Rule(0.0, range=(0, 1)),
        "least": Rule(0, range=(-(2**62), 2**62)),
        "most": Rule(0, range=(-(2**62), 2**62)),
        "inert": Rule(0, range=(0, 10_000)),
    },
    state={"role": Field(0, "players")},
    counters={"amount": "", "rare": "", "one_before_two": ""},
    win_rates_by={"role": ["Cat", "Big dog"]},
    policies=[Badge],
    round=play_round,
    standing=standing,
)
