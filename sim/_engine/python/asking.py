"""Puts a decision to the player in a seat, in plain Python. `compile/decisions.py` is its compiled twin."""

from __future__ import annotations

import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.decisions import Question, thinks
from sim._engine.compile.policies import place_of
from sim._engine.kernel.questions import consult, note_detail
from sim._engine.kernel.views import mind_of
from sim._engine.python.plain import PlainStruct
from sim._errors import BrokenRule, GameError, shown
from sim.kit._answers import NO_ANSWER, Answers, allows, in_words, like, random_answer


def policy_in(build: Build, g: PlainStruct, seat: int) -> PlainStruct:
    """The `self` of the policy in a seat."""
    return getattr(g, build.layout.seat_views[g._seats[seat]._policy])[seat]


def answer(
    build: Build, question: Question, g: PlainStruct, public: PlainStruct, seat: int, details: tuple[Any, ...]
) -> Any:
    method = getattr(build.policies[g._seats[seat]._policy], question.name, None)
    legal = legal_answers(question, g, seat, details)
    if method is None:
        assert legal
        is_open = thinks(build.policies[g._seats[seat]._policy])
        given = 0 if is_open else random_answer(g._seats[seat], legal)
        return consulted(build, question, g, seat, details, legal, None if is_open else given)
    with _showing_piles(build, g, seat):
        given = method(policy_in(build, g, seat), public, *details)
    if legal is None:
        return given
    is_of_its_kind = legal.example is False or isinstance(given, numbers.Integral | np.bool_)
    if not is_of_its_kind or not allows(legal, like(legal.example, given)):
        raise BrokenRule(
            f"{method.__qualname__} ({place_of(method)}) answered {shown(given)} for {g.names[seat]};"
            f" the legal answers are {in_words(legal)}"
        )
    return consulted(build, question, g, seat, details, legal, int(like(legal.example, given)))


@contextmanager
def _showing_piles(build: Build, g: PlainStruct, seat: int) -> Iterator[None]:
    own = [getattr(g, name)[seat] for name in build.owners_piles]
    for pile in own:
        pile._shown += 1
    try:
        yield
    finally:
        for pile in own:
            pile._shown -= 1


def consulted(
    build: Build,
    question: Question,
    g: PlainStruct,
    seat: int,
    details: tuple[Any, ...],
    legal: Answers,
    given: int | None,
) -> Any:
    """The unscripted players hear every answer, and give one if none is `given`."""
    if build.has_minds:
        mind = mind_of(g)
        mind.detail_count = mind.candidate_count = 0
        for detail in details:
            note_detail(mind, detail)
        given = consult(g, question.number, seat, legal, given is not None, given or 0)
    return like(legal.example, given)


def legal_answers(question: Question, g: PlainStruct, seat: int, details: tuple[Any, ...]) -> Answers | None:
    if not question.legal_answers:
        return None
    legal = question.legal_answers(g, seat, *details)
    if not isinstance(legal, Answers):
        raise GameError(
            f"{place_of(question.asked)}: {question.name} returned {shown(legal)}; on every path it must return"
            " yes_no(), one_of(n), span(low, high), among(things) or among_or_none(things)"
        )
    if not in_words(legal):
        raise BrokenRule(f"{question.name}: {NO_ANSWER}")
    return legal
