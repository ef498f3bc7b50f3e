"""Hands a question to `thinking/`. The same functions run compiled and as plain Python."""

from types import FunctionType
from typing import Any

from sim._engine.kernel.views import mind_behind, mind_of, numbers_in, stream_of, tell, tell_mind
from sim._engine.thinking.records import (
    CHECKED_REPLAY,
    DRAW,
    HINDSIGHT,
    MOST_DETAILS,
    MOST_OPTIONS,
    QUESTION,
    REAL,
    REPLAY,
    ROLLOUT,
    STOP_AT_QUESTION,
    STOPPED,
    Mind,
)
from sim._errors import BrokenRule
from sim.kit import Table, bit_count, members, pick
from sim.kit._answers import NO_ANSWER, Answers, allows, is_repeated, random_answer
from sim.kit._luck import whole

WIDEST_SPAN = 32  # that is tried in full


class TrialStopped(Exception):
    """Leaves the rules at once. It never reaches Python."""


def noticed_pick(source: Any, count: int) -> int:
    """Takes the place of the kit's `pick`, since a table is often best valued just before luck acts on it."""
    if stream_of(source) >= 0:
        mind = mind_behind(source)
        if mind.awaits_draw and count > 1:
            mind.awaits_draw, mind.drawn_from = False, stream_of(source)
            tell_mind(mind, DRAW)
            if mind.mode == STOPPED and mind.may_unwind:
                raise TrialStopped
    return unnoticed_pick(source, count)


unnoticed_pick = FunctionType(pick.__code__, pick.__globals__)


def is_forced(legal: Answers) -> bool:
    """Copies of one card are no choice. `learned` never learns to value such a question, so no trial may stop at it."""
    count = max(0, legal.high - legal.low + 1) + bit_count(legal.bits)
    for index in range(len(legal.items)):
        if count > 1:
            break
        count += not is_repeated(legal, index)
    return count == 1


def needs_no_thought(mind: Mind, decision: int, seat: int, legal: Answers) -> bool:
    """Whether `quick_answer` will do, which most questions of a trial need alone."""
    if mind.mode == HINDSIGHT and mind.cursor < mind.recorded:
        at = mind.cursor
        is_as_recorded = mind.askers[at] == seat and mind.decisions[at] == decision and allows(legal, mind.answers[at])
        if is_as_recorded and (
            at <= mind.reviewed or mind.sealed[decision] & mind.sealed[mind.decisions[mind.reviewed]]
        ):
            return True
    return mind.mode >= ROLLOUT or mind.mode == REPLAY or (mind.mode != REAL and is_forced(legal))


def quick_answer(g: Table, mind: Mind, legal: Answers) -> int:
    if mind.mode >= ROLLOUT or is_forced(legal):
        mind.steps += 1
        return random_answer(mind, legal)
    if mind.cursor < mind.recorded:
        mind.cursor += 1
        return mind.answers[mind.cursor - 1]
    tell(g, QUESTION)
    return mind.answer


def note_detail(mind: Mind, detail: Any) -> None:
    for number in numbers_in(detail):
        if mind.detail_count < MOST_DETAILS:
            mind.details[mind.detail_count] = number
            mind.detail_count += 1


def consult(g: Table, decision: int, seat: int, legal: Answers, is_answered: bool, given: int) -> int:
    """The details are noted already. If a script has answered, it was with `given`."""
    mind = mind_of(g)
    if is_forced(legal):
        return given if is_answered else random_answer(mind, legal)
    mind.decision, mind.seat, mind.is_answered, mind.answer = decision, seat, is_answered, given
    if mind.mode != STOP_AT_QUESTION:
        list_options(mind, legal)
    if mind.mode == CHECKED_REPLAY:
        mind.allows_recorded = allows(legal, mind.answers[mind.cursor])
    elif mind.mode == REAL and not is_answered:
        mind.thought = pick(g._seats[seat], 2**62)
    elif mind.mode == REAL and mind.has_habits:  # it leaves the script's own luck as it is
        mind.thought = g._seats[seat]._luck
    mind.steps += 1
    tell(g, QUESTION)
    if mind.mode != STOPPED:
        return mind.answer
    if mind.may_unwind:
        raise TrialStopped
    return random_answer(mind, legal)  # an exception would leak the rules' dicts or texts, so the turn is played out


def add_option(mind: Mind, answer: int) -> None:
    if mind.count < MOST_OPTIONS:
        mind.options[mind.count] = answer
        mind.count += 1


def list_options(mind: Mind, legal: Answers) -> None:
    """A wide span is thinned to amounts that go 1, 2, 3, 4, 6, 8, 12 and so on, and any other range to even steps."""
    mind.count, width = 0, legal.high - legal.low
    mind.are_amounts, mind.is_thinned = legal.are_amounts, legal.are_amounts and width > WIDEST_SPAN
    if mind.is_thinned:
        above, step = 0, 1
        while above < width:
            add_option(mind, legal.low + above)
            above += step
            step *= 1 + (above == 4 * step)
        add_option(mind, legal.high)
    else:
        for answer in range(legal.low, legal.high + 1, 1 if width < MOST_OPTIONS else width // MOST_OPTIONS + 1):
            add_option(mind, answer)
    for member in members(legal.bits):
        add_option(mind, member)
    for index in range(len(legal.items)):
        if not is_repeated(legal, index):
            add_option(mind, whole(legal.items[index]))
    if mind.count == 0:
        raise BrokenRule(NO_ANSWER)
