"""The value of a table to one seat: a net with one hidden layer, over what that seat may see.

The first layer is a sum of rows of weights, a few for each word. It is kept up to date word by word, so valuing a
trial costs only what the trial changed. In training, each row that is added is also noted on a *tape*.
"""

from typing import Any

from sim._engine.thinking.machine import (
    Lanes,
    code_at,
    copy_words,
    differing,
    load_row,
    model_at,
    spread,
    store_row,
    total,
    where_positive,
)
from sim._engine.thinking.numbers import logistic, number_in
from sim._engine.thinking.records import (
    ABOUT_TO_DRAW,
    ASKED_OF,
    CONSTANT_LANE_ROW,
    DECISION_INPUTS,
    FIRST_DECISION,
    FIRST_DETAIL,
    JOURNAL,
    LEAD,
    LEARNT_LANES_ROW,
    NO_SEAT,
    ONLY_AT_PLACE,
    OTHERS_ANSWER,
    OUTPUT_ROW,
    OWN_ANSWER,
    OWN_SEAT,
    PLACE_ROWS,
    QUESTION,
    SEAT_SET,
    SHARED,
    TAPE_EVENTS,
    TURN_ENDS,
    TURN_OVER,
    WHOSE_TURN,
    Code,
    Mind,
    Model,
)
from sim._engine.thinking.trials import appraise, written, written_word
from sim.kit import bit_count, members
from sim.kit._luck import advance, mix

UNCHECKED = True  # see `kernel/markers.py`

LEAK, BEND = 0.02, 2.0
REMEMBERED_ANSWERS = 6


def model_of(mind: Mind, seat: int) -> Model:
    return model_at(mind.models[mind.entries[seat]])


def seats_on(mind: Mind, viewer: int, seat: int) -> int:
    """How many seats after `viewer` this one sits."""
    return seat - viewer + mind.players * (seat < viewer)


def tape(mind: Mind, row: int, amount: float) -> None:
    at = min(mind.event_count, TAPE_EVENTS - 1)
    mind.event_rows[at], mind.event_amounts[at] = row, amount
    mind.event_count = at + 1


def add_row(mind: Mind, weights: Any, sums: Lanes, row: int, amount: float) -> Lanes:
    if mind.is_taping:
        tape(mind, row, amount)
    return sums + load_row(weights, row) * spread(amount)


def placed(code: Code, number: float) -> float:
    """From -0.5 to 0.5 over the usual range."""
    return max(-1.5, min(1.5, (number - code.origin) * code.scale - 0.5))


def add_knots(mind: Mind, weights: Any, sums: Lanes, row: int, knots: int, place: float, sign: float) -> Lanes:
    between = max(0.0, min(0.99999, place + 0.5)) * (knots - 1)
    knot = int(between)
    sums = add_row(mind, weights, sums, row + knot, sign * (knot + 1 - between))
    return add_row(mind, weights, sums, row + knot + 1, sign * (between - knot))


def exact_row(code: Code, word: int) -> int:
    return max(0, min(code.exact - 1, word - code.low))


def bits_row(code: Code, word: int) -> int:
    """Sets that agree in their lowest members and their size share a row."""
    return (word & 7) + 8 * min(bit_count(word >> 3), code.pooled // 8 - 1)


def as_seen_by(mind: Mind, code: Code, viewer: int, word: int) -> int:
    """With seats counted from the viewer's."""
    if code.first_seat == SEAT_SET:
        seats = word & (1 << mind.players) - 1
        return (seats | seats << mind.players) >> viewer & (1 << mind.players) - 1
    seat = word - code.first_seat
    return code.first_seat + seats_on(mind, viewer, seat) if 0 <= seat < mind.players else word


def coarse(code: Code, word: int) -> int:
    if code.bits and code.first_seat != SEAT_SET:
        return (word & 1) + 2 * min(bit_count(word), 3)
    return max(-8, min(127, word))


def change_place(mind: Mind, code: Code, word: int, change: int) -> None:
    mind.changed_places[mind.changed_place_count] = word
    mind.changed_place_count += mind.place_changes[code.place] == 0
    mind.place_changes[code.place] = advance(mind.place_changes[code.place], change, 1)


def add_places(mind: Mind, model: Model, sums: Lanes, viewer: int, is_real: bool) -> Lanes:
    """Fields of one length are taken for one board. All that they hold at one place has a row, wherever that is.

    It has a second row for each terrain.
    """
    for index in range(mind.changed_place_count):
        code = code_at(model.codes, mind.changed_places[index])
        place, rows = code.place, code.place_rows
        old = mind.places[viewer * mind.place_room + place]
        new = advance(old, mind.place_changes[place], 1)
        sums = add_row(mind, model.weights, sums, rows + (old & PLACE_ROWS - 1), -1.0)
        sums = add_row(mind, model.weights, sums, rows + (new & PLACE_ROWS - 1), 1.0)
        if code.terrain:
            sums = add_row(mind, model.weights, sums, rows + PLACE_ROWS + (old + code.terrain & PLACE_ROWS - 1), -1.0)
            sums = add_row(mind, model.weights, sums, rows + PLACE_ROWS + (new + code.terrain & PLACE_ROWS - 1), 1.0)
        mind.place_changes[place] = 0
        mind.places[viewer * mind.place_room + place] = new if is_real else old
    mind.changed_place_count = 0
    return sums


def add_change(mind: Mind, model: Model, sums: Lanes, word: int, viewer: int, old: int, new: int) -> Lanes:
    code, weights = code_at(model.codes, word), model.weights
    owner = code.owner
    if code.is_private and owner != viewer:
        return sums
    if code.first_seat != NO_SEAT:
        old, new = as_seen_by(mind, code, viewer, old), as_seen_by(mind, code, viewer, new)
    if code.place:
        salt = code.salt + (seats_on(mind, viewer, owner) if owner >= 0 else 0)
        change = advance(mix(salt * 256 + coarse(code, new)), mix(salt * 256 + coarse(code, old)), -1)
        change_place(mind, code, word, change)
        if code.row == ONLY_AT_PLACE:
            return sums
    offset = code.stride * (seats_on(mind, viewer, owner) if owner >= 0 else viewer * (owner != SHARED))
    row, pool = code.row + offset, code.pool + offset
    if code.bits:
        for member in members(old ^ new):
            sums = add_row(mind, weights, sums, row + 1 + min(member, code.bits - 1), 2 * (new >> member & 1) - 1)
        if code.pool:
            sums = add_row(mind, weights, sums, pool + 1 + bits_row(code, old), -1.0)
            sums = add_row(mind, weights, sums, pool + 1 + bits_row(code, new), 1.0)
        return add_row(mind, weights, sums, row, (bit_count(new) - bit_count(old)) * code.scale)
    before, after = placed(code, number_in(old, code.is_float)), placed(code, number_in(new, code.is_float))
    sums = add_row(mind, weights, sums, row, after - before)
    if code.exact:
        sums = add_row(mind, weights, sums, row + 1 + exact_row(code, old), -1.0)
        sums = add_row(mind, weights, sums, row + 1 + exact_row(code, new), 1.0)
    if code.knots:
        sums = add_knots(mind, weights, sums, row + 1 + code.exact, code.knots, before, -1.0)
        sums = add_knots(mind, weights, sums, row + 1 + code.exact, code.knots, after, 1.0)
    if code.pool:
        sums = add_row(mind, weights, sums, pool, after - before)
        if code.pooled:
            sums = add_row(mind, weights, sums, pool + 1 + exact_row(code, old), -1.0)
            sums = add_row(mind, weights, sums, pool + 1 + exact_row(code, new), 1.0)
    return sums


def add_input(mind: Mind, model: Model, sums: Lanes, index: int, word: int, number: float) -> Lanes:
    """One of the inputs that are not on the table. `number` is the value of `word`."""
    code, weights = code_at(model.codes, mind.words + index), model.weights
    if code.row == 0:
        return sums
    if code.bits:
        for member in members(word):
            sums = add_row(mind, weights, sums, code.row + 1 + min(member, code.bits - 1), 1.0)
        return sums
    place = placed(code, number)
    if code.scale:
        sums = add_row(mind, weights, sums, code.row, place)
    if code.exact:
        sums = add_row(mind, weights, sums, code.row + 1 + exact_row(code, word), 1.0)
    if code.knots:
        sums = add_knots(mind, weights, sums, code.row + 1 + code.exact, code.knots, place, 1.0)
    return sums


def add_whole(mind: Mind, model: Model, sums: Lanes, index: int, word: int) -> Lanes:
    code = code_at(model.codes, mind.words + index)
    word = word if code.first_seat == NO_SEAT else as_seen_by(mind, code, mind.viewer, word)
    return add_input(mind, model, sums, index, word, float(word))


def add_moment(mind: Mind, model: Model, sums: Lanes, viewer: int, lead: float, answers: int, event: int) -> Lanes:
    """What the table does not show: the question in hand, and the first `answers` answers of the turn."""
    mind.viewer = viewer
    sums = add_whole(mind, model, sums, OWN_SEAT, viewer)
    sums = add_whole(mind, model, sums, WHOSE_TURN, 1 + seats_on(mind, viewer, mind.turn - 1) if mind.turn > 0 else 0)
    sums = add_input(mind, model, sums, LEAD, 0, lead)
    if event == TURN_ENDS:
        return add_whole(mind, model, sums, TURN_OVER, 0)
    if event == QUESTION:
        first = FIRST_DECISION + DECISION_INPUTS * mind.decision
        sums = add_whole(mind, model, sums, first + ASKED_OF, seats_on(mind, viewer, mind.seat))
        for index in range(mind.detail_count if mind.seat == viewer else 0):
            sums = add_whole(mind, model, sums, first + FIRST_DETAIL + index, mind.details[index])
    else:
        stream = 0
        while stream < mind.stream_count - 1 and mind.streams[stream] != mind.drawn_from:
            stream += 1
        sums = add_whole(mind, model, sums, ABOUT_TO_DRAW, mind.stream_kinds[stream])
    left = REMEMBERED_ANSWERS
    for at in range(answers - 1, -1, -1):
        is_own = mind.askers[at] == viewer
        if left and (is_own or not mind.sealed[mind.decisions[at]]):
            first = FIRST_DECISION + DECISION_INPUTS * mind.decisions[at]
            sums = add_whole(mind, model, sums, first + (OWN_ANSWER if is_own else OTHERS_ANSWER), mind.answers[at])
            left -= 1
    return sums


def slopes(sums: Lanes) -> Lanes:
    slope = sums * spread(BEND) + spread(0.5)
    slope = where_positive(slope, slope, spread(0.0))
    return where_positive(slope - spread(1.0), spread(1.0), slope)


def activated(model: Model, sums: Lanes) -> Lanes:
    """A rectifier with a round corner, which makes values smooth. One lane is always 1, as the next layer's bias."""
    slope, beyond = slopes(sums), sums - spread(0.5 / BEND)
    lanes = slope * slope * spread(0.5 / BEND) + where_positive(beyond, beyond, spread(0.0)) + sums * spread(LEAK)
    return lanes * load_row(model.weights, LEARNT_LANES_ROW) + load_row(model.weights, CONSTANT_LANE_ROW)


def value_of(model: Model, activations: Lanes) -> float:
    """From 0 to 1: the share of a win, or a score on that scale."""
    output = total(activations * load_row(model.weights, OUTPUT_ROW))
    return 0.5 + output / 4 if model.is_score else logistic(output)


def final_value(mind: Mind, model: Model, seat: int) -> float:
    """A little of it is the standing, which still guides a player who is sure to lose, or has never won."""
    if model.is_score:
        return 0.5 + (mind.rewards[seat] - model.reward_centre) * model.reward_scale
    return mind.rewards[seat] * (1 - model.shaping) + model.shaping * logistic(mind.leads[seat] * model.lead_scale)


def forget(mind: Mind, seat: int) -> None:
    model, first = model_of(mind, seat), mind.first_changing
    copy_words(mind.seen, seat * mind.words + first, model.usual, first, mind.words - first)
    store_row(mind.sums, seat, spread(0.0))
    for place in range(model.place_count + 1):
        mind.places[seat * mind.place_room + place] = 0


def read_table(mind: Mind, seat: int) -> None:
    """Bring the seat's sums up to the table in play."""
    appraise(mind, mind.real)
    model, real, seen, seen_at = model_of(mind, seat), mind.real, mind.seen, seat * mind.words
    blocks, changed, count = model.blocks, mind.changed, 0
    for block in range(model.block_count):
        first = blocks[2 * block]
        for member in members(differing(real, first, seen, seen_at + first) & blocks[2 * block + 1]):
            changed[count] = first + member
            count += 1
    sums = load_row(mind.sums, seat)
    for index in range(count):
        word = changed[index]
        sums = add_change(mind, model, sums, word, seat, seen[seen_at + word], real[word])
        seen[seen_at + word] = real[word]
    store_row(mind.sums, seat, add_places(mind, model, sums, seat, True))
    mind.seen_leads[seat] = mind.leads[seat]
    mind.work += 4 * count + model.block_count // 2


def list_changes(mind: Mind, model: Model, journaled: Any, first: int, count: int) -> int:
    """Adds to `changed` the inputs in which the trial differs from the real table, of those that a journal lists."""
    real, trial, stamps, changed, stamp = mind.real, mind.trial, mind.stamps, mind.changed, mind.stamp
    for index in range(first if journaled[mind.journal_at] <= JOURNAL else 0, written(mind, journaled)):
        word = min(written_word(mind, journaled, index), mind.words)
        changed[count] = word
        count += (trial[word] != real[word]) & (stamps[word] != stamp) & (code_at(model.codes, word).row != 0)
        stamps[word] = stamp
    return count


def value_trial(mind: Mind, answers: int, event: int, in_hindsight: bool) -> None:
    """Of the trial's table, which has been appraised, to the chooser."""
    seat = mind.chooser
    model, real, trial, changed = model_of(mind, seat), mind.real, mind.trial, mind.changed
    if mind.has_ended:
        mind.value = final_value(mind, model, seat)
        return
    mind.stamp += 1
    mind.stamps[mind.words] = mind.stamp  # stands for the seats, which are no inputs
    count = list_changes(mind, model, trial, mind.journal_mark, 0)
    if in_hindsight:
        count = list_changes(mind, model, real, 0, count)
    sums = load_row(mind.sums, seat)
    for index in range(count):
        word = changed[index]
        sums = add_change(mind, model, sums, word, seat, real[word], trial[word])
    sums = add_places(mind, model, sums, seat, False)
    sums = add_moment(mind, model, sums, seat, mind.leads[seat], answers, event)
    mind.value = value_of(model, activated(model, sums))
    mind.work += 4 * count + 24
