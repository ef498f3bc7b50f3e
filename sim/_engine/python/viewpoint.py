"""What one seat may see of a game in play: of its table, and of the lines that it says.

A game's lines are written for replays, and may tell anything. So the turn is played again with one secret changed at a
time. If that looks the same from the seat but is told in other words, those words give the secret away.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.python.asking import legal_answers
from sim._engine.python.piles import hidden_words
from sim._engine.python.plain import PlainStruct
from sim._engine.python.secrets import field_words, hidden_fields, open_fields, redealt, words_of
from sim._engine.python.tables import copy_table
from sim._engine.python.turns import STRATA, Rerun, Turn, stream_words
from sim.kit._answers import listed_answers
from sim.kit._luck import mix

_SAMPLES = 24
_MOST_DRAWS = 400  # in a turn; with more, none of its lines is shown before the game's end
_MOST_ANSWERS = 100_000


class Viewpoint:
    """`exposed` are the hidden fields that hold secrets, though `redeal` does not set them."""

    def __init__(self, build: Build, seat: int, exposed: Sequence[str]) -> None:
        self._build, self._seat, game = build, seat, build.game
        self._streams = stream_words(build)
        self._open, self._hidden = words_of(build, open_fields(game)), words_of(build, hidden_fields(game))
        self._exposed = words_of(build, list(exposed))
        self._seen_cards, self._unseen_cards = (
            np.array(each, int) for each in hidden_words(game, build.layout.table, seat)
        )
        self._own_rows: dict[str, np.ndarray] = {}
        for name in hidden_fields(game) if game.redeal else ():
            if game.state[name].sizes[:1] == ("players",) and name not in exposed:
                rows = np.reshape(field_words(build, name), (build.layout.table.slots[name].sizes[0].room, -1))
                self._own_rows[name] = rows[seat]
        is_sealed = any(question.sealed for question in build.questions.values())
        self.has_secrets = bool(len(self._hidden) + len(self._unseen_cards)) or is_sealed or any(self._streams.values())
        self._unsealed: tuple[Turn, PlainStruct] | None = None
        self._alternatives: dict[int, list[int]] = {}  # for a rival's sealed answer, by its number in the turn

    def note_question(self, turn: Turn, g: PlainStruct, details: tuple[object, ...]) -> None:
        """Before `turn.waiting` is answered."""
        assert turn.waiting
        question, asker = self._build.questions[turn.waiting.decision], turn.waiting.seat
        if question.sealed and asker != self._seat:
            if not self._before_sealing(turn):
                self._unsealed, self._alternatives = (turn, copy_table(self._build, g)), {}
            legal = legal_answers(question, g, asker, details)
            assert legal
            listed = listed_answers(legal, _MOST_ANSWERS)
            self._alternatives[len(turn.answered)] = [*listed[:: -(-len(listed) // STRATA)], listed[-1]]

    def _before_sealing(self, turn: Turn) -> PlainStruct | None:
        return self._unsealed[1] if self._unsealed and self._unsealed[0] is turn else None

    def is_sealing(self, turn: Turn) -> bool:
        """Whether the question in hand is answered at the same time as a rival's earlier one."""
        return bool(turn.waiting and self._build.questions[turn.waiting.decision].sealed and self._before_sealing(turn))

    def table(self, turn: Turn, g: PlainStruct) -> tuple[PlainStruct, list[str], list[str]]:
        """The table to show, its fields to show, and the hidden fields of which to show the seat's own row."""
        earlier = self._before_sealing(turn)
        shown = earlier if earlier and self.is_sealing(turn) else g  # the rules may keep sealed answers in the open
        unknown = self._unknown(shown)
        if earlier:
            unknown |= shown._memory.words != earlier._memory.words
        for other in self._with_other_hidden_luck(turn):
            unknown |= other.words != g._memory.words
        game, own = self._build.game, [name for name, row in self._own_rows.items() if not unknown[row].any()]
        sides = [name for name in own if name in game.teams and not unknown[field_words(self._build, name)].any()]
        whole = [name for name in open_fields(game) if name in game.state or (name == "out" and any(shown.out))]
        whole = [name for name in whole if name not in game._piles]
        return shown, whole + sides, [name for name in own if name not in sides]

    def telling(self, turn: Turn, g: PlainStruct, lines: Sequence[str]) -> set[str]:
        """Those of the turn's `lines` that would give a secret away."""
        if not self.has_secrets or not lines:
            return set()
        if len(turn.draws) > _MOST_DRAWS:
            return set(lines)
        return {line for other in self._look_alikes(turn, g) for line in lines if line not in other.lines}

    def _unknown(self, g: PlainStruct) -> np.ndarray:
        """For each word, whether it is a hidden one that the seat cannot know."""
        unknown = np.zeros(len(g._memory.words), bool)
        unknown[self._exposed] = True
        for words in self._redeals(g):
            unknown[self._hidden] |= (words != g._memory.words)[self._hidden]
        return unknown

    def _redeals(self, g: PlainStruct) -> list[np.ndarray]:
        samples = range(_SAMPLES if self._build.game.redeal else 0)
        return [redealt(self._build, g, self._seat, number)._memory.words for number in samples]

    def _look_alikes(self, turn: Turn, g: PlainStruct) -> Iterator[Rerun]:
        words, unknown = g._memory.words, self._unknown(g)
        for other in (*self._with_other_hidden_luck(turn), *self._with_other_sealed_answers(turn)):
            if (other.words == words)[self._open].all():
                yield other
        own = (row for row in self._own_rows.values() if not unknown[row].any())
        seen = np.concatenate([self._open, self._seen_cards, *own])
        unknown[self._unseen_cards] = True
        for maybe in self._with_other_cards(turn) if unknown.any() else ():
            if maybe and (maybe.words == words)[seen].all() and (maybe.words != words)[unknown].any():
                yield maybe

    def _with_other_draws(self, turn: Turn, *, hidden: bool) -> Iterator[Rerun | None]:
        for number, stream in enumerate(turn.draws):
            for part in range(STRATA if self._streams[stream] == hidden else 0):
                yield turn.rerun(self._seat, draw=(number, part))

    def _with_other_hidden_luck(self, turn: Turn) -> Iterator[Rerun]:
        return filter(None, self._with_other_draws(turn, hidden=True))

    def _with_other_sealed_answers(self, turn: Turn) -> Iterator[Rerun]:
        for number, answers in self._alternatives.items() if turn.waiting and self._before_sealing(turn) else ():
            kind = type(turn.answered[number].answer)
            yield from filter(None, (turn.rerun(self._seat, answers={number: kind(each)}) for each in answers))

    def _with_other_cards(self, turn: Turn) -> Iterator[Rerun | None]:
        """Each secret that the turn began with, each of its draws, and all of its draws at once."""
        is_dealt = turn.start.round > 0  # `redeal` need not work on the table that `setup` begins with
        start, redeals = turn.start._memory.words, self._redeals(turn.start) if is_dealt else []
        for at in np.flatnonzero(self._unknown(turn.start)).tolist() if is_dealt else ():
            value = start.item(at)
            others = {value - 1, value + 1} if at in self._exposed else {words.item(at) for words in redeals} - {value}
            yield from (turn.rerun(self._seat, words={at: other}) for other in sorted(others)[:: len(others) // 4 + 1])
        for number in range(_SAMPLES if is_dealt and len(self._unseen_cards) else 0):
            words = redealt(self._build, turn.start, self._seat, number)._memory.words
            changed = (at for at in np.flatnonzero(words != start).tolist() if at not in self._streams)
            yield turn.rerun(self._seat, words={at: words.item(at) for at in changed})
        yield from self._with_other_draws(turn, hidden=False)
        for number in range(_SAMPLES * bool(turn.draws)):
            yield turn.rerun(self._seat, words={at: mix(mix(number) + at) for at in self._streams})
