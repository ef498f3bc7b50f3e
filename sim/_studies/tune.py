"""Which rules come closest to what I want?"""

from __future__ import annotations

import contextlib
import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec.structs import asdict

from sim._errors import InputError, error_context, lookup
from sim._folder import TUNED
from sim._formatting import format_rules
from sim._input.goals import split_goals
from sim._input.values import MAX_VARIANTS, Steps
from sim._input.writing import tuned_scenario
from sim._model.interval import Interval
from sim._model.measure import LOST, SCORE_MATTERS, UNFINISHED, WON, Unit
from sim._model.studies.tune import Contender, Goal, RulesTrial, ScaledGoal, TuneResult
from sim._options import Call
from sim._stats.skill import among_equals
from sim._studies.budget import STAGE_GAP, affordable_games, is_spent, turns_in
from sim._studies.commands import command, format_axis
from sim._studies.context import StudyContext
from sim._studies.grid import Variant, grid_size
from sim._studies.request import Plan, request
from sim._studies.space import new_search

DEFAULT_TRIALS, _TRIALS_WITH_TRAINING = 200, 30
# One scale for all goals: a point of a share counts as much as 5% of any other measure.
SHARE_UNIT, RELATIVE_UNIT = 0.01, 0.05
_UNFINISHED_AT_MOST = _MORE_LOST = 0.05
_FINALISTS, _SHOWN = 8, 5
_FINAL_FACTOR = 8


@dataclass(frozen=True)
class _Played:
    variant: Variant
    measures: dict[str, Interval]
    miss: float
    changes: int


@dataclass
class _Objective:
    context: StudyContext
    goals: dict[str, Goal]
    units: dict[str, float] = field(default_factory=dict)
    spent: int = 0
    forbidden: set[str] = field(default_factory=set)

    def miss_of(self, name: str, measures: Mapping[str, Interval]) -> float:
        if name not in measures:
            return 1e9
        scenario, (mean, low, high) = self.context.scenario, measures[name]
        values: tuple[float, ...] = (mean,)
        if not scenario.fixed_seats and not scenario.position:
            # Seats look even under rules that let one policy always win, so such rules count at their worst.
            hidden = among_equals(name, low, high, {each: found.mean for each, found in measures.items()})
            values = (low, high, *hidden) if hidden else values
        return max(map(self.goals[name].distance, values)) / self.units[name]

    def play(self, variants: Sequence[Variant], games: int, stage: int) -> list[_Played]:
        configs = [variant.config for variant in variants]
        tallies = self.context.play(configs, games, first=stage * STAGE_GAP)
        self.spent += turns_in(configs, tallies)
        played = []
        for variant, tally in zip(variants, tallies, strict=True):
            measures = self.context.measures(variant.config, tally)
            miss = math.sqrt(sum(goal.weight * self.miss_of(name, measures) ** 2 for name, goal in self.goals.items()))
            played.append(_Played(variant, measures, miss, len(_changes(self.context, variant.varied))))
        return played


def _unchanged(context: StudyContext, name: str) -> Any:
    return context.scenario.given_rules.get(name, context.scenario.game._rule(name).default)


def _changes(context: StudyContext, varied: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in varied.items() if value != _unchanged(context, name)}


def _by_merit(played: Sequence[_Played]) -> list[_Played]:
    return sorted(played, key=lambda each: (each.miss, each.changes))


def plan(call: Call, vary: Any, goals: Any, trials: object, max_changes: object) -> Plan:
    if call.from_shell and goals:
        with error_context("--goal"):
            goals = split_goals(goals)
    asked = request(call, vary=vary, goals=goals)
    asked.scenario.refuse_parameters("tune chooses rules, not how people play; `sim exploit` finds its best value")
    arguments = {
        "trials": asked.count("trials", trials, 1, 5000)
        or (_TRIALS_WITH_TRAINING if asked.scenario.trains else DEFAULT_TRIALS),
        "max_changes": asked.count("max_changes", max_changes, 1, 100),
    }
    tuned = {TUNED: lambda found, folder: tuned_scenario(asked.scenario, found.varied, found.command, folder)}
    return Plan(asked, tune, arguments, writes=tuned)


def tune(context: StudyContext, trials: int, max_changes: int | None) -> TuneResult:
    scenario = context.scenario
    if not scenario.vary:
        raise InputError("tune needs rules to search, as in --vary players=2..4 --goal length=30")
    whole = max_changes is not None or grid_size(scenario) <= trials
    combinations = _listed(context, max_changes) if whole else _scattered(context)
    allowed = _allowed(context, combinations)
    objective = _Objective(context, _named(context, allowed))
    asked = list(objective.goals)
    tried = len(allowed) if whole else trials
    context.expect_variants(tried)
    games = affordable_games(
        context, [each.config for each in allowed[:: -(-len(allowed) // 8)]], tried + 14 * _FINAL_FACTOR
    )
    base = _allowed(context, [{name: _unchanged(context, name) for name in scenario.vary}], needed=False)
    _set_scale(objective, (base or allowed)[0], min(games, 10_000))

    context.progress.stage("Searching", games * tried)
    searched = _by_merit(
        objective.play(allowed, games, 0) if whole else _search(objective, allowed[:10], trials, games)
    )
    for name in asked:
        if name not in searched[0].measures:
            raise InputError(
                f"goal: {name} could not be measured, as no game of any variant finished or had a sole leader"
            )
    final_games = games * _FINAL_FACTOR
    context.progress.stage("Comparing the best", final_games * len(searched[:_FINALISTS]))
    leading = [
        each.variant for each in _by_merit(objective.play([s.variant for s in searched[:_FINALISTS]], final_games, 1))
    ]
    extremes = {name: min(searched, key=lambda each: objective.miss_of(name, each.measures)).variant for name in asked}

    # The order is fixed by now, so these figures owe nothing to the luck of the search.
    shown = list({format_rules(v.varied): v for v in [*leading[:_SHOWN], *extremes.values(), *base]}.values())
    context.progress.stage("Confirming", final_games * len(shown))
    fresh = {format_rules(each.variant.varied): each for each in objective.play(shown, final_games, 2)}

    def entry(variant: Variant) -> Contender:
        played = fresh[format_rules(variant.varied)]
        return Contender(variant.varied, played.miss, played.measures, _changes(context, variant.varied))

    more = [word for name, goal in scenario.goals.items() for word in ("--goal", f"{name}{goal}")]
    more += ["--trials", str(trials)] if max_changes is None else ["--max-changes", str(max_changes)]
    return context.results(
        TuneResult,
        command("tune", scenario, *more),
        leading[0].config,
        rules=dict(leading[0].config.rules),
        **asdict(entry(leading[0])),
        games=final_games,
        goals={
            n: ScaledGoal(g.sign, g.target, g.weight, objective.units[n], n in asked)
            for n, g in objective.goals.items()
        },
        runners_up=[entry(variant) for variant in leading[1:_SHOWN]],
        best_for={name: entry(variant) for name, variant in extremes.items()},
        base=entry(base[0]) if base else None,
        searched={name: format_axis(values) for name, values in scenario.vary.items()},
        at_edge=[name for name, value in leading[0].varied.items() if _could_go_on(context, name, value)],
        run_command=command(
            "run",
            replace(scenario, rules={**scenario.rules, **_changes(context, leading[0].varied)}, vary={}, games=None),
        ),
        max_changes=max_changes,
        whole_grid=whole,
        forbidden=len(combinations) - len(allowed) if whole else len(objective.forbidden),
        trial_games=games,
        trials=[
            RulesTrial(
                each.variant.varied, each.miss, {n: each.measures[n] for n in objective.goals if n in each.measures}
            )
            for each in searched
        ],
    )


def _could_go_on(context: StudyContext, name: str, value: Any) -> bool:
    """Whether a changed number is the last one searched, and the game allows more beyond it."""
    rule, values = context.scenario.game._rule(name), context.scenario.vary[name]
    if not rule._numeric or len(values) < 3 or value == _unchanged(context, name):
        return False
    ends = (values[0], values[-1]) if isinstance(values, Steps) else (min(values), max(values))
    return value in ends and value not in rule.range


def _listed(context: StudyContext, max_changes: int | None) -> list[dict[str, Any]]:
    vary = context.scenario.vary
    if max_changes is None:
        return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]

    def nearby() -> Iterator[dict[str, Any]]:
        unchanged = {name: _unchanged(context, name) for name in vary}
        others = {n: [v for v in itertools.islice(vs, MAX_VARIANTS + 2) if v != unchanged[n]] for n, vs in vary.items()}
        for count in range(min(max_changes, len(vary)) + 1):
            for names in itertools.combinations(vary, count):
                for values in itertools.product(*(others[name] for name in names)):
                    yield unchanged | dict(zip(names, values, strict=True))

    found = list(itertools.islice(nearby(), MAX_VARIANTS + 1))
    if len(found) > MAX_VARIANTS:
        raise InputError(f"--max-changes {max_changes} leaves more than the limit of {MAX_VARIANTS:,} variants")
    return found


def _scattered(context: StudyContext) -> list[dict[str, Any]]:
    """Points all over a grid that is too large to list."""
    lot = random.Random(context.scenario.seed)
    return [{name: lot.choice(values) for name, values in context.scenario.vary.items()} for _ in range(1000)]


def _allowed(context: StudyContext, combinations: Sequence[dict[str, Any]], *, needed: bool = True) -> list[Variant]:
    variants = []
    for varied in combinations:
        with contextlib.suppress(InputError):
            variants.append(Variant(varied, context.scenario.config(varied)))
    if needed and not variants:
        with error_context(f"no allowed combination was found; for one, {format_rules(combinations[0])}"):
            context.scenario.config(combinations[0])
    return variants


def _named(context: StudyContext, variants: Sequence[Variant]) -> dict[str, Goal]:
    """The goals given, or else a fair game."""
    largest = max((variant.config for variant in variants), key=lambda config: config.seats)
    known, aim = context.measure_names(largest), context.aim(largest)
    if not context.scenario.goals:
        if not aim.gaps:
            example = f"{aim.of_policy(0)}=20" if aim.is_score else f"{WON}=0.4"
            raise InputError(f"tune needs a goal for a game without rivals: set its difficulty, as in --goal {example}")
        return {name: Goal("=", 0.0, 1.0) for name in aim.gaps}
    with error_context("goal"):
        return {lookup(name, known, "measure"): goal for name, goal in context.scenario.goals.items()}


def _set_scale(objective: _Objective, variant: Variant, games: int) -> None:
    context, config = objective.context, variant.config
    (tally,) = context.play([config], games)
    measures, declared, aim = context.measures(config, tally), context.describe(config), context.aim(config, tally)
    is_about_wins = any(declared[name].unit is Unit.GAP for name in objective.goals if name in declared)
    # A game that never ends has no seat gap at all. Unless told otherwise, that is not what a designer is after.
    usual = measures[UNFINISHED].high
    objective.goals.setdefault(UNFINISHED, Goal("<=", round(max(_UNFINISHED_AT_MOST, usual), 3), 1.0))
    if is_about_wins and LOST in declared and declared[LOST].is_outcome:  # nor has a game that nobody wins
        objective.goals.setdefault(LOST, Goal("<=", round(min(1, measures[LOST].high + _MORE_LOST), 3), 1.0))
    for name, goal in objective.goals.items():
        with error_context("goal"):
            context.check_targets(config, name, [goal.target])
        if context.is_share(config, name):
            objective.units[name] = SHARE_UNIT
        elif declared[name].unit is Unit.SCORE:  # a target of 0, or near it, says nothing about the scale
            objective.units[name] = max(RELATIVE_UNIT * abs(goal.target), SCORE_MATTERS * (aim.spread or 1))
        else:
            objective.units[name] = RELATIVE_UNIT * (abs(goal.target) or abs(measures[name].mean) or 1)


def _search(objective: _Objective, seeds: Sequence[Variant], trials: int, games: int) -> list[_Played]:
    """Optuna picks each rule's place on its axis. It starts from allowed points, and learns to shun forbidden ones."""
    context, vary = objective.context, objective.context.scenario.vary
    study = new_search(context.scenario.seed, "minimize")
    for variant in seeds:
        study.enqueue_trial({name: vary[name].index(value) for name, value in variant.varied.items()})
    played: dict[str, _Played] = {}
    for _ in range(3 * trials):
        if len(played) >= trials or is_spent(context, objective.spent):
            break
        trial = study.ask()
        varied = {name: values[_place(trial, name, values)] for name, values in vary.items()}
        key = format_rules(varied)
        if key not in played:
            for variant in _allowed(context, [varied], needed=False):
                (played[key],) = objective.play([variant], games, 0)
        if key not in played:
            objective.forbidden.add(key)
        study.tell(trial, played[key].miss if key in played else 1e12)
    return list(played.values())


def _place(trial: Any, name: str, values: Sequence[Any]) -> int:
    if isinstance(values[0], str | list):
        return trial.suggest_categorical(name, list(range(len(values))))
    return trial.suggest_int(name, 0, len(values) - 1)
