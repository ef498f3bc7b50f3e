"""The game's side of `thinking/`: it tells the unscripted players what happens, and plays their trials.

Only a build that seats `search` or `learned` has this code. The capitalised names and the hooks are blanks, as in
`loop.py`. All but `serve` and what it calls runs in plain Python too.
"""

from typing import Any

from sim._engine.kernel.loop import checked_standing, leaders, seats_of, seed_turn, still_in, winners
from sim._engine.kernel.views import mind_of, tell
from sim._engine.thinking.records import (
    APPRAISE,
    GAME_BEGINS,
    GAME_ENDS,
    PLAY,
    ROUND,
    SETUP,
    STOPPED,
    TURN_BEGINS,
    TURN_ENDS,
    Mind,
)
from sim.kit import Table, bit_count

UNCHECKED = True  # see `markers.py`

HAS_TURNS = ENDS_AT_LIMIT = AIMS_AT_SCORE = False
own_setup: Any = None
own_round: Any = None
own_turn: Any = None
own_redeal: Any = None
redeal_piles: Any = None
count_owned: Any = None
score_of: Any = None


def step(g: Table, turn: int) -> None:
    if turn == SETUP:
        own_setup(g)
    elif turn == ROUND:
        own_round(g)
    else:
        own_turn(g, turn - 1)


def told_step(g: Table, turn: int) -> None:
    mind = mind_of(g)
    mind.turn = turn
    tell(g, TURN_BEGINS)
    step(g, turn)
    tell(g, TURN_ENDS)


def told_setup(g: Table) -> None:
    told_step(g, SETUP)


def told_round(g: Table) -> None:
    told_step(g, ROUND)


def told_turn(g: Table, seat: int) -> None:
    told_step(g, seat + 1)


def told_begin(g: Table) -> None:
    mind = mind_of(g)
    for seat in range(g.rules.players):
        mind.entries[seat] = g._seats[seat]._entry
    tell(g, GAME_BEGINS)


def told_end(g: Table, won: int) -> None:
    mind = mind_of(g)
    if mind.learner or mind.census or mind.counts_choices:
        mind.winners, mind.sharing = seats_of(g, won), bit_count(won)
        appraise(g, mind, False)
        reward(g, mind, won)
        tell(g, GAME_ENDS)


def serve(g: Table, request: int) -> None:
    mind = mind_of(g)
    if request == PLAY:
        play_trial(g, mind)
    elif request == APPRAISE:
        appraise(g, mind, False)
    else:
        redeal_piles(g, mind.chooser, g)
        own_redeal(g, mind.chooser)


def play_trial(g: Table, mind: Mind) -> None:
    """The turn in hand, and later ones up to the game's end or the mind's limits."""
    turn, turns, last_in = mind.turn, 0, 0
    last = g.rules.players if HAS_TURNS else ROUND
    while True:
        last_in = still_in(g, last_in)
        step(g, turn)
        if mind.mode == STOPPED or not mind.has_arrived:
            return
        turn = last + 1 if turn == SETUP else turn + 1
        while turn <= last and g.out[turn - 1]:
            turn += 1
        is_over = g.over or (turn > last and g.round >= g.rules._round_limit)
        if is_over or turns >= mind.most_turns or mind.steps >= mind.most_steps:
            break
        if turn > last:
            g.round += 1
            turn = ROUND
        turns += 1
        seed_turn(g, mind.key, turn)
    appraise(g, mind, is_over)
    if is_over:
        reward(g, mind, winners(g, leaders(g), last_in) if g.over or ENDS_AT_LIMIT else 0)


def appraise(g: Table, mind: Mind, has_ended: bool) -> None:
    """A seat's lead is its standing, less what lies halfway between its best rival's and its rivals' mean."""
    count_owned(g)
    players, stakes = g.rules.players, 0.0
    for seat in range(players):
        g._standing[seat] = 0.0 if g.out[seat] else float(checked_standing(g, seat))
        stakes = max(stakes, abs(g._standing[seat]))
    for seat in range(players):
        best, together, rivals = -stakes, 0.0, 0
        for other in range(players):
            is_rival = (g._side(other) != g._side(seat)) & (not g.out[other])
            best = max(best, g._standing[other] if is_rival else best)
            together += g._standing[other] * is_rival
            rivals += is_rival
        own = -stakes - 1 if g.out[seat] else g._standing[seat]
        mind.leads[seat] = own - (best + together / rivals) / 2 if rivals else own
        if AIMS_AT_SCORE:
            mind.rewards[seat] = score_of(g, seat)
    mind.stakes, mind.has_ended = stakes + 1, has_ended


def reward(g: Table, mind: Mind, won: int) -> None:
    if not AIMS_AT_SCORE:
        for seat in range(g.rules.players):
            mind.rewards[seat] = (won >> g._side(seat) & 1) / max(1, bit_count(won))
