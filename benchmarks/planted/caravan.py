"""A dice race. Each turn, walk a sure way, ride for a die's roll, or gamble on a long leap.

The ground changes from turn to turn, and each kind favours one way to travel.
"""

from sim.kit import Field, Game, Policy, Rule, chance, decision, finish, one_of, pick, roll

WAYS = ["walk", "ride", "leap"]
WALK, RIDE, LEAP = range(3)

RULES = {
    "players": Rule(2, "at the table", range=(2, 3)),
    "goal": Rule(40, "steps to the oasis", range=(20, 60)),
    "head_start": Rule(0, "steps that the first seat starts with", range=(0, 12)),
    "ground": Rule(3, "steps more for the way that suits the ground", range=(0, 6)),
    "ride_bonus": Rule(0, "steps more for riding", range=(-6, 8)),
    "leap": Rule(7, "steps of a leap, which works half the time", range=(-6, 12)),
    "slipstream": Rule(0, "steps more for whoever led at the start of the round", range=(0, 6)),
    "storm": Rule(0.0, "the chance that a storm blows all back to the start, each round", range=(0, 0.5)),
    "mirage": Rule(False, "the way that is taken is drawn by lot, whatever was chosen"),
    "lazy_guide": Rule(False, "the script always walks"),
    "max_rounds": Rule(30, "a game still running then is unfinished", range=(1, 1000)),
}


@decision(names=WAYS)
def travels(g, seat):
    """How to travel in this turn."""
    return one_of(3)


def setup(g):
    g.steps[0] = g.rules.head_start


def begin_round(g):
    g.leader = -1
    for seat in range(g.rules.players):
        ahead = 0
        for other in range(g.rules.players):
            ahead += g.steps[seat] > g.steps[other]
        if ahead == g.rules.players - 1:
            g.leader = seat
    if chance(g, g.rules.storm):
        for seat in range(g.rules.players):
            g.steps[seat] = 0


def turn(g, seat):
    g.suits = pick(g, 3)
    way = travels(g, seat)
    if g.rules.mirage:
        way = pick(g, 3)
    die = roll(g)
    steps = 3 if way == WALK else die + g.rules.ride_bonus if way == RIDE else g.rules.leap * (die > 3)
    steps += g.rules.ground * (way == g.suits) + g.rules.slipstream * (seat == g.leader)
    g.steps[seat] = max(0, g.steps[seat] + steps)
    if seat == g.rules.players - 1:  # all get as many turns
        for other in range(g.rules.players):
            if g.steps[other] >= g.rules.goal:
                finish(g)


def standing(g, seat):
    return g.steps[seat]


class Guide(Policy):
    """Takes the way that suits the ground."""

    def travels(self, g):
        return WALK if g.rules.lazy_guide else g.suits


game = Game(
    "caravan",
    "A dice race over changing ground.",
    rules=RULES,
    state={"steps": Field(0, "players"), "suits": Field(0), "leader": Field(-1)},
    policies=[Guide],
    setup=setup,
    round=begin_round,
    turn=turn,
    standing=standing,
)
