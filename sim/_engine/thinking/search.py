"""`search`: sequential halving over the options, all under the same luck, and UCT for the questions that follow.

A node of the tree stands for the answers given and for what its player is told, so one node covers many rolls.
"""

import math

from sim._engine.thinking.machine import bit_length
from sim._engine.thinking.numbers import draw, fresh_luck
from sim._engine.thinking.records import MOST_DEPTH, ROLLOUT, TREE, Mind
from sim._engine.thinking.trials import (
    STRATA,
    add_result,
    begin_trials,
    draw_sample,
    play_trial,
    shuffle_ranking,
    signature,
    sort_ranking,
    standing_value,
    undo_trial,
)
from sim.kit._luck import STEP, advance, mix

UNCHECKED = True  # see `kernel/markers.py`

# Random play says something about a game that ends within this many questions. Further off, it is mostly noise.
NEAR_END = 48
LONGEST_ROLLOUT = 3000
PILOT_TRIALS = 3
EXPLORATION = 0.6


def search(mind: Mind, effort: int) -> int:
    """The number of the best option."""
    begin_trials(mind)
    plays_to_end = choose_horizon(mind)
    alive = min(mind.candidate_count, max(2, effort // 2))
    shuffle_ranking(mind, mind.candidate_count)
    root, shifts = fresh_luck(mind), fresh_luck(mind) >> 1
    mind.edge_count = 0
    mind.stamp += 1
    mind.lowest, mind.highest = math.inf, -math.inf
    sample, left = 0, effort
    while alive > 1:
        samples = max(1, left // (bit_length(alive - 1) * alive))
        samples -= samples % STRATA * (samples > STRATA)
        for _ in range(samples):
            draw_sample(mind, shifts, sample, STRATA)
            sample += 1
            for place in range(alive):
                option = mind.ranking[place]
                mind.path, mind.depth = mix(root + option), 0
                mind.keeps_secret = (
                    mind.sealed_by >> mind.chooser & 1 | mind.sealed[mind.decisions[mind.recorded]]
                ) != 0
                play_trial(mind, mind.candidates[option], TREE)
                undo_trial(mind)
                add_result(mind, option, result(mind, mind.chooser, plays_to_end))
                back_up(mind, plays_to_end)
        left -= samples * alive
        sort_ranking(mind, alive)
        alive = (alive + 1) // 2
    return mind.ranking[0]


def choose_horizon(mind: Mind) -> bool:
    """True to play each trial to the game's end, false to stop at the turn's end and go by the standing."""
    ended = PILOT_TRIALS
    if mind.has_standing:
        mind.most_steps, mind.most_turns = NEAR_END, 2 * NEAR_END
        for _ in range(PILOT_TRIALS):
            draw_sample(mind, 0, 0, 1)
            play_trial(mind, mind.candidates[draw(mind, mind.candidate_count)], ROLLOUT)
            undo_trial(mind)
            ended -= not mind.has_ended
    plays_to_end = 2 * ended > PILOT_TRIALS
    mind.most_steps, mind.most_turns = LONGEST_ROLLOUT, LONGEST_ROLLOUT * plays_to_end
    return plays_to_end


def result(mind: Mind, seat: int, plays_to_end: bool) -> float:
    if mind.aims_at_score or not plays_to_end:
        return standing_value(mind, seat)
    # A quick win is surer than a late one, and a late loss leaves the rival more chances to err.
    reward = mind.rewards[seat] if mind.has_ended else 1 / mind.players
    return reward + (0.5 - reward) * min(mind.steps, 100) / 500


def node_for(mind: Mind, key: int) -> int:
    """Where it begins; -1 if there is no room. A node is its visits, then each option's visits and total."""
    slots, slot = mind.slots, key & mind.slot_mask
    while slots[3 * slot] == mind.stamp:
        if slots[3 * slot + 1] == key:
            return slots[3 * slot + 2]
        slot = slot + 1 & mind.slot_mask
    node = mind.edge_count
    if node + 1 + 2 * mind.count > mind.edge_room:
        return -1
    slots[3 * slot], slots[3 * slot + 1], slots[3 * slot + 2] = mind.stamp, key, node
    mind.edge_count += 1 + 2 * mind.count
    for at in range(node, mind.edge_count):
        mind.edges[at] = 0.0
    return node


def descend(mind: Mind) -> None:
    """Answer a question of a trial from the tree."""
    is_sealed = mind.sealed[mind.decision] != 0
    if mind.seat != mind.chooser and (is_sealed or mind.keeps_secret):
        # A rival's node would learn to counter an answer that they cannot see.
        mind._luck = advance(mind._luck, 1, STEP)
        mind.answer = mind.options[(mix(mind._luck) >> 1 & 2**62 - 1) % mind.count]
        return
    mind.keeps_secret |= is_sealed
    node = node_for(mind, mix(mind.path ^ signature(mind)))
    option = draw(mind, mind.count) if node < 0 else most_promising(mind, node)
    mind.answer = mind.options[option]
    if node >= 0:
        mind.path_nodes[mind.depth], mind.path_seats[mind.depth] = node, mind.seat
        mind.path_edges[mind.depth] = node + 1 + 2 * option
        mind.depth += 1
        mind.path = mix(advance(mind.path, mind.answer + 1, STEP))
    if node < 0 or mind.edges[node + 1 + 2 * option] == 0 or mind.depth == MOST_DEPTH:
        mind.mode = ROLLOUT


def most_promising(mind: Mind, node: int) -> int:
    edges, count = mind.edges, mind.count
    visits = int(edges[node])
    if visits < count:
        option = draw(mind, count)
        while edges[node + 1 + 2 * option] > 0:
            option = option + 1 if option + 1 < count else 0
        return option
    reach = EXPLORATION * (mind.highest - mind.lowest) * math.sqrt(0.7 * bit_length(visits))
    best, best_bound = 0, -math.inf
    for option in range(count):
        tries = max(1.0, edges[node + 1 + 2 * option])
        bound = (edges[node + 2 + 2 * option] + reach * math.sqrt(tries)) / tries
        best = option if bound > best_bound else best
        best_bound = max(best_bound, bound)
    return best


def back_up(mind: Mind, plays_to_end: bool) -> None:
    for depth in range(mind.depth):
        value = result(mind, mind.path_seats[depth], plays_to_end)
        edge = mind.path_edges[depth]
        mind.edges[mind.path_nodes[depth]] += 1
        mind.edges[edge] += 1
        mind.edges[edge + 1] += value
        mind.lowest, mind.highest = min(mind.lowest, value), max(mind.highest, value)
