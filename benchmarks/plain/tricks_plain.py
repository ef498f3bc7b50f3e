"""A trick-taking game, as a designer would first write it: follow suit, win cheaply or throw the lowest card."""

from sim.kit import Field, Game, Rule, shuffle


def choice(hand, trick):
    if not trick:
        return max(hand, key=lambda card: (card % 13, card))
    suit = trick[0] // 13
    legal = [card for card in hand if card // 13 == suit] or hand
    best = max(card for card in trick if card // 13 == suit)
    winning = [card for card in legal if card // 13 == suit and card > best]
    return min(winning) if winning else min(legal, key=lambda card: (card % 13, card))


def deal(g):
    deck = list(range(52))
    shuffle(g, deck)
    hands = [sorted(deck[13 * seat : 13 * seat + 13]) for seat in range(4)]
    leader = g.round % 4
    for _ in range(13):
        trick = []
        for step in range(4):
            hand = hands[(leader + step) % 4]
            card = choice(hand, trick)
            hand.remove(card)
            trick.append(card)
        best = max(card for card in trick if card // 13 == trick[0] // 13)
        leader = (leader + trick.index(best)) % 4
        g.tricks[leader] += 1


game = Game(
    "tricks",
    rules={"players": Rule(4, range=(4, 4)), "deals": Rule(4, range=(1, 9))},
    state={"tricks": Field(0, "players")},
    round=deal,
    lasts="deals",
    score=lambda g, seat: g.tricks[seat],
)
