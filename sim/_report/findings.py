"""What the figures say, in plain words."""

from __future__ import annotations

from sim._model.results import StudyResult
from sim._report.document import Finding, Kind, study_of


def findings(result: StudyResult) -> list[Finding]:
    """A search's answer, and then the largest first; then the open questions, and last what is in order."""
    found = study_of(result).findings(result)
    return sorted(found, key=lambda each: (each.kind is not Kind.ANSWER, -each.size, list(Kind).index(each.kind)))
