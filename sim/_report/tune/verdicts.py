"""How close the best rules came, in words."""

from __future__ import annotations

from collections.abc import Iterator

from sim._formatting import format_rules
from sim._model.studies.tune import TuneResult
from sim._report.document import Finding, Kind
from sim._report.figures import counted, listed
from sim._report.measures import MAY_BE_THE_PLAYERS, PLAY_EQUALS, skill_that_hides
from sim._report.tune.goals import GoalCheck, asked_goals, goals_of, means_of, miss, rules_of


def findings(result: TuneResult) -> list[Finding]:
    found = [
        _best(result),
        *(_goal(result, goal) for goal in goals_of(result) if goal.asked or goal.is_missed(result.best)),
    ]
    return [*found, *_trade_offs(result), *_runners_up(result), *_limits(result)]


def _best(result: TuneResult) -> Finding:
    goals = asked_goals(result)
    met = sum(goal.is_met(result.best) for goal in goals)
    if not result.changes:
        text = "The current rules come closest: no change that was tried does better."
    else:
        text = f"The closest rules found are {rules_of(result.best)}."
    if met == len(goals):
        text += f" On new games they meet {'the goal' if met == 1 else 'every goal'}."
    else:
        missed = sum(goal.is_missed(result.best) for goal in goals)
        counts = {"met": met, "missed": missed, "still unclear": len(goals) - met - missed}
        told = [
            f"{counted(count, 'goal')} {'is' if count == 1 else 'are'} {how}" for how, count in counts.items() if count
        ]
        alone = f"the goal is {'missed' if missed else 'still unclear'}"
        text += f" On new games {alone if len(goals) == 1 else listed(told)}."
    best, base = miss(result, result.best), miss(result, result.base) if result.base else None
    if result.changes and best and base and best.high >= base.low:
        text += " They are not clearly closer than the current rules."
    return Finding(text, Kind.ANSWER)


def _goal(result: TuneResult, goal: GoalCheck) -> Finding:
    wish = f"The goal is {goal.wish}" if goal.asked else f"The study itself asks for {goal.wish}"
    figures = f"{goal.measure.caption}: {goal.told(result.best)}"
    if result.base and result.changes:
        figures += f", against {goal.told(result.base)} with the current rules"
    if goal.is_met(result.best):
        return Finding(f"{figures}. {wish}, and is met.", Kind.CLEAR, 1)
    if goal.is_missed(result.best):
        return Finding(f"{figures}. {wish}, and is missed.", Kind.PROBLEM, 1 + goal.gap(result.best).mean / goal.unit)
    if goal.hidden_range(result.best):
        skill = skill_that_hides(result, means_of(result.best), result.players)
        return Finding(f"{figures}. {wish}, but {skill}, which hides an advantage. {PLAY_EQUALS}", Kind.UNTESTED, 1)
    return Finding(f"{figures}. {wish}; there were too few games to tell whether it is met.", Kind.OPEN, 1)


def _trade_offs(result: TuneResult) -> Iterator[Finding]:
    goals = asked_goals(result)
    for goal in goals:
        other = result.best_for[goal.measure.name]
        if goal.is_met(result.best) or goal.gap(other).high >= goal.gap(result.best).low:
            continue
        costs = [
            f"{each.measure.subject} to {each.told(other)}"
            for each in goals_of(result)
            if each.gap(other).low > each.gap(result.best).high
        ]
        text = f"With {rules_of(other)}, {goal.measure.subject} would be closer, at {goal.told(other)}"
        yield Finding(f"Goals conflict. {text}, but that moves {listed(costs)}." if costs else f"{text}.", size=1)


def _runners_up(result: TuneResult) -> Iterator[Finding]:
    best = miss(result, result.best)
    rivals = [(entry, figure) for entry in result.runners_up if (figure := miss(result, entry))]
    if not best or not rivals:
        return
    nearest, figure = min(rivals, key=lambda rival: rival[1].mean)
    level = sum(figure.low <= best.high for _, figure in rivals)
    others = f" In all, {level} runners-up do about as well as the best." if level > 1 else ""
    if figure.high < best.low:
        yield Finding(f"On new games a runner-up, {rules_of(nearest)}, came closer than the best.", Kind.OPEN)
    elif not level:
        yield Finding(f"The best rules are clearly ahead. The next best are {rules_of(nearest)}.", Kind.CLEAR)
    elif figure.high == best.high == 0:
        yield Finding(f"{rules_of(nearest)} would meet the goals just as well.{others}", Kind.CLEAR)
    elif all(goal.figure(nearest) == goal.figure(result.best) for goal in goals_of(result)):
        text = f"A runner-up, {rules_of(nearest)}, gives exactly the same figures."
        may_be_unused = nearest.measures == result.measures and result.about.has_decisions
        yield Finding(f"{text} {MAY_BE_THE_PLAYERS}" if may_be_unused else text, Kind.INERT)
    else:
        yield Finding(f"The best rules are not clearly better than {rules_of(nearest)}.{others}", Kind.OPEN)


def _limits(result: TuneResult) -> Iterator[Finding]:
    if result.at_edge and any(goal.is_missed(result.best) for goal in asked_goals(result)):
        edge = format_rules({name: result.varied[name] for name in result.at_edge})
        yield Finding(
            f"The best rules are at the edge of the searched range: {edge}. A wider range may come closer.", size=1
        )
