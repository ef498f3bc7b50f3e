"""The games of `yacht_plain.py`, with the dice as counts of three bits each in one number."""

from sim.kit import Field, Game, Rule, bit, bit_count, members, roll

LITTLE, BIG = 0o0111110, 0o1111100


def rolled(g, dice, count):
    for _ in range(count):
        dice += 1 << 3 * roll(g)
    return dice


def commonest(dice):
    best = 0
    for face in range(1, 7):
        best = max(best, (dice >> 3 * face & 7) * 8 + face)
    return best >> 3, best & 7


def turn(g, seat):
    dice = rolled(g, 0, 5)
    for _ in range(2):
        most, face = commonest(dice)
        dice = rolled(g, most << 3 * face, 5 - most)
    most, face = commonest(dice)
    total = faces = 0
    for each in range(1, 7):
        total += each * (dice >> 3 * each & 7)
        faces |= (dice >> 3 * each & 7 > 0) << each
    house = total * (most == 3) * (bit_count(faces) == 2)
    lower = (house, 4 * face * (most >= 4), 30 * (dice == LITTLE), 30 * (dice == BIG), total, 50 * (most == 5))
    best = 0
    for box in members(0xFFF & ~g.filled[seat]):
        points = (box + 1) * (dice >> 3 * box + 3 & 7) if box < 6 else lower[box - 6]
        best = max(best, points * 16 + 15 - box)
    g.filled[seat] |= bit(15 - (best & 15))
    g.points[seat] += best >> 4


game = Game(
    "yacht",
    rules={"players": Rule(2, range=(2, 4)), "boxes": Rule(12, range=(12, 12))},
    state={"filled": Field(0, "players"), "points": Field(0, "players")},
    turn=turn,
    lasts="boxes",
    score=lambda g, seat: g.points[seat],
)
