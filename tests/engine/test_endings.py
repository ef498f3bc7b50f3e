"""Who wins when players go out."""

import pytest
from shell import means_of

import sim
from sim.kit import Game, Rule, finish, knock_out, roll, win


def turn(g, seat):
    if g.rules.story == "alone":
        if roll(g) == 6:
            win(g, seat)
        else:
            knock_out(g, seat)
    elif seat == 0 and (g.round == 1 or g.rules.story == "all_at_once"):
        knock_out(g, 0)
        if g.rules.story == "all_at_once":
            knock_out(g, 1)
            knock_out(g, 2)
    elif g.rules.story == "by_hand":
        g.out[1] = g.out[2] = True
        finish(g)
    elif g.rules.story == "same_round" or g.round == 2:
        knock_out(g, 1)
        knock_out(g, 2)


STORIES = ("next_round", "same_round", "by_hand", "all_at_once", "alone")
game = Game("storm", rules={"players": Rule(3, range=(1, 3)), "story": Rule(STORIES[0], choices=STORIES)}, turn=turn)
both_ways = pytest.mark.parametrize("jit", [True, False])


@both_ways
@pytest.mark.parametrize("story", STORIES[:4])
def test_only_those_who_went_out_in_the_last_turn_share_the_win(story, jit):
    means = means_of(sim.run(game, rules={"story": story}, games=3, jit=jit))
    expected = [1 / 3] * 3 if story == "all_at_once" else [0, 0.5, 0.5]
    assert [means[f"win_seat{seat}"] for seat in (1, 2, 3)] == expected


@both_ways
def test_a_lone_player_who_goes_out_has_lost(jit):
    means = means_of(sim.run(game, rules={"story": "alone", "players": 1}, games=3000, jit=jit))
    assert (means["win_seat1"], means["unfinished"]) == (pytest.approx(1 / 6, abs=0.025), 0)
