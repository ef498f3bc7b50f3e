"""A deck-builder, with its cards in `harbour.csv`. It has no script: `learned` works out how to play.

In a turn, play one action, spend your coins on one card, discard all and draw a new hand. Cards give more actions and
buys. The game ends when the Lighthouses or any three other cards are sold out, and the most points win.

Try:  sim run examples/harbour.py --policy learned    sim sweep examples/harbour.py --policy learned --vary mill.cost=4
"""

from sim.kit import Cards, Counter, Field, Game, Pile, Rule, State, among_or_none, bit, decision, finish, say, yes_no

CARDS = Cards("harbour.csv")
SHILLING, LIGHTHOUSE, WRECK = CARDS["Shilling"], CARDS["Lighthouse"], CARDS["Wreck"]


class Rules:
    players = Rule(2, "at the table", range=(2, 4))
    hand_size = Rule(5, "cards drawn for a turn", range=(3, 8))
    sold_out = Rule(3, "kinds of card that end the game when they are gone", range=(1, 6))
    days = Rule(40, "rounds after which the game ends anyway", range=(5, 60))


class Counts:
    bought = Counter("cards bought", by=CARDS)


class Harbour(State):
    rules = Rules()
    count = Counts()
    cards = CARDS
    supply = Pile(CARDS)
    scrapped = Pile()
    deck = Pile("start", per_player=True, seen_by="nobody")
    hand = Pile(per_player=True, seen_by="owner")
    played = Pile(per_player=True)
    discards = Pile(per_player=True)
    points = Field(0, "players")
    coins = Field(0)
    actions = Field(0)
    buys = Field(0)


@decision(names=CARDS)
def plays(g: Harbour, seat: int):
    """Which action to play, if any."""
    actions = 0
    for card in g.hand[seat]:
        if g.cards.kind[card] == "action":
            actions |= bit(card)
    return among_or_none(actions)


@decision(names=CARDS)
def buys(g: Harbour, seat: int):
    """Which card to buy, if any."""
    offered = 0
    for card in range(len(g.cards)):
        if card in g.supply and g.cards.cost[card] <= g.coins:
            offered |= bit(card)
    return among_or_none(offered)


@decision(names=CARDS)
def scraps(g: Harbour, seat: int):
    """Which card of the hand to throw away for good, if any."""
    return among_or_none(g.hand[seat])


@decision
def keeps(g: Harbour, seat: int, card: int):
    """Whether to draw the card that the Diver found."""
    return yes_no()


def can_draw(g: Harbour, seat: int) -> bool:
    """An empty deck is first made anew from the discards."""
    if not g.deck[seat]:
        g.discards[seat].move_all(g.deck[seat])
        g.deck[seat].shuffle()
    return len(g.deck[seat]) > 0


def draw(g: Harbour, seat: int, cards: int) -> None:
    for _ in range(cards):
        if can_draw(g, seat):
            g.deck[seat].deal(g.hand[seat])


def gain(g: Harbour, seat: int, card: int) -> None:
    if card in g.supply:
        g.supply.move(card, g.discards[seat])
        g.points[seat] += g.cards.points[card]
        say(f"{g.names[seat]} gains a {g.cards.name[card]}.")


def scrap(g: Harbour, seat: int, card: int) -> None:
    chosen = scraps(g, seat)
    if chosen >= 0:
        g.hand[seat].move(chosen, g.scrapped)
        g.points[seat] -= g.cards.points[chosen]
        say(f"{g.names[seat]} scraps a {g.cards.name[chosen]}.")


def raid(g: Harbour, seat: int, card: int) -> None:
    for step in range(1, g.rules.players):
        gain(g, (seat + step) % g.rules.players, WRECK)


def smuggle(g: Harbour, seat: int, card: int) -> None:
    gain(g, seat, SHILLING)


def dive(g: Harbour, seat: int, card: int) -> None:
    if can_draw(g, seat) and not keeps(g, seat, g.deck[seat].top(seat)):
        g.deck[seat].deal(g.discards[seat])
    draw(g, seat, 1)


effect = CARDS.effects(scrap, raid, smuggle, dive)


def play(g: Harbour, seat: int, card: int) -> None:
    g.hand[seat].move(card, g.played[seat])
    g.coins += g.cards.coins[card]
    g.actions += g.cards.actions[card]
    g.buys += g.cards.buys[card]
    draw(g, seat, g.cards.draws[card])
    effect(g, seat, card)


def setup(g: Harbour) -> None:
    for seat in range(g.rules.players):
        for card in g.deck[seat]:
            g.points[seat] += g.cards.points[card]
        draw(g, seat, g.rules.hand_size)


def turn(g: Harbour, seat: int) -> None:
    g.actions = g.buys = 1
    while g.actions > 0:
        card = plays(g, seat)
        if card < 0:
            break
        say(f"{g.names[seat]} plays a {g.cards.name[card]}.")
        g.actions -= 1
        play(g, seat, card)
    for card in g.hand[seat]:
        if g.cards.kind[card] == "money":
            play(g, seat, card)
    say(f"{g.names[seat]} has {g.coins} to spend.")
    while g.buys > 0:
        card = buys(g, seat)
        if card < 0:
            break
        g.buys -= 1
        g.coins -= g.cards.cost[card]
        g.count.bought[card] += 1
        gain(g, seat, card)
    g.coins = g.actions = g.buys = 0
    g.played[seat].move_all(g.discards[seat])
    g.hand[seat].move_all(g.discards[seat])
    draw(g, seat, g.rules.hand_size)
    gone = 0
    for card in range(len(g.cards)):
        gone += g.cards.count[card] > 0 and card not in g.supply
    if LIGHTHOUSE not in g.supply or gone >= g.rules.sold_out:
        finish(g)


def score(g: Harbour, seat: int) -> int:
    return g.points[seat]


game = Game("harbour", "A deck-builder.", state=Harbour, setup=setup, turn=turn, score=score, lasts="days")
