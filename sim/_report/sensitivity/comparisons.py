"""Whether a variant's difference from the base holds whatever the drawn rules are."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from scipy import special

from sim._formatting import format_rules
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._model.studies.sensitivity import OverDraws, SensitivityResult, VariantComparison
from sim._report.charts import Mark, Scatter
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, cells
from sim._report.evidence import FALSE_ALARMS, Bonferroni, Conclusion
from sim._report.figures import amount, percent, some
from sim._report.measures import MAY_BE_THE_PLAYERS
from sim._report.sensitivity.effects import is_central, skill_over_draws
from sim._report.sensitivity.facts import drawn_rules

_NEARLY_ALWAYS = 0.95
_WRONG_SIDE = 0.025  # the most that a 95% interval lies wholly on the wrong side of 0
_MOST_VARIANTS, _MOST_EACH, _MOST_CHARTS, _MOST_ROWS, _MOST_IN_TERMINAL = 6, 2, 6, 60, 12


class _Robustness(Enum):
    REVERSES = "reverses"
    HOLDS = "holds"
    FADES = "fades"
    NOISY = "draws too noisy"
    ELSEWHERE = "under other rules"
    OPEN = "too few games"
    SMALL = "too small"
    NOTHING = "no change"


_TOLD = (_Robustness.REVERSES, _Robustness.HOLDS, _Robustness.FADES, _Robustness.NOISY, _Robustness.ELSEWHERE)


@dataclass(frozen=True)
class _Claim:
    """One variant's difference in one measure."""

    variant: str
    measure: Measure
    stored: OverDraws
    matters: float
    standing: Interval
    draws: list[Interval]
    robustness: _Robustness

    @property
    def has_sign(self) -> bool:
        """How often a sign is kept says nothing where the sign itself is chance, or of no account."""
        return self.robustness in (_Robustness.REVERSES, _Robustness.HOLDS, _Robustness.FADES, _Robustness.NOISY)

    def shown(self, figure: Interval) -> Interval:
        return figure.times(self.measure.scale)


def _robustness(
    stored: OverDraws, draws: list[Interval], matters: float, comparison: VariantComparison, claims: int
) -> _Robustness:
    standing, games = stored.difference, comparison.games
    if not any(figure.mean for figure in [standing, *draws]):
        return _Robustness.NOTHING
    verdict = Bonferroni(claims).verdict(standing, matters, comparison.standing_games)
    of_draws = Bonferroni(claims * len(draws))
    if verdict is Conclusion.REAL:
        # Noise turns a few draws round, so it takes one that is far out, or more of them than chance would give.
        by_chance = special.bdtrc(stored.clearly_opposite - 1, len(draws), _WRONG_SIDE)
        is_far_out = any(draw.mean * standing.mean < 0 and of_draws.beyond_noise(draw, games) for draw in draws)
        if is_far_out or by_chance < FALSE_ALARMS / claims:
            return _Robustness.REVERSES
        if stored.keeps_sign.mean >= _NEARLY_ALWAYS:
            return _Robustness.HOLDS
        strays = [draw for draw in draws if draw.mean * standing.mean <= 0]
        return _Robustness.FADES if all(draw.unsigned().high < matters for draw in strays) else _Robustness.NOISY
    on_average = Bonferroni(claims).verdict(stored.average, matters, len(draws))
    if on_average is Conclusion.REAL or any(
        of_draws.verdict(draw, matters, games) is Conclusion.REAL for draw in draws
    ):
        return _Robustness.ELSEWHERE
    is_small = verdict is on_average is Conclusion.NEGLIGIBLE and all(abs(draw.mean) < matters for draw in draws)
    return _Robustness.SMALL if is_small else _Robustness.OPEN


def _claims(result: SensitivityResult) -> list[_Claim]:
    """The weightiest first."""
    count, found = sum(len(comparison.measures) for comparison in result.comparisons), []
    for comparison in result.comparisons:
        changed = {rule: value for rule, value in comparison.varied.items() if value != comparison.base[rule]}
        for name, measure in result.telling(comparison.measures).items():
            if measure.family and "players" in changed:  # every share falls as the table grows
                continue
            stored = comparison.measures[name]
            matters = result.matters(measure)
            draws = [
                Interval(at, at - half_width, at + half_width)
                for at, half_width in zip(stored.draws, stored.margins, strict=True)
            ]
            robustness = _robustness(stored, draws, matters, comparison, count)
            found.append(_Claim(format_rules(changed), measure, stored, matters, stored.difference, draws, robustness))
    return sorted(
        found,
        key=lambda claim: (
            claim.robustness not in _TOLD,
            not is_central(claim.measure),
            claim.robustness is _Robustness.NOTHING,
            -abs(claim.standing.mean) / claim.matters,
        ),
    )


def findings(result: SensitivityResult) -> list[Finding]:
    by_variant: dict[str, list[_Claim]] = {}
    for claim in _claims(result):
        by_variant.setdefault(claim.variant, []).append(claim)
    shown = list(by_variant.values())[:_MOST_VARIANTS]
    found = [Finding(_overall(result, claims), Kind.ANSWER) for claims in shown]
    for claims in shown:
        found += [_finding(result, claim) for claim in _distinct(claims)[:_MOST_EACH]]
    if rest := list(by_variant)[_MOST_VARIANTS:]:
        found.append(Finding(f"The report's table and results.csv also have {some(rest)}.", size=1))
    return found


def _distinct(claims: list[_Claim]) -> list[_Claim]:
    """Those worth telling, with one seat's wins standing for the others'."""
    firsts: dict[tuple[str, str], _Claim] = {}
    for claim in claims:
        if claim.robustness in _TOLD:
            firsts.setdefault((claim.variant, claim.measure.family or claim.measure.name), claim)
    return list(firsts.values())


def _overall(result: SensitivityResult, claims: list[_Claim]) -> str:
    def having(*robustnesss: _Robustness) -> list[str]:
        return [claim.measure.subject for claim in claims if claim.robustness in robustnesss]

    variant, rules, has_policies = claims[0].variant, drawn_rules(result), result.about.has_decisions
    if len(having(_Robustness.NOTHING)) == len(claims):
        return f"{variant} changed nothing under any draw of {rules}." + f" {MAY_BE_THE_PLAYERS}" * has_policies
    parts = []
    if holds := having(_Robustness.HOLDS):
        parts.append(f"Its effect on {some(holds, 3)} holds in all or nearly all draws of {rules}.")
    if depends := having(_Robustness.REVERSES, _Robustness.FADES, _Robustness.ELSEWHERE):
        parts.append(f"Its effect on {some(depends, 3)} depends on {rules}.")
    if noisy := having(_Robustness.NOISY):
        parts.append(f"Each draw has too few games to tell whether its effect on {some(noisy, 3)} holds.")
    wins = [claim.robustness for claim in claims if claim.measure.family]
    if not parts:
        if unsettled := having(_Robustness.OPEN):
            return (
                f"{variant} shows no clear effect, but the games are too few to rule one out for {some(unsettled, 3)}."
            )
        opening = "With these policies, " * has_policies
        return f"{opening}{variant} changes nothing enough to matter, under any draw of {rules}."
    if wins and not any(robustness in _TOLD for robustness in wins):
        if skill := skill_over_draws(result):
            parts.append(f"It does not clearly change who wins, but {skill}, which hides such a change.")
        elif _Robustness.OPEN in wins:
            parts.append("The games are too few to tell if it changes who wins by enough to matter.")
        else:
            parts.append("It does not change who wins by enough to matter.")
    return " ".join([f"{variant} makes a difference.", *parts])


def _finding(result: SensitivityResult, claim: _Claim) -> Finding:
    stored, unit, count = claim.stored, claim.measure.unit_of_change(result.about), len(claim.draws)
    average = f"Over all draws the change averages {amount(claim.shown(claim.stored.average), unit)}."
    if not claim.has_sign:
        largest = max(claim.draws, key=lambda draw: abs(draw.mean) - draw.half_width).times(claim.measure.scale)
        text = (
            f"With the current rules, {claim.variant} does not clearly move {claim.measure.subject} enough to matter:"
            f" {amount(claim.shown(claim.stored.difference), unit)}. Under other rules it does, in the clearest draw by"
            f" {amount(largest, unit)}. {average}"
        )
        return Finding(text, Kind.EFFECT, 2)
    verb = "raises" if claim.standing.mean > 0 else "lowers"
    text = (
        f"With the current rules, {claim.variant} {verb} {claim.measure.subject} by"
        f" {amount(claim.shown(claim.stored.difference).unsigned(), unit)}. The direction is the same in"
        f" {percent(stored.keeps_sign)} of {count:,} draws"
    )
    if claim.robustness is _Robustness.HOLDS:
        return Finding(f"{text}.", Kind.EFFECT, 2)
    if claim.robustness is _Robustness.REVERSES:
        return Finding(f"{text}, and clearly reverses in {stored.clearly_opposite:,}.", Kind.PROBLEM, 3)
    if claim.robustness is _Robustness.FADES:
        return Finding(f"{text}; in the others it is too small to matter.", Kind.EFFECT, 2)
    clear = stored.clearly_same + stored.clearly_opposite
    return Finding(f"{text}, but only {clear:,} show a clear direction. {average}", Kind.OPEN, 2)


def _table(claims: list[_Claim], total: int, *, brief: bool) -> ReportTable:
    # A lone rule is named once, in the heading, so that the table fits a terminal.
    rules = {claim.variant.partition("=")[0] for claim in claims}
    lone = rules.pop() if len(rules) == 1 and all(claim.variant.count("=") == 1 for claim in claims) else ""
    rows: list[list[str | Cell]] = []
    for claim in claims:
        standing, average = cells(
            [claim.shown(claim.stored.difference), claim.shown(claim.stored.average)], signed=True
        )
        kept = cells([claim.stored.keeps_sign.times(100) if claim.has_sign else None], "%")[0]
        figures = [Cell(standing.text), Cell(kept.text)] if brief else [standing, average, kept]
        variant = claim.variant.partition("=")[2] if lone else claim.variant
        rows.append([variant, claim.measure.caption, *figures, claim.robustness.value])
    columns = ["Change", "Same direction"] if brief else ["Current rules", "Over all draws", "Same direction"]
    note = "Changes from the base, those of shares in points. A change that is small or within noise has no direction."
    note += f" These are {len(claims)} of {total:,}; results.csv has all." if len(claims) < total else ""
    return ReportTable([lone or "Variant", "Measure", *columns, "Verdict"], rows, note)


def _worth_a_row(claims: list[_Claim]) -> list[_Claim]:
    changed = [claim for claim in claims if claim.robustness is not _Robustness.NOTHING]
    return [claim for claim in changed if claim.robustness in _TOLD or is_central(claim.measure)] or claims[:1]


def summary(result: SensitivityResult) -> ReportTable:
    claims = _claims(result)
    return _table(_worth_a_row(claims)[:_MOST_IN_TERMINAL], len(claims), brief=True)


def _chart(result: SensitivityResult, claim: _Claim, number: int) -> Scatter:
    scale = claim.measure.scale
    clouds: dict[str, list[tuple[float, float]]] = {"Clear direction": [], "Within noise": []}
    for place, draw in enumerate(sorted(claim.draws), 1):
        clouds["Within noise" if draw.low <= 0 <= draw.high else "Clear direction"].append((place, draw.mean * scale))
    return Scatter(
        name=f"draws-{number}",
        title=f"{claim.measure.caption} with {claim.variant}",
        axis="Change, in points" if claim.measure.is_share else "Change from the base",
        x_axis=f"Draws of {drawn_rules(result)}, from low to high",
        series=clouds,
        picked={"Current rules": (0, claim.standing.mean * scale)},
        mark=Mark(0, "No change"),
    )


def sections(result: SensitivityResult) -> list[Section]:
    if not (claims := _claims(result)):
        return []
    rows = _worth_a_row(claims)
    charts = [
        _chart(result, claim, number) for number, claim in enumerate((_distinct(claims) or rows[:2])[:_MOST_CHARTS], 1)
    ]
    text = "Each dot is the comparison under one draw of the rules. It holds if the dots keep to one side of the line."
    return [Section("Does it hold?", text, charts, [_table(rows[:_MOST_ROWS], len(claims), brief=False)])]
