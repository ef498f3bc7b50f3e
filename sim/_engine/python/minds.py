"""The memory that unscripted players work in, set up for compiled code and readable from Python."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from sim._engine.compile.build import Build, thinking_program
from sim._engine.compile.layout import record_struct
from sim._engine.compile.options import named_options
from sim._engine.kernel.views import open_minds
from sim._engine.python.piles import pile_words
from sim._engine.python.plain import Memory, PlainStruct
from sim._engine.thinking import records
from sim._engine.thinking.habits import GAME_COUNTS
from sim._engine.thinking.records import JOURNAL, NEITHER, PUBLIC, SECRET, TAPE_EVENTS, TAPE_POINTS, WIDTH
from sim._errors import BrokenRule, GameError
from sim.kit import Luck

if TYPE_CHECKING:
    from sim._engine.compile.native.machine_code import Kernel

_MOST_EDGES = 2**24
_compiling = threading.Lock()


def thinking_kernel() -> Kernel:
    from sim._engine.compile.native.machine_code import compile_anew, keep, load

    with _compiling:
        kernel = load(thinking_program())
        if kernel is None:
            keep(kernel := compile_anew(thinking_program()))
    return kernel


@dataclass(frozen=True)
class Shape:
    """What the players need to know of a game: the fields of `records.Mind` that are the same for all its variants."""

    fingerprint: str
    numbers: Mapping[str, int]
    arrays: Mapping[str, np.ndarray]


def shape_of(build: Build) -> Shape:
    game, table = build.game, build.layout.table
    first = table.words - (table.changing_words or 0)
    sight = np.full(table.journal_at, NEITHER)
    for name, slot in table.slots.items():
        if slot.at >= first and not name.startswith("_") and name != "count":
            sight[slot.at : slot.at + slot.words] = SECRET if slot.hidden else PUBLIC
    hidden_piles = [name for name, pile in game._piles.items() if pile._seen_by != "all"]
    for slot in (table.slots[name] for name in hidden_piles):
        sight[slot.at : slot.at + slot.words] = SECRET
        sight[pile_words(slot, "_size")] = PUBLIC
    lucks = [name for name in build.layout.streams if isinstance(kept := game.state[name], Luck) and kept.hidden]
    names = ["_luck", *(name for name in build.layout.streams if name not in lucks), *lucks]
    streams = np.array([at for name in names for at in build.layout.stream_words(name)])
    kinds = np.array([kind for kind, name in enumerate(names) for _ in build.layout.stream_words(name)])
    if len(streams) > records.MOST_STREAMS:
        raise GameError(f"search and learned play games of up to {records.MOST_STREAMS - 1} decks and Lucks")
    sight[streams] = NEITHER
    options, firsts = named_options(build.questions.values())
    owned = table.slots.get("_owned")
    numbers = {
        "option_count": len(options),
        "decision_count": len(build.questions),
        "aims_at_score": game.aim == "score",
        "has_standing": game.standing is not None,
        "has_redeal": game.redeal is not None or bool(hidden_piles),
        "words": table.slots["_seats"].at,
        "first_changing": first,
        "owned_at": owned.at if owned else 0,
        "owned_words": owned.words if owned else 0,
        "journal_at": table.journal_at,
        "stream_count": len(streams),
        "hidden_streams": len(lucks),
    }
    sealed = np.array([question.sealed for question in build.questions.values()], np.int64)
    return Shape(
        build.program.fingerprint,
        numbers,
        {
            "sight": sight,
            "streams": streams,
            "stream_kinds": kinds,
            "sealed": sealed,
            "first_options": np.array(firsts),
        },
    )


@dataclass(frozen=True)
class Network:
    """A `records.Model`, by its fields' names."""

    numbers: Mapping[str, float]
    arrays: Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Brain:
    """One entry of a line-up."""

    kind: int = records.SCRIPT
    effort: int = 0
    network: Network | None = None


@dataclass(frozen=True)
class Seating:
    """The players of one variant. A `learner` and a `census` are written to, so they stay on this machine."""

    shape: Shape
    players: int
    brains: Sequence[Brain]
    learner: Network | None = None
    census: Mapping[str, np.ndarray] = field(default_factory=dict)
    habits: Mapping[int, int] = field(default_factory=dict)
    counts_choices: bool = False


def aligned(count: int, dtype: Any = np.int64, to: int = 64) -> np.ndarray:
    """Zeros, from an address that is a multiple of `to`."""
    size = np.dtype(dtype).itemsize * count
    room = np.zeros(size + to, np.uint8)
    start = -room.ctypes.data % to
    return room[start : start + size].view(dtype)


def record_dtype(record: type) -> np.dtype:
    slots = record_struct(record).slots
    return np.dtype([(name, np.float64 if slot.kind == "float" else np.int64) for name, slot in slots.items()])


class Tables:
    """The table in play, its copy at the turn's start, and the one that trials are played on."""

    def __init__(self, shape: Shape) -> None:
        size = shape.numbers["journal_at"]
        self.real, self.trial = (aligned(size + 1 + JOURNAL, to=8 * size) for _ in range(2))
        self.turn_start = aligned(size)


class OpenMind:
    """A `records.Mind`, and all that it points to."""

    def __init__(self, seating: Seating, tables: Tables) -> None:
        from sim._engine.compile.native.machine_code import serving

        self._kept: list[np.ndarray] = []
        self._tables, self._shape, self._thinking = tables, seating.shape, thinking_kernel()
        game = serving[seating.shape.fingerprint]
        networks = {id(brain.network): brain.network for brain in seating.brains if brain.network}
        models = {key: self._record(records.Model, **each.numbers, **each.arrays)[0] for key, each in networks.items()}
        habits = _habits(seating)
        self.choices = habits["choices"].reshape(-1, records.CHOICE_SUMS)
        self.address, self.record = self._record(
            records.Mind,
            **seating.shape.numbers,
            **seating.shape.arrays,
            **vars(tables),
            **seating.census,
            **_workspace(seating),
            **habits,
            serve=game.address(game.compiled.serve),
            think=self._thinking.address(self._thinking.compiled.serve),
            may_unwind=not game.compiled.may_leak,
            players=seating.players,
            learner=models.get(id(seating.learner), 0),
        )
        for entry, brain in enumerate(seating.brains):
            self.record.kinds[entry], self.record.efforts[entry] = brain.kind, brain.effort
            self.record.models[entry] = models.get(id(brain.network), 0)
        open_minds[self.address] = self

    def _record(self, record: type, **fields: Any) -> tuple[int, Any]:
        words = aligned(record_struct(record).words)
        view = PlainStruct(Memory(words, lambda problem: None), record_struct(record))
        self._kept += [words, *(value for value in fields.values() if isinstance(value, np.ndarray))]
        for name, value in fields.items():
            setattr(view, name, value.ctypes.data if isinstance(value, np.ndarray) else value)
        return words.ctypes.data, view

    def attach(self, words: np.ndarray) -> None:
        """Make these the players of a table."""
        words[self._shape.numbers["first_changing"] - 1] = self.address

    def tell(self, words: np.ndarray, event: int) -> None:
        """From a table in plain Python, which keeps no journal."""
        real = self._tables.real
        real[: len(words)] = words
        real[self._shape.numbers["journal_at"]] = JOURNAL + 1
        try:
            self._thinking.play_block(self.address, event)
        except Exception as error:
            raise BrokenRule(
                f"a player that looks ahead tried an answer here, and play failed ({type(error).__name__}: {error})."
                " --policy random should show where; if not, check that redeal leaves a table that play can reach"
            ) from None


def _habits(seating: Seating) -> dict[str, Any]:
    options, decisions = (seating.shape.numbers[name] for name in ("option_count", "decision_count"))
    habits = aligned(options)
    habits[list(seating.habits)] = list(seating.habits.values())
    return {
        "has_habits": bool(seating.habits),
        "habits": habits,
        "counts_choices": seating.counts_choices,
        "game_choices": aligned((GAME_COUNTS * options + decisions) * seating.counts_choices),
        "choices": aligned(records.CHOICE_SUMS * (2 * options + decisions) * seating.counts_choices),
    }


def _workspace(seating: Seating) -> dict[str, Any]:
    """Zeros take no memory until they are written to."""
    words, effort = seating.shape.numbers["words"], max(brain.effort for brain in seating.brains)
    slots, edges = 1 << (4 * effort + 64).bit_length(), min(_MOST_EDGES, 64 * effort + 4 * records.MOST_OPTIONS)
    space = {
        "slots": aligned(3 * slots),
        "slot_mask": slots - 1,
        "edges": aligned(edges, np.float32),
        "edge_room": edges,
        "seen": aligned(seating.players * words + 8),
        "sums": aligned(seating.players * WIDTH, np.float32),
        "stamps": aligned(words + 1),
        "changed": aligned(words + 1),
        "place_room": words + 1,
        "places": aligned(seating.players * (words + 1)),
        "place_changes": aligned(words + 1),
        "changed_places": aligned(words + 2),
    }
    if seating.learner:
        rows = len(seating.learner.arrays["squares"])
        space |= {
            "event_rows": np.empty(TAPE_EVENTS, np.int64),
            "event_amounts": np.empty(TAPE_EVENTS, np.float32),
            "points": np.empty(TAPE_POINTS, record_dtype(records.Point)),
            "activations": np.empty(TAPE_POINTS * WIDTH, np.float32),
            "gradients": aligned(rows * WIDTH, np.float32),
            "reviewed_answers": aligned(records.MOST_REVIEWS * records.MOST_OPTIONS),
            "touched": aligned(rows + 1),
            "is_touched": aligned(rows),
        }
    return space
