"""Which rules move which measures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sim._model.interval import Interval
from sim._model.measure import POLICY_SCORE, SEAT, SEAT_SCORE, TEAM, WON, Measure, Unit
from sim._model.studies.sensitivity import SensitivityResult
from sim._report.charts import Dots, HeatMap, Mark
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, cells
from sim._report.figures import amount, some
from sim._report.measures import MAY_BE_THE_PLAYERS, PLAY_EQUALS, skill_that_hides

_MOST_TOLD, _MOST_CHARTS, _MOST_COLUMNS, _MOST_ROWS = 6, 6, 7, 12
_MOST_OF_A_ROW = 6
_TOGETHER = {SEAT: "the seats' win rates", SEAT_SCORE: "the seats' scores", POLICY_SCORE: "the policies' scores"}


def is_central(measure: Measure) -> bool:
    """Who wins and when comes before what happens on the way."""
    return measure.is_outcome


@dataclass(frozen=True)
class _Effect:
    rule: str
    measure: Measure
    swing: Interval
    share: Interval | None
    clear: bool
    inert: bool
    matters: float

    @property
    def size(self) -> float:
        return self.swing.mean / self.matters

    @property
    def is_real(self) -> bool:
        return self.clear and self.size >= 1

    @property
    def is_open(self) -> bool:
        return not self.is_real and self.swing.high >= self.matters

    @property
    def shown(self) -> Interval:
        return self.swing.times(self.measure.scale)


def _effects(result: SensitivityResult) -> list[_Effect]:
    """The weightiest first."""
    found = [
        _Effect(
            rule,
            measure,
            stored.swing,
            stored.share,
            stored.clear,
            stored.inert,
            result.matters(measure),
        )
        for name, measure in result.telling(result.effects).items()
        for rule, stored in result.effects[name].rules.items()
    ]
    return sorted(found, key=lambda each: (not each.is_real, not is_central(each.measure), each.inert, -each.size))


def _by_rule(result: SensitivityResult) -> dict[str, list[_Effect]]:
    grouped: dict[str, list[_Effect]] = {}
    for effect in _effects(result):
        grouped.setdefault(effect.rule, []).append(effect)
    return grouped


def _kind(effects: list[_Effect]) -> str:
    if effects[0].is_real:
        return "moves"
    if all(effect.inert for effect in effects):
        return "nothing, as played"
    return "too few games" if any(effect.is_open for effect in effects) else "too little to matter"


def findings(result: SensitivityResult) -> list[Finding]:
    by_rule = _by_rule(result)
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for rule, effects in by_rule.items():
        kinds[_kind(effects)].append(rule)
    # Sizes of unlike measures do not compare well, so the order is that of `_effects`.
    found = [Finding(_moves(result, by_rule[rule]), size=1) for rule in kinds["moves"][:_MOST_TOLD]]
    if rest := kinds["moves"][_MOST_TOLD:]:
        found.append(Finding(f"Smaller effects come from {some(rest, 8)}.", size=1))
    if rules := kinds["too few games"]:
        text = f"There were too few games to see an effect of {some(rules, 8)}."
        found.append(Finding(f"{text} Four times the games would halve the uncertainty.", Kind.OPEN))
    has_policies = result.about.has_decisions
    if rules := kinds["too little to matter"]:
        no = "With these policies, no" if has_policies else "No"
        text = f"{no} measure is moved enough to matter by {some(rules, 8)}."
        found.append(Finding(text, Kind.INERT))
    if rules := kinds["nothing, as played"]:
        text = f"changed with {some(rules, 8)}: every figure was exactly the same."
        text = f"With these policies, nothing {text} {MAY_BE_THE_PLAYERS}" if has_policies else f"Nothing {text}"
        found.append(Finding(text, Kind.INERT))
    return [*found, *(_unmoved_outcome(result) if kinds["moves"] else [])]


def _unmoved_outcome(result: SensitivityResult) -> Iterator[Finding]:
    """If rules move other measures, but not what the players are after."""
    aim = result.aim
    if aim.is_score:
        of, what = SEAT_SCORE, "any seat's score"
    elif aim.is_cooperative:
        of, what = WON, "how often the players win"
    else:
        of, what = (TEAM, "which team wins") if result.about.teams else (SEAT, "which seat wins")
    effects = [effect for effect in _effects(result) if of == _group(effect.measure)]
    if any(effect.is_real for effect in effects):
        return
    if aim.splits_one_win and (skill := skill_over_draws(result)):
        text = f"These games cannot show whether a rule favours a seat: {skill}, which hides an advantage."
        yield Finding(f"{text} {PLAY_EQUALS}", Kind.UNTESTED)
    elif any(effect.is_open for effect in effects):
        most = max(effect.shown.high for effect in effects)
        size = f"{most:.2g}" if aim.is_score else f"{most:.1f} percentage points"
        text = f"No rule clearly changes {what}, but a change of up to {size} could be missed with so few games."
        yield Finding(text, Kind.OPEN)
    else:
        yield Finding(f"No drawn rule changes {what} by enough to matter.", Kind.CLEAR)


def _group(measure: Measure) -> str:
    """One member of a family or a row stands for the others."""
    return measure.family or measure.row or measure.name


def _in_general(measure: Measure) -> str:
    return _TOGETHER.get(_group(measure)) or (f"the counters of {measure.row}" if measure.row else measure.subject)


def skill_over_draws(result: SensitivityResult) -> str:
    return skill_that_hides(result, {name: effect.mean for name, effect in result.effects.items()}, result.seats)


def _moves(result: SensitivityResult, effects: list[_Effect]) -> str:
    first, *others = (effect for effect in effects if effect.is_real)
    swing = amount(first.shown, first.measure.unit_of_change(result.about))
    drawn_from = result.factors[first.rule]
    text = f"Changing {first.rule} at random within {drawn_from} typically moves {first.measure.subject} by {swing}"
    text += (
        f". The rule is involved in {first.share.mean:.0%} of this measure's variation (its total Sobol index)."
        if first.share
        else "."
    )
    also = dict.fromkeys(_in_general(each.measure) for each in others if _group(each.measure) != _group(first.measure))
    return f"{text} It also moves {some(list(also), 3)}." if also else text


def summary(result: SensitivityResult) -> ReportTable:
    rows: list[list[str | Cell]] = []
    for rule, effects in _by_rule(result).items():
        first, real = effects[0], sum(effect.is_real for effect in effects)
        if real:
            unit = ", points" if first.measure.is_share else ""
            rows.append([rule, first.measure.caption + unit, *cells([first.shown]), Cell(str(real))])
        else:
            rows.append([rule, f"({_kind(effects)})", Cell("-"), Cell("0")])
    note = "How far the measure typically moves when only that rule gets a new random value, apart from luck."
    return ReportTable(["Rule", "Mainly moves", "Typical change", "Measures moved"], rows, note)


def sections(result: SensitivityResult) -> list[Section]:
    effects = _effects(result)
    moved = list(dict.fromkeys(effect.measure for effect in effects if effect.is_real))
    distinct = [m for at, m in enumerate(moved) if _group(m) not in map(_group, moved[:at])]
    charts = [_swings(result, effects, measure, number) for number, measure in enumerate(distinct[:_MOST_CHARTS], 1)]
    text = (
        "Each dot is the typical change when only that rule gets a new random value, apart from luck."
        " The dashed line is the noise of play: how far luck alone moves one variant's figure."
    )
    return [
        Section("Which rules matter", "", _overview(effects, distinct[:_MOST_COLUMNS]), [summary(result)]),
        Section("Measure by measure", text if charts else "", charts, [_measures(result, effects)]),
    ]


def _overview(effects: list[_Effect], measures: list[Measure]) -> list[HeatMap]:
    shares = {(e.rule, e.measure): e.share.times(100) for e in effects if e.clear and e.share and e.measure in measures}
    rules = list(dict.fromkeys(rule for rule, _ in shares))[:_MOST_ROWS]
    if len(rules) < 2:
        return []
    chart = HeatMap(
        name="overview",
        title="Each rule's part in each measure",
        axis="Part of the variation (Sobol index)",
        unit="%",
        x_axis="",
        y_axis="",
        columns=[measure.caption for measure in measures],
        rows=rules,
        values=[[shares.get((rule, measure)) for measure in measures] for rule in rules],
        named=True,
        note="Blank where no effect stands out from noise. Rules that act together each get the credit, so a column"
        " can add up to over 100%.",
    )
    return [chart]


def _swings(result: SensitivityResult, effects: list[_Effect], measure: Measure, number: int) -> Dots:
    own = sorted((effect for effect in effects if effect.measure == measure), key=lambda effect: -effect.size)
    return Dots(
        name=f"swing-{number}",
        title=f"What moves {measure.subject}",
        axis=f"Typical change, in{measure.unit_of_change(result.about)}"
        if measure.is_share or measure.unit is Unit.ROUNDS
        else "Typical change",
        labels=[effect.rule for effect in own[:_MOST_ROWS]],
        series={"": [effect.shown for effect in own[:_MOST_ROWS]]},
        mark=Mark(result.effects[measure.name].noise * measure.scale, "Noise of play"),
        note=f"The {_MOST_ROWS} largest of {len(own)} rules." if len(own) > _MOST_ROWS else "",
    )


def _measures(result: SensitivityResult, effects: list[_Effect]) -> ReportTable:
    rows: list[list[str | Cell]] = []
    members: defaultdict[str, list[str]] = defaultdict(list)  # of each row, from the most moved
    for measure in dict.fromkeys(effect.measure for effect in effects):
        members[measure.row].append(measure.name)
    left_out = {name for row in result.about.counter_rows for name in members[row][_MOST_OF_A_ROW:]}
    for name, measure in result.telling(name for name in result.effects if name not in left_out).items():
        stored = result.effects[name]
        values = [value * measure.scale for value in (stored.mean, stored.spread, stored.noise)]
        mean, spread, noise = (f"{value:,.{0 if abs(values[0]) >= 1000 else 2}f}" for value in values)
        rules = [effect.rule for effect in effects if effect.measure == measure and effect.is_real]
        rows.append(
            [measure.caption, Cell(mean + measure.sign), Cell(spread), Cell(noise), some(rules, 3) if rules else "-"]
        )
    note = (
        "Spread and noise are standard deviations, those of shares in points. Noise alone opens a gap between seats,"
        " so with few games the average seat gap is too high."
    )
    if left_out:
        note += f" Each row of counters shows the {_MOST_OF_A_ROW} that move most; results.csv has all."
    columns = ["Measure", "Average", "Spread from rules", "Noise of play", "Moved by"]
    return ReportTable(columns, rows, note, "All measures, over all draws")
