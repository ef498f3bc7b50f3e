"""The games of `tricks_plain.py`, with each hand as a set of bits: four to a rank, one for each suit."""

from sim.kit import Field, Game, Rule, bit, lowest_bit, shuffle

SUIT = 0x1111111111111


def highest(cards):
    for step in (1, 2, 4, 8, 16, 32):
        cards |= cards >> step
    return lowest_bit(~cards) - 1


def deal(g):
    for card in range(52):
        g.deck[card] = card % 13 * 4 + card // 13
    shuffle(g, g.deck)
    for at in range(52):
        g.hand[at // 13] |= bit(g.deck[at])
    leader = g.round % 4
    for _ in range(13):
        best, winner = highest(g.hand[leader]), leader
        g.hand[leader] ^= bit(best)
        for step in range(1, 4):
            seat = (leader + step) & 3
            following = g.hand[seat] & SUIT << (best & 3)
            winning = following & -bit(best)
            card = lowest_bit(winning or following or g.hand[seat])
            g.hand[seat] ^= bit(card)
            best, winner = (card, seat) if winning else (best, winner)
        leader = winner
        g.tricks[leader] += 1


game = Game(
    "tricks",
    rules={"players": Rule(4, range=(4, 4)), "deals": Rule(4, range=(1, 9))},
    state={"tricks": Field(0, "players"), "hand": Field(0, "players"), "deck": Field(0, 52)},
    round=deal,
    lasts="deals",
    score=lambda g, seat: g.tricks[seat],
)
