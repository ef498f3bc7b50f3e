"""A game with skewed scores, rare counters and few long games, whose every figure can be worked out exactly."""

import itertools
import math
from collections import defaultdict
from typing import Any

from sim.kit import Counter, Field, Game, Rule, Table, finish, pick

TICKETS, JACKPOT, ROUNDS = 20, 30, 3
PRIZES = (JACKPOT, *[2] * 9, *[-1] * 10)


def setup(g: Table) -> None:
    for seat in range(2):
        g.tribe[seat] = pick(g, 5) == 0


def draw(g: Table) -> None:
    for seat in range(2):
        ticket = pick(g, TICKETS)
        g.cash[seat] += PRIZES[ticket] + g.tribe[seat]
        g.count.drawn[min(ticket, 1)] += 1
    if g.round == ROUNDS or pick(g, 3) > 0:
        finish(g)


def cash(g: Table, seat: int) -> Any:
    return g.cash[seat]


game = Game(
    "lottery",
    rules={"players": Rule(2, range=(2, 2))},
    state={"cash": Field(0, "players"), "tribe": Field(0, "players")},
    counters={"drawn": Counter("tickets", by=["jackpot", "other"])},
    win_rates_by={"tribe": ["poor", "rich"]},
    setup=setup,
    round=draw,
    score=cash,
    track={"cash": cash},
)


def truths() -> dict[str, float]:
    """From every way that a game can go. Each figure is a total over a count."""
    totals: defaultdict[str, float] = defaultdict(float)
    counts: defaultdict[str, float] = defaultdict(float)

    def add(name: str, value: float, chance: float) -> None:
        totals[name] += chance * value
        counts[name] += chance

    for tribes, rounds in itertools.product(itertools.product((0, 1), repeat=2), range(1, ROUNDS + 1)):
        start = math.prod(0.2 if tribe else 0.8 for tribe in tribes) / 3 ** (rounds - 1)
        for prizes in itertools.product(set(PRIZES), repeat=2 * rounds):
            chance = start * (1 if rounds == ROUNDS else 2 / 3) * math.prod(PRIZES.count(p) / TICKETS for p in prizes)
            scores = [sum(prizes[seat::2]) + rounds * tribes[seat] for seat in range(2)]
            add("score_seat1", scores[0], chance)
            add("winning_score", max(scores), chance)
            add("margin", max(scores) - min(scores), chance)
            add("drawn_jackpot", prizes.count(JACKPOT), chance)
            for seat, score in enumerate(scores):
                wins = score == max(scores)
                if wins:
                    add("cash winners 1", prizes[seat] + tribes[seat], chance)
                else:
                    add("cash others 1", prizes[seat] + tribes[seat], chance)
                if rounds == ROUNDS:
                    add(f"cash {'winners' if wins else 'others'} {ROUNDS}", score, chance)
                if tribes[seat] > tribes[1 - seat]:
                    add("tribe rich poor", wins / scores.count(score), chance)
    return {name: totals[name] / counts[name] for name in sorted(totals)}
