"""`search` and `learned`: they find what can be known, never what cannot, and favour no seat."""

import numpy as np
import pytest

import sim
from sim._engine.compile.native import cache
from sim._engine.kernel.questions import is_forced, list_options
from sim._engine.thinking.direct import ladder_place
from sim._engine.thinking.numbers import exp
from sim.kit import (
    Deck,
    Field,
    Game,
    Luck,
    Rule,
    among,
    decision,
    finish,
    one_of,
    pick,
    shuffle,
    span,
    win,
    yes_no,
)
from sim.kit._policy import Learned, Random, Search

THINKERS = ["search:effort=60", "learned:effort=10"]
ALL = [Random, Search, Learned]  # so that each game is compiled once
SECRETS = ("die", "deck", "field", "read_early", "dealt_now", "sealed", "sealed_field", "sealed_open", "luck", "role")


def measures(game, *policies, **options):
    found = sim.run(game, policies=policies, fixed_seats=True, **options)["variants"][0]["measures"]
    return {name: figure["mean"] for name, figure in found.items()}


@decision(sealed=True)
def hides(g, seat):
    return one_of(4)


@decision
def guesses(g, seat):
    return one_of(4)


@decision(sealed=True)
def guesses_sealed(g, seat):
    return one_of(4)


def deal(g):
    if g.rules.secret == "field" or g.rules.secret == "read_early":
        g.kept = pick(g, 4)
    if g.rules.secret == "role":
        g.role[pick(g, 4)] = 1


def redeal(g, seat):
    if g.rules.secret == "role":
        if not g.role[seat]:
            g.role[:] = 0
            g.role[(seat + 1 + pick(g, 4)) % 5] = 1
    else:
        g.kept = pick(g, 4)


def is_found(g):
    secret = g.rules.secret
    if secret == "shown":
        g.shown = pick(g, 4)
        return guesses(g, 4) == g.shown
    if secret == "die":
        return guesses(g, 4) == pick(g, 4)
    if secret == "deck":
        return guesses(g, 4) == g.deck.draw()
    if secret == "read_early":
        return g.kept == guesses(g, 4)
    if secret == "sealed":
        return hides(g, 0) == guesses(g, 4)
    if secret == "sealed_open":
        g.shown = hides(g, 0)
        return guesses_sealed(g, 4) == g.shown
    if secret == "luck":
        return pick(g.cup, 4) == guesses(g, 4)
    if secret == "role":
        return g.role[guesses(g, 4)] == 1
    if secret == "sealed_field":
        g.kept = hides(g, 0)
    if secret == "dealt_now":
        g.kept = pick(g, 4)
    return guesses(g, 4) == g.kept


def guess(g):
    win(g, 4 if is_found(g) else 0)


GUESS = Game(
    "guess",
    rules={
        "players": Rule(5, "seats", range=(5, 5)),
        "secret": Rule("shown", "where it is", choices=("shown", *SECRETS)),
    },
    state={
        "shown": Field(0),
        "kept": Field(0, hidden=True),
        "role": Field(0, "players", hidden=True),
        "deck": Deck(range(4)),
        "cup": Luck(hidden=True),
    },
    policies=ALL,
    setup=deal,
    round=guess,
    redeal=redeal,
)


@pytest.mark.parametrize("player", THINKERS)
def test_they_find_what_lies_open(player):
    assert measures(GUESS, *["random"] * 4, player, games=500)["win_seat5"] > 0.99


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("player", THINKERS)
def test_they_guess_a_secret_no_better_than_chance(player, secret):
    found = measures(GUESS, *["random"] * 4, player, games=3000, rules={"secret": secret})
    assert found["win_seat5"] == pytest.approx(1 / 4, abs=0.03)


@decision
def takes(g, seat):
    return among([count for count in (1, 2, 3) if count <= g.left])


@decision
def pulls(g, seat):
    return span(-1, 1)


def nim_or_tug(g, seat):
    """The lists and slices are there because trials treat them specially."""
    steps = [0, 1]
    shuffle(g, steps)
    g.trail[:] = g.trail[:] + 1
    if g.rules.tug:
        g.rope += pulls(g, seat)
        if g.round == 3 and seat == 1:
            win(g, 0 if g.rope + steps[0] > 0 else 1)
    else:
        g.left -= takes(g, seat)
        if g.left == 0:
            win(g, seat)


def duel(tug):
    rules = {"players": Rule(2, "seats", range=(2, 2)), "tug": Rule(tug, "a tug of war, or Nim")}
    state = {"left": Field(10), "rope": Field(0), "trail": Field(0, 3)}
    return Game("duel", rules=rules, state=state, policies=ALL, turn=nim_or_tug)


@pytest.mark.parametrize("player", ["search:effort=1500", "learned:effort=10"])
def test_they_win_a_won_game_of_nim_against_themselves(player):
    """Who takes the last of 10 wins: the first player, by leaving 8 and then 4."""
    assert measures(duel(False), player, games=100)["win_seat1"] > 0.97


@pytest.mark.parametrize("seat", [0, 1])
def test_learned_tells_the_seats_apart_where_the_table_does_not(seat):
    """A player that pulled one way from both seats would hardly ever win from one of them."""
    policies = ["random", "random"]
    policies[seat] = "learned:effort=10"
    assert measures(duel(True), *policies, games=4000)[f"win_seat{seat + 1}"] > 0.75


@pytest.mark.parametrize("player", THINKERS)
@pytest.mark.parametrize(("game", "rules"), [(duel(True), {}), (GUESS, {"secret": "sealed_field"})])
def test_threads_and_plain_python_play_the_same_games(player, game, rules):
    ways = [{"jobs": 1}, {"jobs": 3}, {"jit": False}]
    first, *others = (measures(game, player, games=60, rules=rules, **way) for way in ways)
    assert others == [first, first]


def test_one_seed_trains_one_player_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(cache, "read", lambda path, read=cache.read: None if "player" in path.name else read(path))
    found = [measures(CHICKEN, "learned:effort=3", games=2000, jobs=jobs) for jobs in (1, 2)]
    assert found[0] == found[1]
    assert found[0] != measures(CHICKEN, "learned:effort=3,seed=1", games=2000)


@decision(sealed=True)
def dares(g, seat):
    return yes_no()


def chicken(g):
    first, second = int(dares(g, 0)), int(dares(g, 1))
    g.points[0], g.points[1] = PAYS[first][second], PAYS[second][first]
    g.count.dared += first + second
    finish(g)


PAYS = ((0, -1), (1, -4))
CHICKEN = Game(
    "chicken",
    rules={"players": Rule(2, "seats", range=(2, 2))},
    state={"points": Field(0, "players")},
    counters={"dared": "players who dared"},
    policies=ALL,
    round=chicken,
    score=lambda g, seat: g.points[seat],
    aim="score",
)


def test_learned_mixes_its_answers_and_does_not_split_alike_seats_into_roles():
    """One seat always daring is stable too, but says nothing of the game. Alike players dare 1 time in 4."""
    found = measures(CHICKEN, "learned:effort=30", games=100_000)
    assert found["score_seat1"] == pytest.approx(found["score_seat2"], abs=0.02)
    assert found["dared"] / 2 == pytest.approx(1 / 4, abs=0.04)


@decision
def claims(g, seat):
    return one_of(16)


def claim(g, seat):
    if g.round == 1:
        g.flags[seat, claims(g, seat)] = 1
    elif seat == 1:
        win(g, 0 if g.flags[0, 11] else 1)


def test_learned_tells_the_places_of_a_board_apart_where_that_wins():
    rules = {"players": Rule(2, "seats", range=(2, 2))}
    flags = Game("flags", state={"flags": Field(0, "players", 16)}, rules=rules, turn=claim)
    assert measures(flags, "learned:effort=10", "random", games=1000)["win_seat1"] > 0.95


def test_copies_of_one_card_are_no_choice():
    assert [is_forced(among(cards)) for cards in ([3], [3, 3, 3], [3, 3, 4], [])] == [True, True, False, False]


def test_a_wide_span_is_thinned_to_the_amounts_that_the_net_has_rows_for():
    mind = type("Mind", (), {"options": [0] * 100})()
    list_options(mind, span(10, 110))
    assert mind.options[: mind.count] == [10, 11, 12, 13, 14, 16, 18, 22, 26, 34, 42, 58, 74, 106, 110]
    assert [ladder_place(amount - 10) for amount in mind.options[: mind.count - 1]] == list(range(mind.count - 1))


def test_the_portable_exponential_is_close():
    points = np.linspace(-8, 8, 33)
    assert [exp(x) for x in points] == pytest.approx(np.exp(points), rel=1e-3)
