"""Who does the tasks: threads of compiled play, or the calling thread in plain Python."""

from __future__ import annotations

import math
import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from sim._engine.compile.build import Build
from sim._engine.compile.diagnosis import compile_fault, refuse_own_dice
from sim._engine.compile.failures import CompileFailure
from sim._engine.compile.program import Function
from sim._engine.errors import dropped_fractions
from sim._engine.execute.task import PlayBlock, Task, TaskResult, new_status, run_task
from sim._engine.faults import warning
from sim._engine.kernel import records
from sim._engine.python.tables import plain_engine

if TYPE_CHECKING:
    from sim._engine.compile.native.machine_code import Kernel

Result = TypeVar("Result")
# How long the main thread sleeps at a time. Windows delivers no Ctrl-C to one that waits without a limit.
POLL_SECONDS = 0.1


class Workers(Protocol):
    task_seconds: float

    @property
    def width(self) -> int:
        """How many tasks can be worked on at once."""

    def submit(self, task: Task) -> Future[TaskResult]: ...

    def playing(self, future: Future[TaskResult]) -> tuple[int, int] | None:
        """The variant's row and the game's index that a task is at, if that can be seen."""

    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def settle(future: Future[Result], work: Callable[..., Result], *arguments: Any) -> None:
    try:
        future.set_result(work(*arguments))
    except BaseException as error:
        future.set_exception(error)


def interruptibly(work: Callable[[], Result], seconds: float = math.inf) -> Result:
    """Do work that Python cannot interrupt, or that may hang, on a thread that it can abandon."""
    future: Future[Result] = Future()
    threading.Thread(target=settle, args=(future, work), daemon=True).start()
    deadline = time.monotonic() + seconds
    while not wait([future], POLL_SECONDS).done:
        if time.monotonic() > deadline:
            raise TimeoutError(f"silent for {seconds:g} s")
    return future.result()


def compiled(build: Build, announce: Callable[[], None], watched: Sequence[Function] = ()) -> tuple[Kernel, bool]:
    """`block.play_block` as machine code, and whether it had to be compiled."""
    from sim._engine.compile.native.machine_code import compile_anew, load

    program = build.program
    kernel, is_new = None if watched or program.own_dice else load(program), False
    if kernel is None:
        from sim._engine.compile.native.compiler import can_compile
        from sim._engine.compile.screening import screen

        screen(build, can_compile)
        announce()
        try:
            kernel, is_new = interruptibly(lambda: compile_anew(program, watched)), True
        except CompileFailure as failure:
            raise compile_fault(failure) from None
    for function, site, label in kernel.compiled.dropped_fractions:
        build.warnings[warning(*program.place(function, site), dropped_fractions(label))] = None
    return kernel, is_new


class Threads:
    """Unlike those of a `ThreadPoolExecutor`, these do not hold up the exit when a game never returns."""

    task_seconds = 0.1

    def __init__(self, play_block: PlayBlock, width: int) -> None:
        self.width = width
        self._play_block = play_block
        self._queue: queue.SimpleQueue[tuple[Future[TaskResult], Task] | None] = queue.SimpleQueue()
        self._statuses = [new_status() for _ in range(width)]
        self._running: dict[Future[TaskResult], Any] = {}
        for status in self._statuses:
            threading.Thread(target=self._work, args=(status,), daemon=True).start()

    def submit(self, task: Task) -> Future[TaskResult]:
        future: Future[TaskResult] = Future()
        self._queue.put((future, task))
        return future

    def playing(self, future: Future[TaskResult]) -> tuple[int, int] | None:
        status = self._running.get(future)
        return None if status is None else (int(status[records.VARIANT]), int(status[records.INDEX]))

    def close(self) -> None:
        for status in self._statuses:
            status[records.HALT] = 1
            self._queue.put(None)

    def _work(self, status: Any) -> None:
        while (item := self._queue.get()) and not status[records.HALT]:
            future, task = item
            self._running[future] = status
            settle(future, run_task, self._play_block, task, status)
            del self._running[future]


class PlainPython:
    """Plays on the calling thread, where a debugger can stop it."""

    width = 1
    task_seconds = 0.3

    def __init__(self, build: Build) -> None:
        refuse_own_dice(build.program.own_dice)
        self._play_block = plain_engine(build)["play_block"]

    def submit(self, task: Task) -> Future[TaskResult]:
        future: Future[TaskResult] = Future()
        future.set_result(run_task(self._play_block, task, new_status()))
        return future

    def playing(self, future: Future[TaskResult]) -> tuple[int, int] | None:
        return None

    def close(self) -> None:
        pass
