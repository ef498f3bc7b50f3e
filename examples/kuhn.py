"""Kuhn poker: one hand with three cards, played for chips and not for wins.

Each player puts in a chip and gets a card. The first may bet a chip; if they do not, the second may. The other then
calls or folds. Unless someone folds, the higher card takes the pot. With best play the first player loses 1/18 of a
chip a hand.

Try:  sim run examples/kuhn.py    sim tournament examples/kuhn.py    sim exploit examples/kuhn.py
"""

from sim.kit import Field, Game, Policy, Rule, chance, decision, pick, say, win, yes_no

CARDS = ["jack", "queen", "king"]
JACK, QUEEN, KING = range(3)

RULES = {
    "players": Rule(2, "at the table", range=(2, 2)),
    "ante": Rule(1, "chips that each player puts in", range=(1, 10), plausible=(1, 3)),
    "bet": Rule(1, "chips in a bet", range=(1, 10), plausible=(1, 3)),
}


@decision(names=["check", "bet"])
def bets(g, seat, card):
    """True to bet, false to check."""
    return yes_no()


@decision(names=["fold", "call"])
def calls(g, seat, card):
    """True to match the bet, false to fold."""
    return yes_no()


def another_card(g, card):
    return (card + 1 + pick(g, 2)) % 3


def deal(g):
    g.card[0] = pick(g, 3)
    g.card[1] = another_card(g, g.card[0])


def redeal(g, seat):
    g.card[1 - seat] = another_card(g, g.card[seat])


def hand(g):
    for seat in range(2):
        if bets(g, seat, g.card[seat]):
            say(f"{g.names[seat]} bets.")
            answer_bet(g, 1 - seat)
            return
        say(f"{g.names[seat]} checks.")
    show_cards(g, g.rules.ante)


def answer_bet(g, seat):
    if calls(g, seat, g.card[seat]):
        say(f"{g.names[seat]} calls.")
        show_cards(g, g.rules.ante + g.rules.bet)
    else:
        say(f"{g.names[seat]} folds.")
        g.count.folds += 1
        take_pot(g, 1 - seat, g.rules.ante)


def show_cards(g, stake):
    say(f"{g.names[0]} shows the {CARDS[g.card[0]]}, and {g.names[1]} the {CARDS[g.card[1]]}.")
    take_pot(g, 0 if g.card[0] > g.card[1] else 1, stake)


def take_pot(g, seat, stake):
    g.chips[seat], g.chips[1 - seat] = stake, -stake
    win(g, seat)


def chips(g, seat):
    return g.chips[seat]


class Balanced(Policy):
    """Bets and calls by chances that depend on its card. With its defaults and the usual stakes, nothing beats it."""

    jack_bet = Rule(1 / 3, "the chance that it bluffs with the jack", range=(0, 1))
    queen_bet = Rule(0.0, "the chance that it bets with the queen", range=(0, 1))
    king_bet = Rule(1.0, "the chance that it bets with the king", range=(0, 1))
    first_call = Rule(2 / 3, "the chance that it calls with the queen in the first seat", range=(0, 1))
    second_call = Rule(1 / 3, "the chance that it calls with the queen in the second seat", range=(0, 1))

    def bets(self, g, card):
        return chance(self, (self.jack_bet, self.queen_bet, self.king_bet)[card])

    def calls(self, g, card):
        if card == QUEEN:
            return chance(self, self.first_call if self.seat == 0 else self.second_call)
        return card == KING


class AlwaysBet(Policy):
    """Bets and calls with any card. It wins most hands, and loses chips."""

    def bets(self, g, card):
        return True

    def calls(self, g, card):
        return True


game = Game(
    "kuhn",
    "Kuhn poker: one hand with three cards.",
    rules=RULES,
    state={"card": Field(0, "players", hidden=True), "chips": Field(0, "players")},
    counters={"folds": "hands ended by a fold"},
    policies=[Balanced, AlwaysBet],
    setup=deal,
    redeal=redeal,
    round=hand,
    score=chips,
    aim="score",
    round_name="hand",
)
