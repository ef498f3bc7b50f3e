"""Ways to play Vendetta.

Each scripted policy weighs every allowed move, counting in steps of its own boss, and makes the best use of the whole
roll. They differ in what they see in a move: the race, the boss's safety, harm to rival bosses, or all three.
"""

from typing import Any

from sim.games.vendetta.board import (
    BOSS,
    FATE,
    HQ,
    LONGEST_MOVE,
    MOST_MOVES,
    SAFE,
    Vendetta,
    end_of,
    field_of,
    is_captive,
)
from sim.kit import Field, Policy, Rule, bit_count, lowest_bit, pick, without_bit

VICTORY = 1e9
NO_MOVE = -1e9
DIE = 6
OUT_OF_REACH = LONGEST_MOVE + 1
# For each distance up to OUT_OF_REACH, the chance that a roll offers it as one die or as the sum.
ODDS = [ways / 36 for ways in (0, 11, 12, 13, 14, 15, 16, 6, 5, 4, 3, 2, 1, 0)]
TYPICAL_ODDS = sum(ODDS[1 : DIE + 1]) / DIE


def weight(default: float, about: str, most: float) -> Rule:
    return Rule(default, about, range=(0.0, 1000.0), plausible=(0.0, most))


class BossRush(Policy):
    """Runs the boss as far as the dice allow, then waits within a throw of home while henchmen use up the rolls."""

    doorstep = Rule(6, "the distance from home at which the boss stops hurrying", range=(1, 240), plausible=(1, 12))
    aim = weight(30.0, "worth of being sure to come home with the next roll; a lesser chance is worth its share", 80.0)
    patience = Rule(
        60,
        "henchmen's moves in a row after which it moves at random until the boss does, to end a standoff",
        range=(1, 1_000_000),
        plausible=(20, 100),
    )

    boss_idle = Field(0)
    gain = Field(0.0, MOST_MOVES)
    # For each distance: the greatest gain, the piece that makes it, and the greatest that another piece makes.
    best = Field(0.0, OUT_OF_REACH)
    best_piece = Field(0, OUT_OF_REACH)
    second_best = Field(0.0, OUT_OF_REACH)

    def choose_move(self, g: Vendetta, moves: int, pips: int) -> int:
        self.look_round(g)
        now = self.boss_worth(g, g.step[self.seat, BOSS])
        for move in range(moves):
            piece = g.move_piece[move]
            step = g.step[self.seat, piece]
            end = end_of(g, piece, step, g.move_distance[move])
            self.gain[move] = self.side_effects(g, piece, step, end)
            if piece == BOSS:
                self.gain[move] += self.boss_worth(g, end) - now
        chosen = best_use_of_roll(self, g, moves, pips)
        if self.boss_idle >= self.patience and g.move_piece[chosen] != BOSS:
            chosen = pick(self, moves)
        self.boss_idle = (self.boss_idle + 1) * (g.move_piece[chosen] != BOSS)
        return chosen

    def choose_target(self, g: Vendetta, targets: int) -> int:
        """The rival boss who is furthest on, else a rival's henchman, else its own; its own boss last."""
        chosen, most = 0, -2
        for target in range(targets):
            gang, is_boss = g.target_gang[target], g.target_piece[target] == BOSS
            damage = -1 * is_boss if gang == self.seat else 1 + is_boss * g.step[gang, BOSS]
            if damage > most:
                chosen, most = target, damage
        return chosen

    def look_round(self, g: Vendetta) -> None:
        """Work out once what all the moves have in common."""

    def boss_worth(self, g: Vendetta, step: int) -> float:
        """What it is worth to have the boss on a step."""
        return progress(self, g, step)

    def side_effects(self, g: Vendetta, piece: int, step: int, end: int) -> float:
        """What a move is worth, apart from where it leaves the boss."""
        return 0.0


class Escort(BossRush):
    """Keeps the boss on safe fields and out of rivals' reach, sends a henchman to stand by him, and frees him."""

    shelter = weight(0.1, "share of the boss's steps that it counts as lost where a gunman can hit him", 0.4)
    cover = weight(0.3, "the same where a rival is sure to reach him, unless a henchman stands by", 1.0)
    rescue = weight(20.0, "worth of freeing the boss from his captor", 40.0)

    escort_worth = Field(0.0)

    def look_round(self, g: Vendetta) -> None:
        watch_boss(self, g)

    def boss_worth(self, g: Vendetta, step: int) -> float:
        return progress(self, g, step) - exposure(self, g, step)

    def side_effects(self, g: Vendetta, piece: int, step: int, end: int) -> float:
        return protection(self, g, piece, step, end)


class Hunter(BossRush):
    """Captures rival bosses and holds them, and spins the wheel while they stand in the open."""

    prey = weight(0.6, "worth of capturing a rival boss, for each step of his menace", 1.5)
    grip = weight(0.6, "worth of keeping him captive, for each such step", 1.5)
    gamble = weight(0.05, "worth of a spin, for each step of menace that it could hit", 0.15)
    focus = Rule(
        0.5,
        "a rival boss's menace: at 0 his steps, at 1 his steps times the share of the ring that they make",
        range=(0.0, 1.0),
        plausible=(0.0, 1.0),
    )

    spin_worth = Field(0.0)

    def look_round(self, g: Vendetta) -> None:
        watch_rivals(self, g)

    def side_effects(self, g: Vendetta, piece: int, step: int, end: int) -> float:
        return harm(self, g, step, end)


class Veteran(Escort, Hunter):
    """Races, guards its boss and hunts the others, in the proportions that won most in a search."""

    doorstep = 7
    aim = 40.0
    shelter = 0.05
    cover = 0.22
    rescue = 22.0
    prey = 0.34
    grip = 0.4
    gamble = 0.028
    focus = 0.75

    def look_round(self, g: Vendetta) -> None:
        watch_boss(self, g)
        watch_rivals(self, g)

    def side_effects(self, g: Vendetta, piece: int, step: int, end: int) -> float:
        return protection(self, g, piece, step, end) + harm(self, g, step, end)


class Random(Policy):
    """Picks any of the distinct allowed moves, and any piece for a gunman, each as likely as the next."""

    def choose_move(self, g: Vendetta, moves: int, pips: int) -> int:
        return pick(self, moves)

    def choose_target(self, g: Vendetta, targets: int) -> int:
        return pick(self, targets)


def best_use_of_roll(me: Any, g: Vendetta, moves: int, pips: int) -> int:
    """The move that gains most, together with the best that another piece can then do with the other die."""
    for distance in range(DIE + 1):
        me.best[distance] = me.second_best[distance] = NO_MOVE
    for move in range(moves):
        distance, gain = g.move_distance[move], me.gain[move]
        best, best_piece, piece = me.best[distance], me.best_piece[distance], g.move_piece[move]
        me.best_piece[distance] = piece if gain > best else best_piece
        me.second_best[distance] = max(me.second_best[distance], min(best, gain))
        me.best[distance] = max(best, gain)

    chosen, most = 0, NO_MOVE
    for move in range(moves):
        piece, other_die = g.move_piece[move], pips - g.move_distance[move]
        needed_twice = (me.best_piece[other_die] == piece) & stands_for_one(g, me.seat, piece)
        best, second_best = me.best[other_die], me.second_best[other_die]
        then = second_best if needed_twice else best
        total = me.gain[move] + then * (then > NO_MOVE)
        chosen = move if total > most else chosen
        most = max(most, total)
    return chosen


def stands_for_one(g: Vendetta, seat: int, piece: int) -> bool:
    """Whether no other piece could make this one's moves."""
    return (piece == BOSS) | (henchmen_on(g, seat, field_of(g, seat, piece)) == 1)


def henchmen_on(g: Vendetta, seat: int, field: int) -> int:
    return bit_count(without_bit(g.men[seat, field], BOSS))


def progress(me: Any, g: Vendetta, step: int) -> float:
    """What the boss's step is worth in the race. One who needs the exact count gains nothing by the last few."""
    home = g.board.ring + 1
    if step == home:
        return VICTORY
    if not g.rules.boss_exact:
        return float(step)
    return min(step, home - me.doorstep) + me.aim * ODDS[min(home - step, OUT_OF_REACH)]


def watch_boss(me: Any, g: Vendetta) -> None:
    field = field_of(g, me.seat, BOSS)
    if is_captive(g, me.seat, field):
        me.escort_worth = me.rescue
    else:
        me.escort_worth = me.cover * g.step[me.seat, BOSS] * threat(g, me.seat, field)


def exposure(me: Any, g: Vendetta, step: int) -> float:
    """What the boss stands to lose on a step, to the wheel and to the rivals behind him."""
    field = g.board.field[me.seat, step]
    alone = henchmen_on(g, me.seat, field) == 0
    return step * (me.shelter * (g.board.kind[field] != SAFE) + me.cover * alone * threat(g, me.seat, field))


def threat(g: Vendetta, seat: int, field: int) -> float:
    """Roughly, the chance that a rival lands on a field: only those on the ring within one die of it are counted."""
    if field == HQ or min(g.rules.stack_limit, g.rules.gang_limit, g.rules.block_size) == 1:
        return 0.0
    rivals = 0
    for distance in range(1, DIE + 1):
        rivals += without_bit(g.gangs[field - distance + g.board.ring * (field < distance)], seat) != 0
    return rivals * TYPICAL_ODDS


def protection(me: Any, g: Vendetta, piece: int, step: int, end: int) -> float:
    """What it is worth that a henchman joins the boss, or leaves him."""
    boss_step = g.step[me.seat, BOSS]
    return me.escort_worth * (piece != BOSS) * ((end == boss_step) - (step == boss_step))


def menace(me: Any, g: Vendetta, gang: int) -> float:
    step = g.step[gang, BOSS]
    return step * (1 - me.focus + me.focus / g.board.ring * step)


def watch_rivals(me: Any, g: Vendetta) -> None:
    in_the_open = 0.0
    for gang in range(g.rules.players):
        in_the_open += menace(me, g, gang) * ((gang != me.seat) & (g.board.kind[field_of(g, gang, BOSS)] != SAFE))
    me.spin_worth = me.gamble * in_the_open


def harm(me: Any, g: Vendetta, step: int, end: int) -> float:
    """What a move does to the rival bosses: a spin, a capture, or a captive let go."""
    source, target = g.board.field[me.seat, step], g.board.field[me.seat, end]
    gain = me.spin_worth * (g.board.kind[target] == FATE)
    if g.rules.captives_move:
        return gain
    caught, freed = rival_bosses(g, me.seat, target), rival_bosses(g, me.seat, source)
    if caught:
        gain += me.prey * menace(me, g, lowest_bit(caught))
    if freed:
        gain -= me.grip * menace(me, g, lowest_bit(freed))
    return gain


def rival_bosses(g: Vendetta, seat: int, field: int) -> int:
    return (field != HQ) * without_bit(g.bosses[field], seat)
