"""One game from its start to its result. The same functions run compiled and as plain Python.

A *side* wins or loses as one: a seat, a team, or everyone in a co-operative game.
The capitalised names and the hooks are blanks, which `build.py` fills in for each game.
"""

from typing import Any

from sim._engine.errors import NOT_A_NUMBER, ArithmeticFault
from sim._engine.kernel.details import curve_point
from sim._engine.kernel.markers import never_inlined
from sim._engine.kernel.records import Cube, Vector
from sim._engine.kernel.views import reset
from sim._errors import BrokenRule
from sim.kit import Table, bit_count, pick
from sim.kit._luck import STEP, advance, mix, wrap

UNCHECKED = True  # see `markers.py`

HAS_ROUNDS = HAS_TURNS = HAS_KNOCK_OUTS = HAS_TRACKS = ENDS_AT_LIMIT = False
setup: Any = None
play_round: Any = None
play_turn: Any = None
standing: Any = None
seed_streams: Any = None
track_seat: Any = None
watch: Any = None
begin_game: Any = None
end_game: Any = None

# What `watch` is told in a replay; compiled play has no watcher.
ROUND_BEGINS, TURN_ENDED = 0, 1

# Odd constants with no pattern, so that no stream runs into another.
TURN_STRIDE = wrap(0xD1342543DE82EF95)
STREAM_STRIDE = wrap(0xDA942042E4DD58B5)
SEAT_STRIDE = wrap(0xF1357AEA2E62A9C5)
TURNS_A_ROUND = 32

SET_BACK = "g.round was set back, so the game has outrun its limit of rounds. Keep your own count in a Field."


def game_key(seed: int, index: int) -> int:
    """All the luck of game `index`. The seed enters twice, so no seed's games are another's, shifted."""
    return mix(mix(advance(mix(seed), index, STEP)) ^ seed)


def seed_turn(g: Table, key: int, turn: int) -> None:
    """Each turn starts its streams afresh, so variants that drew more or less before it are in step again."""
    seed_streams(g, advance(key, g.round * TURNS_A_ROUND + turn, TURN_STRIDE))


def seed_seats(g: Table, key: int) -> None:
    luck = advance(key, g.round * TURNS_A_ROUND, TURN_STRIDE)
    for seat in range(g.rules.players):
        g._seats[seat]._luck = advance(luck, seat + 1, SEAT_STRIDE)


def deal_seats(g: Table, start: Table) -> None:
    """Seat the line-up in a random order, so that no policy has a better seat or a fixed neighbour."""
    for seat in range(1, g.rules.players):
        other = pick(g, seat + 1)
        if other != seat:
            reset(g._seats[seat], g._seats[other])
            reset(g._seats[other], start._seats[seat])
    for seat in range(g.rules.players):
        g._seats[seat].seat = seat


def checked_standing(g: Table, seat: int) -> Any:
    value = standing(g, seat)
    if value != value or value.imag:
        raise ArithmeticFault(NOT_A_NUMBER)
    return value


def leaders(g: Table) -> int:
    """The sides with the best standing, as bits. One who is out stands below all others."""
    best = checked_standing(g, 0)
    bits = 0 if g.out[0] else 1 << g._side(0)
    for seat in range(1, g.rules.players):
        if not g.out[seat]:
            value = checked_standing(g, seat)
            best = best if bits else value
            # Who leads is a matter of luck, so a branch here would often be mispredicted.
            bits = bits * (value <= best) | (value >= best) << g._side(seat)
            best = max(best, value)
    return bits


def still_in(g: Table, before: int) -> int:
    """The sides that are in the game, as bits; with none left, those that were `before`."""
    bits = 0
    if HAS_KNOCK_OUTS:
        for seat in range(g.rules.players):
            bits |= (not g.out[seat]) << g._side(seat)
    return bits or before


def winners(g: Table, best: int, last_in: int) -> int:
    """The sides that won a game that is over, as bits. Rivals who went out last, in one turn, share it."""
    bits = 0
    for seat in range(g.rules.players):
        bits |= g._won[seat] << g._side(seat)
    return bits if bits or g._lost else best or last_in * g._has_rivals()


def seats_of(g: Table, sides: int) -> int:
    bits = 0
    for seat in range(g.rules.players):
        bits |= (sides >> g._side(seat) & 1) << seat
    return bits


@never_inlined
def track(g: Table, rounds: int, tracked: Cube) -> None:
    if curve_point(rounds) >= 0:
        for seat in range(g.rules.players):
            track_seat(g, seat, tracked[curve_point(rounds)])


@never_inlined
def play(
    g: Table, start: Table, key: int, shuffle_seats: bool, fresh: bool, history: Vector, tracked: Cube
) -> tuple[int, int, int]:
    """Play from `start` to the end: the winning sides as bits (0 for none), the rounds begun and the lead changes.

    `history[n]` is left holding the leaders after `n` rounds. `tracked` gets the curves, unless it is empty.
    `fresh` is false when `start` is a position.
    """
    reset(g, start)
    if shuffle_seats:
        seed_turn(g, key, TURNS_A_ROUND - 1)
        deal_seats(g, start)
    begin_game(g)
    last_in = still_in(g, 0)
    if fresh:
        seed_turn(g, key, 0)
        seed_seats(g, key)
        setup(g)
    best = history[0] = leaders(g)
    if HAS_TRACKS and len(tracked):
        track(g, 0, tracked)
    rounds = changes = last_leader = 0
    first_seat = max(0, g._first_seat)  # which tells the compiler that no seat is below 0
    while not g.over and g.round < g.rules._round_limit:
        g.round += 1
        rounds += 1
        watch(g, ROUND_BEGINS)
        seed_seats(g, key)
        if first_seat == 0:
            last_in = still_in(g, last_in)
            if HAS_ROUNDS:
                seed_turn(g, key, 0)
                play_round(g)
            watch(g, TURN_ENDED)
        seat = first_seat
        while HAS_TURNS and seat < g.rules.players:
            if g.over:
                break
            if not g.out[seat]:
                last_in = still_in(g, last_in)
                seed_turn(g, key, seat + 1)
                play_turn(g, seat)
                watch(g, TURN_ENDED)
            seat += 1
        first_seat = 0
        best = history[min(rounds, g.rules._round_limit)] = leaders(g)
        if HAS_TRACKS and len(tracked):
            track(g, rounds, tracked)
        leader = best if bit_count(best) == 1 else last_leader
        changes += leader != last_leader
        last_leader = leader
    if rounds > g.rules._round_limit:  # for which `history` had no room
        raise BrokenRule(SET_BACK)
    changes -= last_leader != 0  # the first to lead took the lead from nobody
    if ENDS_AT_LIMIT:
        g.over = True
    won = winners(g, best, last_in) if g.over else 0
    end_game(g, won)
    return won, rounds, changes
