"""A co-operative game: build a raft before the ship sinks.

Each hour the water rises by the roll of a die. Then each player bails, or tries to add a plank to the raft.

Try:  sim sweep examples/shipwreck.py --vary players=2..5 --vary leak=3..8
"""

from sim.kit import Counter, Field, Game, Policy, Rule, decision, lose, roll, say, win, yes_no

RULES = {
    "players": Rule(3, "in the crew", range=(1, 6), plausible=(2, 5)),
    "leak": Rule(6, "the difficulty: sides of the die by which the water rises", range=(1, 12), plausible=(3, 8)),
    "depth": Rule(10, "water that sinks the ship", range=(1, 50), plausible=(8, 14)),
    "planks": Rule(5, "that make a raft", range=(1, 50), plausible=(3, 8)),
    "hours": Rule(8, "until the ship breaks up", range=(1, 50), plausible=(6, 12)),
}


@decision(names=["build", "bail"])
def bails(g, seat):
    """True to lower the water by 2, false to roll for a plank, which needs a 4 or more."""
    return yes_no()


def hour(g):
    g.water += roll(g, g.rules.leak)
    say(f"The water rises to {g.water}.")
    if g.water >= g.rules.depth:
        lose(g)
        return
    for seat in range(g.rules.players):
        work(g, seat)
        if g.raft == g.rules.planks:
            win(g, seat)  # and with them the whole crew
            return
    if g.round == g.rules.hours:
        say("The ship breaks up.")
        lose(g)


def work(g, seat):
    if bails(g, seat):
        g.water = max(0, g.water - 2)
        g.count.bailed[seat] += 1
        say(f"{g.names[seat]} bails the water down to {g.water}.")
    elif roll(g) >= 4:
        g.raft += 1
        say(f"{g.names[seat]} adds plank {g.raft}.")
    else:
        say(f"{g.names[seat]} finds no plank.")


def raft(g, seat):
    return g.raft


def water(g, seat):
    return g.water


class Watchful(Policy):
    """Bails when the water is near the deck, and otherwise builds."""

    margin = Rule(4, "it bails if this much more water would sink the ship", range=(0, 50), plausible=(0, 8))

    def bails(self, g):
        return g.water + self.margin >= g.rules.depth


class Builder(Watchful):
    """Never bails."""

    margin = 0


game = Game(
    "shipwreck",
    "A co-operative game: build a raft before the ship sinks.",
    rules=RULES,
    state={"water": Field(0), "raft": Field(0)},
    counters={"bailed": Counter("turns spent bailing", by="players")},
    policies=[Watchful, Builder],
    round=hour,
    cooperative=True,
    standing=raft,
    track={"raft": raft, "water": water},
    lasts="hours",
    round_name="hour",
)
