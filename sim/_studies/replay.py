"""One game, or one round of one, told in the game's own words."""

from __future__ import annotations

import functools
from collections.abc import Callable

import msgspec

from sim._engine.faults import game_error_context
from sim._engine.kernel import loop
from sim._engine.python.checked_play import CheckedPlay
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import play_plainly
from sim._formatting import format_rules
from sim._input.position import texts_of
from sim._studies.context import StudyContext
from sim._studies.grid import grid


class ReplayResult(msgspec.Struct):
    index: int
    winners: list[int]  # seats, from 1
    length: int
    lead_changes: int
    counters: dict[str, int]


class RefereeResult(msgspec.Struct):
    round: int
    events: list[str]
    winners: list[str]
    state: str


def replay(context: StudyContext, index: int, tell: Callable[[str], None], checked: bool = True) -> ReplayResult:
    """Tells game `index` line by line, and returns how it ended."""
    scenario, game = context.scenario, context.scenario.game
    config = grid(scenario)[0].config
    changed = {name: value for name, value in config.rules.items() if value != game.rules[name].default}
    before_play: list[str] | None = []

    def introduce(g: PlainStruct) -> None:
        # The seats are known only once they are dealt, which is after `setup` may have spoken.
        nonlocal before_play
        lines, before_play = before_play, None
        if lines is not None:
            tell(f"{game.name}, game {index} of seed {scenario.seed}" + f" ({format_rules(changed)})" * bool(changed))
            for seat, name in enumerate(g.names):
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

    with game_error_context():
        play = CheckedPlay(context.build).play if checked else functools.partial(play_plainly, context.build)
        outcome = play(config, scenario.seed, index, hear=hear, watch=watch)
    g = outcome.table
    introduce(g)
    names = [g.names[seat] for seat in outcome.winners]
    verdict = f"{' and '.join(names)} {'wins' if len(names) == 1 else 'share the win'}"
    if not names:
        verdict = "Nobody wins" if g.over else "Unfinished"
    counters = outcome.counters
    tell("")
    tell(f"{verdict} after {outcome.rounds} {game.round_name}{'s' * (outcome.rounds != 1)}.")
    if counters:
        tell(format_rules(counters))
    for warning in context.build.warnings:
        context.note(warning)
    return ReplayResult(
        index=index,
        winners=[seat + 1 for seat in outcome.winners],
        length=outcome.rounds,
        lead_changes=outcome.lead_changes,
        counters=counters,
    )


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
        )
