"""A one-round game whose best policies and rules are known, for tests of the searches."""

from sim.kit import Game, Policy, Rule, between, chance, decision, pick, win

ROCK, PAPER, SCISSORS = range(3)


@decision
def sign(g, seat):
    """Rock, paper or scissors."""


def play_round(g):
    g.count.sum += 3 * g.rules.heavy + g.rules.light
    g.count.product += g.rules.bonus * (g.rules.heavy - 1)
    g.count.noise += between(g, 0, 1000)
    lead = (sign(g, 0) - sign(g, 1)) % 3
    if lead:
        win(g, lead - 1)
    else:
        win(g, 0 if chance(g, g.rules.first_chance) else 1)


def forbid(rules):
    return "heavy=7 is unlucky" if rules.heavy == 7 else None


class Fixed(Policy):
    """Always shows one sign."""

    shows = Rule(ROCK, range=(0, 2))

    def sign(self, g):
        return self.shows


class Random(Policy):
    """Shows any sign."""

    def sign(self, g):
        return pick(self, 3)


game = Game(
    "duel",
    rules={
        "players": Rule(2, range=(2, 2)),
        "first_chance": Rule(0.5, range=(0, 1)),
        "heavy": Rule(3, range=(0, 1000), assumed=True, plausible=(0, 3)),
        "light": Rule(0, range=(0, 1000), assumed=True, plausible=(0, 3)),
        "bonus": Rule(0, range=(0, 9)),
        "inert": Rule(0, range=(0, 9), assumed=True, plausible=(0, 9)),
    },
    counters={"sum": "", "product": "", "noise": ""},
    policies=[Fixed, Random],
    round=play_round,
    forbid=forbid,
)
