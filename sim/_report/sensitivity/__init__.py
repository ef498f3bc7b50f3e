"""The report of which rules matter, and of whether a comparison holds whatever they are."""

from sim._report.document import Study
from sim._report.sensitivity import comparisons, effects, facts

STUDY = Study(
    rows=facts.tidy_rows,
    findings=lambda data: [*comparisons.findings(data), *effects.findings(data)],
    question=facts.question,
    scope=facts.scope,
    summary=lambda data: comparisons.summary(data) if data["comparisons"] else effects.summary(data),
    sections=lambda data: [*comparisons.sections(data), *effects.sections(data)],
    basis=facts.sensitivity_basis,
)
