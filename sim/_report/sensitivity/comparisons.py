"""Whether a variant's difference from the base holds whatever the drawn rules are."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from scipy import special

from sim._formatting import format_rules
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._report.charts import Mark, Scatter
from sim._report.document import Cell, Data, Finding, Kind, ReportTable, Section, cells
from sim._report.evidence import FALSE_ALARMS, Bonferroni, Conclusion
from sim._report.figures import amount, percent, read_interval, some
from sim._report.measures import MAY_BE_THE_PLAYERS, describe, unit_of_change
from sim._report.sensitivity.effects import is_central, skill_over_draws
from sim._report.sensitivity.facts import drawn_rules

_NEARLY_ALWAYS = 0.95
_WRONG_SIDE = 0.025  # the most that a 95% interval lies wholly on the wrong side of 0
_MOST_VARIANTS, _MOST_EACH, _MOST_CHARTS, _MOST_ROWS, _MOST_IN_TERMINAL = 6, 2, 6, 60, 12


class _Outcome(Enum):
    REVERSES = "reverses"
    HOLDS = "holds"
    FADES = "fades"
    NOISY = "draws too noisy"
    ELSEWHERE = "under other rules"
    OPEN = "too few games"
    SMALL = "too small"
    NOTHING = "no change"


_TOLD = (_Outcome.REVERSES, _Outcome.HOLDS, _Outcome.FADES, _Outcome.NOISY, _Outcome.ELSEWHERE)


@dataclass(frozen=True)
class _Claim:
    """One variant's difference in one measure."""

    variant: str
    measure: Measure
    stored: Data
    matters: float
    standing: Interval
    draws: list[Interval]
    outcome: _Outcome

    @property
    def has_sign(self) -> bool:
        """How often a sign is kept says nothing where the sign itself is chance, or of no account."""
        return self.outcome in (_Outcome.REVERSES, _Outcome.HOLDS, _Outcome.FADES, _Outcome.NOISY)

    def shown(self, key: str) -> Interval:
        return read_interval(self.stored[key]).times(self.measure.scale)


def _outcome(stored: Data, draws: list[Interval], matters: float, comparison: Data, claims: int) -> _Outcome:
    standing, games = read_interval(stored["difference"]), comparison["games"]
    if not any(figure.mean for figure in [standing, *draws]):
        return _Outcome.NOTHING
    verdict = Bonferroni(claims).verdict(standing, matters, comparison["standing_games"])
    of_draws = Bonferroni(claims * len(draws))
    if verdict is Conclusion.REAL:
        # Noise turns a few draws round, so it takes one that is far out, or more of them than chance would give.
        by_chance = special.bdtrc(stored["clearly_opposite"] - 1, len(draws), _WRONG_SIDE)
        is_far_out = any(draw.mean * standing.mean < 0 and of_draws.beyond_noise(draw, games) for draw in draws)
        if is_far_out or by_chance < FALSE_ALARMS / claims:
            return _Outcome.REVERSES
        if stored["keeps_sign"]["mean"] >= _NEARLY_ALWAYS:
            return _Outcome.HOLDS
        strays = [draw for draw in draws if draw.mean * standing.mean <= 0]
        return _Outcome.FADES if all(draw.unsigned().high < matters for draw in strays) else _Outcome.NOISY
    on_average = Bonferroni(claims).verdict(read_interval(stored["average"]), matters, len(draws))
    if on_average is Conclusion.REAL or any(
        of_draws.verdict(draw, matters, games) is Conclusion.REAL for draw in draws
    ):
        return _Outcome.ELSEWHERE
    is_small = verdict is on_average is Conclusion.NEGLIGIBLE and all(abs(draw.mean) < matters for draw in draws)
    return _Outcome.SMALL if is_small else _Outcome.OPEN


def _claims(data: Data) -> list[_Claim]:
    """The weightiest first."""
    count, found = sum(len(comparison["measures"]) for comparison in data["comparisons"]), []
    for comparison in data["comparisons"]:
        changed = {rule: value for rule, value in comparison["varied"].items() if value != comparison["base"][rule]}
        for name, measure in describe(data, comparison["measures"]).items():
            if measure.family and "players" in changed:  # every share falls as the table grows
                continue
            stored = comparison["measures"][name]
            matters = measure.matters(data["seats"], data["effects"].get(name, {}).get("mean", 0))
            draws = [
                Interval(at, at - half_width, at + half_width)
                for at, half_width in zip(stored["draws"], stored["margins"], strict=True)
            ]
            outcome = _outcome(stored, draws, matters, comparison, count)
            found.append(
                _Claim(
                    format_rules(changed), measure, stored, matters, read_interval(stored["difference"]), draws, outcome
                )
            )
    return sorted(
        found,
        key=lambda claim: (
            claim.outcome not in _TOLD,
            not is_central(claim.measure),
            claim.outcome is _Outcome.NOTHING,
            -abs(claim.standing.mean) / claim.matters,
        ),
    )


def findings(data: Data) -> list[Finding]:
    by_variant: dict[str, list[_Claim]] = {}
    for claim in _claims(data):
        by_variant.setdefault(claim.variant, []).append(claim)
    shown = list(by_variant.values())[:_MOST_VARIANTS]
    found = [Finding(_overall(data, claims), Kind.ANSWER) for claims in shown]
    for claims in shown:
        found += [_finding(data, claim) for claim in _distinct(claims)[:_MOST_EACH]]
    if rest := list(by_variant)[_MOST_VARIANTS:]:
        found.append(Finding(f"The report's table and results.csv also have {some(rest)}.", size=1))
    return found


def _distinct(claims: list[_Claim]) -> list[_Claim]:
    """Those worth telling, with one seat's wins standing for the others'."""
    firsts: dict[tuple[str, str], _Claim] = {}
    for claim in claims:
        if claim.outcome in _TOLD:
            firsts.setdefault((claim.variant, claim.measure.family or claim.measure.name), claim)
    return list(firsts.values())


def _overall(data: Data, claims: list[_Claim]) -> str:
    def having(*outcomes: _Outcome) -> list[str]:
        return [claim.measure.subject for claim in claims if claim.outcome in outcomes]

    variant, rules = claims[0].variant, drawn_rules(data)
    if len(having(_Outcome.NOTHING)) == len(claims):
        return f"{variant} changed nothing under any draw of {rules}. {MAY_BE_THE_PLAYERS}"
    parts = []
    if holds := having(_Outcome.HOLDS):
        parts.append(f"Its effect on {some(holds, 3)} holds in all or nearly all draws of {rules}.")
    if depends := having(_Outcome.REVERSES, _Outcome.FADES, _Outcome.ELSEWHERE):
        parts.append(f"Its effect on {some(depends, 3)} depends on {rules}.")
    if noisy := having(_Outcome.NOISY):
        parts.append(f"Single draws are too noisy to tell whether its effect on {some(noisy, 3)} holds.")
    wins = [claim.outcome for claim in claims if claim.measure.family]
    if not parts:
        if unsettled := having(_Outcome.OPEN):
            return (
                f"{variant} shows no clear effect, but the games are too few to rule one out for {some(unsettled, 3)}."
            )
        return f"With these policies, {variant} changes nothing enough to matter, under any draw of {rules}."
    if wins and not any(outcome in _TOLD for outcome in wins):
        if skill := skill_over_draws(data):
            parts.append(f"It is not shown to change who wins, but {skill}, which hides such a change.")
        elif _Outcome.OPEN in wins:
            parts.append("The games are too few to tell if it changes who wins by enough to matter.")
        else:
            parts.append("It does not change who wins by enough to matter.")
    return " ".join([f"{variant} makes a difference.", *parts])


def _finding(data: Data, claim: _Claim) -> Finding:
    stored, unit, count = claim.stored, unit_of_change(data, claim.measure), len(claim.draws)
    average = f"Over all draws the change averages {amount(claim.shown('average'), unit)}."
    if not claim.has_sign:
        largest = max(claim.draws, key=lambda draw: abs(draw.mean) - draw.half_width).times(claim.measure.scale)
        text = (
            f"As the rules stand, {claim.variant} is not shown to move {claim.measure.subject} enough to matter:"
            f" {amount(claim.shown('difference'), unit)}. Under other rules it does, in the clearest draw by"
            f" {amount(largest, unit)}. {average}"
        )
        return Finding(text, Kind.EFFECT, 2)
    verb = "raises" if claim.standing.mean > 0 else "lowers"
    text = (
        f"As the rules stand, {claim.variant} {verb} {claim.measure.subject} by"
        f" {amount(claim.shown('difference').unsigned(), unit)}. That keeps its sign in"
        f" {percent(read_interval(stored['keeps_sign']))} of {count:,} draws"
    )
    if claim.outcome is _Outcome.HOLDS:
        return Finding(f"{text}.", Kind.EFFECT, 2)
    if claim.outcome is _Outcome.REVERSES:
        return Finding(f"{text}, and clearly reverses in {stored['clearly_opposite']:,}.", Kind.PROBLEM, 3)
    if claim.outcome is _Outcome.FADES:
        return Finding(f"{text}; in the others it is too small to matter.", Kind.EFFECT, 2)
    clear = stored["clearly_same"] + stored["clearly_opposite"]
    return Finding(f"{text}, but only {clear:,} have a sign beyond noise. {average}", Kind.OPEN, 2)


def _table(claims: list[_Claim], total: int, *, brief: bool) -> ReportTable:
    # A lone rule is named once, in the heading, so that the table fits a terminal.
    rules = {claim.variant.partition("=")[0] for claim in claims}
    lone = rules.pop() if len(rules) == 1 and all(claim.variant.count("=") == 1 for claim in claims) else ""
    rows: list[list[str | Cell]] = []
    for claim in claims:
        standing, average = cells([claim.shown("difference"), claim.shown("average")], signed=True)
        kept = cells([read_interval(claim.stored["keeps_sign"]).times(100) if claim.has_sign else None], "%")[0]
        figures = [Cell(standing.text), Cell(kept.text)] if brief else [standing, average, kept]
        variant = claim.variant.partition("=")[2] if lone else claim.variant
        rows.append([variant, claim.measure.caption, *figures, claim.outcome.value])
    columns = ["Change", "Keeps sign"] if brief else ["As the rules stand", "Over all draws", "Keeps sign"]
    note = (
        "Changes from the base, those of shares in points. A change that is small or within noise has no sign to keep."
    )
    note += f" These are {len(claims)} of {total:,}; results.csv has all." if len(claims) < total else ""
    return ReportTable([lone or "Variant", "Measure", *columns, "Verdict"], rows, note)


def _worth_a_row(claims: list[_Claim]) -> list[_Claim]:
    changed = [claim for claim in claims if claim.outcome is not _Outcome.NOTHING]
    return [claim for claim in changed if claim.outcome in _TOLD or is_central(claim.measure)] or claims[:1]


def summary(data: Data) -> ReportTable:
    claims = _claims(data)
    return _table(_worth_a_row(claims)[:_MOST_IN_TERMINAL], len(claims), brief=True)


def _chart(data: Data, claim: _Claim, number: int) -> Scatter:
    scale = claim.measure.scale
    clouds: dict[str, list[tuple[float, float]]] = {"Clear sign": [], "Within noise": []}
    for place, draw in enumerate(sorted(claim.draws), 1):
        clouds["Within noise" if draw.low <= 0 <= draw.high else "Clear sign"].append((place, draw.mean * scale))
    return Scatter(
        name=f"draws-{number}",
        title=f"{claim.measure.caption} with {claim.variant}",
        axis="Change, in points" if claim.measure.is_share else "Change from the base",
        x_axis=f"Draws of {drawn_rules(data)}, from low to high",
        series=clouds,
        picked={"As the rules stand": (0, claim.standing.mean * scale)},
        mark=Mark(0, "No change"),
    )


def sections(data: Data) -> list[Section]:
    if not (claims := _claims(data)):
        return []
    rows = _worth_a_row(claims)
    charts = [
        _chart(data, claim, number) for number, claim in enumerate((_distinct(claims) or rows[:2])[:_MOST_CHARTS], 1)
    ]
    text = "Each dot is the comparison under one draw of the rules. It holds if the dots keep to one side of the line."
    return [Section("Does it hold?", text, charts, [_table(rows[:_MOST_ROWS], len(claims), brief=False)])]
