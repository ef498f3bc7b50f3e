"""One piece of work: a run of games under a few variants. It is plain data, so any thread or machine can do it."""

from __future__ import annotations

import functools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sim._engine.errors import ArithmeticFault
from sim._engine.execute.sheet import Sheet
from sim._engine.kernel import block, details, exact, records
from sim._engine.kernel.records import Batch, Scratch, Totals
from sim._engine.python.minds import OpenMind, Seating, Tables
from sim._model.results import MAX_SEATS
from sim._model.tally import Cell, Tally

PlayBlock = Callable[[Batch, Scratch, Totals], None]
_LARGEST = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Task:
    """`starts` and `variant_flags` have a row for each variant; in a paired sheet, the base's comes first."""

    sheet: Sheet
    starts: np.ndarray
    variant_flags: np.ndarray
    most_rounds: int
    seed: int
    first: int
    games: int
    keeps_rows: bool = False
    seatings: Sequence[Seating] = ()  # for each variant, if there are unscripted players


@dataclass(frozen=True)
class TaskResult:
    tallies: list[Tally]
    seconds: float
    rows: np.ndarray
    work: int  # that unscripted players did, in units that are the same on every machine


class PlayFailed(Exception):
    """Game `index` raised an error, under the task's variant in row `variant`."""

    def __init__(self, variant: int, index: int, error: str, arithmetic: tuple[str, str, int] | None) -> None:
        super().__init__(variant, index, error, arithmetic)
        self.variant, self.index, self.error, self.arithmetic = variant, index, error, arithmetic


def new_status() -> np.ndarray:
    # Longer than it need be, so that two threads' never share a cache line.
    return np.zeros(32, np.int64)


def run_task(play_block: PlayBlock, task: Task, status: np.ndarray) -> TaskResult:
    began = time.perf_counter()
    sheet, variants = task.sheet, len(task.starts)
    columns = sheet.columns * (2 if sheet.paired else 1)
    in_detail = bool(task.variant_flags[:, records.IN_DETAIL].any())
    has_curves = in_detail and task.first < details.CURVE_GAMES
    points = (exact.bin_of(task.most_rounds, details.EXACT_ROUNDS) + 1) * has_curves
    cells = sheet.match_ups * in_detail + 2 * points * sheet.tracks
    starts, words = task.starts, np.zeros(task.starts.shape[1] + 16, np.int64)[8:-8]  # clear of others' cache lines
    minds = []
    if task.seatings:
        tables = Tables(task.seatings[0].shape)
        starts, words = starts.copy(), tables.real[: len(words)]
        minds = [OpenMind(seating, tables) for seating in task.seatings]
        for mind, start in zip(minds, starts, strict=True):
            mind.attach(start)
    batch = Batch(starts, task.variant_flags, sheet.paired, task.seed, task.first, task.games, np.array(sheet.pairs))
    scratch = Scratch(
        words=words,
        sheet=np.zeros((columns, block.SHEET_GAMES), np.int64),
        history=np.zeros(task.most_rounds + 1, np.int64),
        tracked=np.zeros((points, sheet.tracks, MAX_SEATS), np.int64),
        status=status,
    )
    totals = Totals(
        sums=np.zeros((variants, len(sheet.pairs), exact.LIMBS), np.int64),
        ranges=np.tile([_LARGEST, -_LARGEST], (variants, sheet.columns * (3 if sheet.paired else 1), 1)),
        lengths=np.zeros((variants, exact.bin_of(task.most_rounds) + 1), np.int64),
        extremes=np.tile([_LARGEST, 0, -1, 0], (variants, 1)),
        scores=np.zeros((variants, details.SCORE_BINS * (in_detail and sheet.has_scores), 3), np.int64),
        cells=np.zeros((variants, cells, details.CELL_SUMS, exact.LIMBS), np.int64),
        rows=np.zeros((variants, sheet.columns, task.games * task.keeps_rows), np.int64),
    )
    try:
        play_block(batch, scratch, totals)
    except Exception as error:
        where = int(status[records.VARIANT]), int(status[records.INDEX])
        arithmetic = error.args if isinstance(error, ArithmeticFault) and len(error.args) == 3 else None
        raise PlayFailed(*where, f"{type(error).__name__}: {error}", arithmetic) from error
    tallies = [_tally(task, totals, variant) for variant in range(sheet.paired, variants)]
    for tally, mind in zip(tallies, minds[sheet.paired :], strict=False):
        tally.choices = {at: Cell(*sums) for at, sums in enumerate(mind.choices.tolist()) if sums[0]}
    return TaskResult(tallies, time.perf_counter() - began, totals.rows, sum(mind.record.work for mind in minds))


def _tally(task: Task, totals: Totals, variant: int) -> Tally:
    lengths, extremes = totals.lengths[variant], totals.extremes[variant].tolist()
    played = 0 if task.variant_flags[variant, records.IS_BASE] else variant
    cells = totals.cells[played]
    bins = np.flatnonzero(lengths)
    return Tally(
        base_at=task.sheet.columns if task.sheet.paired else 0,
        games=task.games,
        products=dict(zip(task.sheet.pairs, _joined(totals.sums[variant]), strict=True)),
        ranges=[(low, high) for low, high in totals.ranges[variant].tolist()],
        lengths=Counter(dict(zip(map(exact.bin_start, bins.tolist()), lengths[bins].tolist(), strict=True))),
        shortest=(extremes[records.SHORTEST], extremes[records.SHORTEST_INDEX]),
        longest=(extremes[records.LONGEST], extremes[records.LONGEST_INDEX]),
        scores=_histograms(totals.scores[played]),
        cells={at: Cell(*_joined(cells[at])) for at in np.flatnonzero(cells[:, details.GAMES, 0]).tolist()},
    )


def _joined(sums: np.ndarray) -> list[int]:
    """Whole numbers, from a row of limbs for each."""
    numbers: list[int] = sums[:, 0].tolist()
    for at, place in zip(*np.nonzero(sums[:, 1:]), strict=True):
        numbers[at] += int(sums[at, place + 1]) << exact.LIMB_BITS * int(place + 1)
    return numbers


def _histograms(bins: np.ndarray) -> dict[int, Counter[int]]:
    used = bins[1 : bins[0, 0] + 1] if len(bins) else bins
    found: dict[int, Counter[int]] = {}
    for kind, counts in enumerate(used.T):
        if len(filled := np.flatnonzero(counts)):
            found[kind] = Counter(dict(zip(map(_score_in_bin, filled.tolist()), counts[filled].tolist(), strict=True)))
    return found


@functools.cache
def _score_in_bin(at: int) -> int:
    return (-1) ** at * exact.bin_start(at // 2)
