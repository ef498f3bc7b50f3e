"""`learned`: how it chooses.

Mostly it tries each option up to the next question or the turn's end, and takes the one that the net values most.
Where the result hangs on what others keep secret, the net gives each option a chance directly. That can bluff.
"""

import math

from sim._engine.thinking.direct import choose_directly, is_reviewed
from sim._engine.thinking.machine import (
    Lanes,
    head_at,
    load_row,
    point_at,
    store_row,
)
from sim._engine.thinking.net import (
    activated,
    add_moment,
    model_of,
    read_table,
    value_of,
    value_trial,
)
from sim._engine.thinking.numbers import draw, fresh_luck, uniform
from sim._engine.thinking.records import QUESTION, STOP_AT_QUESTION, STOPPED, TAPE_POINTS, TURN_ENDS, Head, Mind, Model
from sim._engine.thinking.trials import (
    STRATA,
    add_result,
    begin_trials,
    draw_sample,
    drew_luck,
    play_trial,
    sort_ranking,
    undo_trial,
)

UNCHECKED = True  # see `kernel/markers.py`

PERSISTENCE = 0.9
FINALISTS = 3  # of the options whose results hang on luck, so many get all samples


def is_learning(mind: Mind, seat: int) -> bool:
    return mind.learner != 0 and mind.models[mind.entries[seat]] == mind.learner


def observe(mind: Mind, seat: int, event: int, reads_table: bool, learns: bool) -> Lanes:
    """The hidden layer for the moment in play. In training, the moment becomes a point to learn from."""
    model = model_of(mind, seat)
    mind.is_taping = learns
    first_event = mind.event_count
    if reads_table:
        read_table(mind, seat)
    first_passing = mind.event_count
    sums = add_moment(mind, model, load_row(mind.sums, seat), seat, mind.seen_leads[seat], mind.recorded, event)
    activations = activated(model, sums)
    if mind.is_taping:
        point = point_at(mind.points, min(mind.point_count, TAPE_POINTS - 1))
        point.seat, point.turn, point.value = seat, mind.turns, value_of(model, activations)
        point.first_event, point.first_passing = first_event, first_passing
        point.first_option = point.end = mind.event_count
        point.best = math.inf
        mind.point_count = min(mind.point_count + 1, TAPE_POINTS)
        store_row(mind.activations, mind.point_count - 1, sums)
        mind.is_taping = False
    mind.work += 16
    return activations


def choose(mind: Mind, reads_table: bool) -> int:
    """The number of the option."""
    model = model_of(mind, mind.seat)
    head = head_at(model.heads, mind.decision)
    learns = is_learning(mind, mind.seat)
    if head.is_direct:
        reviews = learns and is_reviewed(mind)
        activations = observe(mind, mind.seat, QUESTION, reads_table, reviews or (learns and reads_table))
        mind.awaited = mind.seat if learns and reads_table else -1
        return choose_directly(mind, model, head, activations, reviews)
    if learns:
        observe(mind, mind.seat, QUESTION, True, True)
        mind.awaited = mind.seat
    else:
        read_table(mind, mind.seat)
    begin_trials(mind)
    mind.stops_at_draw = head.stops_at_draw
    if learns and not head.depends_on_secrets:  # a leak here could at most mislead the training, and this is quicker
        mind.redeals = mind.redeals_early = mind.redraws = False
    best = look_ahead(mind, model, head)
    if learns:
        point_at(mind.points, mind.point_count - 1).best = mind.value
        mind.awaits_draw = head.stops_at_draw
    return slipped(mind, model, best) if model.slips else best


def slipped(mind: Mind, model: Model, best: int) -> int:
    """A slip is often repeated in its turn, since some tables are reached only by a run of bold answers."""
    last = mind.recorded - 1
    repeats = last >= 0 and mind.slip_turn == mind.turns and mind.slip_at == last and uniform(mind) < PERSISTENCE
    if repeats and mind.decisions[last] == mind.decisions[mind.recorded] and mind.askers[last] == mind.chooser:
        for option in range(mind.candidate_count):
            if mind.candidates[option] == mind.answers[last]:
                mind.slip_at = mind.recorded
                return option
    if uniform(mind) >= model.slips:
        return best
    mind.slip_turn, mind.slip_at = mind.turns, mind.recorded
    return draw(mind, mind.candidate_count)


def try_option(mind: Mind, option: int) -> bool:
    """Adds one result to the option's value, and says whether luck had a part in it."""
    play_trial(mind, mind.candidates[option], STOP_AT_QUESTION)
    if mind.mode != STOPPED:
        value_trial(mind, 0, TURN_ENDS, False)
    is_lucky = drew_luck(mind) and not mind.stops_at_draw
    undo_trial(mind)
    add_result(mind, option, mind.value)
    return is_lucky


def look_ahead(mind: Mind, model: Model, head: Head) -> int:
    count, lucky = mind.candidate_count, 0
    mind.most_steps = mind.most_turns = 0
    shifts = fresh_luck(mind) >> 1
    draw_sample(mind, shifts, 0, 1)
    for option in range(count):
        if try_option(mind, option) or head.depends_on_secrets:
            mind.ranking[lucky] = option
            lucky += 1
    if lucky > FINALISTS:
        sort_ranking(mind, lucky)
        for place in range(FINALISTS, lucky):
            mind.values[mind.ranking[place]] -= 1e9
        resample(mind, shifts, FINALISTS)
    elif lucky:
        resample(mind, shifts, lucky)
    best, best_value, equals, highest = 0, -1e18, 1, -1e18
    for option in range(count):
        value = mind.values[option]
        if value < -1e8:
            mind.values[option] += 1e9
            continue
        highest = max(highest, value)
        if model.noise:
            value += model.noise * (uniform(mind) + uniform(mind) + uniform(mind)) * 2
        equals = 1 if value > best_value else equals + (value == best_value)
        if value > best_value or (value == best_value and draw(mind, equals) == 0):
            best, best_value = option, value
    mind.value = highest
    return best


def resample(mind: Mind, shifts: int, count: int) -> None:
    """Value the first options of the ranking anew, since they may owe their place to luck."""
    for place in range(count):
        mind.trial_counts[mind.ranking[place]] = 0
    for sample in range(STRATA):
        draw_sample(mind, shifts, sample, STRATA)
        for place in range(count):
            try_option(mind, mind.ranking[place])
