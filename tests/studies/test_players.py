"""Studies about the players: a varied parameter, a sweep across policies, and the ladder of skill."""

import pytest
from shell import means_of, sim_json, words_of

import sim
from sim._engine.execute.runner import Runner
from sim.kit import Cards, Game, Policy, Rule, chance, decision, one_of, win

FEW = {"games": 2000, "rules": {"goal": 40}}


@pytest.mark.parametrize(
    ("given", "meant", "base"),
    [
        (["hold"], ["hold:at=8"], 20),
        (["hold:at=12", "random"], ["hold:at=8", "random"], 12),
        (["hold:at=12", "hold"], ["hold:at=12", "hold:at=8"], 20),
    ],
)
def test_a_varied_parameter_plays_as_if_it_were_given(given, meant, base):
    swept = sim.sweep("pig", {"Hold.At": [8, base]}, policies=given, **FEW)
    changed, unchanged = (sim.run("pig", policies=each, **FEW) for each in (meant, given))
    assert [means_of(swept, 0), means_of(swept, 1)] == [means_of(changed), means_of(unchanged)]
    assert swept["base"]["varied"] == {"hold.at": base}
    moved = swept["variants"][0]["versus_base"]["length"]["mean"]
    assert moved == pytest.approx(means_of(changed)["length"] - means_of(unchanged)["length"])


def test_a_scenario_varies_a_parameter_and_its_games_replay(folder):
    (folder / "s.toml").write_text('game = "pig"\ngames = 500\ntolerance = 0.05\n[vary]\nhold.at = [3]\ngoal = [40]\n')
    (variant,) = sim.sweep("s.toml")["variants"]
    longest = variant["lengths"]["longest"]
    assert sim_json(*words_of(variant["replay"]), "--index", longest["index"])["length"] == longest["length"]
    sim.check("s.toml", update=True)
    assert sim.check("s.toml").passed


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (lambda: sim.sweep("pig", {"hold.at": [5]}, policies=["random"]), "add --policy hold"),
        (lambda: sim.sweep("pig", {"hold.at": [5]}, policies=["hold:at=1", "hold:at=2"]), "each hold has its own"),
        (lambda: sim.sweep("pig", {"hold.et": [5]}), "parameter"),
        (lambda: sim.sweep("pig", {"hodl.at": [5]}), "policy"),
        (lambda: sim.run("pig", rules={"hold.at": 5}), "--policy hold:at="),
        (lambda: sim.tune("pig", {"hold.at": [5, 6]}), "sim exploit"),
        (lambda: sim.sensitivity("pig", {"hold.at": [5, 6]}), "sim sweep"),
        (lambda: sim.sweep("pig", {"hold.at": [5]}, across=["random"]), "seats other policies"),
        (lambda: sim.sweep("pig", {"goal": [5]}, across=["random"], per_game=True), "does not go with"),
        (lambda: sim.skill("pig", fixed_seats=True), "deals the seats"),
    ],
)
def test_what_cannot_be_played_is_refused(study, message):
    with pytest.raises(sim.InputError, match=message):
        study()


@decision
def bids(g, seat):
    """A question for scripts alone."""


class Mill(Policy):
    cost = Rule(1, range=(0, 9))
    greed = Rule(1, range=(0, 9))

    def bids(self, g):
        return self.greed


def auction(g):
    win(g, 0 if bids(g, 0) > g.cards.cost[0] + g.cards.size[0] else 1)


def test_parameters_live_beside_cells():
    cards = Cards([{"name": "Mill", "cost": 1, "size": 1}])
    game = Game("auction", rules={"players": Rule(2, range=(2, 2))}, cards=cards, policies=[Mill], round=auction)
    swept = sim.sweep(game, {"mill.greed": [2, 3], "mill.size": [0, 1]}, games=2, jit=False)
    assert [means_of(swept, at)["win_seat1"] for at in range(4)] == [1, 0, 1, 1]
    with pytest.raises(sim.InputError, match="both a cell"):
        sim.sweep(game, {"mill.cost": [2]})
    with pytest.raises(sim.InputError, match="needs the legal answers to bids"):
        sim.skill(game)
    every = sim.sweep(game, {"mill.size": [0]}, across="all", games=2, jit=False)
    assert [each["policy"] for each in every["across"]] == ["mill"]


@decision
def plays(g, seat):
    return one_of(3)


class Plain(Policy):
    card = Rule(0, range=(0, 2))

    def plays(self, g):
        return self.card


def duel(g):
    """The first seat wins 70%. The handicap evens that out, but only for one who plays card 0."""
    win(g, 0 if chance(g, 0.5 if g.rules.handicap and plays(g, 0) == 0 else 0.7) else 1)


DUEL = Game("duel", rules={"players": Rule(2, range=(2, 2)), "handicap": Rule(False)}, policies=[Plain], round=duel)


def test_findings_say_for_whom_they_hold(folder):
    kinds, how = ["plain", "plain:card=0", "plain:card=1"], {"games": 200_000}
    found = sim.sweep(DUEL, {"handicap": [True]}, across=kinds, out="out", **how)
    assert [each["policy"] for each in found["across"]] == kinds
    alone = sim.sweep(DUEL, {"handicap": [True]}, policies=kinds[2:], **how)
    assert found["across"][2]["variants"] == alone["variants"]
    assert "--across" in repr(alone)
    assert "--across" not in repr(found)

    def told(words):
        (finding,) = [each for each in sim.load("out").findings if words in each]
        return finding

    for words in ("narrows the gap", "makes the seats even"):
        assert "also holds for plain:card=0. It does not hold for plain:card=1" in told(words)
    assert "does not hold for plain or plain:card=0" in told("changed nothing")
    assert told("Played by plain:card=1: With handicap=false").endswith("holds for all 3 kinds of player.")


def test_a_sweep_across_players_resumes(folder, monkeypatch):
    how = {"vary": {"goal": [20, 30]}, "across": ["hold", "random", "hold:at=5"], "games": 500}
    whole, play, calls = sim.sweep("pig", **how), Runner.play, []

    def stops_at_the_third(*given, **named):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return play(*given, **named)

    monkeypatch.setattr(Runner, "play", stops_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        sim.sweep("pig", out="out", **how)
    assert len(sim.load("out")["across"]) == 2
    assert sim.sweep("pig", out="out", resume=True, **how)["across"] == whole["across"]


def doors(g):
    """With `skill`, whoever alone opens door 2 wins. Otherwise a coin decides."""
    first, second = plays(g, 0) == 2, plays(g, 1) == 2
    win(g, 0 if (first if g.rules.skill and first != second else chance(g, 0.5)) else 1)


def test_the_ladder_tells_skill_from_luck(folder):
    game = Game("doors", rules={"players": Rule(2, range=(2, 2)), "skill": Rule(True)}, policies=[Plain], round=doors)
    how = {"policies": ["learned:effort=1", "plain"], "games": 4000}
    found = sim.skill(game, out="out", **how)
    ladder = found["ladder"]
    assert [step["against"] for step in ladder[1:]] == [step["policy"] for step in ladder[:-1]]
    assert [step["policy"] for step in ladder[:2]] == ["random", "plain"]
    # The best play wins outright when random misses door 2, and half of the rest.
    assert found["against_random"]["win"]["mean"] == pytest.approx(2 / 3 + 1 / 6, abs=0.03)
    assert found["by_effort"][0]["is_better"]
    assert sim.load("out").findings[0].startswith("Skill pays")
    lottery = sim.skill(game, rules={"skill": False}, effort=16, **how)
    assert not any(step["is_better"] for step in lottery["ladder"])
    assert "Skill pays" not in lottery.findings[0]
