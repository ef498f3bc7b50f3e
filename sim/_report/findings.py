"""What the figures say, in plain words."""

from __future__ import annotations

from sim._report.document import Data, Finding, Kind
from sim._report.studies import study_of


def findings(data: Data) -> list[Finding]:
    """The largest first; then the open questions, and last what is in order."""
    return sorted(study_of(data).findings(data), key=lambda finding: (-finding.size, list(Kind).index(finding.kind)))
