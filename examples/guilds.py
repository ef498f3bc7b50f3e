"""A card game with hidden hands and unequal factions.

Each round everyone plays a card face down. The highest takes the trick, and the most tricks win. Knights win ties,
merchants hold more cards to choose from, and a thief's 1 beats every other card.

Try:  sim run examples/guilds.py    sim sweep examples/guilds.py --vary merchant_cards=0..4
"""

from sim.kit import Field, Game, Pile, Policy, Rule, among, best_by_lot, decision, pick, say

FACTIONS = ["knights", "merchants", "thieves"]
KNIGHTS, MERCHANTS, THIEVES = range(3)
HIGHEST = 9
CARDS = list(range(1, HIGHEST + 1)) * 5

RULES = {
    "players": Rule(3, "at the table", range=(2, 4)),
    "tricks": Rule(12, "rounds in a game", range=(1, 100), plausible=(6, 20)),
    "hand_size": Rule(3, "cards in a hand", range=(1, 6), plausible=(2, 5)),
    "merchant_cards": Rule(1, "cards more in a merchant's hand", range=(0, 4)),
    "thief_trump": Rule(True, "a thief's 1 beats every other card"),
}


@decision(sealed=True)
def choose_card(g, seat):
    """Which card to play."""
    return among(g.hand[seat])


def strength(g, seat, card):
    if card == 1 and g.faction[seat] == THIEVES and g.rules.thief_trump:
        card = HIGHEST + 1
    return 2 * card + (g.faction[seat] == KNIGHTS)


def deal(g):
    for seat in range(g.rules.players):
        g.faction[seat] = pick(g, len(FACTIONS))
        g.deck.deal(g.hand[seat], g.rules.hand_size + g.rules.merchant_cards * (g.faction[seat] == MERCHANTS))
        say(f"{g.names[seat]} leads the {FACTIONS[g.faction[seat]]}.")


def trick(g):
    for seat in range(g.rules.players):
        g.played[seat] = choose_card(g, seat)
    for seat in range(g.rules.players):
        card = g.played[seat]
        say(f"{g.names[seat]} plays a {card}.")
        g.strength[seat] = strength(g, seat, card)
        g.hand[seat].move(card, g.discards)
        if not g.deck:
            g.discards.move_all(g.deck)
            g.deck.shuffle()
        g.deck.deal(g.hand[seat])
    taker = best_by_lot(g, g.strength)
    g.taken[taker] += 1
    g.count.trumped += g.strength[taker] > 2 * HIGHEST + 1
    say(f"{g.names[taker]} takes the trick.")


def standing(g, seat):
    return g.taken[seat]


class Patient(Policy):
    """Plays its strongest card if that is good enough or the game is nearly over, and otherwise sheds its weakest."""

    good_enough = Rule(7, "the lowest card that it tries to win with", range=(1, 10))

    def choose_card(self, g):
        best = worst = g.hand[self.seat].top()
        for card in g.hand[self.seat]:
            if strength(g, self.seat, card) > strength(g, self.seat, best):
                best = card
            if strength(g, self.seat, card) < strength(g, self.seat, worst):
                worst = card
        ending = g.rules.tricks - g.round < 2
        return best if ending or strength(g, self.seat, best) >= 2 * self.good_enough else worst


game = Game(
    "guilds",
    "A trick game between unequal factions.",
    rules=RULES,
    state={
        "deck": Pile(CARDS, seen_by="nobody", room=len(CARDS)),
        "discards": Pile(room=len(CARDS)),
        "hand": Pile(per_player=True, seen_by="owner", room=10),
        "played": Field(0, "players", hidden=True),
        "strength": Field(0, "players"),
        "faction": Field(0, "players"),
        "taken": Field(0, "players"),
    },
    counters={"trumped": "tricks taken by a thief's 1"},
    win_rates_by={"faction": FACTIONS},
    policies=[Patient],
    setup=deal,
    round=trick,
    standing=standing,
    lasts="tricks",
)
