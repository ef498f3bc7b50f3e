"""The report of a search for the rules that come closest to the goals."""

from sim._model.studies.tune import TuneResult
from sim._report.document import Study
from sim._report.tune import sections, verdicts

STUDY = Study[TuneResult](
    rows=sections.tidy_rows,
    findings=verdicts.findings,
    question=lambda result: f"Which rules bring {result.game} closest to the goals?",
    scope=sections.scope,
    summary=sections.summary,
    sections=sections.sections,
    basis=sections.tune_basis,
    to_copy=sections.to_copy,
)
