"""A tug of war between two teams. A player pulls, heaves or rests; a heave is strong but needs breath.

The team that is ahead when the whistle blows wins, if it leads by enough. It has no script.
"""

from sim.kit import Field, Game, Rule, decision, one_of, pick, roll, win

MOVES = ["pull", "heave", "rest"]
PULL, HEAVE, REST = range(3)

RULES = {
    "players": Rule(4, "in two teams", range=(4, 4)),
    "whistle": Rule(6, "the first round after which a team can win", range=(2, 12)),
    "slope": Rule(0, "steps that the rope starts towards the reds", range=(0, 15)),
    "heave": Rule(4, "steps that a heave adds to the grip", range=(-6, 12)),
    "heave_breath": Rule(2, "breath that a heave takes", range=(0, 4)),
    "rest_breath": Rule(4, "breath that a rest gives", range=(0, 6)),
    "momentum": Rule(0, "steps more for each player of the team that led at the start of the round", range=(0, 5)),
    "lead_to_win": Rule(1, "steps that a team must lead by", range=(1, 40)),
    "fog": Rule(False, "the move that is made is drawn by lot, whatever was chosen"),
    "max_rounds": Rule(16, "a game still running then is unfinished", range=(1, 1000)),
}


@decision(names=MOVES)
def moves(g, seat):
    """What to do with this turn's grip."""
    return one_of(3)


def setup(g):
    g.rope = g.rules.slope
    for seat in range(g.rules.players):
        g.side[seat] = (0, 1, 1, 0)[seat]
        g.breath[seat] = 2


def standing(g, seat):
    return g.rope * (1 - 2 * g.side[seat])


def begin_round(g):
    g.led = g.rope


def turn(g, seat):
    g.grip = roll(g)
    move = moves(g, seat)
    if g.rules.fog:
        move = pick(g, 3)
    towards, steps = 1 - 2 * g.side[seat], 0
    if move == PULL:
        steps = g.grip
    elif move == REST:
        g.breath[seat] = min(8, g.breath[seat] + g.rules.rest_breath)
    elif g.breath[seat] >= g.rules.heave_breath:
        g.breath[seat] -= g.rules.heave_breath
        steps = g.grip // 2 + g.rules.heave + roll(g, 3) - 1
    g.rope += towards * (steps + g.rules.momentum * (g.led * towards > 0))
    if seat == g.rules.players - 1 and g.round >= g.rules.whistle and abs(g.rope) >= g.rules.lead_to_win:
        win(g, 0 if g.rope > 0 else 1)


game = Game(
    "tug",
    "A tug of war between two teams.",
    rules=RULES,
    state={
        "side": Field(0, "players"),
        "breath": Field(0, "players"),
        "rope": Field(0),
        "led": Field(0),
        "grip": Field(0),
    },
    teams={"side": ["reds", "blues"]},
    setup=setup,
    round=begin_round,
    turn=turn,
    standing=standing,
)
