"""The report of a comparison of two stored studies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim._formatting import format_rules, format_value
from sim._model.interval import Interval
from sim._model.measure import LENGTH
from sim._model.results import StudyResult
from sim._model.studies.compare import ComparedVariant, CompareResult, Edit
from sim._model.studies.sweep import SweepResult
from sim._report.basis import basis
from sim._report.charts import Dots, Mark
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.evidence import FALSE_ALARMS, Bonferroni
from sim._report.figures import counted, listed, some
from sim._report.policies import table_of
from sim._report.sweep.changes import Comparison
from sim._report.sweep.grid import GridPoint, VariantGrid

_MOST_TOLD, _MOST_CLAUSES = 4, 3
_MOST_IN_TERMINAL, _MOST_IN_REPORT = 16, 200


class _BeforeAndAfter(Comparison):
    def __init__(self, grid: VariantGrid, after: GridPoint, compared: ComparedVariant) -> None:
        before = GridPoint(compared.before, grid.rules, grid.result.about, len(grid.result.seats_out))
        super().__init__(grid, after, before)
        self._differences = compared.difference

    def _difference(self, name: str) -> Interval | None:
        return self._differences.get(name)

    def told(self, text: str) -> str:
        return f"With {self.variant.setting()}, {text}" if self.grid.rules else text[0].upper() + text[1:]


def _comparisons(result: CompareResult) -> list[_BeforeAndAfter]:
    common = {name: getattr(result, name) for name in StudyResult.__struct_fields__}
    grid = VariantGrid(
        SweepResult(**common, variants=[each.after for each in result.variants], vary=result.vary, base=None)
    )
    grid.bonferroni = Bonferroni(len(grid.variants) * len(grid.measures))
    return [_BeforeAndAfter(grid, *pair) for pair in zip(grid.variants, result.variants, strict=True)]


def _edit(edit: Edit) -> str:
    if edit.before is None:
        return f"{edit.name} is new, at {format_value(edit.after)}"
    if edit.after is None:
        return f"{edit.name} is gone"
    return f"{edit.name} went from {format_value(edit.before)} to {format_value(edit.after)}"


def _what_changed(result: CompareResult) -> Finding:
    text = f"What changed: {some([_edit(each) for each in result.changes], 6)}." if result.changes else ""
    text = text or f"No rule {'or card ' * bool(result.about.cards)}changed."
    code = {True: " The game's or a policy's code changed.", None: " Whether the code changed is not known.", False: ""}
    return Finding(text + code[result.code_changed], Kind.ANSWER)


def _findings(result: CompareResult) -> Iterator[Finding]:
    yield _what_changed(result)
    comparisons = _comparisons(result)
    grid, moved = comparisons[0].grid, sorted((c for c in comparisons if c.real_changes), key=lambda c: -c.size)
    for each in moved[:_MOST_TOLD]:
        text = each.told(f"the edit {listed(map(each.clause, each.real_changes[:_MOST_CLAUSES]))}.")
        yield Finding(text, Kind.EFFECT, each.size)
    if len(moved) > _MOST_TOLD:
        yield Finding(f"The edit clearly moves something in {len(moved):,} of the {len(comparisons):,} variants.")
    if not (rest := [each for each in comparisons if not any(c.measure.is_outcome for c in each.real_changes)]):
        return
    where = "" if len(rest) == len(comparisons) else f" with {some([each.variant.setting() for each in rest], 3)}"
    about = f"{grid.stake} or the game's length{where}"
    if result.shares_seed and all(each.is_identical for each in rest):
        yield Finding(f"Nothing moved{where}: every figure is the same.", Kind.INERT)
    elif unsettled := [(each, change) for each in rest for change in each.open_outcomes]:
        games = max(grid.bonferroni.games_to_tell(c.difference, c.matters, each.games) for each, c in unsettled)
        text = f"It is not clear whether the edit changes {about} enough to matter."
        yield Finding(f"{text} About {games:,} games in each study would tell.", Kind.OPEN)
    else:
        yield Finding(f"The edit hardly changes {about}.", Kind.INERT)


def _table(result: CompareResult, most: int, *, only_main: bool) -> ReportTable:
    comparisons = _comparisons(result)
    grid = comparisons[0].grid
    main = {LENGTH, grid.main_measure.name if grid.main_measure else LENGTH}
    lines = [
        (each, change)
        for each in comparisons
        for name, change in each.changes.items()
        if not only_main or name in main or each.is_real(name)
    ]
    ranked = sorted(lines, key=lambda line: (not line[0].is_real(line[1].measure.name), -line[1].size))
    shown = {id(line) for line in ranked[:most]}
    rows: list[list[str | Cell]] = []
    for each, change in (line for line in lines if id(line) in shown):
        measure, is_real = change.measure, each.is_real(change.measure.name)
        sides = [side.measures[measure.name].times(measure.scale) for side in (each.reference, each.variant)]
        (difference,) = cells([change.difference.times(measure.scale)], signed=True)
        label = f"{', '.join(each.variant.key)}: {measure.caption}" if grid.rules else measure.caption
        means = (Cell(cell.text) for cell in cells(sides, measure.sign))
        rows.append([label, *means, replace(difference, strong=is_real), "yes" * is_real])
    note = "Shares differ in percentage points. Clear: too large for chance, and large enough to matter."
    note += " results.csv has every figure." * (only_main or len(lines) > most)
    heading = f"{', '.join(grid.rules)}: measure" if grid.rules else "Measure"
    return ReportTable([heading, "Before", "After", "Difference", "Clear"], rows, note)


def _chart(result: CompareResult) -> list[Dots]:
    comparisons = _comparisons(result)
    measure = comparisons[0].grid.main_measure
    if not measure or not 1 < len(comparisons) <= _MOST_IN_TERMINAL:
        return []
    moves = [each.difference.get(measure.name) for each in result.variants]
    chart = Dots(
        name="differences",
        title=f"Change in {measure.subject}",
        axis=f"after less before{', in percentage points' * measure.is_share}",
        labels=[format_rules(each.varied) for each in result.variants],
        series={"": [move and move.times(measure.scale) for move in moves]},
        mark=Mark(0),
    )
    return [chart] if any(moves) else []


def _sections(result: CompareResult) -> list[Section]:
    edits = [
        [each.name, *("-" if value is None else format_value(value) for value in (each.before, each.after))]
        for each in result.changes
    ]
    changed = [Section("What changed", tables=[ReportTable(["Rule or cell", "Before", "After"], edits)])]
    moved = Section("What moved", "", _chart(result), [_table(result, _MOST_IN_REPORT, only_main=False)])
    return [*changed * bool(edits), moved]


def _basis(result: CompareResult) -> Section:
    intervals = "The studies have different seeds, so their errors are independent."
    if result.shares_seed:
        intervals = "The studies share a seed, so their errors are tied together. To be safe, their margins are added."
    method = (
        f"A difference must be large enough to matter, and too large for chance, allowing for"
        f" {counted(_comparisons(result)[0].grid.bonferroni.comparisons, 'comparison')}. Chance alone then gives a"
        f" finding in at most {FALSE_ALARMS:.0%} of reports."
    )
    sharper = " A sweep of the changed rule pairs the games, and is more precise."
    return basis(result, facts=[("Intervals", intervals + sharper), ("Findings", method)])


def _scope(result: CompareResult) -> str:
    sides = [(each.before.games, each.after.games) for each in result.variants]
    before, after = (counted(min(games), "game") for games in zip(*sides, strict=True))
    each = f", for each of {counted(len(sides), 'variant')}" * bool(result.vary)
    return f"{result.sources[1]} ({after}) less {result.sources[0]} ({before}){each}; {table_of(result, None)}"


def _rows(result: CompareResult) -> list[dict[str, Any]]:
    return [
        {"variant": number, "varied": format_rules(each.varied), "measure": name}
        | {"before": each.before.measures[name].mean, "after": each.after.measures[name].mean}
        | dict(zip(("diff", "diff_low", "diff_high"), difference, strict=True))
        for number, each in enumerate(result.variants, 1)
        for name, difference in each.difference.items()
    ]


STUDY = Study(
    rows=_rows,
    findings=lambda result: list(_findings(result)),
    question=lambda result: f"What did the edit to {result.game} change?",
    scope=_scope,
    summary=lambda result: _table(result, _MOST_IN_TERMINAL, only_main=True),
    sections=_sections,
    basis=_basis,
)
