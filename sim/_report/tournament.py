"""The report of a tournament."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.studies.tournament import HALF_TABLE, NEWCOMER, MatchUp, TournamentResult
from sim._report.aim import AimWords
from sim._report.basis import basis
from sim._report.charts import Dots, HeatMap, Mark
from sim._report.document import Cell, Command, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.evidence import Bonferroni
from sim._report.figures import counted, listed, some
from sim._report.policies import short_names

_MOST_MAPPED = 12
_MANY_UNFINISHED = 0.05


class _League:
    def __init__(self, result: TournamentResult) -> None:
        self.result = result
        self.order: list[str] = [entry.policy for entry in result.ranking]
        self.names = short_names(self.order)
        self.beats: dict[str, list[str]] = {entry.policy: entry.beats for entry in result.ranking}
        self.match_ups = {(each.policy, each.against): each for each in result.match_ups}
        self.seats: int = result.players
        self.aim = Aim(result.about, self.seats)
        self.words = AimWords(self.aim)
        self.fair = self.words.rough(result.fair)
        self.has_newcomers = self.seats > (1 if self.aim.is_cooperative else 2)
        self.formats = [HALF_TABLE, NEWCOMER] if self.has_newcomers else [HALF_TABLE]

    def figure(self, policy: str, rival: str, key: str = HALF_TABLE) -> Interval:
        return self.match_ups[policy, rival].in_format(key)

    def scores(self, key: str) -> list[Interval]:
        return [entry.in_format(key).times(self.words.scale) for entry in self.result.ranking]

    def circle(self) -> list[str]:
        """The shortest, so that it can be told in a sentence; of those, the one highest in the ranking."""
        paths = {(policy, policy): [policy] for policy in self.order}
        for _ in self.order:
            for (first, last), path in paths.items():
                if first in self.beats[last]:
                    return path
            paths = {
                (first, loser): [*path, loser] for (first, last), path in paths.items() for loser in self.beats[last]
            }
        return []


def _findings(result: TournamentResult) -> list[Finding]:
    league = _League(result)
    together = league.aim.is_cooperative
    own = (_best_table, _weakest_link) if together else (_strongest, _circle)
    parts = (*own, _above_random, *([] if together else [_invaders]), _undecided, _unfinished)
    return [finding for part in parts for finding in part(league)]


def _best_table(league: _League) -> Iterator[Finding]:
    names, words, (best, *rest) = league.names, league.words, league.order
    who = "it" if league.seats == 1 else "a table of it"
    gets = f"{who} {words.gets(league.figure(best, rest[0]))} {words.per_game}"
    if level := [names[rival] for rival in rest if rival not in league.beats[best]]:
        text = f"{names[best]} ranks first: {gets}. It is not clearly better than {some(level)}."
    else:
        text = f"{names[best]} is the strongest: {gets}."
    last = "The weakest, " + names[rest[-1]] + "," if len(rest) > 1 else names[rest[-1]]
    yield Finding(f"{text} {last} {words.gets(league.figure(rest[-1], best))}.", Kind.ANSWER)


def _weakest_link(league: _League) -> Iterator[Finding]:
    """What one poor player costs a good table."""
    best, worst, words = league.order[0], league.order[-1], league.words
    if league.has_newcomers and worst in league.beats[best] and not league.aim.is_score:
        mixed, own = league.figure(worst, best, NEWCOMER), league.figure(best, worst)
        text = f"With a single {league.names[worst]} among them, a table of {league.names[best]} {words.gets(mixed)}"
        is_clear = mixed.high + league.result.lead_that_matters < own.low
        yield Finding(f"{text}, against {words.figure(own)} without.", Kind.EFFECT if is_clear else Kind.ANSWER)


def _strongest(league: _League) -> Iterator[Finding]:
    names, ranking, words = league.names, league.result.ranking, league.words
    dominant = next((each for each in league.order if len(league.beats[each]) == len(league.order) - 1), None)
    best = dominant or league.order[0]
    gets = words.gets(ranking[league.order.index(best)].in_format(HALF_TABLE))
    score = f"{gets} {words.per_game}{' per seat' * (league.seats > 2)} ({words.fair}: {league.fair})"
    if dominant:
        closest = min(league.beats[best], key=lambda rival: league.match_ups[best, rival].lead.mean)
        text = f"{names[best]} is the strongest: it beats every other policy, and {score}."
        if len(league.order) == 2:
            text = f"{names[best]} beats {names[closest]}: it {score}."
        else:
            text += f" Against {names[closest]}, its closest rival, it {words.gets(league.figure(best, closest))}."
        yield Finding(text, Kind.ANSWER)
        return
    betters = [names[rival] for rival in league.order if best in league.beats[rival]]
    level = [
        names[rival] for rival in league.order[1:] if rival not in league.beats[best] and names[rival] not in betters
    ]
    buts = [f"loses to {some(betters)}"] if betters else []
    buts += [f"does not clearly beat {some(level)}"] if level else []
    opening = "No policy beats all the others" if betters else "No policy clearly beats all the others"
    yield Finding(f"{opening}. {names[best]} ranks first and {score}, but it {listed(buts)}.", Kind.ANSWER)


def _circle(league: _League) -> Iterator[Finding]:
    circle, names = league.circle(), league.names
    if circle:
        steps = [
            f"{names[winner]} beats {names[loser]} with {league.words.figure(league.figure(winner, loser))}"
            for winner, loser in zip(circle, [*circle[1:], circle[0]], strict=True)
        ]
        text = f"{len(circle)} policies beat each other in a circle, as in rock-paper-scissors:"
        text += f" {listed(steps)}. So each of them can be beaten."
        yield Finding(text, Kind.ANSWER)
    elif len(league.order) > 2 and any(league.beats.values()):
        yield Finding("No policies were found that beat each other in a circle, as in rock-paper-scissors.", Kind.INERT)


def _above_random(league: _League) -> Iterator[Finding]:
    if "random" not in league.order:
        return
    best = next(policy for policy in league.order if policy != "random")
    words = league.words
    name, gets = league.names[best], words.gets(league.figure(best, "random"))
    size = abs(league.match_ups[best, "random"].lead.mean) / league.result.lead_that_matters
    if "random" in league.beats[best]:
        luck = words.gets(league.figure("random", best))
        against = "" if league.aim.is_cooperative else "against random, "
        text = f"Skill pays: {against}{name} {gets} and random {luck}."
        if league.has_newcomers:
            text += f" Alone at a table of random players it {words.gets(league.figure(best, 'random', NEWCOMER))}."
        yield Finding(text, Kind.EFFECT, size)
    elif best in league.beats["random"]:
        yield Finding(f"Playing at random beats the best other policy, {name}, which {gets}.", Kind.PROBLEM, size)
    elif _is_even(league, best, "random"):
        text = f"{name} does no better than random: it {gets}. Either luck decides, or these policies play badly."
        yield Finding(text, Kind.PROBLEM)


def _invaders(league: _League) -> Iterator[Finding]:
    """What loses as half a table may still pay as the odd one out."""
    result, best = league.result, league.order[0]
    if league.seats == 2:
        return
    rival = max(league.order[1:], key=lambda rival: league.figure(rival, best, NEWCOMER).mean)
    win, matters = league.figure(rival, best, NEWCOMER), result.lead_that_matters
    usual = result.ranking[0].own_table or Interval(result.fair, result.fair, result.fair)
    excess, table, gets = win.apart_from(usual), f"a table of {league.names[best]}", league.words.gets(win)
    if result.ranking[0].own_table:
        gets += f", against {league.words.figure(usual)} for playing like the others"
    if excess.mean >= matters and Bonferroni(len(league.match_ups)).beyond_noise(excess, result.games):
        text = f"At {table} it pays to play differently: a single {league.names[rival]} {gets}."
        yield Finding(text, Kind.EFFECT, excess.mean / matters)
    elif all(league.figure(other, best, NEWCOMER).high < usual.low + matters for other in league.order[1:]):
        text = f"At {table}, a single player gains nothing by playing differently:"
        text += f" the best other policy, {league.names[rival]}, {gets}."
        yield Finding(text, Kind.INERT)


def _is_even(league: _League, a: str, b: str) -> bool:
    return league.match_ups[a, b].lead.unsigned().high < league.result.lead_that_matters


def _undecided(league: _League) -> Iterator[Finding]:
    result, names, matters = league.result, league.names, league.result.lead_that_matters
    pairs = [(a, b) for at, a in enumerate(league.order) for b in league.order[at + 1 :]]
    level = [(a, b) for a, b in pairs if b not in league.beats[a] and a not in league.beats[b]]
    if even := [f"{names[a]} against {names[b]}" for a, b in level if _is_even(league, a, b)]:
        yield Finding(f"Equally strong, to within {league.words.size(matters)}: {some(even, 3)}.", Kind.INERT)
    if unsettled := [pair for pair in level if not _is_even(league, *pair)]:
        a, b = unsettled[0]
        lead = league.match_ups[a, b].lead
        games = Bonferroni(len(pairs)).games_to_tell(lead, matters, result.games)
        text = f"It is not clear whether {names[a]} or {names[b]} is stronger:"
        text += f" {names[a]} leads by {league.words.difference(lead)}."
        text += f" In all, {len(unsettled)} pairs are too close to rank." if len(unsettled) > 1 else ""
        yield Finding(f"{text} About {games:,} games for each match-up would settle it.", Kind.OPEN)


def _unfinished(league: _League) -> Iterator[Finding]:
    worst = max(league.match_ups.values(), key=lambda each: each.unfinished)
    if worst.unfinished >= _MANY_UNFINISHED:
        text = (
            f"Up to {worst.unfinished:.0%} of a match-up's games never end, as with {league.names[worst.policy]}"
            f" {'and' if league.aim.is_cooperative else 'against'} {league.names[worst.against]}. Nobody wins those"
        )
        text += f", so both sides may fall below {league.fair}." if league.aim.splits_one_win else "."
        yield Finding(text, Kind.PROBLEM, worst.unfinished / _MANY_UNFINISHED)


def _rows(result: TournamentResult) -> list[dict[str, Any]]:
    league = _League(result)
    rivals = dict.fromkeys(league.formats, len(league.order) - 1)
    if league.aim.is_cooperative:
        rivals[HALF_TABLE] = 1
    return [
        {
            "rank": league.order.index(each.policy) + 1,
            "policy": each.policy,
            "against": each.against if isinstance(each, MatchUp) else None,
        }
        | {"format": key, "games": result.games * (1 if isinstance(each, MatchUp) else rivals[key])}
        | ({} if league.aim.name == "win" else {"measure": league.aim.name})
        | each.in_format(key).as_dict()
        for each in [*result.ranking, *result.match_ups]
        for key in league.formats
    ]


def _scope(result: TournamentResult) -> str:
    players = counted(result.players, "player")
    each = "each" if result.about.is_cooperative(result.players) else "each match-up"
    played = f"{counted(result.games, 'game')} of {result.game} for {each} of {len(result.ranking)} policies"
    return f"{played}; {players}; seed {result.seed}."


def _summary(result: TournamentResult) -> ReportTable:
    league = _League(result)
    columns: list[Sequence[str | Cell]] = [
        [f"{rank}. {league.names[policy]}" for rank, policy in enumerate(league.order, 1)],
        *(cells(league.scores(key), league.words.sign) for key in league.formats),
        [f"{len(league.beats[policy])} of {len(league.order) - 1}" for policy in league.order],
    ]
    headings = ["Policy", *[league.words.heading, "As newcomer"][: len(league.formats)], "Beats"]
    note = f"Win rate per seat, averaged over all rivals. The fair share is {league.fair}."
    if league.aim.is_cooperative:
        note = f"{league.words.axis} when every player follows that policy."
        note += " A newcomer is the only one, among players of another policy." * league.has_newcomers
    elif not league.aim.splits_one_win:
        what = "Score per seat" if league.aim.is_score else "How often a player's team wins"
        note = f"{what}, averaged over all rivals. The average player {league.words.verb} {league.fair}."
        note += " The order is by policies beaten, then by score." * league.aim.is_score
    return ReportTable(headings, list(zip(*columns, strict=True)), note)


def _heat_map(league: _League, key: str, title: str, x_axis: str) -> HeatMap:
    shown = league.order[:_MOST_MAPPED]
    names = [league.names[policy] for policy in shown]
    return HeatMap(
        name=f"match-ups-{key.replace('_', '-')}",
        title=title,
        axis=f"{league.words.heading} of the row's policy",
        unit=league.words.sign,
        x_axis=x_axis,
        y_axis="",
        columns=names,
        rows=names,
        values=[[league.figure(a, b, key).times(league.words.scale) if a != b else None for b in shown] for a in shown],
        centre=None if league.aim.is_cooperative else league.words.scale * league.result.fair,
        named=True,
        note=f"The best {len(shown)} policies; results.csv has all." if len(shown) < len(league.order) else "",
    )


def _sections(result: TournamentResult) -> list[Section]:
    league = _League(result)
    words, together = league.words, league.aim.is_cooperative
    is_duel = league.seats == 2
    series = ("The whole table" if together else "Half the table", "As newcomer")
    ranking = Dots(
        name="ranking",
        title=f"{words.heading} of each policy" if together else f"{words.heading} against all other policies",
        axis=words.axis if is_duel or together else f"{words.axis}, per seat",
        unit=words.sign,
        labels=list(league.names.values()),
        series={name: league.scores(key) for name, key in zip(series, league.formats, strict=False)},
        mark=None if together else Mark(words.scale * result.fair, f"{words.fair_label}, {league.fair}"),
    )
    mixed = [_heat_map(league, NEWCOMER, "One newcomer among the others", "At a table of")] * league.has_newcomers
    if together:
        found = [Section("The ranking", "", [ranking], [_summary(result)])]
        return found + [Section("Mixed tables", "One player follows the row's policy.", mixed)] * len(mixed)
    even = _heat_map(league, HALF_TABLE, "One against one" if is_duel else "Half the table each", "Against")
    usual = f"its fair {league.fair}" if league.aim.splits_one_win else f"the average {league.fair}"
    reading = f"Read along a row: blue is where that policy {words.verb} more than {usual}, orange less."
    return [
        Section("The ranking", "A policy's place depends on who else took part.", [ranking], [_summary(result)]),
        Section("Match-ups", reading, [even, *mixed]),
    ]


def _basis(result: TournamentResult) -> Section:
    league = _League(result)
    seating = "The policies were shuffled evenly over seats and neighbours."
    if league.aim.is_cooperative:
        seating = "Each policy is ranked by games in which it had every seat."
    elif league.seats % 2:
        own = f"{league.seats // 2 + 1}"
        own = own if league.aim.splits_one_win else f"first {own} and then {league.seats // 2}"
        seating += f" As half the table, the policy that is measured has {own} of the seats."
    method = (
        f"One policy beats another if it leads by over {league.words.size(result.lead_that_matters)} per seat,"
        " and by more than luck can explain, given the number of match-ups."
    )
    return basis(result, result.rules, [("Seating", seating), ("Findings", method)], names=league.names)


def _in_full(result: TournamentResult) -> list[Command]:
    return [Command(name, label) for label, name in _League(result).names.items() if name != label]


STUDY = Study(
    rows=_rows,
    findings=_findings,
    question=lambda result: f"Which policy is strongest in {result.game}?",
    scope=_scope,
    summary=_summary,
    sections=_sections,
    basis=_basis,
    to_copy=_in_full,
)
