"""The report's files, and its short form for notebooks."""

from __future__ import annotations

from collections.abc import Sequence

from sim._folder import CHARTS, TABLE
from sim._report import basis
from sim._report.document import Data, Document, Section
from sim._report.findings import findings
from sim._report.markup import render
from sim._report.rows import as_csv
from sim._report.studies import study_of, title


def report_files(data: Data) -> dict[str, bytes]:
    """By their paths within the folder. The same results always give the same bytes."""
    from sim._report.drawing import draw

    study = study_of(data)
    document = _document(data, [*study.sections(data), study.basis(data)])
    pictures = {chart.name: draw(chart) for section in document.sections for chart in section.charts}
    pages = {
        name: render(name, document=document, pictures=pictures, folder=CHARTS) for name in ("report.html", "report.md")
    }
    return {
        TABLE: as_csv(data).encode(),
        **{name: page.encode() for name, page in pages.items()},
        **{f"{CHARTS}/{name}.png": picture.png for name, picture in pictures.items()},
    }


def notebook_html(data: Data) -> str:
    return render("notebook.html", document=_document(data, []), table=study_of(data).summary(data))


def _document(data: Data, sections: Sequence[Section]) -> Document:
    scope = study_of(data).scope(data)
    return Document(title(data), data["about"]["game"], scope, basis.cautions(data), findings(data), sections)
