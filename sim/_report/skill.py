"""The report of a ladder of skill."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sim._model.aim import Aim
from sim._model.studies.skill import SkillResult, Step
from sim._report.aim import AimWords
from sim._report.basis import basis
from sim._report.charts import Dots, Mark
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.figures import counted, listed, percent

_MANY_UNFINISHED = 0.05


def _aim(result: SkillResult) -> Aim:
    return Aim(result.about, result.players)


def _told(result: SkillResult, step: Step) -> str:
    words = AimWords(_aim(result))
    gets, rival = f"{words.gets(step.figure)} {words.per_game}", words.figure(step.rival)
    if _aim(result).is_cooperative:
        return f"{'a table of ' * (result.players > 1)}{step.policy} {gets}, against {rival} for {step.against}"
    if result.players == 2:
        return f"{step.policy} {gets} against {step.against}, which {words.verb} {rival}"
    return f"alone at a table of {step.against}, {step.policy} {gets}, and each of the others {rival}"


def _is_level(result: SkillResult, step: Step) -> bool:
    """Whether a lead that matters is ruled out."""
    return step.lead.high < result.lead_that_matters


def _luck(result: SkillResult) -> Iterator[Finding]:
    step, aim = result.against_random, _aim(result)
    if step.is_better:
        text = f"Skill pays: {_told(result, step)}."
        if aim.splits_one_win:
            left = percent(step.rival.times(result.players))
            text += f" So luck leaves a random player {left} of a fair share."
        yield Finding(text, Kind.ANSWER)
    elif any(each.is_better for each in (*result.ladder, *result.by_effort)):
        yield Finding(f"The top of the ladder is not clearly above random: {_told(result, step)}.", Kind.ANSWER)
    elif _is_level(result, step):
        text = f"No player did better than chance: {_told(result, step)}."
        yield Finding(f"{text} Either luck decides, or these players cannot find what pays.", Kind.ANSWER)
    else:
        text = f"It is not clear whether skill pays: {_told(result, step)}. More --games would tell."
        yield Finding(text, Kind.ANSWER)


def _depth(result: SkillResult) -> Iterator[Finding]:
    paying = [at for at, step in enumerate(result.by_effort) if step.is_better]
    if not paying:
        return
    last, later = result.by_effort[paying[-1]], result.by_effort[paying[-1] + 1 :]
    if not later:
        text = f"More thought still pays at the highest effort: {_told(result, last)}. A higher --effort goes on."
    elif all(_is_level(result, step) for step in later):
        text = f"More thought stops paying at {last.policy}: {_told(result, later[0])}."
    else:
        unclear = next(step for step in later if not _is_level(result, step))
        text = f"More thought clearly pays up to {last.policy}. Beyond that, more --games would tell:"
        text += f" {_told(result, unclear)}."
    yield Finding(text, Kind.ANSWER)


def _placed(result: SkillResult) -> Iterator[Finding]:
    searches = {step.policy for step in result.by_effort}
    for step, above in zip(result.ladder[1:], [*result.ladder[2:], None], strict=True):
        if step.policy not in searches:
            place = (
                "at the top" if above is None else f"{'' if above.is_better else 'not clearly '}below {above.policy}"
            )
            place += "" if step.is_better else f", and not clearly above {step.against}"
            yield Finding(f"{step.policy} is {place}: {_told(result, step)}.")


def _unfinished(result: SkillResult) -> Iterator[Finding]:
    if long := [step for step in result.ladder if step.unfinished >= _MANY_UNFINISHED]:
        worst = max(step.unfinished for step in long)
        text = f"Up to {worst:.0%} of games never end, at the steps of {listed(step.policy for step in long)}."
        yield Finding(f"{text} Nobody wins those.", Kind.PROBLEM, worst / _MANY_UNFINISHED)


def _rows(result: SkillResult) -> list[dict[str, Any]]:
    parts = {"ladder": result.ladder, "by_effort": result.by_effort, "against_random": [result.against_random]}
    return [
        {"part": part, "policy": step.policy, "against": step.against, "games": step.games, "measure": measure}
        | figure.as_dict()
        for part, steps in parts.items()
        for step in steps
        for measure, figure in ((_aim(result).name, step.figure), ("lead", step.lead))
    ]


def _seating(result: SkillResult) -> str:
    if _aim(result).is_cooperative:
        return "Each step has every seat, and plays with the same dice as the step below."
    return "One player of each step meets players of the step below, with the seats shuffled."


def _summary(result: SkillResult) -> ReportTable:
    words, steps = AimWords(_aim(result)), result.ladder[:0:-1]
    columns: list[list[str] | list[Cell]] = [
        [step.policy for step in steps],
        [step.against for step in steps],
        cells([step.figure.times(words.scale) for step in steps], words.sign),
        ["yes" if step.is_better else "no" if _is_level(result, step) else "unclear" for step in steps],
        [Cell(f"{step.games:,}") for step in steps],
    ]
    headings = ["Step", "Step below", words.heading, "Better", "Games"]
    return ReportTable(headings, list(zip(*columns, strict=True)), _seating(result))


def _sections(result: SkillResult) -> list[Section]:
    words, steps = AimWords(_aim(result)), result.ladder[:0:-1]
    chart = Dots(
        name="ladder",
        title="Each step's lead over the step below",
        axis="Lead in mean score" if _aim(result).is_score else "Lead in games won, in percentage points",
        labels=[step.policy for step in steps],
        series={"Lead": [step.lead.times(words.scale) for step in steps]},
        mark=Mark(0, "No better"),
    )
    text = "The more steps that beat the one below, the more there is to learn in the game."
    return [Section("The ladder", text, [chart], [_summary(result)])]


def _basis(result: SkillResult) -> Section:
    method = (
        f"A step is better if it leads by over {AimWords(_aim(result)).size(result.lead_that_matters)}, and by more"
        " than luck can explain, given the number of match-ups. Stronger players than these may find more in the game."
    )
    return basis(result, result.rules, [("Seating", _seating(result)), ("Findings", method)])


def _scope(result: SkillResult) -> str:
    played = f"At least {counted(result.games, 'game')} of {result.game} for each of {len(result.ladder)} steps"
    return f"{played}; {counted(result.players, 'player')}; seed {result.seed}."


STUDY = Study(
    rows=_rows,
    findings=lambda result: [each for part in (_luck, _depth, _placed, _unfinished) for each in part(result)],
    question=lambda result: f"How much of {result.game} is skill, and how much is luck?",
    scope=_scope,
    summary=_summary,
    sections=_sections,
    basis=_basis,
)
