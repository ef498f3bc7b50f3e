"""Positions for a game that has no form of its own. Each built-in game's form is tested with that game."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell import ROOT, means_of
from tables import table

import sim
from sim._input.catalogue import find_game
from sim.games import NAMES

SEATS = '[[seat]]\nname = "Ann"\nscore = 98\n[[seat]]\nname = "Bo"\nscore = 98\n'


@pytest.mark.parametrize(("top", "share"), [("", 6 / 7), ('to_move = "bo"\nround = 7\n', 1 / 7)])
def test_who_is_winning_from_here(folder, top, share):
    # Any roll but a 1 wins, so the mover does with chance (5/6) / (1 - 1/36).
    (folder / "p.toml").write_text(top + SEATS)
    results = sim.run("pig", position="p.toml", games=100_000)
    assert means_of(results)["win_seat1"] == pytest.approx(share, abs=0.005)
    assert results.names == ["Ann", "Bo"]


def test_seats_are_fixed_from_a_position(folder):
    (folder / "p.toml").write_text(SEATS)
    means = means_of(sim.run("pig", position="p.toml", policies=["hold", "random"], games=1000))
    assert means["win_policy1"] == means["win_seat1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SEATS.replace("98", "100", 1), "Ann's score must be 0 to 99"),
        (SEATS.replace("score", "scor", 1), "seat 1: unknown key 'scor'. Did you mean 'score'"),
        (SEATS.replace("98", '"x"', 1), "seat 1: score: 'x' is not allowed"),
        (SEATS.replace("Bo", "ann"), "two seats have one name"),
        ('game = "train"\n' + SEATS, "a position of 'train'"),
        ("round = 1001\n" + SEATS, "ends at max_rounds=1000"),
        ("to_move = 3\n" + SEATS, "from 1 to 2"),
        ("[[seat]]", "the number of seats: players"),
        ("", r"one \[\[seat\]\] table for each player"),
    ],
)
def test_an_inconsistent_position_is_refused(folder, text, message):
    (folder / "p.toml").write_text(text)
    with pytest.raises(sim.InputError, match=f"p.toml: .*{message}"):
        sim.run("pig", position="p.toml")


def test_grids_and_decks_are_read_by_their_fields_names():
    guilds = find_game(str(ROOT / "benchmarks" / "guilds_by_hand.py"))
    hand = [5] + [0] * 9
    g = table(guilds, f"deck = [4]\ndeck_discards = [6, 6]\n[[seat]]\nhand = {hand}\n[[seat]]\ntaken = 3")
    assert (list(g.hand[0]), list(g.taken)) == (hand, [0, 3])
    assert [g.deck.draw() for _ in range(4)] == [4, 6, 6, -1]


EXAMPLES = {"pig": SEATS} | {
    name: next((ROOT / "scenarios" / "positions").glob(f"{name}*.toml")).read_text("utf-8") for name in NAMES[1:]
}
VALUES = ["0", "-1", "3", "99999999999999999999", "1.5", "true", '"x"', "[]", "[1, 1]", "[[1]]", "{}", '["a"]', "nan"]


@given(st.sampled_from(NAMES), st.data())
def test_any_edit_of_a_position_gives_a_table_or_our_error(name, data):
    lines = [line for line in EXAMPLES[name].splitlines() if line.strip() and not line.startswith("#")]
    at = data.draw(st.integers(0, len(lines) - 1))
    edits = st.sampled_from(VALUES).map(lambda value: f"{lines[at].partition('=')[0]}= {value}")
    lines[at] = data.draw(edits | st.text(max_size=5) | st.sampled_from(lines))
    with contextlib.suppress(sim.InputError):
        assert table(find_game(name), "\n".join(lines)).rules.players >= 2


def test_a_seat_that_is_out_has_no_even_share(folder):
    (folder / "p.toml").write_text(SEATS + "[[seat]]\nout = true")
    assert "an even share is 50%" in sim.run("pig", position="p.toml", games=1000).findings[0]
