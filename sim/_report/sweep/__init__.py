"""The report of a sweep. A run is a sweep of one variant."""

from sim._report.document import Study
from sim._report.sweep import facts, sections, tables, verdicts

STUDY = Study(
    rows=tables.tidy_rows,
    findings=verdicts.findings,
    question=facts.question,
    scope=facts.scope,
    summary=tables.summary,
    sections=sections.sections,
    basis=facts.sweep_basis,
)
