"""A turn of Vendetta, in the order of the rules."""

from typing import Any

from sim.games.vendetta import words
from sim.games.vendetta.board import (
    BANISHED,
    BOSS,
    DANGER,
    FATE,
    HQ,
    SAFE,
    Vendetta,
    end_of,
    has_block,
    is_captive,
    lift,
    put,
)
from sim.kit import (
    bit,
    bit_count,
    decision,
    has,
    lowest_bit,
    members,
    one_of,
    roll,
    say,
    win,
    without_bit,
)

UNUSED = 0  # in place of a distance that this roll does not offer


@decision(names=words.move_option)
def choose_move(g: Vendetta, seat: int, moves: int, pips: int) -> Any:
    """Which allowed move to make, from 0 to `moves` - 1: move `n` takes `g.move_piece[n]` by `g.move_distance[n]`.

    `pips` is what is left of the roll. After a shorter move, a different piece must go the rest if one can.
    """
    return one_of(moves)


@decision(names=words.target_option)
def choose_target(g: Vendetta, seat: int, targets: int) -> Any:
    """Whom a gunman shoots, from 0 to `targets` - 1: target `n` is `g.target_piece[n]` of `g.target_gang[n]`."""
    return one_of(targets)


def turn(g: Vendetta, seat: int) -> None:
    while True:
        first, second = roll(g), roll(g)
        g.count.turns += 1
        say(f"{g.names[seat]} rolls {first} and {second}.")
        use_dice(g, seat, first, second)
        if g.over or first != second or not g.rules.doubles_again:
            return


def standing(g: Vendetta, seat: int) -> int:
    return g.step[seat, BOSS]


def use_dice(g: Vendetta, seat: int, first: int, second: int) -> None:
    pips, split = first + second, g.rules.split_dice
    distances = (pips, first if split else UNUSED, second if split & (second != first) else UNUSED)
    moves = list_moves(g, seat, in_play(g, seat), distances)
    if moves == 0:
        g.count.passes += 1
        say("  No move is allowed: a pass.")
        return
    piece, distance = ask_for_move(g, seat, moves, pips)
    move(g, seat, piece, distance)

    other_die = pips - distance
    if other_die == 0 or g.over:
        return
    moves = list_moves(g, seat, without_bit(in_play(g, seat), piece), (other_die,))
    if moves == 0:
        say(f"  No other piece can move {other_die}: the die is lost.")
        return
    piece, distance = ask_for_move(g, seat, moves, other_die)
    move(g, seat, piece, distance)


def in_play(g: Vendetta, seat: int) -> int:
    """The set of a gang's pieces that are not banished."""
    whole_gang = bit(1 + g.rules.henchmen) - 1
    return whole_gang & ~g.banished[seat]


def list_moves(g: Vendetta, seat: int, pieces: int, distances: tuple[int, ...]) -> int:
    """Write down the distinct allowed moves of these pieces, the boss's first, and count them."""
    moves = 0
    while pieces:
        piece = lowest_bit(pieces)
        step = g.step[seat, piece]
        field = g.board.field[seat, step]
        # One henchman stands for all who are on his step.
        pieces &= ~(bit(BOSS) if piece == BOSS else g.men[seat, field])
        free = g.rules.captives_move | (not is_captive(g, seat, field))
        for distance in distances:
            # Every move is written down, but the next one overwrites it unless it is allowed.
            g.move_piece[moves], g.move_distance[moves] = piece, distance
            moves += free & (distance != UNUSED) & is_allowed(g, seat, piece, step, distance)
    return moves


def is_allowed(g: Vendetta, seat: int, piece: int, step: int, distance: int) -> bool:
    end = end_of(g, piece, step, distance)
    if g.rules.blocks_bar_passing and jumps_block(g, seat, step, distance, end):
        return False
    return not has(g.barred[g.board.field[seat, end]], seat)


def jumps_block(g: Vendetta, seat: int, step: int, distance: int, end: int) -> bool:
    ring = g.board.ring
    for passed in range(step + 1, end if end > ring else step + distance):
        field = g.board.field[seat, passed - ring if passed > ring else passed]
        if has_block(g, field) and not g.men[seat, field]:
            return True
    return False


def ask_for_move(g: Vendetta, seat: int, moves: int, pips: int) -> tuple[int, int]:
    chosen = choose_move(g, seat, moves, pips)
    return g.move_piece[chosen], g.move_distance[chosen]


def move(g: Vendetta, seat: int, piece: int, distance: int) -> None:
    step = g.step[seat, piece]
    end = end_of(g, piece, step, distance)
    say(words.move(g, seat, piece, distance))
    g.count.overshoots += (piece == BOSS) & (end < step)
    lift(g, seat, piece)
    if end <= g.board.ring:
        put(g, seat, piece, end)
        arrive(g, seat, g.board.field[seat, end])
    elif piece == BOSS:
        put(g, seat, piece, end)
        win(g, seat)
    else:
        put(g, seat, piece, 0)
        recall(g, seat)


def recall(g: Vendetta, seat: int) -> None:
    if g.banished[seat]:
        say(words.recall(g, seat))
    for piece in members(g.banished[seat]):
        g.banished[seat] = without_bit(g.banished[seat], piece)
        put(g, seat, piece, 0)
        g.count.recalled += 1
        if g.rules.recall == "one":
            return


def arrive(g: Vendetta, seat: int, field: int) -> None:
    if g.crowd[field] > bit_count(g.gangs[field]) > 1:
        banish_outnumbered(g, field)
    if g.men[seat, field]:
        g.holder[field] = seat
        if bit_count(g.gangs[field]) > 1:
            g.count.captures += 1
            say(words.capture(g, seat, field))
    if g.board.kind[field] == FATE:
        spin(g, seat)


def banish_outnumbered(g: Vendetta, field: int) -> None:
    largest = 0
    for gang in range(g.rules.players):
        largest = max(largest, bit_count(g.men[gang, field]))
    for gang in range(g.rules.players):
        if 0 < bit_count(g.men[gang, field]) < largest:
            say(words.hit(g, gang, g.men[gang, field], field, "outnumbered"))
            g.count.outnumbered += banish(g, gang, g.men[gang, field])


def spin(g: Vendetta, seat: int) -> None:
    ring = g.board.ring
    stop = roll(g.wheel, ring) - 1
    g.count.spins += 1
    say(words.spin(g, stop))
    for offset in g.board.gunman:
        field = stop + offset - ring * (stop + offset >= ring)
        if (g.crowd[field] > 0) & (g.board.kind[field] != SAFE):
            fire(g, seat, field)


def fire(g: Vendetta, seat: int, field: int) -> None:
    if (g.board.kind[field] == DANGER) | (g.crowd[field] == 1):
        for gang in members(g.gangs[field]):
            shoot(g, gang, g.men[gang, field], field)
    else:
        targets = list_targets(g, field)
        chosen = choose_target(g, seat, targets)
        shoot(g, g.target_gang[chosen], bit(g.target_piece[chosen]), field)


def list_targets(g: Vendetta, field: int) -> int:
    targets = 0
    for gang in members(g.gangs[field]):
        for piece in members(g.men[gang, field]):
            g.target_gang[targets], g.target_piece[targets] = gang, piece
            targets += 1
    return targets


def shoot(g: Vendetta, gang: int, pieces: int, field: int) -> None:
    say(words.hit(g, gang, pieces, field, "shot"))
    g.count.shot += banish(g, gang, pieces)


def banish(g: Vendetta, gang: int, pieces: int) -> int:
    """Banish the henchmen among these pieces, and count them. A boss among them goes back to his HQ afterwards."""
    henchmen = without_bit(pieces, BOSS)
    g.banished[gang] |= henchmen
    for piece in members(henchmen):
        lift(g, gang, piece)
        g.step[gang, piece] = BANISHED
    if pieces != henchmen:
        reset_boss(g, gang)
    return bit_count(henchmen)


def reset_boss(g: Vendetta, gang: int) -> None:
    g.count.boss_resets += 1
    say(words.reset(g, gang))
    on_ring = in_play(g, gang) & ~g.men[gang, HQ]
    going = on_ring if g.rules.gang_follows_boss else bit(BOSS)
    for piece in members(going):
        lift(g, gang, piece)
        put(g, gang, piece, 0)
