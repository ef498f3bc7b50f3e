"""How a game ends, checks itself and tells what happens."""

from collections.abc import Callable
from contextvars import ContextVar

from sim._errors import BrokenRule
from sim.kit._bits import bit_count
from sim.kit._state import State

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def win(g: State, seat: int) -> None:
    """`seat` wins, with their team, when this turn returns. Call it for several rivals to share the win."""
    g._won[seat] = True
    g.over = True


def finish(g: State) -> None:
    """End the game when this turn returns. The best standing wins, and equals share the win."""
    g.over = True


def lose(g: State) -> None:
    """The game ends when this turn returns, and nobody has won."""
    for seat in range(g.rules.players):
        g._won[seat] = False
    g._lost = g.over = True


def knock_out(g: State, seat: int) -> None:
    """`seat` is out and has no more turns. When one player or one team is left, the game is over and they win.

    If the last rivals go out in one turn, they share the win. Players without rivals lose when all of them are out.
    """
    g.out[seat] = True
    sides = 0
    for other in range(g.rules.players):
        sides |= (not g.out[other]) << g._side(other)
    if bit_count(sides) <= g._has_rivals():
        g.over = True


def require(condition: object, message: str = "") -> None:
    """Stop with `message` unless `condition` holds: for a policy's answer, or for an invariant."""
    if not condition:
        raise BrokenRule(message)


def say(text: str) -> None:
    """Tell a line of a replay. Compiled play leaves the whole statement out, so it must change nothing."""
    hear = listener.get()
    if hear:
        hear(text)
