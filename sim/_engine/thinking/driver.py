"""The one function that a game calls: at each question, and as games and turns begin and end."""

from sim._engine.thinking.census import (
    count_ending,
    count_question,
    count_redrawn,
    count_table,
    count_trials,
    note_trace,
)
from sim._engine.thinking.direct import answer_in_hindsight, review
from sim._engine.thinking.habits import count_answer, count_game, count_offers, keep_habits
from sim._engine.thinking.learned import choose, follow_up, is_learning, observe
from sim._engine.thinking.learning import learn, tape_is_filling
from sim._engine.thinking.machine import copy_words, mind_at, point_at
from sim._engine.thinking.net import forget, value_trial
from sim._engine.thinking.numbers import draw
from sim._engine.thinking.records import (
    CHECKED_REPLAY,
    DRAW,
    FOLLOW_UP,
    GAME_BEGINS,
    HINDSIGHT,
    JOURNAL,
    LEARNED,
    MOST_ANSWERS,
    QUESTION,
    REAL,
    REPLAY,
    SEARCH,
    STOPPED,
    TREE,
    TURN_BEGINS,
    TURN_ENDS,
    Mind,
)
from sim._engine.thinking.search import descend, search
from sim._engine.thinking.trials import appraise, arrive, begin_turn, keep_options, replay_checked, signature
from sim.kit import members

UNCHECKED = True  # see `kernel/markers.py`


def think(address: int, event: int) -> None:
    mind = mind_at(address)
    if event == QUESTION:
        if mind.mode == REAL:
            answer(mind)
        else:
            answer_in_trial(mind)
    elif event == DRAW:
        before_draw(mind)
    elif event == TURN_BEGINS:
        begin_turn(mind)
    elif event == TURN_ENDS:
        end_turn(mind)
    elif event == GAME_BEGINS:
        begin_game(mind)
    else:
        end_game(mind)


def answer_in_trial(mind: Mind) -> None:
    if mind.mode == TREE:
        descend(mind)
    elif mind.mode == FOLLOW_UP and mind.seat == mind.chooser:
        follow_up(mind)
    elif mind.mode == HINDSIGHT:
        answer_in_hindsight(mind)
    elif mind.mode == REPLAY or mind.mode == CHECKED_REPLAY:
        if mind.mode == REPLAY:
            arrive(mind)
        else:
            replay_checked(mind)
        if mind.census and mind.has_arrived:
            count_redrawn(mind)
    else:
        stop_trial(mind, QUESTION)


def stop_trial(mind: Mind, event: int) -> None:
    mind.awaits_draw, mind.stopped_at = False, event
    appraise(mind, mind.trial)
    if mind.census:
        note_trace(mind)
    if mind.kinds[mind.entries[mind.chooser]] == LEARNED:
        value_trial(mind, mind.recorded + 1 + mind.has_followed_up, event, False)
    mind.mode = STOPPED


def before_draw(mind: Mind) -> None:
    if mind.mode != REAL:
        stop_trial(mind, DRAW)
    elif mind.awaited >= 0:
        observe(mind, mind.awaited, DRAW, True, True)
        mind.awaited = -1


def answer(mind: Mind) -> None:
    seat, decision, at = mind.seat, mind.decision, mind.recorded
    entry, given, is_answered = mind.entries[seat], mind.answer, mind.is_answered
    mind.are_chances, mind.candidate_count, mind.awaits_draw = False, 0, False
    if at == MOST_ANSWERS:
        mind.answer = given if is_answered else mind.options[draw(mind, mind.count)]
        return
    mind.askers[at], mind.decisions[at], mind.signatures[at] = seat, decision, signature(mind)
    is_sealed = mind.sealed[decision] != 0
    if entry == 0 and mind.counts_choices:
        count_offers(mind)
    if entry == 0 and mind.has_habits:
        given = keep_habits(mind, given)
    watch(mind, is_sealed)
    if not is_answered or mind.census:
        keep_options(mind)
    if is_answered or mind.count == 1:
        given = given if is_answered else mind.options[0]
    elif mind.kinds[entry] == SEARCH:
        given = mind.candidates[search(mind, mind.efforts[entry])]
    else:
        given = mind.candidates[choose(mind, not is_sealed)]
    if mind.census:
        count_trials(mind)
    if entry == 0 and mind.counts_choices:
        count_answer(mind, decision, seat, given)
    mind.answer = mind.answers[at] = given
    mind.sealed_by |= is_sealed << seat
    mind.recorded += 1


def watch(mind: Mind, is_sealed: bool) -> None:
    """What the learned seats do before a question is answered."""
    if mind.census:
        count_question(mind)
    reads_all = is_sealed and mind.sealed_by == 0
    if mind.learner and tape_is_filling(mind) and not mind.sealed_by and not mind.review_count:
        learn(mind, False)
    if reads_all:
        # Sealed answers are chosen from the table as it was before the first, wherever the rules keep them.
        for seat in range(mind.players):
            if mind.kinds[mind.entries[seat]] == LEARNED:
                observe(mind, seat, QUESTION, True, is_learning(mind, seat))
    elif mind.awaited >= 0 and (mind.awaited != mind.seat or is_sealed):
        observe(mind, mind.awaited, QUESTION, True, True)
    mind.awaited = -1


def end_turn(mind: Mind) -> None:
    mind.awaits_draw = False
    if mind.census:
        count_table(mind)
    if mind.learner:
        # Each seat learns what the table is worth just after its answers.
        for seat in members(mind.sealed_by | (1 << mind.awaited if mind.awaited >= 0 else 0) | reviewers(mind)):
            if is_learning(mind, seat):
                observe(mind, seat, TURN_ENDS, True, True)
        for index in range(mind.review_count):
            review(mind, index)
        mind.last_direct_count = mind.direct_count or mind.last_direct_count
        mind.awaited, mind.review_count, mind.direct_count = -1, 0, 0


def reviewers(mind: Mind) -> int:
    seats = 0
    for index in range(mind.review_count):
        seats |= 1 << point_at(mind.points, mind.reviews[index]).seat
    return seats


def begin_game(mind: Mind) -> None:
    mind.real[mind.journal_at] = JOURNAL + 1
    mind.mode, mind.awaited = REAL, -1
    if (
        mind.trial[mind.first_changing - 1] != mind.real[mind.first_changing - 1]
    ):  # the address of another variant's mind
        copy_words(mind.trial, 0, mind.real, 0, mind.first_changing)
    for seat in range(mind.players):
        if mind.kinds[mind.entries[seat]] == LEARNED:
            forget(mind, seat)
    if mind.census:
        copy_words(mind.last_seen, 0, mind.real, 0, mind.words)


def end_game(mind: Mind) -> None:
    if mind.counts_choices:
        count_game(mind)
    if mind.census:
        count_ending(mind)
    if mind.learner:
        learn(mind, True)
