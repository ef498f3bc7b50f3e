"""What a game keeps secret, and whether its `redeal` covers that. It is found by watching a little random play."""

from __future__ import annotations

import contextlib
import io
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.policies import place_of
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.faults import describe
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import Step, listening, play_plainly
from sim._engine.python.tables import copy_table, start_table
from sim._engine.python.turns import STRATA, Turn, asked_now, stream_words
from sim._errors import GameError
from sim.kit import Field, Game
from sim.kit._luck import mix
from sim.kit._policy import Random

# The probe's size is counted in reads and writes of the table, so that its verdict is the same on every machine.
_LEAST_GAMES, _MOST_GAMES = 6, 60
_ACCESSES_A_GAME, _ACCESSES = 20_000, 60_000
_RERUNS_A_QUESTION, _RERUNS_A_DECISION = 4, 32
_REDEALS_A_DECISION = 32


def field_words(build: Build, name: str) -> range:
    slot = build.layout.table.slots[name]
    return range(slot.at, slot.at + slot.words)


def hidden_fields(game: Game) -> list[str]:
    return [name for name, kept in game.state.items() if isinstance(kept, Field) and kept.hidden]


def open_fields(game: Game) -> list[str]:
    own = [name for name, kept in game.state.items() if isinstance(kept, Field) and not kept.hidden]
    return ["round", "over", "out", *own, *(name for name, pile in game._piles.items() if pile._seen_by == "all")]


def words_of(build: Build, names: list[str]) -> np.ndarray:
    return np.array([at for name in names for at in field_words(build, name)], int)


def redealt(build: Build, g: PlainStruct, seat: int, number: int, written: set[int] | None = None) -> PlainStruct:
    """A copy of the table after `redeal`, with other luck for each `number`."""
    copy = copy_table(build, g)
    for at in stream_words(build):
        copy._memory.words[at] = mix(mix(number) + at)
    build.redeal_piles(copy, seat, copy)
    if written is not None:
        copy._memory.spy = lambda at, is_write: written.add(at) if is_write else None
    if build.game.redeal:
        try:
            with listening(None), contextlib.redirect_stdout(io.StringIO()):
                build.game.redeal(copy, seat)
        except Exception as error:
            raise GameError(describe(error, "redeal is called between turns, and at any question in a turn.")) from None
    return copy


def check_redeal(build: Build, g: PlainStruct, seat: int, number: int, *, between_turns: bool) -> None:
    game = build.game
    assert game.redeal
    copy = redealt(build, g, seat, number)
    for name in open_fields(game):
        if (copy._memory.words != g._memory.words)[field_words(build, name)].any():
            raise GameError(
                f"{place_of(game.redeal)}: redeal changed g.{name}, which every player can see."
                " It may change only hidden fields, piles and decks."
            )
    if between_turns and game.invariants:
        try:
            game.invariants(copy)
        except Exception as error:
            raise GameError(describe(error, "redeal broke this invariant; mend redeal.")) from None


def unredealt_fields(game: Game, rules: Mapping[str, Any]) -> list[str]:
    """The hidden fields that would give a secret away to a player who looks ahead."""
    return _Probe(game, rules).run() if hidden_fields(game) else []


def refusal(game: Game, fields: list[str]) -> str:
    names = ", ".join(f"g.{name}" for name in fields)
    problem = f"search and learned would see the hidden {names} when they look ahead"
    if game.redeal:
        return (
            f"{place_of(game.redeal)}: {problem}, as redeal never sets {'it' if len(fields) == 1 else 'them'}."
            " Draw anew there all that `seat` cannot know."
        )
    return (
        f"{game.name}: {problem}. Write `def redeal(g, seat)`, which draws anew all that `seat` cannot know, and give"
        " it as Game(redeal=redeal). Until then, use --policy random or a script."
    )


class _Enough(BaseException):
    pass


class _Probe:
    """A hidden word is a secret if play reads what an earlier turn left in it, and that differs from game to game; or
    if it reads, after a question, what dice put there unseen before it.
    """

    def __init__(self, game: Game, rules: Mapping[str, Any]) -> None:
        self._build = build = Build(game, [Random] * (Random not in game.policies))
        self._config = VariantConfig(rules, (PolicySpec(Random),))
        # A lone player's own row is all of the field.
        names = [
            name for name in hidden_fields(game) if rules["players"] > 1 or game.state[name].sizes[:1] != ("players",)
        ]
        self._field_at = {at: name for name in names for at in field_words(build, name)}
        self._hidden, self._open = words_of(build, names), words_of(build, open_fields(game))
        self._streams, self._lot = stream_words(build), random.Random(0)
        self._secret, self._covered = set[str](), set[str]()
        self._carried: dict[tuple[int, int], int] = {}  # by the turn's number and the word
        self._reruns, self._redeals = Counter[str](), Counter[tuple[str, bool]]()
        self._accesses = self._limit = self._turns = 0
        self._written, self._diced = set[int](), set[int]()
        self._turn: Turn

    def run(self) -> list[str]:
        names = list(dict.fromkeys(self._field_at.values()))
        for index in range(_MOST_GAMES):
            if self._covered >= set(names) or (index >= _LEAST_GAMES and self._accesses > _ACCESSES):
                break
            self._limit, self._turns = self._accesses + _ACCESSES_A_GAME, 0
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    start = start_table(self._build, self._config)
                    play_plainly(self._build, self._config, 0, index, start=start, around=self._around)
            except _Enough as enough:
                if enough.args:
                    raise enough.args[0] from None
            except Exception:  # a fault of the game is told where it is played, with the command that shows it
                continue
        return [name for name in names if name in self._secret - self._covered]

    @contextlib.contextmanager
    def _around(self, g: PlainStruct, step: Step) -> Iterator[None]:
        if not self._turns:
            self._watch(g)
        self._turns += 1
        self._turn = Turn(self._build, step, copy_table(self._build, g))
        self._written.clear()
        self._diced.clear()
        yield

    def _watch(self, g: PlainStruct) -> None:
        words, ask = g._memory.words, g._ask

        def spy(at: int, is_write: bool) -> None:
            self._accesses += 1
            if self._accesses > self._limit:
                raise _Enough
            if is_write and at in self._streams:
                self._turn.draws.append(at)
            elif is_write:
                self._written.add(at)
                self._diced.discard(at)
            elif at in self._field_at:
                is_carried = at not in self._written
                if at in self._diced or (
                    is_carried and self._carried.setdefault((self._turns, at), words.item(at)) != words.item(at)
                ):
                    self._secret.add(self._field_at[at])

        def watched(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
            turn = self._turn
            turn.waiting = asked_now(self._build, g, decision, seat, details)
            self._try_redeal(g, decision, seat)
            self._try_other_dice(words, decision, seat)
            turn.answered.append(turn.waiting._replace(answer=ask(decision, seat, details)))
            turn.waiting = None
            return turn.answered[-1].answer

        g._memory.spy, g.__dict__["_ask"] = spy, watched

    def _try_redeal(self, g: PlainStruct, decision: str, seat: int) -> None:
        key = decision, bool(self._secret - self._covered)
        if not self._build.game.redeal or (self._redeals[key] >= _REDEALS_A_DECISION and not key[1]):
            return
        self._redeals[key] += 1
        written = set[int]()
        try:
            copy = redealt(self._build, g, seat, self._accesses, written)
        except GameError as error:
            raise _Enough(error) from None
        written.update(np.flatnonzero(copy._memory.words != g._memory.words).tolist())
        self._covered.update(self._field_at[at] for at in written & self._field_at.keys())

    def _try_other_dice(self, words: np.ndarray, decision: str, seat: int) -> None:
        turn, settled = self._turn, self._secret | self._covered
        draws = [number for number, at in enumerate(turn.draws) if not self._streams[at]]
        changed = self._hidden[words[self._hidden] != turn.start._memory.words[self._hidden]].tolist()
        suspects = {at for at in self._written.union(changed) if at in self._field_at}
        if not draws or all(self._field_at[at] in settled for at in suspects):
            return
        for _ in range(min(_RERUNS_A_QUESTION, _RERUNS_A_DECISION - self._reruns[decision])):
            self._reruns[decision] += 1
            other = turn.rerun(seat, draw=(self._lot.choice(draws), self._lot.randrange(STRATA)))
            if other and (other.words == words)[self._open].all():
                self._diced.update(self._hidden[(other.words != words)[self._hidden]].tolist())
