"""The report of an audit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim._formatting import format_value, plural
from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.studies.audit import AuditResult, Flaw, FlawKind
from sim._report.aim import AimWords
from sim._report.basis import basis
from sim._report.document import Cell, Command, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.figures import counted, listed, percent, some

_NAMES: dict[FlawKind, str] = {
    "seat_advantage": "a seat's advantage",
    "team_advantage": "a team's advantage",
    "dominant_option": "a dominant option",
    "dead_option": "a dead option",
    "no_skill": "a lack of skill",
    "runaway_leader": "a runaway leader",
    "never_ends": "games that never end",
    "exploitable_policy": "a script that is easy to beat",
}
_HEADINGS = {
    "seat_advantage": "Seat gap",
    "team_advantage": "Team gap",
    "no_skill": "Gain over random",
    "runaway_leader": "Halfway leader wins",
    "never_ends": "Unfinished",
    "exploitable_policy": "Gain over the script",
}
_SHARES = ("runaway_leader", "never_ends")
_MOST_COMMANDS = 3


def _words(result: AuditResult) -> AimWords:
    return AimWords(Aim(result.about, result.players))


def _claim(flaw: Flaw) -> str:
    return {
        "seat_advantage": f"{flaw.about.capitalize()} has an advantage",
        "team_advantage": f"The team {flaw.about} has an advantage",
        "dominant_option": f"{flaw.about} ({flaw.decision}) is dominant",
        "dead_option": f"{flaw.about} ({flaw.decision}) is dead",
        "no_skill": "Thinking hardly helps",
        "runaway_leader": "The leader is hard to catch",
        "never_ends": "Some games never end",
        "exploitable_policy": f"The script {flaw.about} is easy to beat",
    }[flaw.kind]


def _evidence(result: AuditResult, kind: FlawKind, figures: Mapping[str, Interval]) -> str:
    words = _words(result)

    def loses(name: str) -> str:
        loss = figures[name]
        if abs(words.scale * loss.mean) + words.scale * loss.half_width < 0.005:
            return "loses nothing"
        return f"{'loses' if loss.mean >= 0 else 'gains'} {words.difference(loss.unsigned())}"

    if kind == "seat_advantage":
        return f"the best seat {words.gets(figures['seat'])}, and the worst {words.figure(figures['worst_seat'])}"
    if kind == "team_advantage":
        return f"the best team wins {percent(figures['team'])}, and the worst {percent(figures['worst_team'])}"
    if kind == "runaway_leader":
        return f"whoever leads at halfway wins {percent(figures['leader_wins'])} of the time"
    if kind == "never_ends":
        limit = f"the limit on {plural(result.about.round_name)}"
        return f"{percent(figures['unfinished'])} of games reach {limit} without a winner"
    if kind == "no_skill":
        if not figures:
            return "the players make no decisions"
        return f"the best player {_more_or_less(words, figures['gain'])} than one who chooses at random"
    if kind == "exploitable_policy":
        return (
            f"a challenger {words.gets(figures['challenger'])}, {words.difference(figures['gain'])} more than it does"
        )
    told = [f"strong players take it in {percent(figures['taken'])} of their chances"]
    told += [f"one who always takes it {loses('loss_if_always')}"] if "loss_if_always" in figures else []
    told += [f"one who may not take it {loses('worth')}"] if "worth" in figures else []
    return "; ".join(told)


def _more_or_less(words: AimWords, gain: Interval) -> str:
    return f"{words.verb} {words.difference(gain.unsigned())} {'more' if gain.mean >= 0 else 'less'}"


def _with(result: AuditResult, players: Sequence[int]) -> str:
    if len(result.tables) == 1:
        return ""
    if len(players) == len(result.tables):
        return " at every number of players"
    return f" with {listed(map(str, players), 'or')} {'player' if list(players) == [1] else 'players'}"


def _write_texts(result: AuditResult) -> None:
    for flaw in result.flaws:
        at = f"with {flaw.worst_at}, " * (len(flaw.players) > 1)
        flaw.text = f"{_claim(flaw)}{_with(result, flaw.players)}: {at}{_evidence(result, flaw.kind, flaw.figures)}."


def _mend(result: AuditResult, flaw: Flaw) -> str:
    if mend := flaw.mend:
        at = f" for {counted(flaw.worst_at, 'player')}" * (len(result.tables) > 1)
        change = f"{mend.rule}={format_value(mend.value)} (now {format_value(mend.was)})"
        return f"{change} mends it{at}: {_evidence(result, flaw.kind, mend.figures)}."
    if flaw.kind == "exploitable_policy":
        return "Figures from it may mislead; improve it, or use --policy learned."
    if flaw.kind == "no_skill" and flaw.figures:
        return "Either luck decides the game, or its skill is beyond these players."
    tried = flaw.changes_tried
    return f"No mend was confirmed among {counted(tried, 'change')} to one rule." if tried else ""


def _flaw_findings(result: AuditResult) -> Iterator[Finding]:
    """Dead options that have no mend share one finding, since a game may have many."""
    dead = [flaw for flaw in result.flaws if flaw.kind == "dead_option" and not flaw.mend]
    grouped = dead if len(dead) > 1 else []
    for flaw in (each for each in result.flaws if each not in grouped):
        yield Finding(f"{flaw.text} {_mend(result, flaw)}".strip(), Kind.PROBLEM, 1 + flaw.severity)
    if grouped:
        names = [f"{flaw.about} ({flaw.decision}){_with(result, flaw.players)}" for flaw in grouped]
        text = f"Dead options, which strong players shun and lose nothing without: {some(names, 8)}."
        yield Finding(text, Kind.PROBLEM, 1)


def _findings(result: AuditResult) -> list[Finding]:
    found = list(_flaw_findings(result))
    if faults := result.faults:
        text = f"The game's code has {counted(len(faults), 'fault')}; sim verify tells more."
        found.append(Finding(f"{text} The first: {faults[0].problem.splitlines()[0]}", Kind.PROBLEM, 0.5))
    reasons: dict[tuple[str, str], list[str]] = {}
    for each in result.unjudged:
        reasons.setdefault((_with(result, each.players).replace("every", "any"), each.reason), []).append(
            _NAMES[each.kind]
        )
    for (at, reason), names in reasons.items():
        found.append(Finding(f"Could not judge {listed(names, 'or')}{at}: {reason}.", Kind.UNTESTED))
    doubted = {flaw.kind for flaw in result.flaws} | {each.kind for each in result.unjudged}
    if clear := [_NAMES[kind] for kind in result.checked if kind not in doubted]:
        lead = "Looked for and not found" if result.flaws else "No flaw was found. It looked for"
        found.append(Finding(f"{lead}: {listed(clear)}.", Kind.CLEAR if result.flaws else Kind.ANSWER))
    if result.about.cards:
        found.append(
            Finding("A card may be too strong or too weak without being a flaw: sim worth ranks them.", Kind.UNTESTED)
        )
    return found


def _summary(result: AuditResult) -> ReportTable:
    tables, words = result.tables, _words(result)
    kinds = [kind for kind in _HEADINGS if any(kind in table.figures for table in tables)]

    def column(kind: str) -> list[Cell]:
        scale = 100 if kind in (*_SHARES, "team_advantage") else words.scale
        figures = [table.figures[kind].times(scale) if kind in table.figures else None for table in tables]
        return cells(figures, "%" * (kind in _SHARES))

    strongest = [table.strongest for table in tables]
    columns: dict[str, Sequence[str | Cell]] = {"Players": [str(table.players) for table in tables]}
    columns |= {_HEADINGS[kind]: column(kind) for kind in kinds}
    note = f"Gaps and gains are in {'score' if result.about.aim == 'score' else 'percentage points'}."
    if len(set(strongest)) > 1:
        columns["Strongest player"] = strongest
    elif result.about.has_decisions:
        note += f" The strongest player is {strongest[0]}."
    return ReportTable(list(columns), list(zip(*columns.values(), strict=True)), note)


def _commands(flaw: Flaw) -> list[Command]:
    return [
        Command("To see it", flaw.command),
        *([Command("To see it mended", flaw.mend.command)] if flaw.mend else []),
    ]


def _sections(result: AuditResult) -> list[Section]:
    sections = []
    for flaw in result.flaws:
        facts = []
        if flaw.confirmation:
            who = "the same script" if flaw.confirmed_by == flaw.policy else flaw.confirmed_by
            facts = [
                ("Found by", f"{flaw.policy}, in {counted(flaw.games, 'game')}"),
                ("Confirmed by", f"{who}, on new games: {_evidence(result, flaw.kind, flaw.confirmation)}."),
            ]
        facts += [("Mend", mend)] if (mend := _mend(result, flaw)) else []
        sections.append(Section(_claim(flaw), flaw.text, facts=facts, commands=_commands(flaw)))
    if result.faults:
        commands = [Command(fault.problem, fault.command) for fault in result.faults]
        sections.append(Section("Faults in the game's code", commands=commands))
    return [*sections, Section("Each number of players", tables=[_summary(result)])]


def _rows(result: AuditResult) -> list[dict[str, Any]]:
    def row(players: int, kind: str, about: str, is_flaw: bool, name: str, figure: Interval) -> dict[str, Any]:
        return {"players": players, "kind": kind, "about": about, "flaw": is_flaw, "measure": name, **figure.as_dict()}

    rows = [row(f.worst_at, f.kind, f.about, True, *each) for f in result.flaws for each in f.figures.items()]
    found = {(flaw.kind, players) for flaw in result.flaws for players in flaw.players}
    return rows + [
        row(table.players, kind, "", (kind, table.players) in found, _HEADINGS[kind].lower(), figure)
        for table in result.tables
        for kind, figure in table.figures.items()
    ]


def _basis(result: AuditResult) -> Section:
    method = (
        "A flaw is reported only if its whole 95% interval lies beyond what a designer would accept, and again for a"
        " second player on new games. A mend is played with a player trained for it, and must bring no new flaw."
    )
    return basis(result, {name: format_value(value) for name, value in result.rules.items()}, [("Findings", method)])


def _scope(result: AuditResult) -> str:
    counts = [table.players for table in result.tables]
    players = counted(counts[0], "player") if len(counts) == 1 else f"{listed(map(str, counts))} players"
    return f"Played with {players}; {counted(len(result.flaws), 'flaw') if result.flaws else 'no flaw'} found."


STUDY = Study(
    rows=_rows,
    findings=_findings,
    question=lambda result: f"What is wrong with {result.game}?",
    scope=_scope,
    summary=_summary,
    sections=_sections,
    basis=_basis,
    to_copy=lambda result: [Command(_claim(flaw), flaw.command) for flaw in result.flaws[:_MOST_COMMANDS]],
    write_texts=_write_texts,
)
