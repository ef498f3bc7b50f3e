"""An audit from start to end: the game's code, each number of players, and the mends."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from sim._engine.compile.build import Build
from sim._engine.compile.decisions import thinks
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.faults import game_error_context
from sim._engine.python.secrets import unredealt_fields
from sim._errors import GameError, InputError, normalize_name
from sim._input.catalogue import find_policies, with_distinct_labels
from sim._input.scenario import Scenario
from sim._model.studies.audit import KINDS, OPTION_KINDS, AuditedTable, AuditResult, Fault, Flaw, Mend, Unjudged
from sim._options import Call
from sim._studies.audit.examiner import Confirmed, Examination, Examiner, trained
from sim._studies.audit.mends import find_mend
from sim._studies.audit.signs import Budget, Key, Sign
from sim._studies.budget import TURNS
from sim._studies.commands import command, replay_of
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim._studies.request import Plan, request
from sim._studies.verify import VARIANTS, verify
from sim.kit._policy import Learned, Search, parameters

_GAMES = 40_000  # for one figure, at most
_FEWEST_GAMES = 8000
_FIGURES = 10  # that take all their games, at one number of players; most are settled by an eighth of them
_MOST_MENDS = 3
_QUICK = 16  # a change of rule is first tried on so many times fewer games


def plan(call: Call, effort: object) -> Plan:
    asked = request(call).unvaried()
    scenario = asked.scenario
    percent = asked.count("effort", effort, 1, int(parameters(Learned)["effort"].range[1])) or 100
    if scenario.fixed_seats:
        raise InputError(f"{asked.label('fixed_seats')} is not for an audit, which tries each player in every seat")
    given = [player for player in scenario.players if not thinks(player.policy)]
    if len(given) < len(scenario.players):
        asked.execution.progress.warn("An audit always tries search and learned; --effort sets how long it trains.")
    own = [each for each in find_policies(scenario.game, scenario.game.policies) if not thinks(each.policy)]
    scripts = {each.label: each for each in with_distinct_labels(scenario.game, [*given, *own])}
    listed = list(scripts.values()) or list(find_policies(scenario.game, ["random"]))
    scenario = replace(scenario, players=tuple(listed[: len(given) or 1]))
    with game_error_context():
        build = Build(scenario.game)
    obstacle = _obstacle(scenario, build)
    also = [trained(_training(percent)), PolicySpec(Search)] if build.questions and not obstacle else []
    arguments = {"scripts": listed, "effort": percent, "obstacle": obstacle}
    return Plan(replace(asked, scenario=scenario), audit, arguments, also=also, retrains=lambda *_: None)


def _training(effort: int) -> int:
    """An audit trains many players, and half of the usual training leaves each nearly as strong."""
    return math.ceil(effort / 2)


def _obstacle(scenario: Scenario, build: Build) -> str:
    """Why a game that has decisions cannot be played without scripts."""
    if closed := [name for name, question in build.questions.items() if not question.legal_answers]:
        return f"the decision {closed[0]} does not return its legal answers, so only scripts could play"
    if build.questions and (fields := unredealt_fields(scenario.game, _alone(scenario).config().rules)):
        return f"no redeal= covers the hidden field {next(iter(fields))}, so only scripts could play"
    return ""


def _alone(scenario: Scenario) -> Scenario:
    return replace(scenario, players=scenario.players[:1])


def _tables(scenario: Scenario) -> list[VariantConfig]:
    """One for each number of players that the rules allow, unless the user has set it. The usual one comes first."""
    main, rule = grid(_alone(scenario))[0].config, scenario.game.rules["players"]
    low, high = (
        (main.seats,) * 2 if "players" in scenario.given_rules or scenario.position else rule.plausible or rule.range
    )
    tables = [main]
    for seats in range(int(low), int(high) + 1):
        with contextlib.suppress(InputError):
            tables += [_alone(scenario).config({"players": seats})] if seats != main.seats else []
    return tables


def _verified(context: StudyContext, table: VariantConfig, effort: int) -> tuple[list[Fault], bool]:
    """The faults in the game's code, and whether other rules can be played safely."""
    own = context.of(replace(_alone(context.scenario), games=None))
    with contextlib.closing(own.runner):
        review = verify(own, min(VARIANTS, math.ceil(VARIANTS * effort / 100)))
    context.runner.play_seconds += own.runner.play_seconds
    at_this_table = replay_of(context.scenario, table, 0).removesuffix("0")
    for fault in review.faults:
        if not review.games and fault.command.startswith(at_this_table):
            raise GameError(f"{fault.problem}\nMend that before an audit. To watch it happen: {fault.command}")
    return [Fault(each.problem, each.command) for each in review.faults], review.games > 0


def audit(context: StudyContext, scripts: Sequence[PolicySpec], effort: int, obstacle: str) -> AuditResult:
    scenario, tables = context.scenario, _tables(context.scenario)
    faults, can_vary = _verified(context, tables[0], effort)
    games = scenario.games or max(_FEWEST_GAMES, _GAMES * effort // 100)
    turns = math.inf if scenario.games else 4 * TURNS * effort / 100 / _FIGURES / len(tables)
    stages = itertools.count(1)
    budget, quick = Budget(games, turns, stages), Budget(max(min(games, 1000), games // _QUICK), turns / _QUICK, stages)
    examiner, results = Examiner(context, scripts, _training(effort), obstacle), []
    for table in tables:
        context.progress.stage(f"Looking for flaws with {table.seats} at the table")
        results.append(examiner.examine(table, budget, is_main=table is tables[0]))
    results.sort(key=lambda each: each.inspection.table.seats)

    found: dict[Key, list[Confirmed]] = {}
    for each in (flaw for result in results for flaw in result.flaws):
        found.setdefault(each.sign.key, []).append(each)
    worst = [
        max(same, key=lambda each: (each.sign.severity, each.inspection.table.seats == tables[0].seats))
        for same in found.values()
    ]
    worst.sort(key=lambda each: -each.sign.severity)
    flaws = [_flaw(context, each, found[each.sign.key]) for each in worst]

    def examine(config: VariantConfig) -> list[Sign]:
        return examiner.signs(examiner.inspect(config, config.players[0], budget))

    context.progress.stage("Looking for mends")
    mendable = [(flaw, each) for flaw, each in zip(flaws, worst, strict=True) if _may_be_mended(each, worst)]
    for flaw, each in mendable[: _MOST_MENDS * can_vary]:
        (result,) = (result for result in results if result.inspection is each.inspection)
        known = [sign.key for sign in result.signs if sign.is_likely]
        flaw.changes_tried, mended = find_mend(each.inspection, each.sign.key, known, quick, examine)
        if mended:
            change, sign = mended
            line = _shown_by(context, replace(each, sign=sign), change.config)
            flaw.mend = Mend(
                rule=change.rule, value=change.value, was=change.was, figures=dict(sign.figures), command=line
            )

    if not context.build.has_minds and context.build.questions:
        context.notes.append(
            "Scripts alone could play, so each flaw was confirmed on new games but by no second player."
        )
    players = {each.label: each for result in results for each in (*result.inspection.table.players, result.strongest)}
    return context.results(
        AuditResult,
        command(
            "audit",
            scenario if scenario.names_policies else replace(scenario, players=()),
            *["--effort", effort] * (effort != 100),
        ),
        tables[0],
        list(players.values()),
        rules=dict(tables[0].rules),
        games=games,
        flaws=flaws,
        checked=[kind for kind in KINDS if any(kind in result.checked for result in results)],
        unjudged=_unjudged(results),
        tables=list(map(_summary, results)),
        faults=faults,
        effort=effort,
    )


def _may_be_mended(flaw: Confirmed, all_flaws: Sequence[Confirmed]) -> bool:
    """A weak script is mended in its code, and an option beside a dominant one by mending that."""
    kind, _, decision = flaw.sign.key
    is_crowded_out = kind == "dead_option" and any(
        each.sign.key[::2] == ("dominant_option", decision) for each in all_flaws
    )
    return kind != "exploitable_policy" and bool(flaw.sign.margins) and not is_crowded_out


def _flaw(context: StudyContext, worst: Confirmed, all_found: Sequence[Confirmed]) -> Flaw:
    kind, about, decision = worst.sign.key
    return Flaw(
        kind=kind,
        about=about,
        decision=decision,
        players=[each.inspection.table.seats for each in all_found],
        worst_at=worst.inspection.table.seats,
        severity=round(worst.sign.severity, 3),
        policy=worst.player.label,
        figures=dict(worst.sign.figures),
        games=worst.sign.games,
        confirmed_by=worst.second.label,
        confirmation=dict(worst.again.figures),
        command=_shown_by(context, worst, worst.inspection.table),
    )


def _shown_by(context: StudyContext, flaw: Confirmed, table: VariantConfig) -> str:
    (kind, about, _), game = flaw.sign.key, context.scenario.game
    rules = {name: value for name, value in table.rules.items() if value != game._rule(name).default}
    players = [flaw.player] if context.build.questions else []
    if kind == "exploitable_policy":
        players.append(context.scenario.players[0])
    scenario = replace(context.scenario, rules=rules, players=tuple(players), names_policies=True, games=None)
    if kind in OPTION_KINDS:
        return command("worth", scenario, "--option", normalize_name(about))
    return command("skill" if kind == "no_skill" and players and table.fresh else "run", scenario)


def _unjudged(results: Sequence[Examination]) -> list[Unjudged]:
    found: dict[tuple[str, str], Unjudged] = {}
    for result in results:
        for kind, reason in result.unjudged.items():
            found.setdefault((kind, reason), Unjudged(kind, [], reason)).players.append(result.inspection.table.seats)
    return list(found.values())


def _summary(result: Examination) -> AuditedTable:
    main = {
        "seat_advantage": "gap",
        "team_advantage": "team_gap",
        "no_skill": "gain",
        "runaway_leader": "leader_wins",
        "never_ends": "unfinished",
        "exploitable_policy": "gain",
    }
    figures = {
        sign.key[0]: sign.figures[main[sign.key[0]]] for sign in result.signs if sign.key[0] in main and sign.figures
    }
    return AuditedTable(
        players=result.inspection.table.seats,
        strongest=result.strongest.label,
        checked=result.checked,
        figures={str(kind): figure for kind, figure in figures.items()},
    )
