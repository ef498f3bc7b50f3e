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
from sim._engine.thinking.records import (
    FOLLOW_UP,
    LUCK_GAUGE,
    MOST_ANSWERS,
    QUESTION,
    STOP_AT_QUESTION,
    STOPPED,
    TAPE_POINTS,
    TURN_ENDS,
    Head,
    Mind,
    Model,
)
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
from sim.kit._luck import mix

UNCHECKED = True  # see `kernel/markers.py`

PERSISTENCE = 0.9
DROPPED = 1e9  # taken off the value of an option that is no finalist
MOST_FOLLOWED = 6  # options that are tried with the chooser's next answer too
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
        point.best, point.gauge = math.inf, LUCK_GAUGE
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
        point = point_at(mind.points, mind.point_count - 1)
        point.best, point.gauge = mind.value, head.gauge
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


def trial_value(mind: Mind, option: int, then_mode: int) -> bool:
    """Sets `mind.value`, and says whether luck had a part in it."""
    mind.stopped_at = TURN_ENDS
    play_trial(mind, mind.candidates[option], then_mode)
    if mind.mode != STOPPED:
        value_trial(mind, 0, TURN_ENDS, False)
    is_lucky = drew_luck(mind) and not mind.stops_at_draw
    undo_trial(mind)
    mind.has_followed_up = False
    return is_lucky


def try_option(mind: Mind, option: int) -> bool:
    """Adds one result to the option's value, and says whether luck had a part in it."""
    is_lucky = trial_value(mind, option, STOP_AT_QUESTION)
    add_result(mind, option, mind.value)
    is_asked_again = mind.stopped_at == QUESTION and mind.seat == mind.chooser and not is_lucky
    mind.next_decisions[option] = mind.decision if is_asked_again else -1
    return is_lucky


def follow_up(mind: Mind) -> None:
    """Answers the chooser's next question in a trial."""
    at = mind.recorded + 1
    mind.answer = mind.answers[at] = mind.options[min(mind.follow_up, mind.count - 1)]
    mind.askers[at], mind.decisions[at] = mind.seat, mind.decision
    mind.follow_up_count, mind.has_followed_up, mind.mode = mind.count, True, STOP_AT_QUESTION


def plan_for(mind: Mind, at: int, answer: int) -> int:
    """Names one answer of this turn, so that the values found for the question after it can be used again."""
    return mix(mix(mind.turns * (MOST_ANSWERS + 1) + at) + answer)


def look_further(mind: Mind, model: Model, option: int) -> None:
    """Values an option by the best answer to the chooser's next question, unless luck or secrets decide that."""
    head = head_at(model.heads, mind.next_decisions[option])
    mind.next_decisions[option] = -1
    if head.is_direct or head.depends_on_secrets:
        return
    mind.stops_at_draw = head.stops_at_draw
    mind.follow_up, mind.follow_up_count, mind.plan, best = 0, 1, 0, -math.inf
    while mind.follow_up < mind.follow_up_count:
        if trial_value(mind, option, FOLLOW_UP):
            return
        mind.follow_up_values[mind.follow_up] = mind.value
        best = max(best, mind.value)
        mind.follow_up += 1
    mind.values[option] = best
    if not (mind.redeals or mind.redraws):
        mind.plan = plan_for(mind, mind.recorded, mind.candidates[option])


def is_planned(mind: Mind) -> bool:
    last = mind.recorded - 1
    return (
        last >= 0
        and mind.plan == plan_for(mind, last, mind.answers[last])
        and mind.follow_up_count == mind.candidate_count
    )


def value_options(mind: Mind, head: Head) -> None:
    count, lucky = mind.candidate_count, 0
    shifts = fresh_luck(mind) >> 1
    draw_sample(mind, shifts, 0, 1)
    for option in range(count):
        if try_option(mind, option) or head.depends_on_secrets:
            mind.ranking[lucky] = option
            lucky += 1
    if lucky > FINALISTS:
        sort_ranking(mind, lucky)
        for place in range(FINALISTS, lucky):
            mind.values[mind.ranking[place]] -= DROPPED
    resample(mind, shifts, min(lucky, FINALISTS))
    for place in range(lucky):
        mind.next_decisions[mind.ranking[place]] = -1


def best_option(mind: Mind, noise: float, salt: int) -> int:
    """Each option gets the same noise whenever this is called with one `salt`. It also settles ties."""
    best, best_value = 0, -math.inf
    for option in range(mind.candidate_count):
        luck = mix(salt + option)
        bell = ((luck & 1023) + (luck >> 10 & 1023) + (luck >> 20 & 1023)) / 512  # with a standard deviation of 1
        value = mind.values[option] + (noise + 1e-12) * bell
        best = option if value > best_value else best
        best_value = max(best_value, value)
    return best


def look_ahead(mind: Mind, model: Model, head: Head) -> int:
    """The net judges half a move poorly, so the option that is ahead is tried with the rest of that move."""
    mind.most_steps = mind.most_turns = 0
    if is_planned(mind):
        for option in range(mind.candidate_count):
            mind.values[option], mind.next_decisions[option] = mind.follow_up_values[option], -1
    else:
        value_options(mind, head)
    salt = fresh_luck(mind) >> 1
    best = best_option(mind, model.noise, salt)
    for _ in range(MOST_FOLLOWED):
        if mind.next_decisions[best] >= 0:
            look_further(mind, model, best)
            best = best_option(mind, model.noise, salt)
    mind.value = -math.inf
    for option in range(mind.candidate_count):
        mind.value = max(mind.value, mind.values[option])
        mind.values[option] += DROPPED * (mind.values[option] < -DROPPED / 2)
    return best


def resample(mind: Mind, shifts: int, count: int) -> None:
    """Value the first options of the ranking anew, since they may owe their place to luck."""
    for place in range(count):
        mind.trial_counts[mind.ranking[place]] = 0
    for sample in range(STRATA if count else 0):
        draw_sample(mind, shifts, sample, STRATA)
        for place in range(count):
            try_option(mind, mind.ranking[place])
