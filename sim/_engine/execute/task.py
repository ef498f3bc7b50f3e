"""One piece of work: a run of games under a few variants. It is plain data, so any thread or machine can do it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sim._engine.errors import ArithmeticFault
from sim._engine.execute.sheet import Sheet
from sim._engine.kernel import block, records
from sim._engine.kernel.records import Batch, Scratch, Totals
from sim._model.tally import Tally

PlayBlock = Callable[[Batch, Scratch, Totals], None]
_LARGEST = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Task:
    """`starts` and `orders` have a row for each variant; in a paired sheet, the base's comes first."""

    sheet: Sheet
    starts: np.ndarray
    variant_flags: np.ndarray
    most_rounds: int
    seed: int
    first: int
    games: int


@dataclass(frozen=True)
class TaskResult:
    tallies: list[Tally]
    seconds: float


class PlayFailed(Exception):
    """Game `index` raised an error, under the task's variant in row `variant`."""

    def __init__(self, variant: int, index: int, error: str, arithmetic: tuple[str, int, int] | None) -> None:
        super().__init__(variant, index, error, arithmetic)
        self.variant, self.index, self.error, self.arithmetic = variant, index, error, arithmetic


def new_status() -> np.ndarray:
    # Longer than it need be, so that two threads' never share a cache line.
    return np.zeros(32, np.int64)


def run_task(play_block: PlayBlock, task: Task, status: np.ndarray) -> TaskResult:
    began = time.perf_counter()
    sheet, variants = task.sheet, len(task.starts)
    columns = sheet.columns * (2 if sheet.paired else 1)
    batch = Batch(
        task.starts, task.variant_flags, sheet.paired, task.seed, task.first, task.games, np.array(sheet.pairs)
    )
    scratch = Scratch(
        words=np.zeros(task.starts.shape[1] + 16, np.int64)[8:-8],  # clear of other threads' cache lines
        sheet=np.zeros((columns, block.SHEET_GAMES), np.int64),
        history=np.zeros(task.most_rounds + 1, np.int64),
        status=status,
    )
    totals = Totals(
        sums=np.zeros((variants, len(sheet.pairs), block.LIMBS), np.int64),
        ranges=np.tile([_LARGEST, -_LARGEST], (variants, sheet.columns * (3 if sheet.paired else 1), 1)),
        lengths=np.zeros((variants, block.length_bin(task.most_rounds) + 1), np.int64),
        extremes=np.tile([_LARGEST, 0, -1, 0], (variants, 1)),
    )
    try:
        play_block(batch, scratch, totals)
    except Exception as error:
        where = int(status[records.VARIANT]), int(status[records.INDEX])
        arithmetic = error.args if isinstance(error, ArithmeticFault) and len(error.args) == 3 else None
        raise PlayFailed(*where, f"{type(error).__name__}: {error}", arithmetic) from error
    tallies = [_tally(task, totals, variant) for variant in range(sheet.paired, variants)]
    return TaskResult(tallies, time.perf_counter() - began)


def _tally(task: Task, totals: Totals, variant: int) -> Tally:
    sums, lengths, extremes = totals.sums[variant], totals.lengths[variant], totals.extremes[variant].tolist()
    products = sums[:, 0].tolist()
    for pair, place in zip(*np.nonzero(sums[:, 1:]), strict=True):
        products[pair] += int(sums[pair, place + 1]) << block.LIMB_BITS * int(place + 1)
    bins = np.flatnonzero(lengths)
    return Tally(
        base_at=task.sheet.columns if task.sheet.paired else 0,
        games=task.games,
        products=dict(zip(task.sheet.pairs, products, strict=True)),
        ranges=[(low, high) for low, high in totals.ranges[variant].tolist()],
        lengths=Counter(dict(zip(map(block.bin_length, bins.tolist()), lengths[bins].tolist(), strict=True))),
        shortest=(extremes[records.SHORTEST], extremes[records.SHORTEST_INDEX]),
        longest=(extremes[records.LONGEST], extremes[records.LONGEST_INDEX]),
    )
