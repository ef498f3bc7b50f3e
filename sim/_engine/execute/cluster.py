"""Tasks on a Dask cluster. The program travels to the workers, so a user's files need not."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import functools
import logging
import math
import pickle
import time
import warnings
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from sim._engine.compile.program import Program
from sim._engine.execute.crew import Crew
from sim._engine.execute.task import PlayFailed, Task, TaskResult
from sim._engine.execute.workers import POLL_SECONDS, Result, interruptibly
from sim._errors import InputError

# Dask's own time limits do not cover a peer that accepts a connection and then says nothing.
_WAIT_SECONDS = 5
_STALLED_SECONDS = 20


async def _check_dask(distributed: Any, address: str) -> None:
    """Before a client connects, which between two versions fails in ways that name no cause."""
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, timeout=_WAIT_SECONDS, connection_args=security) as scheduler:
        theirs = (await scheduler.versions())["packages"]["distributed"]
    if theirs != distributed.__version__:
        raise InputError(
            f"the scheduler has Dask {theirs}, but this is Dask {distributed.__version__};"
            " install the same version here, on the scheduler and on the workers"
        )


class Cluster:
    task_seconds = 0.5  # long enough to dwarf the few milliseconds that a task costs the scheduler

    def __init__(self, address: str, program: Program, local_threads: int, warn: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--cluster needs Dask, the extra `cluster`: pip install 'balance-sim[cluster]', or"
                " pip install 'dask[distributed]' beside it"
            ) from None
        from sim._engine.execute.packing import packed

        self._address = address
        self._flying: set[Future[Any]] = set()
        self._warn = warn
        self._warnings: collections.deque[str] = collections.deque()  # from the client's thread
        self._warn_at = math.inf
        self._failed = self._is_connected = False
        self._closing = contextlib.ExitStack()
        try:
            with self._explained():
                parcel = packed(program)
                self._client = self._connect(distributed, address.strip(), local_threads)
                self._is_connected = True
                self._closing.callback(self._cancel_all)
                self._crew = Crew(self._client, parcel, self._warnings.append)
                self._watching = self._start(self._crew.watch())
                first = self._watching, self._start(self._crew.assemble(_WAIT_SECONDS))
                while not (done := wait(first, POLL_SECONDS, FIRST_COMPLETED).done):
                    pass
                done.pop().result()
        except BaseException:
            self.close()
            raise

    def _connect(self, distributed: Any, address: str, threads: int) -> Any:
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            self._closing.callback(self._restore, logger, logger.level)
            logger.setLevel(logging.CRITICAL)
        if address.lower() == "local":
            # Compiled play releases the GIL, so workers in this process are as fast, and cannot outlive it.
            local = distributed.LocalCluster(
                n_workers=threads,
                threads_per_worker=1,
                processes=False,
                protocol="tcp://",
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            self._closing.callback(local.close)
            address = local.scheduler_address
        interruptibly(lambda: asyncio.run(_check_dask(distributed, address)), _WAIT_SECONDS + 1)
        connect = functools.partial(distributed.Client, address, timeout=_WAIT_SECONDS, set_as_default=False)
        # Dask lists every library that differs, though those that matter are checked here.
        with warnings.catch_warnings(action="ignore", category=distributed.versions.VersionMismatchWarning):
            client = interruptibly(connect, _WAIT_SECONDS + 1)
        self._closing.callback(client.close, timeout=0.5)
        return client

    def _restore(self, logger: logging.Logger, level: int) -> None:
        # A client that has lost its scheduler goes on logging tracebacks after it is closed.
        if not self._failed:
            logger.setLevel(level)

    def _start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        future = asyncio.run_coroutine_threadsafe(work, self._client.loop.asyncio_loop)
        self._flying.add(future)
        future.add_done_callback(self._flying.discard)
        return future

    def _cancel_all(self) -> None:
        for future in self._flying.copy():
            future.cancel()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"--cluster {self._address}: {error}") from None
        except Exception as error:
            self._failed = True
            if isinstance(error, OSError | ValueError) and not self._is_connected:
                problem = f"no Dask scheduler answers there ({str(error)[:100]}); give one as tcp://HOST:8786, or local"
            else:
                problem = f"the cluster failed or was lost ({type(error).__name__}: {str(error)[:200]})"
            raise InputError(f"--cluster {self._address}: {problem}") from None

    @property
    def width(self) -> int:
        """The runner asks for it all the time, so this is also where news of the cluster is passed on."""
        if self._watching.done():
            with self._explained():
                self._watching.result()
        while self._warnings:
            self._warn(self._warnings.popleft())
        if self._flying - {self._watching} and time.monotonic() > self._warn_at:
            self._warn_at = math.inf
            self._warn(
                f"No task has come back for {_STALLED_SECONDS} s, and the cluster has {self._crew.threads} threads that"
                " can play. Waiting for workers to compile, answer or join; Ctrl-C keeps what was played."
            )
        return max(1, self._crew.threads)

    def submit(self, task: Task) -> Future[TaskResult]:
        self._warn_at = time.monotonic() + _STALLED_SECONDS
        with self._explained():
            return self._start(self._play(pickle.dumps(task)))

    async def _play(self, task: bytes) -> TaskResult:
        with self._explained():
            result: TaskResult | PlayFailed = pickle.loads(await self._crew.play(task))
        self._warn_at = time.monotonic() + _STALLED_SECONDS
        if isinstance(result, PlayFailed):
            raise result
        return result

    def playing(self, future: Future[TaskResult]) -> tuple[int, int] | None:
        return None

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._closing.close()
