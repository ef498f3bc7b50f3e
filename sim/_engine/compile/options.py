"""The named options of a game's decisions, numbered as `thinking/habits.py` has them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sim._engine.compile.decisions import Question
from sim._engine.compile.program import reachable
from sim.kit import _answers

NONE = "none"


@dataclass(frozen=True)
class Option:
    number: int
    decision: str
    answer: int
    name: str


def _names(question: Question) -> Sequence[str]:
    """Amounts have none, and nor have answers whose words depend on the table."""
    declared = set(reachable(question.legal_answers)) & set(_answers.DECLARING) if question.legal_answers else set()
    if not declared or _answers.span in declared:
        return ()
    if question.names and not callable(question.names):
        return list(question.names)
    return ("no", "yes") if declared == {_answers.yes_no} else ()


def named_options(questions: Iterable[Question]) -> tuple[list[Option], list[int]]:
    """Also gives the number of each decision's first option, and last the number of options."""
    rows = {each.name: [NONE, *names] if (names := _names(each)) else [] for each in questions}
    listed = [(decision, answer, name) for decision, names in rows.items() for answer, name in enumerate(names, -1)]
    firsts = list(itertools.accumulate(map(len, rows.values()), initial=0))
    return [Option(number, *each) for number, each in enumerate(listed)], firsts
