"""Watches a few games, to learn which numbers change, how far, and which of them a seat can know."""

from sim._engine.thinking.machine import census_at, decision_census_at, differing
from sim._engine.thinking.numbers import draw, fresh_luck, number_in
from sim._engine.thinking.records import (
    DECISION_INPUTS,
    DRAW,
    DRAWS,
    FIRST_DECISION,
    FIRST_DETAIL,
    LEAD,
    NEITHER,
    OWN_ANSWER,
    REWARDS,
    SECRET,
    STOP_AT_QUESTION,
    TURN_ENDS,
    Census,
    Mind,
)
from sim._engine.thinking.trials import (
    appraise,
    begin_trials,
    differs_openly,
    draw_sample,
    play_trial,
    standing_value,
    undo_trial,
)
from sim.kit import members
from sim.kit._luck import STEP, advance

UNCHECKED = True  # see `kernel/markers.py`

MANY_TRIALS = 100  # of one decision; further ones grow ever rarer


def count(census: Census, number: float) -> None:
    census.low = min(census.low, number) if census.count else number
    census.high = max(census.high, number) if census.count else number
    census.count += 1
    census.total += number
    census.squares += number * number


def count_word(mind: Mind, index: int, word: int) -> None:
    census, last = census_at(mind.census, index), mind.last_seen[index]
    count(census, number_in(word, census.is_float))
    if word != last and word != 0 and last != 0:
        census.steps += 1
        census.bit_steps += (word & last) == word or (word & last) == last
    if word != census.usual and mind.turn > 0:
        census.moves += 1
        census.as_mover += word == mind.turn - 1
        census.as_owner += word == census.owner
    if word != census.usual and mind.recorded and index < mind.words:
        seat = mind.askers[mind.recorded - 1]
        census.changes += 1
        census.as_seat += word == seat
        census.as_seat_from_one += word == seat + 1
        census.as_member += word & ~last == 1 << seat
        census.as_answer += word == mind.answers[mind.recorded - 1]
        census.flips += word & ~last != 0
    mind.last_seen[index] = word


def count_table(mind: Mind) -> None:
    appraise(mind, mind.real)
    for first in range(mind.first_changing, mind.words, 8):
        for member in members(differing(mind.real, first, mind.last_seen, first)):
            if first + member < mind.words:
                count_word(mind, first + member, mind.real[first + member])
    for stream in range(mind.stream_count):
        drew = mind.real[mind.streams[stream]] != mind.turn_start[mind.streams[stream]]
        census_at(mind.census, mind.words + DRAWS).steps += drew
    for seat in range(mind.players):
        count(census_at(mind.census, mind.words + LEAD), mind.leads[seat])
    mind.work += (mind.words - mind.first_changing) // 8 + 40


def count_ending(mind: Mind) -> None:
    for seat in range(mind.players):
        count(census_at(mind.census, mind.words + REWARDS), mind.rewards[seat])


def count_question(mind: Mind) -> None:
    count_table(mind)
    first = mind.words + FIRST_DECISION + DECISION_INPUTS * mind.decision
    options = 0
    for index in range(mind.count):
        count(census_at(mind.census, first + OWN_ANSWER), float(mind.options[index]))
        decision_census_at(mind.decision_census, mind.decision).own_seat_offered += mind.options[index] == mind.seat
        options |= (0 <= mind.options[index] < 63) << (mind.options[index] & 63)
    for index in range(mind.detail_count):
        census, detail = census_at(mind.census, first + FIRST_DETAIL + index), mind.details[index]
        count_word(mind, first + FIRST_DETAIL + index, detail)
        census.as_seat += detail == mind.seat
        census.as_options += detail == mind.count or detail == options


def count_trials(mind: Mind) -> None:
    """Overwrites the question in hand."""
    census = decision_census_at(mind.decision_census, mind.decisions[mind.recorded])
    census.asked += 1
    census.options += mind.candidate_count
    if mind.candidate_count < 2 or draw(mind, census.count + 1) > MANY_TRIALS:
        return
    begin_trials(mind)
    census.count += 1
    mind.most_steps = mind.most_turns = 0
    option = draw(mind, mind.candidate_count)
    one = mind.candidates[option]
    other = mind.candidates[(option + 1 + draw(mind, mind.candidate_count - 1)) % mind.candidate_count]
    draw_sample(mind, 0, 0, 1)
    mind.stops_at_draw = True
    result_of(mind, one)
    stopped_at, trace = mind.stopped_at, mind.trace
    result_of(mind, other)
    census.pairs_at_draw += stopped_at == mind.stopped_at == DRAW
    census.alike_at_draw += stopped_at == mind.stopped_at == DRAW and trace == mind.trace
    mind.stops_at_draw = False
    if mind.has_redeal or mind.redraws:
        first = result_of(mind, one)
        census.by_options += (first - result_of(mind, other)) ** 2
        mind.key = fresh_luck(mind)
        census.by_secrets += (first - result_of(mind, one)) ** 2


def note_trace(mind: Mind) -> None:
    mind.trace = 0
    for index in range(mind.first_changing, mind.words if mind.stops_at_draw else 0):
        mind.trace = advance(mind.trial[index] * (mind.sight[index] != NEITHER), mind.trace, STEP)


def result_of(mind: Mind, answer: int) -> float:
    mind.stopped_at = TURN_ENDS
    play_trial(mind, answer, STOP_AT_QUESTION)
    undo_trial(mind)
    return standing_value(mind, mind.chooser)


def count_redrawn(mind: Mind) -> None:
    """A trial has just reached the question, with its secrets drawn anew."""
    appraise(mind, mind.real)
    lead = mind.leads[mind.chooser]
    appraise(mind, mind.trial)
    # After an earlier round of sealed answers in this turn, the open fields may differ too, and the lead with them.
    if not differs_openly(mind):
        census_at(mind.census, mind.words + LEAD).redrawn_for_owner += lead != mind.leads[mind.chooser]
    mind.work += (mind.words - mind.first_changing) // 4
    for index in range(mind.first_changing, mind.words):
        if mind.sight[index] == SECRET and mind.trial[index] != mind.real[index]:
            census = census_at(mind.census, index)
            census.redrawn_for_owner += census.owner == mind.chooser
            census.redrawn_for_others += census.owner != mind.chooser
