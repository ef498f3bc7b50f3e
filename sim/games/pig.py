"""Pig, the folk dice game: small enough that its win rates are known exactly."""

from typing import Any

from sim.kit import Counter, Field, Game, Policy, Rule, State, chance, decision, require, roll, say, win, yes_no


class Rules:
    players = Rule(2, "players at the table", range=(2, 8))
    goal = Rule(100, "points to win", range=(1, 10_000), plausible=(50, 150))
    sides = Rule(6, "of the die", range=(2, 100), plausible=(4, 12))
    head_start = Rule(0, "points that every seat but the first starts with", range=(0, 9_999), plausible=(0, 20))
    max_rounds = Rule(1000, "a game still running then is unfinished", range=(1, 100_000))


class Counters:
    rolls = Counter("dice rolled")
    busts = Counter("turns lost to a 1")


class Pig(State):
    rules = Rules()
    count = Counters()

    score = Field(0, "players")


@decision(names=["roll", "hold"])
def holds(g: Pig, seat: int, points: int) -> Any:
    """True to bank the turn's points, false to roll again."""
    return yes_no()


def turn(g: Pig, seat: int) -> None:
    points = 0
    while True:
        face = roll(g, g.rules.sides)
        g.count.rolls += 1
        if face == 1:
            g.count.busts += 1
            say(f"{g.names[seat]} rolls a 1, loses {points} and stays on {g.score[seat]}.")
            return
        points += face
        say(f"{g.names[seat]} rolls a {face}: {points} this turn.")
        if g.score[seat] + points >= g.rules.goal:
            win(g, seat)
            break
        if holds(g, seat, points):
            break
    g.score[seat] += points
    say(f"{g.names[seat]} {'reaches' if g.over else 'holds on'} {g.score[seat]}.")


def standing(g: Pig, seat: int) -> int:
    return g.score[seat]


def prepare(g: Pig) -> None:
    g.score[1:] = g.rules.head_start


def forbid(rules: Rules) -> str | None:
    if rules.head_start >= rules.goal:
        return f"head_start={rules.head_start} must be below goal={rules.goal}: 0 to {rules.goal - 1}"
    return None


def invariants(g: Pig) -> None:
    for seat, score in enumerate(g.score):
        require(g.over or 0 <= score < g.rules.goal, f"{g.names[seat]}'s score must be 0 to {g.rules.goal - 1}")


class Hold(Policy):
    """Rolls until the turn's points reach `at`, then holds."""

    at = Rule(20, "the turn's points at which it holds", range=(1, 10_000), plausible=(2, 100))

    def holds(self, g: Pig, points: int) -> bool:
        return points >= self.at


class Random(Policy):
    """Holds or rolls on at the toss of a coin."""

    def holds(self, g: Pig, points: int) -> bool:
        return chance(self, 0.5)


game = Game(
    "pig",
    "The folk dice game: roll for points, and lose the turn's on a 1.",
    state=Pig,
    policies=[Hold, Random],
    turn=turn,
    standing=standing,
    track={"score": standing},
    prepare=prepare,
    forbid=forbid,
    invariants=invariants,
)
