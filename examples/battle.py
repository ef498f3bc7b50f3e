"""A dice battle in the manner of Risk: the first seat attacks until one army is gone.

Try:  sim sweep examples/battle.py --vary attackers=5..15 --vary ties=defender,attacker
"""

from sim.kit import Field, Game, Policy, Rule, between, decision, roll, say, span, win

ATTACKER, DEFENDER = 0, 1

RULES = {
    "players": Rule(2, "the attacker and the defender", range=(2, 2)),
    "attackers": Rule(10, "armies that may attack", range=(1, 200), plausible=(5, 15)),
    "defenders": Rule(10, "armies that defend", range=(1, 200), plausible=(5, 15)),
    "sides": Rule(6, "of the dice", range=(2, 20), plausible=(4, 12)),
    "ties": Rule("defender", "who wins a pair of equal dice", choices=("defender", "attacker")),
}


@decision
def dice_to_roll(g, seat, most):
    """How many dice to roll: 1 to `most`."""
    return span(1, most)


def best_two(g, count):
    """Roll `count` dice and keep the highest two; the second is 0 if there is only one."""
    first = second = 0
    for _ in range(count):
        die = roll(g, g.rules.sides)
        first, second = max(first, die), max(second, min(first, die))
    return first, second


def throw(g, seat, limit):
    count = dice_to_roll(g, seat, min(limit, g.armies[seat]))
    return best_two(g, count)


def clash(g):
    attack, defence = throw(g, ATTACKER, 3), throw(g, DEFENDER, 2)
    fallen = 0
    for pair in range(2):
        if attack[pair] and defence[pair]:
            beaten = attack[pair] > defence[pair] or (attack[pair] == defence[pair] and g.rules.ties == "attacker")
            g.armies[DEFENDER if beaten else ATTACKER] -= 1
            fallen += beaten
    g.count.defender_lost_two += fallen == 2
    g.count.defender_lost_one += fallen == 1
    g.count.defender_lost_none += fallen == 0
    say(f"{attack} against {defence}: {g.armies[ATTACKER]} attackers and {g.armies[DEFENDER]} defenders are left.")
    for seat in (ATTACKER, DEFENDER):
        if g.armies[seat] == 0:
            win(g, 1 - seat)


def prepare(g):
    g.armies[ATTACKER], g.armies[DEFENDER] = g.rules.attackers, g.rules.defenders


def standing(g, seat):
    return g.armies[seat]


class AllIn(Policy):
    """Always rolls as many dice as it may."""

    def dice_to_roll(self, g, most):
        return most


class Random(Policy):
    """Rolls any number of dice that it may."""

    def dice_to_roll(self, g, most):
        return between(self, 1, most)


game = Game(
    "battle",
    "A dice battle: three dice against two.",
    rules=RULES,
    state={"armies": Field(0, "players")},
    counters={
        "defender_lost_two": "clashes that cost the defender two armies",
        "defender_lost_one": "clashes that cost the defender one army",
        "defender_lost_none": "clashes that cost the defender no army",
    },
    policies=[AllIn, Random],
    round=clash,
    prepare=prepare,
    standing=standing,
)
