"""One piece of work: a run of games under a few variants. It is plain data, so any thread or machine can do it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sim._engine.errors import ArithmeticFault
from sim._engine.execute.columns import Sheet
from sim._engine.kernel import block
from sim._model.tally import Tally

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


def run_task(play_block: Callable[..., None], task: Task, status: np.ndarray) -> TaskResult:
    began = time.perf_counter()
    sheet, variants = task.sheet, len(task.starts)
    columns = sheet.columns * (2 if sheet.paired else 1)
    sums = np.zeros((variants, len(sheet.pairs), block.LIMBS), np.int64)
    ranges = np.tile([_LARGEST, -_LARGEST], (variants, sheet.columns * (3 if sheet.paired else 1), 1))
    lengths = np.zeros((variants, block.length_bin(task.most_rounds) + 1), np.int64)
    extremes = np.tile([_LARGEST, 0, -1, 0], (variants, 1))
    scratch = (
        np.zeros(task.starts.shape[1] + 16, np.int64)[8:-8],
        np.zeros((columns, block.SHEET_GAMES), np.int64),
        np.zeros(task.most_rounds + 1, np.int64),
    )
    games = (task.starts, task.variant_flags, sheet.paired, task.seed, task.first, task.games, np.array(sheet.pairs))
    try:
        play_block(*games, *scratch, sums, ranges, lengths, extremes, status)
    except Exception as error:
        where = int(status[block.VARIANT]), int(status[block.INDEX])
        arithmetic = error.args if isinstance(error, ArithmeticFault) and len(error.args) == 3 else None
        raise PlayFailed(*where, f"{type(error).__name__}: {error}", arithmetic) from error
    tallies = [
        _tally(task, sums[row], ranges[row], lengths[row], extremes[row].tolist())
        for row in range(sheet.paired, variants)
    ]
    return TaskResult(tallies, time.perf_counter() - began)


def _tally(task: Task, sums: np.ndarray, ranges: np.ndarray, lengths: np.ndarray, extremes: list[int]) -> Tally:
    totals = sums[:, 0].tolist()
    for pair, place in zip(*np.nonzero(sums[:, 1:]), strict=True):
        totals[pair] += int(sums[pair, place + 1]) << block.LIMB_BITS * int(place + 1)
    bins = np.flatnonzero(lengths)
    return Tally(
        base_at=task.sheet.columns if task.sheet.paired else 0,
        games=task.games,
        products=dict(zip(task.sheet.pairs, totals, strict=True)),
        ranges=[(low, high) for low, high in ranges.tolist()],
        lengths=Counter(dict(zip(map(block.bin_length, bins.tolist()), lengths[bins].tolist(), strict=True))),
        shortest=(extremes[block.SHORTEST], extremes[block.SHORTEST_INDEX]),
        longest=(extremes[block.LONGEST], extremes[block.LONGEST_INDEX]),
    )
