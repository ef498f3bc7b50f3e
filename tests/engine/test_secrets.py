"""Which hidden fields need `redeal`, and what `verify` finds in one."""

import copy

import pytest
from shell import ROOT

import sim
from sim._engine.python.secrets import unredealt_fields
from sim._input.catalogue import find_game
from sim._input.scenario import open_scenario
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.verify import verify
from sim.kit import Field, Game, Luck, Rule, decision, one_of, pick, require


@decision(sealed=True)
def guesses(g, seat):
    return one_of(3)


def score_guesses(g):
    for seat in range(2):
        g.points[seat] += guesses(g, seat) == g.secret[1 - seat]


def deal(g, luck):
    for seat in range(2):
        g.secret[seat] = pick(luck, 3)


def dealt_at_the_start(g):
    if g.round == 1:
        deal(g, g)
    else:
        score_guesses(g)


def dealt_each_round(g):
    deal(g, g)
    score_guesses(g)


def dealt_by_hidden_luck(g):
    deal(g, g.unseen)
    score_guesses(g)


def sealed_this_round(g):
    for seat in range(2):
        g.secret[seat] = guesses(g, seat)
    g.points[0] += g.secret[0] == g.secret[1]


def sealed_last_round(g):
    g.points[0] += sum(g.secret[:])
    sealed_this_round(g)


def scratch_after_the_question(g):
    guesses(g, 0)
    g.secret[:] = pick(g, 3)
    g.points[0] += max(g.secret)


def copied_from_an_open_die(g):
    g.secret[0] = g.points[1] = pick(g, 3)
    g.points[0] += guesses(g, 0) == g.secret[0]


def game_of(play, **hooks):
    rules = {"players": Rule(2, range=(2, 2)), "rounds": Rule(3, range=(2, 3))}
    hidden = {name: Field(0, "players", hidden=True) for name in ("secret", "other")}
    state = {"points": Field(0, "players"), "unseen": Luck(hidden=True), **hidden}
    return Game("guess", rules=rules, state=state, round=play, lasts="rounds", **hooks)


def exposed(game):
    return unredealt_fields(game, game._full_rules({}))


def redeal(g, seat):
    g.secret[1 - seat] = pick(g, 3)


def forgetful(g, seat):
    g.other[1 - seat] = pick(g, 3)


@pytest.mark.parametrize("play", [dealt_at_the_start, dealt_each_round, sealed_last_round])
def test_a_secret_from_dice_or_an_earlier_turn_needs_redeal(play):
    assert exposed(game_of(play)) == exposed(game_of(play, redeal=forgetful)) == ["secret"]
    assert exposed(game_of(play, redeal=redeal)) == []


@pytest.mark.parametrize(
    "play", [dealt_by_hidden_luck, sealed_this_round, scratch_after_the_question, copied_from_an_open_die]
)
def test_other_hidden_fields_need_none(play):
    assert exposed(game_of(play)) == []


@pytest.mark.parametrize(
    ("source", "secrets"),
    [
        ("train", []),
        ("comploty", ["hands", "attacks_held"]),
        (ROOT / "examples" / "kuhn.py", ["card"]),
        (ROOT / "examples" / "werewolf.py", ["side"]),
    ],
)
def test_each_game_redeals_its_secrets(source, secrets):
    game = copy.copy(find_game(str(source)))
    assert exposed(game) == []
    game.redeal = None
    assert exposed(game) == secrets


@pytest.mark.parametrize("policy", ["search", "learned"])
def test_a_player_that_would_cheat_is_refused_with_what_to_add(policy):
    game = game_of(dealt_each_round)
    with pytest.raises(sim.InputError, match=r"would see the hidden g.secret .* Game\(redeal=redeal\)"):
        sim.run(game, policies=[policy])
    assert sim.run(game, games=1, jit=False)["policies"] == ["random"]


def meddling(g, seat):
    g.points[seat] += 1


def out_of_range(g, seat):
    g.secret[1 - seat] = 3


def in_range(g):
    require(max(g.secret) < 3, "a secret is 0 to 2")


@pytest.mark.parametrize(
    ("hook", "fault"),
    [(meddling, "redeal changed g.points"), (out_of_range, "redeal broke"), (forgetful, "redeal never sets it")],
)
def test_verify_finds_a_faulty_redeal(hook, fault, monkeypatch):
    monkeypatch.setattr("sim._studies.verify.VARIANTS", 0)
    monkeypatch.setattr("sim._studies.verify._PLAIN_LINES", 100)
    scenario = open_scenario(game_of(dealt_each_round, redeal=hook, invariants=in_range), {})
    assert fault in verify(StudyContext(scenario, ExecutionOptions(jit=False)), 0).faults[0].problem
