"""The report of a sweep. A run is a sweep of one variant."""

from sim._report.document import Study
from sim._report.sweep import facts, kinds

STUDY = Study(
    rows=kinds.rows,
    findings=kinds.findings,
    question=facts.question,
    scope=kinds.scope,
    summary=kinds.summary,
    sections=kinds.all_sections,
    basis=facts.sweep_basis,
)
