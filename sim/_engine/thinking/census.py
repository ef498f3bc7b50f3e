"""Watches a few games, to learn which numbers change, how far, and which of them a seat can know."""

from sim._engine.thinking.machine import census_at, decision_census_at, differing
from sim._engine.thinking.numbers import draw, fresh_luck, number_in
from sim._engine.thinking.records import (
    DECISION_INPUTS,
    DRAWS,
    FIRST_DECISION,
    FIRST_DETAIL,
    LEAD,
    OWN_ANSWER,
    REWARDS,
    SECRET,
    STOP_AT_QUESTION,
    Census,
    Mind,
)
from sim._engine.thinking.trials import (
    appraise,
    begin_trials,
    draw_sample,
    play_trial,
    standing_value,
    undo_trial,
)
from sim.kit import members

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
    if word != census.usual and mind.recorded:
        seat = mind.askers[mind.recorded - 1]
        census.changes += 1
        census.as_seat += word == seat
        census.as_seat_from_one += word == seat + 1
        census.as_member += word & ~last == 1 << seat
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
    for index in range(mind.detail_count):
        count_word(mind, first + FIRST_DETAIL + index, mind.details[index])
    for index in range(mind.count):
        count(census_at(mind.census, first + OWN_ANSWER), float(mind.options[index]))


def count_secrets(mind: Mind) -> None:
    """Overwrites the question in hand."""
    census = decision_census_at(mind.decision_census, mind.decisions[mind.recorded])
    begin_trials(mind)
    if not (mind.has_redeal or mind.redraws) or draw(mind, census.count + 1) > MANY_TRIALS:
        return
    mind.most_steps = mind.most_turns = 0
    one, other = mind.candidates[draw(mind, mind.candidate_count)], mind.candidates[draw(mind, mind.candidate_count)]
    draw_sample(mind, 0, 0, 1)
    first = result_of(mind, one)
    census.by_options += (first - result_of(mind, other)) ** 2
    mind.key = fresh_luck(mind)
    census.by_secrets += (first - result_of(mind, one)) ** 2
    census.count += 1


def result_of(mind: Mind, answer: int) -> float:
    play_trial(mind, answer, STOP_AT_QUESTION)
    undo_trial(mind)
    return standing_value(mind, mind.chooser)


def count_redrawn(mind: Mind) -> None:
    """A trial has just reached the question, with its secrets drawn anew."""
    appraise(mind, mind.real)
    lead = mind.leads[mind.chooser]
    appraise(mind, mind.trial)
    census_at(mind.census, mind.words + LEAD).redrawn_for_owner += lead != mind.leads[mind.chooser]
    mind.work += (mind.words - mind.first_changing) // 4
    for index in range(mind.first_changing, mind.words):
        if mind.sight[index] == SECRET and mind.trial[index] != mind.real[index]:
            census = census_at(mind.census, index)
            census.redrawn_for_owner += census.owner == mind.chooser
            census.redrawn_for_others += census.owner != mind.chooser
