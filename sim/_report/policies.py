"""Policies' labels, which can spell out a dozen parameters, as short names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from sim._model.results import StudyResult
from sim._report.figures import counted, listed

_LONGEST = 20


def bare(label: str) -> str:
    """Without its parameters, and a file's without its folder."""
    return re.split(r"[/\\]", re.split(r":(?=\w+=)", label)[0])[-1]


def short_names(labels: Iterable[str]) -> dict[str, str]:
    """A long label becomes its policy's name and a number, counted in the order given."""
    names, seen = {}, Counter[str]()
    for label in dict.fromkeys(labels):
        names[label] = label
        if len(label) > _LONGEST and bare(label) != label:
            seen[bare(label)] += 1
            names[label] = f"{bare(label)} #{seen[bare(label)]}"
    return names


def table_of(result: StudyResult, seats: int | None) -> str:
    """Who played, for the line under the title."""
    names = list(short_names(result.policies).values())
    players = f"{counted(seats, 'player')}; " if seats else ""
    if not result.about.has_decisions:
        return f"{players}seed {result.seed}."
    return f"{players}{'policy' if len(names) == 1 else 'policies'} {listed(names)}; seed {result.seed}."
