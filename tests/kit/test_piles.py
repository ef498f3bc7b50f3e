"""Piles: their moves, who may see them, and what a player who looks ahead is dealt."""

import random
import re
from collections import Counter

import pytest
from shell import ROOT, measures_of, sim_command
from tables import answer, table

import sim
from sim._engine.compile.build import Build
from sim._engine.compile.piles import redeal_piles
from sim._engine.compile.stocks import counted_by, require_stocks, stocks
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute.training.inputs import table_fields
from sim._engine.python.tables import start_table
from sim._input.catalogue import find_game
from sim.kit import Cards, Game, Pile, Rule
from sim.kit._policy import Learned, Random

HARBOUR = find_game(str(ROOT / "examples" / "harbour.py"))
GUILDS = find_game(str(ROOT / "examples" / "guilds.py"))
PENNY, HUT, MILL, DIVER, CROWN = (HARBOUR.cards[name] for name in ("Penny", "Hut", "Mill", "Diver", "Crown"))


def game_of(cards=None, **piles):
    return Game("piles", rules={"players": Rule(3, range=(2, 3))}, state=piles, cards=cards, round=lambda g: None)


def hands(cards=(), **more):
    return Pile(cards, per_player=True, seen_by="owner", **more)


def face_down(cards=(), **more):
    return Pile(cards, seen_by="nobody", **more)


@pytest.mark.parametrize("kinds", [4, 70])
def test_any_moves_leave_what_they_leave_in_lists(kinds):
    lot = random.Random(kinds)
    g = table(game_of(stock=Pile([kinds - 1]), row=Pile(per_player=True)))
    lists = [[], [], []]
    for _ in range(1500):
        one, other = lot.sample(range(3), 2)
        pile, listed, move = g.row[one], lists[one], lot.randrange(9)
        if move < 3 and sum(map(len, lists)) < 30:
            card = lot.choice([0, 1, 2, kinds - 1])
            pile.add(card, move)
            listed += [card] * move
        elif move == 3:
            pile.move_all(g.row[other])
            lists[other] += listed
            listed.clear()
        elif move == 4 and listed:
            assert pile.top() == pile.draw() == listed.pop()
        elif move == 5 and len(listed) > 1:
            pile.deal(g.row[other], 2)
            lists[other] += [listed.pop(), listed.pop()]
        elif listed:
            card = lot.choice(listed)
            pile.move(card, g.row[other])
            lists[other].append(listed.pop(len(listed) - 1 - listed[::-1].index(card)))
        assert [list(each) for each in g.row] == lists
        assert [pile.count(card) for card in range(kinds)] == [listed.count(card) for card in range(kinds)]
        legal = sim.kit.among(pile)
        assert {*sim.kit.members(legal.bits), *legal.items} == set(listed)


def test_a_face_down_pile_is_shuffled_and_keeps_what_is_put_on_top():
    g = table(game_of(deck=face_down([0, 1, 2]), row=Pile()))
    orders = Counter()
    for _ in range(600):
        g.deck.add(0)
        assert g.deck.draw() == 0
        first = g.deck.top(0)
        g.deck.move_all(g.row)
        assert g.row.top() == first
        orders[tuple(g.row)] += 1
        g.row.move_all(g.deck)
        g.deck.shuffle()
    assert len(orders) == 6
    assert min(orders.values()) > 65


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda g: g.hand[1].move(MILL, g.scrapped), r"g.hand\[1\], card Mill: the card is not in the pile"),
        (lambda g: g.hand[0].draw(), r"g.hand\[0\]: the pile is empty"),
        (lambda g: g.deck[0].deal(g.hand[0], 11), r"g.deck\[0\]: the pile is empty"),
        (lambda g: g.hand[0].add(MILL, 201), r"g.hand\[0\]: the pile is full; give the Pile more room="),
        (lambda g: g.scrapped.add(-1), "card -1: the game has no such card"),
        (lambda g: g.supply.shuffle(), 'only a pile that is seen_by="nobody"'),
        (lambda g: g.deck[0].top(), r"top\(seat\)"),
        (lambda g: g.deck[0][0], "is face down"),
        (lambda g: g.supply.move_all(g.supply), "that same pile"),
        (lambda g: g.hand.draw(), r"write g.hand\[seat\].draw"),
    ],
)
def test_a_move_that_cannot_be_made_names_the_pile(act, message):
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        act(table(HARBOUR))


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Pile("players"), "per_player=True"),
        (lambda: Pile(seen_by="owner"), "needs per_player=True"),
        (lambda: Pile(seen_by="noone"), '"all", "owner" or "nobody"'),
        (lambda: Pile({1: 10**12}), "at most 20,000"),
        (lambda: game_of(deck=Pile()), "piles need"),
        (lambda: game_of(deck=Pile([-1])), "the pile deck: -1 is no card"),
        (lambda: game_of(HARBOUR.cards, deck=Pile(["Mil"])), "Mill"),
        (lambda: game_of(HARBOUR.cards, deck=Pile("kind")), "must hold whole numbers"),
        (lambda: game_of(deck=Pile(Cards([{"name": "Mill"}]))), r"Game\(cards="),
        (lambda: game_of(deck=face_down([1]), hand=hands(mixed_with="dek")), "deck"),
        (lambda: table(game_of(deck=Pile([1, 1], room=1))), "would start with 2 cards, but has room for 1"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, message):
    with pytest.raises(sim.InputError, match=message):
        declare()


def test_a_position_lists_piles_by_name_and_takes_their_cards_from_the_others():
    g = table(HARBOUR, '[[seat]]\nhand = ["mill", "Penny", "Hut"]\n[[seat]]\ndeck = {Crown = 2, Penny = 8}')
    assert list(g.hand[0]) == [MILL, PENNY, HUT]
    assert (repr(g.deck[0]), repr(g.deck[1])) == ("6 × Penny, 2 × Hut", "8 × Penny, 2 × Crown")
    assert [g.supply.count(card) for card in (PENNY, HUT, MILL, CROWN)] == [29, 8, 7, 18]
    with pytest.raises(sim.InputError, match=r"seat 2: hand: .*Mill"):
        table(HARBOUR, '[[seat]]\n[[seat]]\nhand = ["Mil"]')


def test_the_copies_in_a_pile_are_rules_that_change_no_code():
    def game_with(copies):
        cards = Cards([{"name": "Mill", "count": copies, "start": 1}, {"name": "Hut", "count": 1, "start": 2}])
        return game_of(cards, supply=Pile(cards), hand=hands("start"))

    def start(**cells):
        game = game_with(2)
        config = VariantConfig(game._full_rules({f"mill.{key}": n for key, n in cells.items()}), (PolicySpec(Random),))
        g = start_table(Build(game), config)
        return list(g.supply), list(g.hand[2])

    assert Build(game_with(2)).program.fingerprint == Build(game_with(900)).program.fingerprint
    assert start() == ([0, 0, 1], [0, 1, 1])
    assert start(count=0, start=2) == ([1], [0, 0, 1, 1])
    with pytest.raises(sim.InputError, match="would start with 10,001 cards, but has room for 1,000"):
        start(count=10_000)


def test_a_turn_of_the_deck_builder():
    g = table(HARBOUR, '[[seat]]\nhand = ["Diver", "Penny", "Hut"]\ndeck = ["Crown"]\n[[seat]]')
    answer(g, plays=lambda seat: DIVER if DIVER in g.hand[0] else -1, keeps=True, buys=MILL)
    HARBOUR.turn(g, 0)
    assert Counter(g.hand[0]) == Counter([DIVER, PENNY, HUT, CROWN, MILL])
    assert (len(g.deck[0]), len(g.discards[0]), g.supply.count(MILL)) == (0, 0, 7)


PEEK = """\
from sim.kit import *
@decision
def guess(g, seat):
    return among(g.hand[seat])
def setup(g):
    for seat in range(2):
        g.deck.deal(g.hand[seat], 3)
def turn(g, seat):
    g.hand[seat].move(guess(g, seat), g.row)
    for card in g.hand[seat]:
        g.hand[seat].move(card, g.row)
        g.count.total += card + g.deck.top(seat) + g.row[0] + (card in g.row) + max(g.row)
    {last}
class Cheat(Policy):
    rival = Rule(0, range=(0, 1))
    def guess(self, g):
        mine = g.hand[self.seat]
        return mine[int({look}) % len(mine)]
game = Game("peek", rules={{"players": Rule(2, range=(2, 2)), "days": Rule(1, range=(1, 1))}}, lasts="days", turn=turn,
            setup=setup, policies=[Cheat], counters={{"total": "all"}},
            state={{"deck": Pile(range(70), seen_by="nobody"), "row": Pile(),
                   "hand": Pile(per_player=True, seen_by="owner")}})
"""


def peek(folder, look="0", last="pass"):
    (folder / "peek.py").write_text(PEEK.format(look=look, last=last))
    return "peek.py"


@pytest.mark.parametrize(
    ("look", "message", "jit"),
    [
        ("3 in g.deck", "looks into g.deck, which is face down", True),
        ("g.row.draw()", "uses draw on g.row, but may only look", False),
        *((f"g.hand[1]{way}", "only its owner may", False) for way in (".count(3)", "[0]", ".top()")),
        ("g.deck.top(0)", "looks into g.deck, which is face down", False),
        ("g.hand[1]._cards[0]", "may only look", False),
    ],
)
def test_a_policy_is_kept_from_what_it_cannot_see(folder, look, message, jit):
    with pytest.raises(sim.InputError, match=f"line 18: the policy Cheat .*{message}"):
        sim.run(peek(folder, look), games=1, jit=jit)


def test_a_policy_sees_its_own_hand_open_piles_and_all_sizes(folder):
    game = peek(folder, "sum(g.hand[self.seat ^ self.rival]) + mine.top() + mine.count(3) + (5 in g.row) + len(g.deck)")
    assert sim.run(game, games=30).variants == sim.run(game, games=30, jit=False).variants
    with pytest.raises(sim.InputError, match=r"the policy Cheat looks into g.hand\[1\], which only its owner may"):
        sim.run(game, policies=["cheat:rival=1"], games=1)


def test_verify_finds_a_card_that_vanishes(folder):
    printed = sim_command("verify", peek(folder, last="g.row.add(69); g.row.remove(g.row[0])"), code=1)
    assert re.search(r"in round 1, \d+ vanished and 69 appeared", " ".join((printed.stdout + printed.stderr).split()))


def dealt_anew(game, g, seat, look, times=300):
    redeal, seen = redeal_piles(game), Counter()
    for _ in range(times):
        redeal(g, seat, g)
        seen[look()] += 1
    return seen


def test_hands_from_one_deck_are_mixed_with_it_and_with_each_other():
    game = game_of(deck=face_down(range(5)), hand=hands(), aside=face_down(mixed_with="deck"))
    g = table(game, "aside = [3]\n[[seat]]\nhand = [0]\n[[seat]]\nhand = [1]\n[[seat]]\nhand = [2]")
    start, redeal, seen = g._memory.words.copy(), redeal_piles(game), Counter()
    for luck in range(1200):
        g._memory.words[:] = start
        g._luck = luck
        redeal(g, 1, g)
        seen[tuple(card for pile in (*g.hand, g.aside, g.deck) for card in pile)] += 1
        assert all(pile.count(card) == 1 for pile in (*g.hand, g.aside, g.deck) for card in pile)
    assert len(seen) == 24
    assert {cards[1] for cards in seen} == {1}
    assert min(seen.values()) > 28


def test_in_a_deck_builder_a_hand_is_mixed_only_with_its_own_deck():
    g = table(HARBOUR, '[[seat]]\nhand = ["Mill"]\n[[seat]]\nhand = ["Diver"]\ndeck = ["Crown"]')
    top = g.deck[0].top(0)
    seen = dealt_anew(HARBOUR, g, 0, lambda: (*g.hand[0], g.deck[0].top(0), *g.hand[1], *g.deck[1]))
    assert set(seen) == {(MILL, top, DIVER, CROWN), (MILL, top, CROWN, DIVER)}
    assert set(dealt_anew(HARBOUR, g, 1, lambda: g.deck[0].top(0))) == {MILL, PENNY, HUT}


def test_who_knows_what_follows_from_the_declarations():
    own, market = Pile([1], per_player=True, seen_by="nobody"), face_down([2])
    builder = {"deck": own, "hand": hands(), "market": market}
    assert stocks(builder) == {"deck": "deck", "hand": "deck", "market": "market"}
    assert counted_by(builder) == {"deck": "owner", "hand": "owner", "market": "all"}
    assert counted_by({"deck": market, "hand": hands()}) == {"deck": "nobody", "hand": "owner"}
    with pytest.raises(sim.InputError, match=r'the pile hand cannot be told from\. Give it mixed_with="one"'):
        require_stocks({"one": market, "other": face_down([3]), "hand": hands()})


def test_the_net_reads_counts_and_sizes_and_never_an_order():
    def read(game):
        fields = table_fields(Build(game, [Learned]))
        return {name: field.slot.hidden for name, field in fields if name.startswith(("deck", "hand"))}

    assert read(GUILDS) == {"deck.size": False, "hand.size": False, "hand.counts": True}
    assert read(HARBOUR) == read(GUILDS) | {"deck.counts": True}


GUESSING = """\
from sim.kit import *
@decision(sealed=True)
def gives_back(g, seat):
    return among(g.hand[seat])
@decision(sealed=True)
def foresees(g, seat):
    return one_of(6)
@decision
def own(g, seat):
    return one_of(6)
@decision
def other(g, seat):
    return one_of(6)
def round(g):
    for seat in range(2):
        g.deck.deal(g.hand[seat], 2)
    given = gives_back(g, 0), gives_back(g, 1)
    note(g, 1, 3, foresees(g, 1) == given[0])
    for seat in range(2):
        g.hand[seat].move(given[seat], g.deck)
    g.deck.shuffle()
    g.deck.add(g.deck.draw())
def note(g, seat, what, is_right):
    g.count.hits[what] += is_right
    g.points[seat] += is_right
def turn(g, seat):
    note(g, seat, 0, own(g, seat) in g.hand[seat])
    if seat == 0:
        note(g, seat, 1, other(g, seat) in g.hand[1])
    else:
        note(g, seat, 2, other(g, seat) == g.deck.draw())
game = Game("guessing", rules={"players": Rule(2, range=(2, 2)), "days": Rule(1, range=(1, 1))}, lasts="days",
            turn=turn, round=round, score=lambda g, seat: g.points[seat], aim="score",
            counters={"hits": Counter("right guesses", by=["own", "rival", "deck", "sealed"])},
            state={"deck": Pile(range(6), seen_by="nobody"), "hand": Pile(per_player=True, seen_by="owner"),
                   "points": Field(0, "players")})
"""


def test_a_player_who_looks_ahead_knows_their_own_hand_alone(folder):
    """Of six cards, each player keeps one of two. Knowing those two, a guess at another is right one time in four."""
    (folder / "guessing.py").write_text(GUESSING)
    results = sim.run("guessing.py", policies=["search:effort=100", "learned:effort=5"], games=1500, jobs=1)
    measures = measures_of(results)
    assert measures["hits_own"]["mean"] > 1.9
    for secret in ("rival", "deck", "sealed"):
        assert 0.14 < measures[f"hits_{secret}"]["mean"] < 0.4


def test_learned_chooses_alike_in_a_deck_builder_and_in_its_replay():
    """The net reads a count of each seat's cards that only compiled play keeps from one question to the next."""
    policies = ["learned:effort=1", str(ROOT / "examples" / "harbour_money.py")]
    notes = sim.run(ROOT / "examples" / "harbour.py", policies=policies, games=1)["notes"]
    assert not [note for note in notes if "may be wrong" in note]
