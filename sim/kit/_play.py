"""How a game ends, checks itself and tells what happens."""

from collections.abc import Callable
from contextvars import ContextVar

from sim._errors import BrokenRule
from sim.kit._state import State

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def win(g: State, seat: int) -> None:
    """`seat` wins, and the game ends when this turn returns. Call it for several seats to share the win."""
    g._won[seat] = True
    g.over = True


def finish(g: State) -> None:
    """End the game when this turn returns. The best standing wins, and equals share the win."""
    g.over = True


def knock_out(g: State, seat: int) -> None:
    """`seat` is out and has no more turns. When one player is left, the game is over and they win.

    If the last rivals go out in one turn, they share the win. A lone player who goes out has lost.
    """
    g.out[seat] = True
    left = 0
    for other in range(g.rules.players):
        left += not g.out[other]
    if left <= 1:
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
