"""Yacht, as a designer would first write it: five dice, three rolls, and twelve boxes to fill."""

from sim.kit import Field, Game, Rule, roll

FIXED = {8: 30, 9: 30, 11: 50}
LITTLE, BIG = [1, 2, 3, 4, 5], [2, 3, 4, 5, 6]


def points(dice, box):
    if box < 6:
        return sum(die for die in dice if die == box + 1)
    most = max(dice.count(die) for die in dice)
    if box == 6:
        return sum(dice) if most == 3 and len(set(dice)) == 2 else 0
    if box == 7:
        return 4 * sorted(dice)[2] if most >= 4 else 0
    if box == 10:
        return sum(dice)
    is_met = most == 5 if box == 11 else all(die in dice for die in (LITTLE if box == 8 else BIG))
    return FIXED[box] if is_met else 0


def turn(g, seat):
    dice = [roll(g) for _ in range(5)]
    for _ in range(2):
        keep = max(dice, key=lambda die: (dice.count(die), die))
        dice = [die if die == keep else roll(g) for die in dice]
    empty = [box for box in range(12) if not g.filled[seat, box]]
    box = max(empty, key=lambda box: points(dice, box))
    g.filled[seat, box] = True
    g.points[seat] += points(dice, box)


game = Game(
    "yacht",
    rules={"players": Rule(2, range=(2, 4)), "boxes": Rule(12, range=(12, 12))},
    state={"filled": Field(False, "players", 12), "points": Field(0, "players")},
    turn=turn,
    lasts="boxes",
    score=lambda g, seat: g.points[seat],
)
