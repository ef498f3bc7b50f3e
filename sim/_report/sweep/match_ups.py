"""A game's own factions or roles against each other."""

from __future__ import annotations

from collections.abc import Iterator

from sim._model.interval import Interval
from sim._report.charts import HeatMap
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, cells
from sim._report.evidence import Conclusion
from sim._report.figures import percent
from sim._report.sweep.across import at_base
from sim._report.sweep.claims import Test, claim, same_way
from sim._report.sweep.grid import VariantGrid

ONE_SIDED = 0.1  # between the win rates of two groups that meet
_MOST_IN_TABLE = 6


def _wins(grid: VariantGrid, field: str) -> dict[tuple[str, str], Interval]:
    """From a position, a group's share is only that of whoever has it."""
    met = [] if grid.from_position or not grid.base.fair_share else grid.base.match_ups.get(field, [])
    return {(each.group, each.against): each.win for each in met}


def findings(grid: VariantGrid, field: str) -> Iterator[Finding]:
    """Groups that are even overall may still beat each other in a circle."""
    wins = _wins(grid, field)
    games = {(each.group, each.against): each.games for each in grid.base.match_ups.get(field, [])}
    leads = {(a, b): wins[a, b].apart_from(wins[b, a]) for a, b in wins if (b, a) in wins}
    real = [
        pair
        for pair, lead in leads.items()
        if lead.mean > 0 and grid.bonferroni.verdict(lead, ONE_SIDED, games[pair]) is Conclusion.REAL
    ]
    if real:
        a, b = max(real, key=lambda pair: leads[pair].mean)
        count = f"{len(real):,} match-ups by {field} are" if len(real) > 1 else f"one match-up by {field} is"
        text = f"{count} one-sided: where {a} meets {b}, {a} wins {percent(wins[a, b])} and {b} {percent(wins[b, a])}."

        def test(other: VariantGrid) -> Test | None:
            theirs = _wins(other, field)
            if (a, b) not in theirs or (b, a) not in theirs:
                return None
            lead = theirs[a, b].apart_from(theirs[b, a])
            return Test(same_way(1, lead, other.bonferroni.verdict(lead, ONE_SIDED, other.base.games), ONE_SIDED))

        yield claim(Finding(grid.of_base(text), Kind.PROBLEM, leads[a, b].mean / ONE_SIDED), (field, "match-up"), test)


def sections(grid: VariantGrid, field: str, at: int) -> Iterator[Section]:
    wins = _wins(grid, field)
    groups = [group for group in grid.result.about.groups.get(field, []) if any(group in pair for pair in wins)]
    if len(groups) < 2:
        return
    values = [[wins[a, b].times(100) if (a, b) in wins else None for b in groups] for a in groups]
    other = "beside" if grid.is_cooperative else "against"
    chart = HeatMap(
        name=f"match-ups-{at}",
        title=at_base(grid, f"Match-ups by {field}"),
        axis="share won by the row",
        unit="%",
        x_axis=other,
        y_axis=field,
        columns=groups,
        rows=groups,
        values=values,
        centre=100 * grid.base.fair_share,
        named=True,
        note=f"The widest 95% confidence interval is ±{100 * max(each.half_width for each in wins.values()):.2g}.",
    )
    figures = iter(cells([figure for row in values for figure in row], "%"))
    rows: list[list[str | Cell]] = [[group, *(next(figures) for _ in groups)] for group in groups]
    table = ReportTable([field, *(f"{other} {group}" for group in groups)], rows)
    text = f"a row gives the win rate of a player with that {field}, in games where another has the column's."
    yield Section(
        f"Match-ups by {field}",
        grid.of_base(text),
        [chart] if len(groups) > 2 else [],
        [table] if len(groups) <= _MOST_IN_TABLE else [],
    )
