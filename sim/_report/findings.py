"""What the figures say, in plain words."""

from __future__ import annotations

from sim._report.document import Data, Finding, Kind
from sim._report.studies import study_of


def findings(data: Data) -> list[Finding]:
    """A search's answer, and then the largest first; then the open questions, and last what is in order."""
    found = study_of(data).findings(data)
    return sorted(found, key=lambda each: (each.kind is not Kind.ANSWER, -each.size, list(Kind).index(each.kind)))
