"""How close the best rules came, in words."""

from __future__ import annotations

from collections.abc import Iterator

from sim._formatting import format_rules
from sim._report.document import Data, Finding, Kind
from sim._report.figures import counted, listed
from sim._report.measures import MAY_BE_THE_PLAYERS, PLAY_EQUALS, skill_that_hides
from sim._report.tune.goals import Goal, asked_goals, goals_of, means_of, miss, rules_of


def findings(data: Data) -> list[Finding]:
    found = [_best(data), *(_goal(data, goal) for goal in goals_of(data) if goal.asked or goal.is_missed(data))]
    return [*found, *_trade_offs(data), *_runners_up(data), *_limits(data)]


def _best(data: Data) -> Finding:
    goals = asked_goals(data)
    met = sum(goal.is_met(data) for goal in goals)
    if not data["changes"]:
        text = "The rules as they stand come closest: no change that was tried does better."
    else:
        text = f"The closest rules found are {rules_of(data)}."
    if met == len(goals):
        text += f" On fresh games they meet {'the goal' if met == 1 else 'every goal'}."
    else:
        missed = sum(goal.is_missed(data) for goal in goals)
        counts = {"met": met, "missed": missed, "not settled": len(goals) - met - missed}
        told = [
            f"{counted(count, 'goal')} {'is' if count == 1 else 'are'} {how}" for how, count in counts.items() if count
        ]
        alone = f"the goal is {'missed' if missed else 'not settled'}"
        text += f" On fresh games {alone if len(goals) == 1 else listed(told)}."
    best, base = miss(data, data), data["base"] and miss(data, data["base"])
    if data["changes"] and best and base and best.high >= base.low:
        text += " They are not shown to be closer than the rules as they stand."
    return Finding(text, Kind.ANSWER)


def _goal(data: Data, goal: Goal) -> Finding:
    wish = f"The goal is {goal.wish}" if goal.asked else f"The study itself asks for {goal.wish}"
    figures = f"{goal.measure.caption}: {goal.told(data)}"
    if data["base"] and data["changes"]:
        figures += f", against {goal.told(data['base'])} as the rules stand"
    if goal.is_met(data):
        return Finding(f"{figures}. {wish}, and is met.", Kind.CLEAR, 1)
    if goal.is_missed(data):
        return Finding(f"{figures}. {wish}, and is missed.", Kind.PROBLEM, 1 + goal.distance(data).mean / goal.unit)
    if goal.hidden_range(data):
        skill = skill_that_hides(data, means_of(data), data["rules"]["players"])
        return Finding(f"{figures}. {wish}, but {skill}, which hides an advantage. {PLAY_EQUALS}", Kind.UNTESTED, 1)
    return Finding(f"{figures}. {wish}; these games cannot tell whether it is met.", Kind.OPEN, 1)


def _trade_offs(data: Data) -> Iterator[Finding]:
    goals = asked_goals(data)
    for goal in goals:
        other = data["best_for"][goal.measure.name]
        if goal.is_met(data) or goal.distance(other).high >= goal.distance(data).low:
            continue
        costs = [
            f"{each.measure.subject} to {each.told(other)}"
            for each in goals_of(data)
            if each.distance(other).low > each.distance(data).high
        ]
        text = f"With {rules_of(other)}, {goal.measure.subject} would be closer, at {goal.told(other)}"
        yield Finding(f"Goals conflict. {text}, but that takes {listed(costs)}." if costs else f"{text}.", size=1)


def _runners_up(data: Data) -> Iterator[Finding]:
    best = miss(data, data)
    rivals = [(entry, figure) for entry in data["runners_up"] if (figure := miss(data, entry))]
    if not best or not rivals:
        return
    nearest, figure = min(rivals, key=lambda rival: rival[1].mean)
    level = sum(figure.low <= best.high for _, figure in rivals)
    others = f" So it is with {level - 1} more of the runners-up." if level > 1 else ""
    if figure.high < best.low:
        yield Finding(f"On fresh games a runner-up, {rules_of(nearest)}, came closer than the best.", Kind.OPEN)
    elif not level:
        yield Finding(
            f"The best is clearly ahead of the runners-up, of which the next is {rules_of(nearest)}.", Kind.CLEAR
        )
    elif figure.high == best.high == 0:
        yield Finding(f"{rules_of(nearest)} would meet the goals just as well.{others}", Kind.CLEAR)
    elif all(goal.figure(nearest) == goal.figure(data) for goal in goals_of(data)):
        text = f"A runner-up, {rules_of(nearest)}, gives exactly the same figures."
        yield Finding(f"{text} {MAY_BE_THE_PLAYERS}" if nearest["measures"] == data["measures"] else text, Kind.INERT)
    else:
        yield Finding(f"The best cannot be told apart from {rules_of(nearest)}.{others}", Kind.OPEN)


def _limits(data: Data) -> Iterator[Finding]:
    if data["at_edge"] and any(goal.is_missed(data) for goal in asked_goals(data)):
        edge = format_rules({name: data["varied"][name] for name in data["at_edge"]})
        yield Finding(f"The search ended at the edge of its range, with {edge}. A wider range may come closer.", size=1)
