"""The kinds of study that have a report."""

from __future__ import annotations

from sim._report import exploit, sensitivity, sweep, tournament, tune
from sim._report.document import Data, Study

STUDIES: dict[str, Study] = {
    "run": sweep.STUDY,
    "sweep": sweep.STUDY,
    "tournament": tournament.STUDY,
    "exploit": exploit.STUDY,
    "tune": tune.STUDY,
    "sensitivity": sensitivity.STUDY,
}


def study_of(data: Data) -> Study:
    return STUDIES[data["study"]]


def title(data: Data) -> str:
    return data["title"] or study_of(data).question(data)
