"""The tables and charts of tuned rules."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from sim._folder import TUNED
from sim._formatting import format_rules, format_value
from sim._model.interval import Interval
from sim._model.studies.tune import RulesTrial, TuneResult
from sim._report.basis import basis
from sim._report.charts import Chart, Curves, Dots, Mark, Scatter
from sim._report.document import Cell, Command, ReportTable, Section, cells
from sim._report.figures import are_numbers, counted, listed
from sim._report.policies import short_names, table_of
from sim._report.tune.goals import GoalCheck, asked_goals, contenders, goals_of, miss, rules_of

_MOST_CHARTS, _MOST_CHOICES, _MOST_CHANGES, _MOST_RULE_COLUMNS = 6, 12, 24, 3
_OWN_COLUMNS = ("study", "game", "stage", "rank", "games", "miss", "measure", "mean", "low", "high")


def tidy_rows(result: TuneResult) -> list[dict[str, Any]]:
    entries: list[tuple[str, int, RulesTrial]] = [
        ("best", 1, result.best),
        *(("runner_up", rank, each) for rank, each in enumerate(result.runners_up, 2)),
    ]
    entries += [("base", 0, result.base)] if result.base else []
    entries += [(f"best_for_{name}", 0, each) for name, each in result.best_for.items()]
    entries += [("trial", rank, each) for rank, each in enumerate(result.trials, 1)]
    return [
        {"stage": stage, "rank": rank or None}
        | {
            f"rule_{rule}" if rule in _OWN_COLUMNS else rule: format_value(value)
            if isinstance(value, list | tuple)
            else value
            for rule, value in entry.varied.items()
        }
        | {"games": result.trial_games if stage == "trial" else result.games, "miss": entry.miss, "measure": name}
        | figure.as_dict()
        for stage, rank, entry in entries
        for name, figure in entry.measures.items()
    ]


def scope(result: TuneResult) -> str:
    tried = f"{counted(len(result.trials), 'variant')} of {listed(result.searched)} tried in {result.game}"
    skipped = f" ({counted(result.forbidden, 'forbidden combination')} skipped)" if result.forbidden else ""
    seats = None if "players" in result.searched else result.players
    return f"{tried}{skipped}, the best again on {result.games:,} new games; {table_of(result, seats)}"


def _axis(goal: GoalCheck) -> str:
    return goal.measure.caption + (", in points" if goal.suffix.endswith(" points") else "")


def _target(goal: GoalCheck, label: str = "Goal") -> Mark:
    return Mark(goal.target * goal.measure.scale, f"{label}: {goal.wish}")


def summary(result: TuneResult) -> ReportTable:
    named, goals = contenders(result), asked_goals(result)
    rules = {rule: [format_value(entry.varied[rule]) for entry in named.values()] for rule in result.searched}
    if len(rules) > _MOST_RULE_COLUMNS:
        rules = {"Changes": [format_rules(entry.changes) or "none" for entry in named.values()]}
    columns: list[Sequence[str | Cell]] = [
        list(named),
        *rules.values(),
        *(cells([goal.shown(entry) for entry in named.values()], goal.measure.sign) for goal in goals),
        cells([miss(result, entry) for entry in named.values()]),
    ]
    note = "On new games, played after the order was fixed. The miss is the distance from all goals; 0 is perfect."
    return ReportTable(["Rules", *rules, *map(_axis, goals), "Miss"], list(zip(*columns, strict=True)), note)


def to_copy(result: TuneResult) -> list[Command]:
    return [Command(f"Play the best rules (the study's folder has them in {TUNED})", result.run_command)]


def sections(result: TuneResult) -> list[Section]:
    named = contenders(result)
    is_short = all(len(rules_of(entry)) <= 24 for entry in named.values())
    labels = [rules_of(each) if is_short and each.changes else name for name, each in named.items()]
    charts = [
        Dots(
            name=f"goal-{number}",
            title=f"{goal.measure.caption} on new games",
            axis=_axis(goal),
            unit=goal.measure.sign,
            labels=labels,
            series={"": [goal.shown(entry) for entry in named.values()]},
            mark=_target(goal),
            breaks=[len(named) - 1] if "Base" in named else [],
        )
        for number, goal in enumerate(asked_goals(result)[:_MOST_CHARTS], 1)
        if any(map(goal.figure, named.values()))
    ]
    found = [Section("The best rules and the runners-up", "", charts, [summary(result)], commands=to_copy(result))]
    each = f"Every variant that was tried, on {counted(result.trial_games, 'game')} each."
    if courses := _by_change(result) if result.max_changes else _by_rule(result):
        found.append(Section("The search", each, courses))
    if trade_offs := _trade_offs(result):
        text = f"{each} Where no dot lies near the crossing of the two lines, none met both goals."
        found.append(Section("Trade-offs", text, trade_offs, [_extremes(result)]))
    return found


def _by_change(result: TuneResult) -> list[Chart]:
    """Where only a rule or two may change at once, a rule's own chart would mix them up."""
    trials = [trial for trial in result.trials if miss(result, trial)]
    unchanged = result.base.varied if result.base else {}
    changes = [{rule: v for rule, v in trial.varied.items() if v != unchanged.get(rule)} for trial in trials]
    chart = Dots(
        name="changes",
        title="Each change, from the closest",
        axis="Miss (0 is perfect)",
        labels=[format_rules(each) or "no change" for each in changes[:_MOST_CHANGES]],
        series={"": [miss(result, trial) for trial in trials[:_MOST_CHANGES]]},
        note=f"The best {_MOST_CHANGES} of {len(trials):,}." if len(trials) > _MOST_CHANGES else "",
    )
    return [chart] if trials else []


def _by_rule(result: TuneResult) -> list[Chart]:
    """With one rule, a curve for each goal; with more, each rule's values against the miss."""
    trials, charts = result.trials, list[Chart]()
    for rule in result.searched:
        values = [trial.varied[rule] for trial in trials]
        is_numeric = are_numbers(values)
        if len(set(map(format_value, values))) < 2:
            continue
        if is_numeric and len(result.searched) == 1:
            return _curves(result, rule)
        least: dict[Any, RulesTrial] = {}
        for value, trial in zip(values, trials, strict=True):  # they are stored from the best
            if all(goal.figure(trial) for goal in asked_goals(result)):
                least.setdefault(value if is_numeric else format_value(value), trial)
        if not least:
            continue
        common: dict[str, Any] = {"name": f"rule-{len(charts) + 1}", "title": f"The smallest miss for each {rule}"}
        common |= {"axis": "Miss (0 is perfect)", "note": "With the best values that were tried of any other rules."}
        if is_numeric:
            cloud = [(value, trial.miss) for value, trial in least.items()]
            charts.append(
                Scatter(**common, x_axis=rule, series={"Tried": cloud}, x_mark=Mark(result.varied[rule], "Best"))
            )
        else:
            misses = [Interval(*[trial.miss] * 3) for trial in least.values()][:_MOST_CHOICES]
            charts.append(Dots(**common, labels=list(least)[:_MOST_CHOICES], series={"": misses}))
    return charts[:_MOST_CHARTS]


def _curves(result: TuneResult, rule: str) -> list[Chart]:
    trials = sorted(result.trials, key=lambda trial: trial.varied[rule])
    return [
        Curves(
            name=f"curve-{number}",
            title=f"{goal.measure.caption} by {rule}",
            axis=_axis(goal),
            unit=goal.measure.sign,
            x_axis=rule,
            x=[trial.varied[rule] for trial in trials],
            series={"": [goal.shown(trial) for trial in trials]},
            mark=_target(goal),
            x_mark=Mark(result.varied[rule], "Best"),
        )
        for number, goal in enumerate(asked_goals(result)[:_MOST_CHARTS], 1)
        if any(map(goal.figure, trials))
    ]


def _trade_offs(result: TuneResult) -> list[Chart]:
    def points(entries: Sequence[RulesTrial], across: GoalCheck, up: GoalCheck) -> list[tuple[float, float]]:
        return [(x.mean, y.mean) for entry in entries if (x := across.shown(entry)) and (y := up.shown(entry))]

    picked = {"Best": result.best} | ({"Base": result.base} if result.base and result.changes else {})
    pairs = list(itertools.combinations(asked_goals(result), 2))[:_MOST_CHARTS]
    return [
        Scatter(
            name=f"trade-off-{number}",
            title=f"{up.measure.caption} against {across.measure.caption.lower()}",
            axis=_axis(up),
            unit=up.measure.sign,
            x_axis=_axis(across),
            x_unit=across.measure.sign,
            series={"Tried": cloud},
            picked={name: point for name, entry in picked.items() for point in points([entry], across, up)},
            mark=_target(up),
            x_mark=_target(across),
        )
        for number, (across, up) in enumerate(pairs, 1)
        if (cloud := points(result.trials, across, up))
    ]


def _extremes(result: TuneResult) -> ReportTable:
    goals = asked_goals(result)
    entries = [result.best_for[goal.measure.name] for goal in goals]
    columns: list[Sequence[str | Cell]] = [
        [goal.measure.caption for goal in goals],
        [rules_of(entry) for entry in entries],
        *(cells([goal.shown(entry) for entry in entries], goal.measure.sign) for goal in goals),
    ]
    rows = list(zip(*columns, strict=True))
    return ReportTable(["Goal", "Rules", *map(_axis, goals)], rows, "On new games.", "If only one goal counted")


def tune_basis(result: TuneResult) -> Section:
    rules = {name: format_value(value) for name, value in result.rules.items()}
    rules |= {name: f"{rules[name]}, of {axis.replace(',', ', ')}" for name, axis in result.searched.items()}
    goals = [
        f"{goal.measure.caption}: {goal.wish}, in steps of {goal.unit * goal.measure.scale:.3g}"
        + (f", weight {goal.weight:g}" if goal.weight != 1 else "")
        + ("." if goal.asked else " (added by the study, since a game that nobody wins looks perfectly fair).")
        for goal in goals_of(result)
    ]
    search = "Every allowed combination was played." if result.whole_grid else "Only a part of the grid was played."
    if result.max_changes:
        search = f"Every allowed combination that changes at most {counted(result.max_changes, 'rule')} was played."
    method = (
        "Each goal's distance is counted in its steps, squared and weighted; the miss is the root of their sum."
        " An exact goal is met if its whole interval is within one step, and a limit if the whole interval keeps it."
    )
    facts = [("Goals", " ".join(goals)), ("Search", search), ("The miss", method)]
    return basis(result, rules, facts, names=short_names(result.policies))
