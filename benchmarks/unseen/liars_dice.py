"""Liar's dice, one round: a game of bluff. Each bid claims more dice, or a higher face, among all that are hidden."""

from sim.kit import Field, Game, Policy, Rule, Table, decision, pick, span, win, yes_no

FACES = 6


@decision(names=["raise", "challenge"])
def challenges(g: Table, seat: int, held: int) -> object:
    """`held` is how many of their own dice show the face that was bid."""
    return yes_no()


@decision
def bids(g: Table, seat: int) -> object:
    """Bid `n` claims `n // 6 + 1` dice of face `n % 6`. It is at most a whole die above the last."""
    return span(g.bid + 1, min(g.bid + FACES, highest_bid(g)))


def highest_bid(g: Table) -> int:
    return FACES * g.rules.dice * g.rules.players - 1


def shake(g: Table, seat: int) -> None:
    for face in range(FACES):
        g.showing[seat, face] = 0
    for _ in range(g.rules.dice):
        g.showing[seat, pick(g, FACES)] += 1


def setup(g: Table) -> None:
    for seat in range(g.rules.players):
        shake(g, seat)


def redeal(g: Table, seat: int) -> None:
    shake(g, 1 - seat)


def turn(g: Table, seat: int) -> None:
    if g.bid < 0 or (g.bid < highest_bid(g) and not challenges(g, seat, g.showing[seat, g.bid % FACES])):
        g.bid = bids(g, seat)
    else:
        is_true = g.showing[0, g.bid % FACES] + g.showing[1, g.bid % FACES] > g.bid // FACES
        win(g, 1 - seat if is_true else seat)


class Doubter(Policy):
    """Challenges a bid that needs two or more of the rival's dice, and otherwise makes the next bid."""

    def challenges(self, g: Table, held: int) -> bool:
        return g.bid // FACES + 1 - held >= 2

    def bids(self, g: Table) -> int:
        return g.bid + 1


game = Game(
    "liars_dice",
    rules={"players": Rule(2, "at the table", range=(2, 2)), "dice": Rule(3, "for each player", range=(1, 5))},
    state={"showing": Field(0, "players", FACES, hidden=True), "bid": Field(-1)},
    policies=[Doubter],
    setup=setup,
    redeal=redeal,
    turn=turn,
)
