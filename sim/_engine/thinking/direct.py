"""Decisions that `learned` makes without looking ahead: the net gives each option a chance, so it can bluff.

They are learnt in hindsight. When a turn is over, it is played again for each option, with the same secrets and the
same other answers. The net is then moved towards the options that would have done better.
"""

import math

from sim._engine.thinking.machine import Lanes, head_at, load_row, model_at, point_at, total
from sim._engine.thinking.net import seats_on, tape, value_trial
from sim._engine.thinking.numbers import draw, exp, uniform
from sim._engine.thinking.records import (
    HINDSIGHT,
    MOST_OPTIONS,
    MOST_REVIEWS,
    PLAY,
    QUESTION,
    STOPPED,
    TURN_ENDS,
    Head,
    Mind,
    Model,
    Point,
)
from sim._engine.thinking.trials import appraise, ask_game, undo_trial

UNCHECKED = True  # see `kernel/markers.py`

# A head's first rows: for any answer that the seat has just given, and for the most that it may bid.
REPEAT_ROW, ALL_IN_ROW, FIRST_ANSWER_ROW = range(3)
REVIEWS_A_TURN = 2
EVEN_SHARE = 0.3  # of the attention in hindsight, so that an option that is out of favour can come back


def is_reviewed(mind: Mind) -> bool:
    """Whether to learn from the decision in hand. Each costs a replay for every option."""
    mind.direct_count += 1
    return mind.review_count < MOST_REVIEWS and draw(mind, max(1, mind.last_direct_count)) < REVIEWS_A_TURN


def row_of(mind: Mind, head: Head, option: int) -> int:
    if mind.is_thinned:
        place = ALL_IN_ROW if option == mind.count - 1 else FIRST_ANSWER_ROW + option
    else:
        answer = mind.options[option] - mind.options[0] * mind.are_amounts
        answer = seats_on(mind, mind.seat, answer) if head.are_seats and answer >= 0 else answer
        place = FIRST_ANSWER_ROW + (ladder_place(answer) if mind.are_amounts and head.is_wide else max(answer, -1) + 1)
    return head.row + min(place, head.answer_rows - 1)


def ladder_place(above: int) -> int:
    """Where an amount falls among 0, 1, 2, 3, 4, 6, 8, 12 and so on."""
    place = 0
    while above > 3:
        above, place = above >> 1, place + 2
    return place + above


def is_repeat(mind: Mind, answer: int) -> bool:
    for at in range(mind.recorded - 1, -1, -1):
        if mind.askers[at] != mind.seat:
            return False
        if mind.answers[at] == answer and not mind.are_amounts:
            return True
    return False


def choose_directly(mind: Mind, model: Model, head: Head, activations: Lanes, reviews: bool) -> int:
    mind.are_chances = True
    count, highest = mind.count, -math.inf
    for_repeat = total(activations * load_row(model.weights, head.row + REPEAT_ROW))
    for option in range(count):
        row, repeats = row_of(mind, head, option), is_repeat(mind, mind.options[option])
        mind.values[option] = total(activations * load_row(model.weights, row)) + for_repeat * repeats
        highest = max(highest, mind.values[option])
        if reviews:
            mind.reviewed_answers[mind.review_count * MOST_OPTIONS + option] = mind.options[option]
            tape(mind, -row if repeats else row, mind.values[option])
    if reviews:
        tape(mind, head.row + REPEAT_ROW, 0.0)
        point = point_at(mind.points, mind.point_count - 1)
        point.end, point.answer_at = mind.event_count, mind.recorded
        mind.reviews[mind.review_count] = mind.point_count - 1
        mind.review_count += 1
    weight = 0.0
    for option in range(count):
        mind.values[option] = exp(mind.values[option] - highest)
        weight += mind.values[option]
    left, chosen = uniform(mind), 0
    for option in range(count):
        mind.values[option] /= weight
        chosen = option if left >= 0 else chosen
        left -= mind.values[option]
    mind.work += 3 * count
    return chosen


def review(mind: Mind, index: int) -> None:
    """Turns the logits on the tape into their gradients. The seat has read the table as the turn left it."""
    point = point_at(mind.points, mind.reviews[index])
    count, given = point.end - 1 - point.first_option, mind.answers[point.answer_at]
    mind.chooser, mind.reviewed = point.seat, point.answer_at
    mind.most_steps = mind.most_turns = mind.journal_mark = 0
    for option in range(count):
        mind.answers[point.answer_at] = mind.reviewed_answers[index * MOST_OPTIONS + option]
        mind.cursor, mind.mode, mind.has_arrived = 0, HINDSIGHT, True
        ask_game(mind, mind.trial, PLAY)
        if mind.mode != STOPPED:
            value_trial(mind, 0, TURN_ENDS, True)
        undo_trial(mind)
        mind.values[option] = mind.value
    mind.answers[point.answer_at] = given
    set_gradients(mind, model_at(mind.learner), point, count)


def answer_in_hindsight(mind: Mind) -> None:
    """As the seat really did, if it can. Once somebody could react to the changed answer, the net values the table."""
    is_past = mind.cursor > mind.reviewed
    if is_past and not (mind.sealed[mind.decision] and mind.sealed[mind.decisions[mind.reviewed]]):
        appraise(mind, mind.trial)
        value_trial(mind, mind.reviewed + 1, QUESTION, True)
        mind.mode = STOPPED
        return
    at = mind.cursor
    while at < mind.recorded and (mind.askers[at] != mind.seat or mind.decisions[at] != mind.decision):
        at += 1
    mind.answer = mind.options[draw(mind, mind.count)]
    if at < mind.recorded:
        is_legal = False
        for option in range(mind.count):
            is_legal |= mind.options[option] == mind.answers[at]
        mind.answer = mind.answers[at] if is_legal else mind.answer
        mind.cursor = at + 1


def set_gradients(mind: Mind, model: Model, point: Point, count: int) -> None:
    """Towards logits that are the values over a temperature, which is set against how much this decision matters."""
    first, highest, weight = point.first_option, -math.inf, 0.0
    logits = mind.event_amounts
    for option in range(count):
        highest = max(highest, logits[first + option])
    for option in range(count):
        weight += exp(logits[first + option] - highest)
    mean_value = mean_logit = mean_square = 0.0
    for option in range(count):
        share = mind.shares[option] = (1 - EVEN_SHARE) * exp(
            logits[first + option] - highest
        ) / weight + EVEN_SHARE / count
        mean_value += share * mind.values[option]
        mean_square += share * mind.values[option] ** 2
        mean_logit += share * logits[first + option]
    gauge = head_at(model.heads, mind.decisions[point.answer_at]).gauge
    model.squares[gauge] += (max(0.0, mean_square - mean_value**2) - model.squares[gauge]) / 256
    stakes, for_repeats = math.sqrt(model.squares[gauge]) + 1e-5, 0.0
    for option in range(count):
        gain = (mind.values[option] - mean_value) / stakes
        push = mind.shares[option] * (gain - model.temperature * (logits[first + option] - mean_logit))
        logits[first + option] = push
        for_repeats += push * (mind.event_rows[first + option] < 0)
        mind.event_rows[first + option] = abs(mind.event_rows[first + option])
    logits[first + count] = for_repeats
