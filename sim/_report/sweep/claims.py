"""A sweep's finding as something that can be tested in the same sweep with other players."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from sim._model.interval import Interval
from sim._report.document import Finding
from sim._report.evidence import Conclusion
from sim._report.sweep.grid import VariantGrid


class Holds(IntEnum):
    NO = 0
    UNCLEAR = 1
    YES = 2


@dataclass(frozen=True)
class Test:
    holds: Holds
    instead: str = ""  # what was found, if it does not hold


@dataclass(frozen=True, kw_only=True)
class Claim(Finding):
    """Claims of one `topic` answer one question. `test` gives None for a sweep that does not have what it is about."""

    topic: object
    test: Callable[[VariantGrid], Test | None] = field(compare=False)


def claim(finding: Finding, topic: object, test: Callable[[VariantGrid], Test | None]) -> Claim:
    return Claim(finding.text, finding.kind, finding.size, topic=topic, test=test)


def all_of(tests: Iterable[Test | None]) -> Test | None:
    return min(filter(None, tests), key=lambda test: test.holds, default=None)


def same_way(claimed: float, found: Interval, verdict: Conclusion, matters: float) -> Holds:
    """Whether a difference of the claimed sign is there. To miss it with too few games is not to rule it out."""
    found = found if claimed > 0 else found.times(-1)
    if verdict is Conclusion.REAL and found.mean > 0:
        return Holds.YES
    return Holds.NO if found.high < matters else Holds.UNCLEAR


def absent(verdicts: Iterable[Conclusion]) -> Holds:
    """Whether none of these differences matters."""
    found = set(verdicts)
    return Holds.NO if Conclusion.REAL in found else Holds.UNCLEAR if Conclusion.OPEN in found else Holds.YES
