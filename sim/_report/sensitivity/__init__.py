"""The report of which rules matter, and of whether a comparison holds whatever they are."""

from sim._model.studies.sensitivity import SensitivityResult
from sim._report.document import Study
from sim._report.sensitivity import comparisons, effects, facts

STUDY = Study[SensitivityResult](
    rows=facts.tidy_rows,
    findings=lambda result: [*comparisons.findings(result), *effects.findings(result)],
    question=facts.question,
    scope=facts.scope,
    summary=lambda result: comparisons.summary(result) if result.comparisons else effects.summary(result),
    sections=lambda result: [*comparisons.sections(result), *effects.sections(result)],
    basis=facts.sensitivity_basis,
)
