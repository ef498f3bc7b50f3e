"""A solo game: reach the summit before the storm.

Each day the climber takes one of three routes. The longer ones often fail, and the wall can end the game.

Try:  sim run examples/summit.py    sim tune examples/summit.py --vary height=5..14 --goal won=0.4
"""

from sim.kit import Counter, Field, Game, Policy, Rule, decision, lose, one_of, roll, say, win

ROUTES = ["path", "ridge", "wall"]
PATH, RIDGE, WALL = range(3)
STEPS = (1, 2, 4)
LEAST_ROLL = (1, 3, 4)

RULES = {
    "players": Rule(1, "the climber", range=(1, 1)),
    "height": Rule(9, "steps to the summit", range=(1, 100), plausible=(6, 12)),
    "days": Rule(6, "until the storm", range=(1, 100), plausible=(4, 8)),
    "falls": Rule(True, "a 1 on the wall is a fall, which loses the game"),
}


@decision(names=ROUTES)
def choose_route(g, seat):
    """The path (0) gains 1 step, the ridge (1) gains 2 on a roll of 3 or more, and the wall (2) 4 on 4 or more."""
    return one_of(3)


def climb(g, seat):
    route = choose_route(g, seat)
    die = roll(g)
    g.count.climbed[route] += 1
    if die >= LEAST_ROLL[route]:
        g.step = min(g.step + STEPS[route], g.rules.height)
    say(f"{g.names[seat]} takes the {ROUTES[route]}, rolls a {die} and is on step {g.step}.")
    if g.step == g.rules.height:
        win(g, seat)
    elif route == WALL and die == 1 and g.rules.falls:
        say("It is a fall.")
        lose(g)
    elif g.round == g.rules.days:
        say("The storm comes.")
        lose(g)


def step(g, seat):
    return g.step


class Careful(Policy):
    """Takes the safest route that could still reach the summit in time."""

    def choose_route(self, g):
        days_left = g.rules.days - g.round + 1
        for route in (PATH, RIDGE):
            if g.step + days_left * STEPS[route] >= g.rules.height:
                return route
        return WALL


class Bold(Policy):
    """Always takes the wall."""

    def choose_route(self, g):
        return WALL


game = Game(
    "summit",
    "A solo game: reach the summit before the storm.",
    rules=RULES,
    state={"step": Field(0)},
    counters={"climbed": Counter("days on each route", by=ROUTES)},
    policies=[Careful, Bold],
    turn=climb,
    standing=step,
    track={"step": step},
    lasts="days",
    round_name="day",
)
