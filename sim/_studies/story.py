"""One game, or one round of one, told in the game's own words."""

from __future__ import annotations

import functools
from collections.abc import Callable

from sim._engine import loop
from sim._engine.faults import blaming_the_game
from sim._engine.plain import PlainPart
from sim._engine.replay import play_plainly
from sim._engine.scrutiny import Scrutiny
from sim._input.position import texts_of
from sim._spelling import spell_rules
from sim._studies.grid import grid
from sim._studies.lab import Lab


def replay(lab: Lab, index: int, tell: Callable[[str], None], scrutinised: bool = True) -> dict[str, object]:
    """Tells game `index` line by line, and returns how it ended."""
    scenario, game = lab.scenario, lab.scenario.game
    setup = grid(scenario)[0].setup
    changed = {name: value for name, value in setup.rules.items() if value != game.rules[name].default}
    before_play: list[str] | None = []

    def introduce(g: PlainPart) -> None:
        # The seats are known only once they are dealt, which is after `setup` may have spoken.
        nonlocal before_play
        lines, before_play = before_play, None
        if lines is not None:
            tell(f"{game.name}, game {index} of seed {scenario.seed}" + f" ({spell_rules(changed)})" * bool(changed))
            for seat, name in enumerate(g.names):
                tell(f"{name} plays {setup.players[g._seats[seat]._entry].label}.")
            for line in lines:
                hear(line)

    def hear(text: str) -> None:
        if before_play is not None:
            before_play.append(text)
        else:
            for line in str(text).splitlines():
                tell(f"  {line}")

    def watch(g: PlainPart, moment: int) -> None:
        if moment == loop.ROUND_BEGINS:
            introduce(g)
            tell("")
            tell(f"{game.round_name.capitalize()} {g.round}")

    with blaming_the_game():
        play = Scrutiny(lab.build).play if scrutinised else functools.partial(play_plainly, lab.build)
        outcome = play(setup, scenario.seed, index, hear=hear, watch=watch)
    g = outcome.table
    introduce(g)
    names = [g.names[seat] for seat in outcome.winners]
    verdict = f"{' and '.join(names)} {'wins' if len(names) == 1 else 'share the win'}"
    if not names:
        verdict = "Nobody wins" if g.over else "Unfinished"
    counters = {name: getattr(g.count, name) for name in game.counters}
    tell("")
    tell(f"{verdict} after {outcome.rounds} {game.round_name}{'s' * (outcome.rounds != 1)}.")
    if counters:
        tell(spell_rules(counters))
    for warning in lab.build.warnings:
        lab.note(warning)
    return {
        "index": index,
        "winners": [seat + 1 for seat in outcome.winners],
        "length": outcome.rounds,
        "lead_changes": outcome.lead_changes,
        "counters": counters,
    }


class _RoundOver(BaseException):
    pass


def referee(lab: Lab) -> dict[str, object]:
    """Resolves the next round: what happened, and the new state in the game's own text."""
    scenario = lab.scenario
    texts = texts_of(scenario.game, "refereeing")
    events: list[str] = []
    begun: list[PlainPart] = []

    def watch(g: PlainPart, moment: int) -> None:
        if moment == loop.ROUND_BEGINS:
            if begun:
                g.round -= 1
                raise _RoundOver
            begun.append(g)

    winners: tuple[int, ...] = ()
    with blaming_the_game():
        try:
            setup = grid(scenario)[0].setup
            winners = play_plainly(lab.build, setup, scenario.seed, 0, hear=events.append, watch=watch).winners
        except _RoundOver:
            pass
        g = begun[0]
        return {
            "round": g.round,
            "events": events,
            "winners": [g.names[seat] for seat in winners],
            "state": texts.write_state(g),
        }
