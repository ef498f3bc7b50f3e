"""Every study, registered once. Its parts are named as `module:attribute` and imported only when they are needed."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Registration:
    result: str | None  # its StudyResult; None while its results are still a dict
    report: str  # its Study, of `_report/document.py`


STUDIES = {
    "run": Registration("sim._model.studies.sweep:RunResult", "sim._report.sweep:STUDY"),
    "sweep": Registration("sim._model.studies.sweep:SweepResult", "sim._report.sweep:STUDY"),
    "tournament": Registration(None, "sim._report.tournament:STUDY"),
    "exploit": Registration(None, "sim._report.exploit:STUDY"),
    "tune": Registration(None, "sim._report.tune:STUDY"),
    "sensitivity": Registration(None, "sim._report.sensitivity:STUDY"),
}


def study_name(result_type: type) -> str:
    path = f"{result_type.__module__}:{result_type.__name__}"
    return {study.result: name for name, study in STUDIES.items()}[path]
