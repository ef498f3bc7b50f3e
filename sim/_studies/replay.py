"""One game, or one round of one, told in the game's own words."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from sim._engine.faults import game_error_context
from sim._engine.kernel import loop
from sim._engine.python.asking import legal_answers
from sim._engine.python.checked_play import CheckedPlay
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import PlayedGame, play_plainly
from sim._formatting import format_rules
from sim._input.position import texts_of
from sim._model.about import About
from sim._model.measure import counter_measure
from sim._studies.choices import Choice, choice_made
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim.kit._answers import listed_answers
from sim.kit._policy import Unscripted


class ReplayResult(msgspec.Struct, omit_defaults=True):
    index: int
    winners: list[int]  # seats, from 1
    length: int
    lead_changes: int
    counters: dict[str, int]
    scores: list[int] = []  # by seat
    teams: list[str] = []  # by seat, at the end
    winning_teams: list[str] | None = None
    won: bool | None = None  # in a co-operative game
    lost: bool | None = None  # in a game that can be lost by all
    decisions: list[Choice] = []  # of the players without a script


class RefereeResult(msgspec.Struct, omit_defaults=True):
    round: int
    events: list[str]
    winners: list[str]
    state: str
    lost: bool = False  # it is over, and nobody has won


def replay(context: StudyContext, index: int, tell: Callable[[str], None], checked: bool = True) -> ReplayResult:
    """Tells game `index` line by line, and returns how it ended."""
    scenario, game = context.scenario, context.scenario.game
    build, config = context.build, grid(scenario)[0].config
    about, seating, choices = build.about, context.seat_players(config), list[Choice]()
    changed = {name: value for name, value in config.rules.items() if value != game._rule(name).default}
    before_play: list[str] | None = []

    def introduce(g: PlainStruct) -> None:
        # The seats are known only once they are dealt, which is after `setup` may have spoken.
        nonlocal before_play
        lines, before_play = before_play, None
        if lines is not None:
            tell(f"{game.name}, game {index} of seed {scenario.seed}" + f" ({format_rules(changed)})" * bool(changed))
            for seat, name in enumerate(g.names if about.has_decisions else []):
                tell(f"{name} plays {config.players[g._seats[seat]._entry].label}.")
            for line in lines:
                hear(line)

    def hear(text: str) -> None:
        if before_play is not None:
            before_play.append(text)
        else:
            for line in str(text).splitlines():
                tell(f"  {line}")

    def watch(g: PlainStruct, moment: int) -> None:
        if moment == loop.ROUND_BEGINS:
            introduce(g)
            tell("")
            tell(f"{game.round_name.capitalize()} {g.round}")

    def tell_choices(g: PlainStruct) -> None:
        ask = g._ask

        def told(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
            answer, question, entry = ask(decision, seat, details), build.questions[decision], g._seats[seat]._entry
            legal = Unscripted in config.players[entry].policy.__mro__ and legal_answers(question, g, seat, details)
            if legal and len(listed_answers(legal, 2)) > 1:
                network = seating.brains[entry].network if seating else None
                choice = choice_made(build, question, g, seat, answer, network)
                choices.append(choice)
                values = f" ({choice.values})" if choice.options else ""
                hear(f"> {g.names[seat]}, {decision}: {choice.name}{values}")
            return answer

        g.__dict__["_ask"] = told

    with game_error_context():
        play = CheckedPlay(context.build).play if checked else functools.partial(play_plainly, context.build)
        outcome = play(config, scenario.seed, index, hear=hear, watch=watch, dress=tell_choices)
    introduce(outcome.table)
    result = tell_ending(about, outcome, index, tell)
    result.decisions = choices
    for warning in context.build.warnings:
        context.note(warning)
    return result


def tell_ending(about: About, outcome: PlayedGame, index: int, tell: Callable[[str], None]) -> ReplayResult:
    g = outcome.table
    teams = [about.teams[g._side(seat)] for seat in range(g.rules.players)] if about.teams else []
    together = about.is_cooperative(g.rules.players)
    result = ReplayResult(
        index=index,
        winners=[seat + 1 for seat in outcome.winners],
        length=outcome.rounds,
        lead_changes=outcome.lead_changes,
        counters=outcome.counters,
        scores=[int(score) for score in outcome.scores],
        teams=teams,
        winning_teams=list(dict.fromkeys(teams[seat] for seat in outcome.winners)) if teams else None,
        won=bool(outcome.winners) if together else None,
        lost=bool(g.over) and not outcome.winners if together or about.can_lose else None,
    )
    verdict = _verdict(result, g.names) if g.over else "Unfinished"
    tell("")
    tell(f"{verdict} after {outcome.rounds} {about.round_name}{'s' * (outcome.rounds != 1)}.")
    for line in _details(result, g.names, about):
        tell(line)
    return result


def _verdict(result: ReplayResult, names: Sequence[str]) -> str:
    if result.won is not None:
        verb = "win" if result.won else "lose"
        return f"The players {verb}" if len(names) > 1 else f"{names[0]} {verb}s"
    if not result.winners:
        return "Nobody wins"
    sides = result.winning_teams or [names[seat - 1] for seat in result.winners]
    kind = "" if not result.teams else "The team " if len(sides) == 1 else "The teams "
    return f"{kind}{' and '.join(sides)} {'wins' if len(sides) == 1 else 'share the win'}"


def _details(result: ReplayResult, names: Sequence[str], about: About) -> Iterator[str]:
    for team in filter(result.teams.__contains__, about.teams):
        yield f"Team {team}: {', '.join(name for name, own in zip(names, result.teams, strict=True) if own == team)}."
    if result.scores:
        yield f"Scores: {', '.join(f'{name} has {score}' for name, score in zip(names, result.scores, strict=True))}."
    # Most of a long row is 0 in any one game.
    rows = {row: by for row, by in about.counter_rows.items() if by != "players"}
    members = {counter_measure(row, item) for row, by in rows.items() for item in by}
    if counters := {name: count for name, count in result.counters.items() if count or name not in members}:
        yield format_rules(counters)


class _RoundOver(BaseException):
    pass


def referee(context: StudyContext) -> RefereeResult:
    """Resolves the next round: what happened, and the new state in the game's own text."""
    scenario = context.scenario
    texts = texts_of(scenario.game, "refereeing")
    events: list[str] = []
    begun: list[PlainStruct] = []

    def watch(g: PlainStruct, moment: int) -> None:
        if moment == loop.ROUND_BEGINS:
            if begun:
                g.round -= 1
                raise _RoundOver
            begun.append(g)

    winners: tuple[int, ...] = ()
    with game_error_context():
        try:
            config = grid(scenario)[0].config
            winners = play_plainly(context.build, config, scenario.seed, 0, hear=events.append, watch=watch).winners
        except _RoundOver:
            pass
        g = begun[0]
        return RefereeResult(
            round=g.round,
            events=events,
            winners=[g.names[seat] for seat in winners],
            state=texts.write_state(g),
            lost=bool(g.over) and not winners,
        )
