"""Decisions that declare their legal answers, and the player that picks among them at random."""

import pytest

import sim
from sim.kit import (
    Counter,
    Field,
    Game,
    Policy,
    Rule,
    among,
    among_or_none,
    decision,
    finish,
    one_of,
    span,
    yes_no,
)


@decision
def agrees(g, seat):
    return yes_no()


@decision(names=["a", "b", "c"])
def picks(g, seat):
    return one_of(3)


@decision(sealed=True)
def bids(g, seat, most):
    return span(2, most)


@decision
def takes(g, seat):
    return among_or_none(0b10100)


@decision
def plays(g, seat):
    return among([7, 7, 7, 1 + g.secret])


def turn(g, seat):
    g.count.agreed += agrees(g, seat)
    g.count.picked += picks(g, seat)
    g.count.bid += bids(g, seat, 6)
    g.count.taken += takes(g, seat)
    g.count.played += plays(g, seat)
    finish(g)


class Partial(Policy):
    """Answers one decision."""

    bid = Rule(6, "its bid", range=(0, 9))

    def bids(self, g, most):
        return self.bid


def game_of(turn):
    names = ("agreed", "picked", "bid", "taken", "played")
    rules = {"players": Rule(1, "players", range=(1, 1))}
    state = {"secret": Field(0, hidden=True)}
    return Game("asks", rules=rules, state=state, counters={name: Counter(name) for name in names}, turn=turn)


GAME = game_of(turn)


def means(policy, **options):
    found = sim.run(GAME, policies=[policy], **options)["variants"][0]["measures"]
    return {name: found[name]["mean"] for name in GAME.counters}


def test_random_gives_each_distinct_answer_as_often():
    expected = {"agreed": 1 / 2, "picked": 1, "bid": 4, "taken": (-1 + 2 + 4) / 3, "played": (7 + 1) / 2}
    assert means("random", games=100_000) == pytest.approx(expected, abs=0.04)
    assert means("random", games=50) == means("random", games=50, jit=False)


def test_a_script_leaves_the_other_decisions_to_random():
    found = means(Partial, games=200, jit=False)
    assert found["bid"] == 6
    assert 0.3 < found["agreed"] < 0.7


class TooLow(Partial):
    bid = 1


@pytest.mark.parametrize("jit", [True, False])
def test_an_answer_that_is_not_legal_stops_the_run(jit):
    with pytest.raises(sim.InputError, match="answered 1 for Seat 1; the legal answers are 2 to 6"):
        means(TooLow, games=10, jit=jit)


def test_a_decision_without_any_legal_answer_is_a_fault():
    def turn(g, seat):
        bids(g, seat, 1)

    with pytest.raises(sim.InputError, match="bids: there is no legal answer"):
        sim.run(game_of(turn), games=1, jit=False)


def test_a_player_without_a_script_needs_legal_answers():
    @decision
    def muses(g, seat):
        """Only a script can answer this."""

    with pytest.raises(sim.InputError, match="random needs the legal answers to muses"):
        sim.run(game_of(lambda g, seat: muses(g, seat)), games=1)
