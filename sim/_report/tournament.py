"""The report of a tournament."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from sim._formatting import format_value
from sim._model.interval import Interval
from sim._model.studies.tournament import MatchUp, TournamentResult
from sim._report.basis import basis
from sim._report.charts import Dots, HeatMap, Mark
from sim._report.document import Cell, Command, Finding, Kind, ReportTable, Section, Study, cells
from sim._report.evidence import Bonferroni
from sim._report.figures import counted, listed, percent, points, rough_percent, some
from sim._report.policies import short_names

_MOST_MAPPED = 12
_MANY_UNFINISHED = 0.05
_HALF_TABLE, _NEWCOMER = "half_table", "newcomer"


class _League:
    def __init__(self, result: TournamentResult) -> None:
        self.result = result
        self.order: list[str] = [entry.policy for entry in result.ranking]
        self.names = short_names(self.order)
        self.beats: dict[str, list[str]] = {entry.policy: entry.beats for entry in result.ranking}
        self.match_ups = {(each.policy, each.against): each for each in result.match_ups}
        self.seats: int = result.players
        self.fair = rough_percent(result.fair)
        self.formats = [_HALF_TABLE, _NEWCOMER] if self.seats > 2 else [_HALF_TABLE]

    def figure(self, policy: str, rival: str, key: str = _HALF_TABLE) -> Interval:
        return self.match_ups[policy, rival].in_format(key)

    def scores(self, key: str) -> list[Interval]:
        return [entry.in_format(key).times(100) for entry in self.result.ranking]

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
    parts = (_strongest, _circle, _above_random, _invaders, _undecided, _unfinished)
    return [finding for part in parts for finding in part(league)]


def _strongest(league: _League) -> Iterator[Finding]:
    names, ranking = league.names, league.result.ranking
    dominant = next((each for each in league.order if len(league.beats[each]) == len(league.order) - 1), None)
    best = dominant or league.order[0]
    win = percent(ranking[league.order.index(best)].win)
    score = f"{win} of games{' per seat' * (league.seats > 2)} (fair: {league.fair})"
    if dominant:
        closest = min(league.beats[best], key=lambda rival: league.match_ups[best, rival].lead.mean)
        text = f"{names[best]} is the strongest: it beats every other policy, and wins {score}."
        if len(league.order) == 2:
            text = f"{names[best]} beats {names[closest]}: it wins {score}."
        else:
            text += f" Against {names[closest]}, its closest rival, it wins {percent(league.figure(best, closest))}."
        yield Finding(text, Kind.ANSWER)
        return
    betters = [names[rival] for rival in league.order if best in league.beats[rival]]
    level = [
        names[rival] for rival in league.order[1:] if rival not in league.beats[best] and names[rival] not in betters
    ]
    buts = [f"loses to {some(betters)}"] if betters else []
    buts += [f"does not clearly beat {some(level)}"] if level else []
    opening = "No policy beats all the others" if betters else "No policy clearly beats all the others"
    yield Finding(f"{opening}. {names[best]} ranks first and wins {score}, but it {listed(buts)}.", Kind.ANSWER)


def _circle(league: _League) -> Iterator[Finding]:
    circle, names = league.circle(), league.names
    if circle:
        steps = [
            f"{names[winner]} beats {names[loser]} with {percent(league.figure(winner, loser))}"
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
    name, win = league.names[best], percent(league.figure(best, "random"))
    size = abs(league.match_ups[best, "random"].lead.mean) / league.result.lead_that_matters
    if "random" in league.beats[best]:
        luck = percent(league.figure("random", best))
        text = f"Skill pays: against random, {name} wins {win} and random wins {luck}."
        if league.seats > 2:
            text += f" Alone at a table of random players it wins {percent(league.figure(best, 'random', _NEWCOMER))}."
        yield Finding(text, Kind.EFFECT, size)
    elif best in league.beats["random"]:
        yield Finding(f"Playing at random beats the best other policy, {name}, which wins {win}.", Kind.PROBLEM, size)
    elif _is_even(league, best, "random"):
        text = f"{name} does no better than random: it wins {win}. Either luck decides, or these policies play badly."
        yield Finding(text, Kind.PROBLEM)


def _invaders(league: _League) -> Iterator[Finding]:
    """What loses as half a table may still pay as the odd one out."""
    result, best = league.result, league.order[0]
    if league.seats == 2:
        return
    rival = max(league.order[1:], key=lambda rival: league.figure(rival, best, _NEWCOMER).mean)
    win, matters = league.figure(rival, best, _NEWCOMER), result.lead_that_matters
    excess, table = win.less(result.fair), f"a table of {league.names[best]}"
    if excess.mean >= matters and Bonferroni(len(league.match_ups)).beyond_noise(excess, result.games):
        text = f"At {table} it pays to play differently: a single {league.names[rival]} wins {percent(win)}."
        yield Finding(text, Kind.EFFECT, excess.mean / matters)
    elif all(league.figure(other, best, _NEWCOMER).high < result.fair + matters for other in league.order[1:]):
        text = f"At {table}, a single player gains nothing by playing differently:"
        text += f" the best other policy, {league.names[rival]}, wins {percent(win)}."
        yield Finding(text, Kind.INERT)


def _is_even(league: _League, a: str, b: str) -> bool:
    return league.match_ups[a, b].lead.unsigned().high < league.result.lead_that_matters


def _undecided(league: _League) -> Iterator[Finding]:
    result, names, matters = league.result, league.names, league.result.lead_that_matters
    pairs = [(a, b) for at, a in enumerate(league.order) for b in league.order[at + 1 :]]
    level = [(a, b) for a, b in pairs if b not in league.beats[a] and a not in league.beats[b]]
    if even := [f"{names[a]} against {names[b]}" for a, b in level if _is_even(league, a, b)]:
        yield Finding(f"Equally strong, to within {100 * matters:.2g} percentage points: {some(even, 3)}.", Kind.INERT)
    if unsettled := [pair for pair in level if not _is_even(league, *pair)]:
        a, b = unsettled[0]
        lead = league.match_ups[a, b].lead
        games = Bonferroni(len(pairs)).games_to_tell(lead, matters, result.games)
        text = f"It is not clear whether {names[a]} or {names[b]} is stronger: {names[a]} leads by {points(lead)}."
        text += f" In all, {len(unsettled)} pairs are too close to rank." if len(unsettled) > 1 else ""
        yield Finding(f"{text} About {games:,} games for each match-up would settle it.", Kind.OPEN)


def _unfinished(league: _League) -> Iterator[Finding]:
    worst = max(league.match_ups.values(), key=lambda each: each.unfinished)
    if worst.unfinished >= _MANY_UNFINISHED:
        text = (
            f"Up to {worst.unfinished:.0%} of a match-up's games never end, as with {league.names[worst.policy]}"
            f" against {league.names[worst.against]}. Nobody wins those, so both sides may fall below"
            f" {league.fair}."
        )
        yield Finding(text, Kind.PROBLEM, worst.unfinished / _MANY_UNFINISHED)


def _rows(result: TournamentResult) -> list[dict[str, Any]]:
    league = _League(result)
    return [
        {
            "rank": league.order.index(each.policy) + 1,
            "policy": each.policy,
            "against": each.against if isinstance(each, MatchUp) else None,
        }
        | {"format": key, "games": result.games * (1 if isinstance(each, MatchUp) else len(league.order) - 1)}
        | each.in_format(key).as_dict()
        for each in [*result.ranking, *result.match_ups]
        for key in league.formats
    ]


def _scope(result: TournamentResult) -> str:
    players = counted(result.players, "player")
    played = f"{counted(result.games, 'game')} of {result.game} for each match-up of {len(result.ranking)} policies"
    return f"{played}; {players}; seed {result.seed}."


def _summary(result: TournamentResult) -> ReportTable:
    league = _League(result)
    columns: list[Sequence[str | Cell]] = [
        [f"{rank}. {league.names[policy]}" for rank, policy in enumerate(league.order, 1)],
        *(cells(league.scores(key), "%") for key in league.formats),
        [f"{len(league.beats[policy])} of {len(league.order) - 1}" for policy in league.order],
    ]
    headings = ["Policy", *["Wins", "As newcomer"][: len(league.formats)], "Beats"]
    note = f"Win rate per seat, averaged over all rivals. The fair share is {league.fair}."
    return ReportTable(headings, list(zip(*columns, strict=True)), note)


def _heat_map(league: _League, key: str, title: str, x_axis: str) -> HeatMap:
    shown = league.order[:_MOST_MAPPED]
    names = [league.names[policy] for policy in shown]
    return HeatMap(
        name=f"match-ups-{key.replace('_', '-')}",
        title=title,
        axis="Wins of the row's policy",
        unit="%",
        x_axis=x_axis,
        y_axis="",
        columns=names,
        rows=names,
        values=[[league.figure(a, b, key).times(100) if a != b else None for b in shown] for a in shown],
        centre=100 / league.seats,
        named=True,
        note=f"The best {len(shown)} policies; results.csv has all." if len(shown) < len(league.order) else "",
    )


def _sections(result: TournamentResult) -> list[Section]:
    league = _League(result)
    is_duel = league.seats == 2
    ranking = Dots(
        name="ranking",
        title="Wins against all other policies",
        axis="Games won" if is_duel else "Games won, per seat",
        unit="%",
        labels=list(league.names.values()),
        series={
            name: league.scores(key)
            for name, key in zip(("Half the table", "As newcomer"), league.formats, strict=False)
        },
        mark=Mark(100 * result.fair, f"Fair share, {league.fair}"),
    )
    maps = [_heat_map(league, _HALF_TABLE, "One against one" if is_duel else "Half the table each", "Against")]
    if not is_duel:
        maps.append(_heat_map(league, _NEWCOMER, "One newcomer among the others", "At a table of"))
    reading = f"Read along a row: blue is where that policy wins more than its fair {league.fair}, orange less."
    return [
        Section("The ranking", "A policy's place depends on who else took part.", [ranking], [_summary(result)]),
        Section("Match-ups", reading, maps),
    ]


def _basis(result: TournamentResult) -> Section:
    league = _League(result)
    seating = "The policies were shuffled evenly over seats and neighbours."
    if league.seats % 2:
        seating += f" As half the table, the policy that is measured has {league.seats // 2 + 1} of the seats."
    method = (
        f"One policy beats another if it leads by over {100 * result.lead_that_matters:.2g} percentage points per seat,"
        " and by more than luck can explain, given the number of match-ups."
    )
    rules = {name: format_value(value) for name, value in result.rules.items()}
    return basis(result, rules, [("Seating", seating), ("Findings", method)], names=league.names)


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
