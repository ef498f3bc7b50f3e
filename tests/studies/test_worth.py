"""`worth`, against games whose figures can be worked out exactly."""

import functools

import pytest
from shell import ROOT

import sim
from sim._engine.execute.runner import Runner
from sim.kit import Cards, Field, Game, Pile, Policy, Rule, among, decision, lose, one_of, roll, win

SUMMIT = ROOT / "examples" / "summit.py"
ROUTES = {"path": (1, 1), "ridge": (2, 4 / 6), "wall": (4, 3 / 6)}  # steps, and their chance


def summit_wins(barred):
    """Of the policy `careful`, which takes another route at random where it wants the barred one."""

    @functools.cache
    def wins(step, days):
        if step >= 9 or days == 0:
            return float(step >= 9)
        wanted = next((route for route in ("path", "ridge") if step + days * ROUTES[route][0] >= 9), "wall")
        routes = [route for route in ROUTES if route != barred] if wanted == barred else [wanted]
        return sum(
            chance * wins(step + steps, days - 1) + (1 - chance - (route == "wall") / 6) * wins(step, days - 1)
            for route in routes
            for steps, chance in [ROUTES[route]]
        ) / len(routes)

    return wins(0, 6)


def close_to(figure, exact):
    return abs(figure["mean"] - exact) <= 0.75 * (figure["high"] - figure["low"]) < 0.06


def test_worth_is_what_the_exact_solution_loses():
    found = sim.worth(SUMMIT, games=40_000)
    assert [each["option"] for each in found.options][-1] == "ridge"
    for each in found.options:
        assert close_to(each["worth"], summit_wins(None) - summit_wins(each["option"]))
    assert sum(each["taken"]["mean"] for each in found.options) == pytest.approx(1)
    # It takes the path only once that is sure to get there.
    assert [each["win_when_taken"]["mean"] for each in found.options if each["option"] == "path"] == [1]


def test_counts_are_the_same_whatever_the_threads_and_after_a_resume(folder, monkeypatch):
    whole = sim.worth(SUMMIT, games=3000, jobs=1)
    drive, calls = Runner._drive, iter(range(3))

    def cut(runner, *arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return drive(runner, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_drive", cut)
        with pytest.raises(KeyboardInterrupt):
            sim.worth(SUMMIT, games=3000, jobs=3, out="out")
    resumed = sim.worth(SUMMIT, games=3000, jobs=3, out="out", resume=True)
    assert (resumed.options, resumed.pairs) == (whole.options, whole.pairs)
    assert sim.load("out").findings == whole.findings


@decision(names=["bow", "arrow", "club", "hat"])
def takes(g, seat):
    return one_of(4)


def arm(g, seat):
    g.held[seat] |= 1 << takes(g, seat)
    if g.round == 3:
        g.power[seat] = 2 * (g.held[seat] & 3 == 3) + (g.held[seat] >> 2 & 1) + roll(g)


class InOrder(Policy):
    def takes(self, g):
        return g.round - 1


ARMS = Game(
    "arms",
    rules={"players": Rule(2, range=(2, 2)), "rounds": Rule(3, range=(3, 3))},
    state={"held": Field(0, "players"), "power": Field(0, "players")},
    policies=[InOrder],
    turn=arm,
    standing=lambda g, seat: g.power[seat],
    lasts="rounds",
)


def test_one_player_alone_is_barred_and_a_pair_is_named():
    found = sim.worth(ARMS, games=20_000)
    # A die that is 1 behind wins 10 of 36 and ties 5; one that is 2 behind wins 6 and ties 4.
    exact = {"bow": 10 / 36, "arrow": 10 / 36, "club": 5.5 / 36, "hat": 0}
    assert all(close_to(each["worth"], exact[each["option"]]) for each in found.options)
    assert {each["option"]: each["taken"]["mean"] for each in found.options}["club"] == pytest.approx(1 / 3)
    assert [set(pair["options"]) for pair in found.pairs if pair["verdict"] == "helps"] == [{"bow", "arrow"}]
    assert [each["option"] for each in sim.worth(ARMS, only=["Club"], games=200).options] == ["club"]
    with pytest.raises(sim.InputError, match="sword"):
        sim.worth(ARMS, only=["sword"])


@decision(names=["dust", "silver", "gold"])
def pockets(g, seat):
    return among([metal for metal in range(3) if metal != g.missing])


def dig(g, seat):
    g.missing = roll(g, 3) - 1
    g.purse[seat] += (0, 1, 3)[pockets(g, seat)]


class Richest(Policy):
    def pockets(self, g):
        return 1 if g.missing == 2 else 2


def test_two_options_that_are_often_the_whole_offer_are_no_pair():
    game = Game(
        "mine",
        rules={"players": Rule(1, range=(1, 1)), "rounds": Rule(3, range=(3, 3))},
        state={"missing": Field(0), "purse": Field(0, "players")},
        policies=[Richest],
        turn=dig,
        score=lambda g, seat: g.purse[seat],
        aim="score",
        lasts="rounds",
    )
    found = sim.worth(game, games=8000)
    assert [each["option"] for each in found.options if each["verdict"] == "helps"] == ["gold", "silver"]
    assert found.pairs == []  # their points simply add up


def test_a_dealt_card_is_swapped_for_the_most_common():
    cards = Cards([{"name": "Blank", "count": 5}, {"name": "Prize", "count": 3}, {"name": "Dud", "count": 2}])
    game = Game(
        "raffle",
        rules={"players": Rule(1, range=(1, 1))},
        cards=cards,
        state={"deck": Pile(cards, seen_by="nobody")},
        turn=lambda g, seat: win(g, seat) if g.deck.draw() == 1 else lose(g),
    )
    swaps = {each["card"]: each for each in sim.worth(game, games=1200, jit=False).swaps}
    assert swaps["Prize"]["changes"] == {"prize.count": 0, "blank.count": 8}
    assert close_to(swaps["Prize"]["worth"], 0.3)
    assert (swaps["Blank"]["swapped_for"], swaps["Dud"]["moved"]) == ("Prize", [])
    assert close_to(swaps["Blank"]["worth"], -0.5)


def test_a_game_with_nothing_to_weigh_is_refused():
    game = Game("lot", rules={"players": Rule(2, range=(2, 2))}, round=lambda g: win(g, 0))
    with pytest.raises(sim.InputError, match="no cards and no named options"):
        sim.worth(game)
