"""Kalah: a game of sowing seeds, with no luck and no secrets. A last seed in one's own store gives another move."""

from sim.kit import Field, Game, Policy, Rule, Table, among, bit_count, decision, finish, has, nth_bit, pick, with_bit

PITS = 6


@decision
def sows(g: Table, seat: int, filled: int) -> object:
    return among(filled)


def filled_pits(g: Table, seat: int) -> int:
    filled = 0
    for pit in range(PITS):
        filled = with_bit(filled, pit, when=g.pits[seat, pit] > 0)
    return filled


def sow(g: Table, seat: int, pit: int) -> bool:
    """True if the last seed fell in the store."""
    side, seeds = seat, g.pits[seat, pit]
    g.pits[seat, pit] = 0
    for _ in range(seeds):
        pit += 1
        if pit > PITS or (pit == PITS and side != seat):
            side, pit = 1 - side, 0
        if pit == PITS:
            g.store[seat] += 1
        else:
            g.pits[side, pit] += 1
    if pit < PITS and side == seat and g.pits[seat, pit] == 1 and g.pits[1 - seat, PITS - 1 - pit]:
        g.store[seat] += 1 + g.pits[1 - seat, PITS - 1 - pit]
        g.pits[seat, pit] = g.pits[1 - seat, PITS - 1 - pit] = 0
    return pit == PITS


def turn(g: Table, seat: int) -> None:
    moves_again = True
    while moves_again and not g.over:
        moves_again = sow(g, seat, sows(g, seat, filled_pits(g, seat)))
        if not filled_pits(g, 0) or not filled_pits(g, 1):
            for side in range(2):
                g.store[side] += sum(g.pits[side])
            finish(g)


def prepare(g: Table) -> None:
    g.pits[:] = g.rules.seeds


class Greedy(Policy):
    """Takes another move if it can, else the largest capture, else any pit."""

    def sows(self, g: Table, filled: int) -> int:
        best, most = nth_bit(filled, pick(self, bit_count(filled))), 0
        for pit in range(PITS):
            end = pit + g.pits[self.seat, pit]
            gain = 100 if end == PITS else 0
            if end < PITS and not has(filled, end):
                gain = g.pits[1 - self.seat, PITS - 1 - end]
            if has(filled, pit) and gain > 0 and gain >= most:
                best, most = pit, gain
        return best


game = Game(
    "kalah",
    rules={"players": Rule(2, "at the table", range=(2, 2)), "seeds": Rule(4, "in each pit", range=(1, 8))},
    state={"pits": Field(0, "players", PITS), "store": Field(0, "players")},
    policies=[Greedy],
    prepare=prepare,
    turn=turn,
    standing=lambda g, seat: g.store[seat],
)
