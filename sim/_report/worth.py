"""The report of what each card and option is worth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from sim._model.interval import Interval
from sim._model.studies.worth import OptionWorth, Swap, WorthResult
from sim._report.aim import AimWords
from sim._report.basis import basis
from sim._report.charts import Dots, Mark
from sim._report.document import Cell, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.figures import amount, counted, listed, percent, some

_MOST_IN_SUMMARY = 24
_MOST_TOLD = 3


def _name(result: WorthResult, decision: str, option: str) -> str:
    is_plain = len({each.decision for each in result.options}) == 1 and option not in ("none", "no", "yes")
    return option if is_plain else f"{option} ({decision})"


def _names(result: WorthResult, options: Sequence[OptionWorth]) -> list[str]:
    return [_name(result, each.decision, each.option) for each in options]


def _findings(result: WorthResult) -> list[Finding]:
    found = [*_option_findings(result), *_pair_findings(result), *_swap_findings(result)]
    if result.never_offered:
        found.append(Finding(f"Never a real choice in these games: {some(result.never_offered)}.", Kind.UNTESTED))
    if result.unnamed:
        text = f"The answers to {some(result.unnamed)} are amounts or have no list of names, so they were left out."
        found.append(Finding(text, Kind.UNTESTED))
    return found


def _option_findings(result: WorthResult) -> Iterator[Finding]:
    words, matters = AimWords(result.aim), result.aim.matters
    helps, misleads, negligible, unsettled = (
        [each for each in result.options if each.verdict == verdict]
        for verdict in ("helps", "misleads", "negligible", "open")
    )
    if helps:
        best, *others = _names(result, helps)
        text = f"A player who may not take {best} {words.verb} {words.difference(helps[0].worth)} less."
        yield Finding(text + (f" Next in worth: {some(others)}." if others else ""), Kind.ANSWER)
    for each, name in list(zip(misleads, _names(result, misleads), strict=True))[::-1][:_MOST_TOLD]:
        text = (
            f"A player who may not take {name} {words.verb} {words.difference(each.worth.unsigned())} more. These"
            f" players take it in {percent(each.taken)} of their chances, which is too often or at the wrong times."
        )
        yield Finding(text, Kind.EFFECT, -each.worth.mean / matters)
    if untaken := [each for each in negligible if not each.taken.mean]:
        text = f"These players never take {some(_names(result, untaken), 8)}, so they lose nothing without them."
        yield Finding(text + " Other players may." * ("learned" not in result.policies[0]), Kind.INERT)
    if negligible := [each for each in negligible if each.taken.mean]:
        text = f"Worth less than {words.size(matters)}: {some(_names(result, negligible), 8)}."
        yield Finding(text, Kind.INERT)
    flattered = [
        each
        for each in (*negligible, *misleads)
        if not result.aim.is_score and each.win_when_taken and each.win_when_taken.low > result.usual.high + 5 * matters
    ]
    if flattered:
        text = f"Those who take {some(_names(result, flattered))} win more often, but not because of it."
        yield Finding(text, Kind.EFFECT, 1)
    if unsettled:
        text = f"It is open whether these matter: {some(_names(result, unsettled))}."
        yield Finding(f"{text} --games {4 * result.games} would tell more.", Kind.OPEN)


def _pair_findings(result: WorthResult) -> Iterator[Finding]:
    words, worth = AimWords(result.aim), {(each.decision, each.option): each.worth for each in result.options}
    for pair in [each for each in result.pairs if each.verdict == "helps"][:_MOST_TOLD]:
        one, other = (_name(result, *each) for each in zip(pair.decisions, pair.options, strict=True))
        text = (
            f"{one} and {other} are worth more together than apart. {one} is worth"
            f" {words.difference(worth[pair.decisions[0], pair.options[0]])}, but"
            f" {words.difference(pair.worth_without)} to a player who may not take {other}."
        )
        yield Finding(text, Kind.EFFECT, pair.extra.mean / result.aim.matters)


def _moves(result: WorthResult, swap: Swap) -> str:
    told = [
        f"{'raises' if swap.differences[name].mean > 0 else 'lowers'} {measure.subject} by"
        f" {amount(swap.differences[name].unsigned().times(measure.scale), measure.unit_of_change(result.about))}"
        for name, measure in result.describe(swap.moved[:2]).items()
    ]
    return listed(told)


def _swap_findings(result: WorthResult) -> Iterator[Finding]:
    for swap in [each for each in result.swaps if each.moved][: 2 * _MOST_TOLD]:
        yield Finding(f"Dealing {swap.swapped_for} in place of {swap.card} {_moves(result, swap)}.", Kind.EFFECT, 1)
    if still := [swap.card for swap in result.swaps if not swap.moved]:
        yield Finding(f"No clear change came from swapping {some(still, 8)} for another card.", Kind.INERT)


def _shares(figures: Sequence[Interval | None]) -> list[Cell]:
    return cells([figure and figure.times(100) for figure in figures], "%")


def _options_table(result: WorthResult, options: Sequence[OptionWorth]) -> ReportTable:
    words = AimWords(result.aim)
    columns = (
        _names(result, options),
        _shares([each.taken for each in options]),
        _shares([each.win_when_taken for each in options]),
        cells([each.worth.times(words.scale) for each in options], signed=True),
    )
    unit = "score" if result.aim.is_score else "percentage points of wins"
    note = f"Worth is the {unit} that one player loses when they alone may not take the option. Trust it, and not the"
    note += " takers' wins: players who are ahead take more of everything."
    if len(options) < len(result.options):
        note += f" The report has {len(result.options) - len(options)} more."
    return ReportTable(["Option", "Taken", "Its takers win", "Worth"], list(zip(*columns, strict=True)), note)


def _swaps_table(result: WorthResult) -> ReportTable:
    swaps = result.swaps
    measures = result.describe(dict.fromkeys(name for swap in swaps for name in swap.differences))
    moved = {name for swap in swaps for name in swap.moved}
    shown = {name: each for at, (name, each) in enumerate(measures.items()) if at < 2 or name in moved}
    figures = [
        cells([s.differences[name].times(each.scale) if name in s.differences else None for s in swaps], signed=True)
        for name, each in shown.items()
    ]
    rows = [(swap.card, swap.swapped_for, *row) for swap, *row in zip(swaps, *figures, strict=True)]
    note = "How the game changes when every copy of the card is swapped. Shares change in percentage points."
    return ReportTable(["Card", "Swapped for", *(each.caption for each in shown.values())], rows, note)


def _summary(result: WorthResult) -> ReportTable:
    if result.swaps and not result.options:
        return _swaps_table(result)
    options, half = result.options, _MOST_IN_SUMMARY // 2
    return _options_table(result, options if len(options) <= _MOST_IN_SUMMARY else options[:half] + options[-half:])


def _sections(result: WorthResult) -> list[Section]:
    words, sections = AimWords(result.aim), []
    ranked = list(zip(_names(result, result.options), (each.worth for each in result.options), strict=True))
    ranked += [(f"{swap.card} (dealt)", swap.worth) for swap in result.swaps if swap.worth]
    ranked.sort(key=lambda each: -each[1].mean)
    if ranked:
        chart = Dots(
            name="worth",
            title="What a player loses without each option",
            axis="Score lost" if result.aim.is_score else "Wins lost, in percentage points",
            labels=[name for name, _ in ranked],
            series={"Worth": [figure.times(words.scale) for _, figure in ranked]},
            mark=Mark(0),
        )
        text = f"With nothing barred, the player {words.gets(result.usual)} {words.per_game}."
        tables = [_options_table(result, result.options)] if result.options else []
        sections.append(Section("What each is worth", text, [chart], tables))
    if pairs := result.pairs:
        columns = (
            *([_name(result, pair.decisions[at], pair.options[at]) for pair in pairs] for at in range(2)),
            cells([pair.worth_without.times(words.scale) for pair in pairs], signed=True),
            cells([pair.extra.times(words.scale) for pair in pairs], signed=True),
        )
        headings = ["Option", "Partner", "Worth without the partner", "Extra worth together"]
        note = "The extra is beyond what two unrelated options would show. Below 0, each can stand in for the other."
        table = ReportTable(headings, list(zip(*columns, strict=True)), note)
        text = "The most valuable options, two at a time. Two that are often the whole offer are left out."
        sections.append(Section("Pairs", text, tables=[table]))
    if result.swaps:
        sections.append(Section("Cards that are dealt", "Nobody chooses these.", tables=[_swaps_table(result)]))
    return sections


def _rows(result: WorthResult) -> list[dict[str, Any]]:
    def row(decision: str, option: str, measure: str, games: int, figure: Interval) -> dict[str, Any]:
        return {"decision": decision, "option": option, "measure": measure, "games": games, **figure.as_dict()}

    rows = [
        row(each.decision, each.option, measure, each.games if measure == "worth" else result.games, figure)
        for each in result.options
        for measure in ("taken", "win_when_taken", "worth")
        if (figure := getattr(each, measure))
    ]
    rows += [row(" + ".join(p.decisions), " + ".join(p.options), "extra", p.games, p.extra) for p in result.pairs]
    return rows + [row("", s.card, name, s.games, each) for s in result.swaps for name, each in s.differences.items()]


def _basis(result: WorthResult) -> Section:
    method = (
        f"Each interval is 95%. A finding must hold for all {counted(result.comparisons, 'option')} at once, and be"
        f" {AimWords(result.aim).size(result.aim.matters)} or more. Options that were still open got more games."
    )
    barring = (
        "The same games are played with and without the option. search and learned take their best other option, and"
        " a script a random one. An only option stays allowed. Nobody is trained anew for the bar."
    )
    return basis(result, result.rules, [("Barring", barring), ("Findings", method)] if result.options else [])


def _scope(result: WorthResult) -> str:
    players = listed(dict.fromkeys(result.policies))
    return f"{counted(result.players, 'player')} ({players}); up to {counted(result.games, 'game')} for each figure."


STUDY = Study(
    rows=_rows,
    findings=_findings,
    question=lambda result: f"What is each {'card' if result.about.cards else 'option'} of {result.game} worth?",
    scope=_scope,
    summary=_summary,
    sections=_sections,
    basis=_basis,
)
