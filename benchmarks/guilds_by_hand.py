"""`examples/guilds.py` with a `Deck` and hands kept in a grid: what its piles are timed against."""

from sim.kit import Deck, Field, Game, Policy, Rule, best_by_lot, decision, pick, require, say

FACTIONS = ["knights", "merchants", "thieves"]
KNIGHTS, MERCHANTS, THIEVES = range(3)
HIGHEST = 9
MOST_CARDS = 10

RULES = {
    "players": Rule(3, "at the table", range=(2, 4)),
    "tricks": Rule(12, "rounds in a game", range=(1, 100), plausible=(6, 20)),
    "hand_size": Rule(3, "cards in a hand", range=(1, 6), plausible=(2, 5)),
    "merchant_cards": Rule(1, "cards more in a merchant's hand", range=(0, 4)),
    "thief_trump": Rule(True, "a thief's 1 beats every other card"),
}


@decision
def choose_card(g, seat, hand):
    """Which card to play, as an index of `hand`."""


def cards_held(g, seat):
    return g.rules.hand_size + (g.rules.merchant_cards if g.faction[seat] == MERCHANTS else 0)


def strength(g, seat, card):
    if card == 1 and g.faction[seat] == THIEVES and g.rules.thief_trump:
        card = HIGHEST + 1
    return 2 * card + (g.faction[seat] == KNIGHTS)


def deal(g):
    for seat in range(g.rules.players):
        g.faction[seat] = pick(g, len(FACTIONS))
        for place in range(cards_held(g, seat)):
            g.hand[seat, place] = g.deck.draw()
        say(f"{g.names[seat]} leads the {FACTIONS[g.faction[seat]]}.")


def trick(g):
    for seat in range(g.rules.players):
        # Hands are hidden, so a policy knows only the one that is passed to it.
        place = choose_card(g, seat, g.hand[seat, : cards_held(g, seat)])
        require(0 <= place < cards_held(g, seat), f"{g.names[seat]} has no card at place {place}")
        card = g.hand[seat, place]
        say(f"{g.names[seat]} plays a {card}.")
        g.played[seat] = strength(g, seat, card)
        g.deck.discard(card)
        g.hand[seat, place] = g.deck.draw()
    taker = best_by_lot(g, g.played)
    g.taken[taker] += 1
    g.count.trumped += g.played[taker] > 2 * HIGHEST + 1
    say(f"{g.names[taker]} takes the trick.")


def standing(g, seat):
    return g.taken[seat]


class Patient(Policy):
    """Plays its strongest card if that is good enough or the game is nearly over, and otherwise sheds its weakest."""

    good_enough = Rule(7, "the lowest card that it tries to win with", range=(1, 10))

    def choose_card(self, g, hand):
        best = worst = 0
        for place in range(len(hand)):
            if strength(g, self.seat, hand[place]) > strength(g, self.seat, hand[best]):
                best = place
            if strength(g, self.seat, hand[place]) < strength(g, self.seat, hand[worst]):
                worst = place
        ending = g.rules.tricks - g.round < 2
        return best if ending or strength(g, self.seat, hand[best]) >= 2 * self.good_enough else worst


class Random(Policy):
    """Plays any card."""

    def choose_card(self, g, hand):
        return pick(self, len(hand))


game = Game(
    "guilds",
    "A trick game between unequal factions.",
    rules=RULES,
    state={
        "deck": Deck(list(range(1, HIGHEST + 1)) * 5),
        "hand": Field(0, "players", MOST_CARDS, hidden=True),
        "played": Field(0, "players", hidden=True),
        "faction": Field(0, "players"),
        "taken": Field(0, "players"),
    },
    counters={"trumped": "tricks taken by a thief's 1"},
    win_rates_by={"faction": FACTIONS},
    policies=[Patient, Random],
    setup=deal,
    round=trick,
    standing=standing,
    lasts="tricks",
)
