"""Which of a cluster's workers get tasks. It all runs in the Dask client's event loop.

Each task goes to one worker that was checked, and to another if that one leaves, fails or falls silent.
Nobody is removed from the cluster, which may serve others too.
"""

from __future__ import annotations

import asyncio
import functools
import operator
import pickle
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sim._engine.execute.remote import CallOnLoad, identity, work
from sim._errors import InputError

_LOOK_SECONDS = 1
_SILENT_SECONDS = 10  # a worker reports every half second, or every few in a cluster of hundreds
_SCHEDULER_SECONDS = 20
_MOST_TRIES = 4


@dataclass(eq=False)
class _Worker:
    address: str
    threads: int
    last_seen: float = 0  # by the scheduler's clock
    heard: float = 0  # and by ours
    checking: asyncio.Future[None] | None = None
    player: Any = None  # once it is checked: Dask's future of `work` with its program
    is_awake: bool = True
    problem: str = ""
    attempts: set[asyncio.Future[bytes]] = field(default_factory=set)

    @property
    def is_ready(self) -> bool:
        return self.player is not None and self.is_awake and not self.problem

    def give_up_tasks(self) -> None:
        for attempt in self.attempts:
            attempt.cancel()


class Crew:
    def __init__(self, client: Any, program: bytes, warn: Callable[[str], None]) -> None:
        self.threads = 0  # of those that are ready
        self._client, self._scheduler, self._warn = client, client.scheduler, warn
        self._player = pickle.dumps(functools.partial(work, identity(), program))
        self._workers: dict[str, _Worker] = {}

    async def watch(self) -> None:
        """Ends only with an error of the scheduler's."""
        try:
            while True:
                try:
                    found = (await asyncio.wait_for(self._scheduler.identity(), _SCHEDULER_SECONDS))["workers"]
                except TimeoutError:
                    raise TimeoutError(f"silent for {_SCHEDULER_SECONDS} s") from None
                for address in self._workers.keys() - found.keys():
                    self._drop(self._workers.pop(address))
                for address, about in found.items():
                    self._note(address, about)
                self._count()
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            for worker in self._workers.values():
                self._drop(worker)

    async def assemble(self, first_seconds: float) -> None:
        """Waits until one worker is ready."""
        began = time.monotonic()
        while not self.threads:
            workers = list(self._workers.values())
            if not workers and time.monotonic() - began > first_seconds:
                raise InputError(f"it has no workers; start some with `dask worker {self._scheduler.address}`")
            is_late = time.monotonic() - began > _SCHEDULER_SECONDS
            if workers and (is_late or all(each.problem for each in workers)):
                worker = max(workers, key=lambda each: bool(each.problem))
                raise InputError(f"the worker {worker.address} {worker.problem or 'does not answer; restart it'}")
            await asyncio.sleep(0.02)

    async def play(self, task: bytes) -> bytes:
        tries = 0
        while tries < _MOST_TRIES:
            while not (ready := [each for each in self._workers.values() if each.is_ready]):
                await asyncio.sleep(0.1)
            worker = min(ready, key=lambda each: len(each.attempts) / each.threads)
            attempt = asyncio.ensure_future(self._attempt(worker, task))
            worker.attempts.add(attempt)
            try:
                await asyncio.wait([attempt])
            finally:
                worker.attempts.discard(attempt)
                attempt.cancel()
            if not attempt.cancelled() and (result := attempt.result()):
                return result
            tries += worker.is_awake and not worker.problem
        raise InputError(f"{_MOST_TRIES} workers in a row died on the same games; see their logs")

    async def _attempt(self, worker: _Worker, task: bytes) -> bytes:
        """Empty if it is to be tried again."""
        remote = self._submit(worker, "games", operator.call, worker.player, task)
        try:
            if error := await remote.exception(asynchronous=True):
                problem = f"failed ({type(error).__name__}: {str(error)[:200]})"
                if all(each is worker or each.problem for each in self._workers.values()):
                    raise InputError(f"the worker {worker.address} {problem}")
                self._refuse(worker, problem)
                return b""
            # `Future.result` fetches results in batches, where one frozen worker would hold up those of others.
            fetched = await self._scheduler.gather(keys=[remote.key])
            return fetched["data"][remote.key] if fetched["status"] == "OK" else b""
        finally:
            remote.release()

    def _submit(self, worker: _Worker, label: str, *call: Any) -> Any:
        return self._client.submit(*call, key=f"{label}-{uuid.uuid4().hex}", workers=[worker.address])

    def _note(self, address: str, about: dict[str, Any]) -> None:
        if address not in self._workers:
            self._workers[address] = worker = _Worker(address, about["nthreads"])
            worker.checking = asyncio.ensure_future(self._check(worker))
        worker = self._workers[address]
        if about["last_seen"] != worker.last_seen:
            worker.last_seen, worker.heard = about["last_seen"], time.monotonic()
        is_silent = time.monotonic() - worker.heard > _SILENT_SECONDS
        if is_silent and worker.is_ready:
            self._warn(f"The worker {address} is silent for {_SILENT_SECONDS} s. It gets no tasks until it answers.")
        worker.is_awake = not is_silent and about["status"] == "running"
        if not worker.is_awake:
            worker.give_up_tasks()

    async def _check(self, worker: _Worker) -> None:
        probe = pickle.dumps(CallOnLoad(identity))
        try:
            answers = await self._client.run(pickle.loads, probe, workers=[worker.address], asynchronous=True)
            found = answers[worker.address]
        except OSError:  # it may be on its way out, or frozen for now
            await asyncio.sleep(_LOOK_SECONDS)
            worker.checking = asyncio.ensure_future(self._check(worker))
            return
        except Exception as error:
            found = f"no balance-sim, or another version ({str(error)[:100]})"
        if found == identity():
            worker.player = self._submit(worker, "program", pickle.loads, self._player)
            self._count()
        else:
            self._refuse(worker, f"has {found}, but this is {identity()}; install the same on both")

    def _refuse(self, worker: _Worker, problem: str) -> None:
        if all(each.problem != problem for each in self._workers.values()):
            self._warn(f"The worker {worker.address} {problem}. Going on without it and any like it.")
        worker.problem = problem
        worker.give_up_tasks()
        self._count()

    def _drop(self, worker: _Worker) -> None:
        worker.give_up_tasks()
        if worker.checking:
            worker.checking.cancel()

    def _count(self) -> None:
        self.threads = sum(each.threads for each in self._workers.values() if each.is_ready)
