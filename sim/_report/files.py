"""The report's files, and its short form for notebooks."""

from __future__ import annotations

from collections.abc import Sequence

from sim._folder import CHARTS, TABLE
from sim._model.results import StudyResult
from sim._report import basis
from sim._report.document import Document, Section, study_of, title
from sim._report.findings import findings
from sim._report.markup import render
from sim._report.rows import as_csv


def report_files(result: StudyResult) -> dict[str, bytes]:
    """By their paths within the folder. The same results always give the same bytes."""
    from sim._report.drawing import draw

    study = study_of(result)
    document = _document(result, [*study.sections(result), study.basis(result)])
    pictures = {chart.name: draw(chart) for section in document.sections for chart in section.charts}
    pages = {
        name: render(name, document=document, pictures=pictures, folder=CHARTS) for name in ("report.html", "report.md")
    }
    return {
        TABLE: as_csv(result).encode(),
        **{name: page.encode() for name, page in pages.items()},
        **{f"{CHARTS}/{name}.png": picture.png for name, picture in pictures.items()},
    }


def notebook_html(result: StudyResult) -> str:
    return render("notebook.html", document=_document(result, []), table=study_of(result).summary(result))


def _document(result: StudyResult, sections: Sequence[Section]) -> Document:
    scope = study_of(result).scope(result)
    return Document(title(result), result.about.game, scope, basis.warnings(result), findings(result), sections)
