"""A game of hidden teams: a few wolves, who know each other, against a village that knows nothing.

Each day all vote in secret. The player with most votes is out, and shows their side. Each night the wolves take a
villager. The village wins when no wolf is left, and the wolves win when they are as many as the villagers.

Try:  sim run examples/werewolf.py    sim sweep examples/werewolf.py --vary players=5..12 --vary wolves=1,2
"""

from sim.kit import (
    Field,
    Game,
    Policy,
    Rule,
    among,
    best_by_lot,
    bit_count,
    decision,
    has,
    knock_out,
    lowest_bit,
    members,
    nth_bit,
    pick,
    say,
    shuffle,
    win,
    with_bit,
    without_bit,
)

VILLAGE, WOLVES = 0, 1

RULES = {
    "players": Rule(7, "at the table", range=(3, 16), plausible=(5, 12)),
    "wolves": Rule(2, "among the players", range=(1, 7), plausible=(1, 2)),
}


def name_of(g, seat, other):
    return g.names[other]


@decision(names=name_of, sealed=True)
def accuses(g, seat, suspects, pack):
    """The seat in the set `suspects` that they vote against. `pack` is the set of wolves, and empty for a villager."""
    return among(suspects)


@decision(names=name_of)
def hunts(g, seat, villagers):
    """The seat in the set `villagers` that the wolves take. The first wolf answers for all."""
    return among(villagers)


def living(g, side):
    """The set of this side's seats that are still in the game."""
    seats = 0
    for seat in range(g.rules.players):
        seats = with_bit(seats, seat, when=g.side[seat] == side and not g.out[seat])
    return seats


def deal(g):
    g.side[: g.rules.wolves] = WOLVES
    shuffle(g, g.side)


def redeal(g, seat):
    """A wolf knows every side. A villager knows only how many of the other living players are wolves."""
    if g.side[seat] == VILLAGE:
        wolves = living(g, WOLVES)
        others = without_bit(wolves | living(g, VILLAGE), seat)
        for other in members(others):
            g.side[other] = VILLAGE
        for _ in range(bit_count(wolves)):
            wolf = any_of(g, others)
            g.side[wolf] = WOLVES
            others = without_bit(others, wolf)


def day_and_night(g):
    vote(g)
    if not g.over:
        villagers = living(g, VILLAGE)
        victim = hunts(g, lowest_bit(living(g, WOLVES)), villagers)
        say(f"At night the wolves take {g.names[victim]}.")
        remove(g, victim)


def vote(g):
    wolves = living(g, WOLVES)
    voters = wolves | living(g, VILLAGE)
    for seat in members(voters):
        suspects = without_bit(voters, seat)
        accused = accuses(g, seat, suspects, wolves if has(wolves, seat) else 0)
        g.votes[accused] += 1
    accused = best_by_lot(g, g.votes)
    say(f"{g.names[accused]} gets {g.votes[accused]} votes, and was {'a wolf' if has(wolves, accused) else 'no wolf'}.")
    g.votes[:] = 0
    g.count.wolves_found += has(wolves, accused)
    remove(g, accused)


def remove(g, seat):
    knock_out(g, seat)  # which lets the village win, if that was the last wolf
    wolves = living(g, WOLVES)
    if bit_count(wolves) >= bit_count(living(g, VILLAGE)):
        win(g, lowest_bit(wolves))


def forbid(rules):
    if 2 * rules.wolves >= rules.players:
        return f"wolves={rules.wolves} needs at least {2 * rules.wolves + 1} players, or they have won at the start"
    return None


def any_of(luck, seats):
    return nth_bit(seats, pick(luck, bit_count(seats)))


class Loyal(Policy):
    """Votes by lot, but as a wolf never against a wolf."""

    def accuses(self, g, suspects, pack):
        return any_of(self, suspects & ~pack)

    def hunts(self, g, villagers):
        return any_of(self, villagers)


class Disguised(Loyal):
    """Votes by lot, even as a wolf."""

    def accuses(self, g, suspects, pack):
        return any_of(self, suspects)


game = Game(
    "werewolf",
    "A few hidden wolves against a village.",
    rules=RULES,
    state={"side": Field(VILLAGE, "players", hidden=True), "votes": Field(0, "players", hidden=True)},
    counters={"wolves_found": "wolves voted out"},
    teams={"side": ["village", "wolves"]},
    policies=[Loyal, Disguised],
    setup=deal,
    redeal=redeal,
    round=day_and_night,
    forbid=forbid,
    round_name="day",
)
