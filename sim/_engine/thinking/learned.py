"""`learned`: how it chooses.

Mostly it tries each option up to the next question or the turn's end, and takes the one that the net values most.
Where the result hangs on what others keep secret, the net gives each option a chance directly. That can bluff.
"""

from sim._engine.thinking.machine import (
    Lanes,
    bit_length,
    head_at,
    load_row,
    point_at,
    store_row,
    total,
)
from sim._engine.thinking.net import (
    activated,
    add_moment,
    model_of,
    read_table,
    tape,
    value_of,
    value_trial,
)
from sim._engine.thinking.numbers import draw, exp, fresh_luck, uniform
from sim._engine.thinking.records import STOP_AT_QUESTION, STOPPED, TAPE_POINTS, Head, Mind, Model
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

FINALISTS = 3  # of the options whose results hang on luck, so many get all samples
PLAIN_ANSWERS = 256  # have a row each; larger ones share one with their neighbours


def is_learning(mind: Mind, seat: int) -> bool:
    return mind.learner != 0 and mind.models[mind.entries[seat]] == mind.learner


def observe(mind: Mind, seat: int, is_asked: bool, reads_table: bool) -> Lanes:
    """The hidden layer for the moment in play. In training, the moment becomes a point to learn from."""
    model = model_of(mind, seat)
    mind.is_taping = is_learning(mind, seat)
    first_event = mind.event_count
    if reads_table:
        read_table(mind, seat)
    first_passing = mind.event_count
    sums = add_moment(mind, model, load_row(mind.sums, seat), seat, mind.seen_leads[seat], mind.recorded, is_asked)
    activations = activated(model, sums)
    if mind.is_taping:
        point = point_at(mind.points, min(mind.point_count, TAPE_POINTS - 1))
        point.seat, point.turn, point.value = seat, mind.turns, value_of(model, activations)
        point.first_event, point.first_passing = first_event, first_passing
        point.first_option = point.end = mind.event_count
        mind.point_count = min(mind.point_count + 1, TAPE_POINTS)
        store_row(mind.activations, mind.point_count - 1, activations)
        mind.is_taping = False
    mind.work += 16
    return activations


def choose(mind: Mind, reads_table: bool) -> int:
    """The number of the option."""
    model = model_of(mind, mind.seat)
    head = head_at(model.heads, mind.decision)
    if head.is_direct:
        return choose_directly(mind, model, head, observe(mind, mind.seat, True, reads_table))
    if is_learning(mind, mind.seat):
        observe(mind, mind.seat, True, True)
        mind.awaited = mind.seat
    else:
        read_table(mind, mind.seat)
    begin_trials(mind)
    if model.slips and uniform(mind) < model.slips:
        return draw(mind, mind.count)
    return look_ahead(mind, model, head)


def try_option(mind: Mind, option: int) -> bool:
    """Adds one result to the option's value, and says whether luck had a part in it."""
    play_trial(mind, mind.candidates[option], STOP_AT_QUESTION)
    if mind.mode != STOPPED:
        value_trial(mind, False)
    is_lucky = drew_luck(mind)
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
    best, best_value, equals = 0, -1e18, 1
    for option in range(count):
        value = mind.values[option]
        if value < -1e8:
            mind.values[option] += 1e9
            continue
        if model.noise:
            value += model.noise * (uniform(mind) + uniform(mind) + uniform(mind)) * 2
        equals = 1 if value > best_value else equals + (value == best_value)
        if value > best_value or (value == best_value and draw(mind, equals) == 0):
            best, best_value = option, value
    return best


def resample(mind: Mind, shifts: int, count: int) -> None:
    """Value the first options of the ranking anew, since they may owe their place to luck."""
    for place in range(count):
        mind.trial_counts[mind.ranking[place]] = 0
    for sample in range(STRATA):
        draw_sample(mind, shifts, sample, STRATA)
        for place in range(count):
            try_option(mind, mind.ranking[place])


def answer_row(answer: int) -> int:
    """From 0, for -1 and below."""
    if answer < PLAIN_ANSWERS:
        return max(answer, -1) + 1
    shift = bit_length(answer) - 4
    return PLAIN_ANSWERS + 1 + 8 * (shift - 5) + (answer >> shift) - 8


def choose_directly(mind: Mind, model: Model, head: Head, activations: Lanes) -> int:
    """An answer that the seat has just given to this decision has other weights, as it may be worth less now."""
    begin_trials(mind)
    mind.are_chances = True
    count, highest = mind.count, -1e18
    for option in range(count):
        answer, is_repeat = mind.options[option], False
        for at in range(mind.recorded - 1, -1, -1):
            if mind.askers[at] != mind.seat:
                break
            is_repeat |= mind.answers[at] == answer
        row = mind.ranking[option] = head.row + 2 * min(answer_row(answer), head.answer_rows - 1) + is_repeat
        mind.values[option] = total(activations * load_row(model.weights, row))
        highest = max(highest, mind.values[option])
    weight = 0.0
    for option in range(count):
        mind.values[option] = exp(mind.values[option] - highest)
        weight += mind.values[option]
    left, chosen = uniform(mind), 0
    for option in range(count):
        mind.values[option] /= weight
        chosen = option if left >= 0 else chosen
        left -= mind.values[option]
    if is_learning(mind, mind.seat):
        for option in range(count):
            tape(mind, mind.ranking[option], mind.values[option])
        point = point_at(mind.points, mind.point_count - 1)
        point.chosen, point.end = min(point.first_option + chosen, mind.event_count - 1), mind.event_count
    mind.work += 3 * count
    return chosen
