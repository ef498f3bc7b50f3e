"""A sweep that was played by several kinds of player: for whom each finding holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim._model.measure import LENGTH, Measure, Unit
from sim._model.studies.sweep import RunResult, SweepResult
from sim._report.charts import Dots
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, cells
from sim._report.figures import listed
from sim._report.policies import short_names
from sim._report.sweep import facts, sections, tables, verdicts
from sim._report.sweep.claims import Claim, Holds, Test
from sim._report.sweep.grid import VariantGrid

_MOST_VARIANTS = 12


def _grids(result: RunResult) -> dict[str, VariantGrid]:
    """By the name of the kind of player. Empty unless there are several."""
    kinds = result.kinds if isinstance(result, SweepResult) else []
    if len(kinds) < 2:
        return {}
    names = short_names(policy for kind in kinds for policy in kind.policies)
    return {" with ".join(names[each] for each in kind.policies): VariantGrid(kind, len(kinds)) for kind in kinds}


def findings(result: RunResult) -> list[Finding]:
    if not (grids := _grids(result)):
        return verdicts.findings(VariantGrid(result))
    found: list[Finding] = []
    told: list[tuple[Claim, str, dict[str, Test]]] = []
    unsettled: list[tuple[str, Finding]] = []
    for name, grid in grids.items():
        for finding in verdicts.findings(grid):
            if not isinstance(finding, Claim):
                unsettled.append((name, finding))
                continue
            tests = {other: test for other in grids if other != name and (test := finding.test(grids[other]))}
            agree = {name, *(other for other, test in tests.items() if test.holds is Holds.YES)}
            if not any(
                old.topic == finding.topic and by in agree and _holds(by_whom, name) for old, by, by_whom in told
            ):
                told.append((finding, name, tests))
                text = f"{_for(name, finding.text)} {_for_whom(tests, len(grids))}".strip()
                found.append(Finding(text, finding.kind, finding.size))
    # What is open for some kinds is already said beside each claim, so it is told in full for one kind only.
    first_open = next((name for name, each in unsettled if each.kind is Kind.OPEN), None)
    return found + [
        replace(each, text=_for(name, each.text))
        for name, each in unsettled
        if each.kind is not Kind.OPEN or name == first_open
    ]


def _holds(tests: dict[str, Test], name: str) -> bool:
    return name in tests and tests[name].holds is Holds.YES


def _for(name: str, text: str) -> str:
    return f"Played by {name}: {text}"


def _for_whom(tests: dict[str, Test], kinds: int) -> str:
    def those(holds: Holds) -> list[str]:
        return [name + f" ({t.instead})" * bool(t.instead) for name, t in tests.items() if t.holds is holds]

    yes, no, unclear = (those(each) for each in (Holds.YES, Holds.NO, Holds.UNCLEAR))
    denied = {name: test.instead for name, test in tests.items() if test.holds is Holds.NO}
    if len(set(denied.values())) == 1:  # a reason that all share is given once, after the last
        no = [*list(denied)[:-1], no[-1]]
    if len(yes) == kinds - 1:
        return f"This holds for {'both' if kinds == 2 else f'all {kinds}'} kinds of player."
    parts = [f"This also holds for {listed(yes)}."] if yes else []
    parts += [f"{'It' if yes else 'This'} does not hold for {listed(no, 'or')}."] if no else []
    parts += [f"For {listed(unclear)}, these games cannot tell."] if unclear else []
    return " ".join(parts)


def _figures(grids: dict[str, VariantGrid], measure: Measure) -> tuple[list[str], dict[str, list[Any]]]:
    first = next(iter(grids.values()))
    shown = first.sample(_MOST_VARIANTS)
    series = {}
    for name, grid in grids.items():
        found = (
            grid.by_key[each.key].measures.get(measure.name) if each.key in grid.by_key else None for each in shown
        )
        series[name] = [figure and figure.times(measure.scale) for figure in found]
    return [first.name(each, short=True) or "base" for each in shown], series


def _main_measures(grid: VariantGrid) -> list[Measure]:
    return list(filter(None, [grid.main_measure, grid.measures[LENGTH]]))


def _unit(share: Measure) -> str:
    return "percentage points" if share.unit is Unit.GAP else "percent"


def _table(grids: dict[str, VariantGrid], measure: Measure) -> ReportTable:
    first = next(iter(grids.values()))
    labels, series = _figures(grids, measure)
    columns: list[list[Cell]] = [cells(figures) for figures in series.values()]
    unit = f", in {_unit(measure)}," * measure.is_share
    note = f"{measure.caption}{unit} for each kind of player, with 95% confidence intervals."
    rows = [[label, *row] for label, *row in zip(labels, *columns, strict=True)]
    return ReportTable([", ".join(first.rules), *series], rows, f"{note} {first.sample_note(len(labels))}".strip())


def summary(result: RunResult) -> ReportTable:
    grids = _grids(result)
    return _table(grids, _main_measures(VariantGrid(result))[0]) if grids else tables.summary(result)


def _section(grids: dict[str, VariantGrid]) -> Iterator[Section]:
    if not grids:
        return
    name, first = next(iter(grids.items()))
    charts = []
    for at, measure in enumerate(_main_measures(first), 1):
        labels, series = _figures(grids, measure)
        axis = _unit(measure) if measure.is_share else measure.heading.lower()
        title = f"{measure.caption}, by kind of player"
        charts.append(Dots(name=f"across-{at}", title=title, axis=axis, labels=labels, series=series))
    text = f"Each row gives {', '.join(first.rules) or 'the rules'}. The sections below are about {name} alone."
    yield Section("Across players", text, charts, [_table(grids, measure) for measure in _main_measures(first)])


def all_sections(result: RunResult) -> list[Section]:
    return [*_section(_grids(result)), *sections.sections(result)]


def scope(result: RunResult) -> str:
    others = [f"{name} ({min(each.games for each in grid.variants):,} games)" for name, grid in _grids(result).items()][
        1:
    ]
    return facts.scope(result) + (f" Also played by {listed(others)}." if others else "")


def rows(result: RunResult) -> list[dict[str, Any]]:
    if not isinstance(result, SweepResult) or not result.across:
        return tables.tidy_rows(result)
    column = "played by"  # no rule can have this name
    return [{column: " ".join(kind.policies), **row} for kind in result.kinds for row in tables.tidy_rows(kind)]
