"""Tasks on a Dask cluster. The program travels to the workers, so a user's files need not."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import logging
import math
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from sim._engine.compile.program import Program
from sim._engine.execute.task import PlayFailed, Task, TaskResult, new_status, run_task
from sim._engine.execute.workers import interruptibly
from sim._errors import InputError
from sim._version import VERSION

# Dask's own time limits do not cover a peer that accepts a connection and then says nothing.
_WAIT_SECONDS = 5
_BUSY_WAIT_SECONDS = 20
_RECOUNT_SECONDS = 5
_STALLED_SECONDS = 20


def identity() -> str:
    """What a worker must share with the client, for a program to mean the same on both."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    engine = hashlib.sha256(b"".join(path.read_bytes().replace(b"\r", b"") for path in sources)).hexdigest()[:6]
    return f"balance-sim {VERSION} ({engine}) on Python {sys.version_info.major}.{sys.version_info.minor}"


def work(wanted: str, program: bytes, task: Task) -> TaskResult:
    """What a worker runs."""
    import pickle

    from sim._engine.compile.native.machine_code import compile_anew, load

    if wanted not in _checked:
        if identity() != wanted:
            raise InputError(f"a worker has {identity()}, but this is {wanted}; install the same on both")
        _checked.add(wanted)
    with _compiling:
        if program not in _kernels:
            taken = pickle.loads(program)
            _kernels[program] = (load(taken) or compile_anew(taken)).play_block
    return run_task(_kernels[program], task, new_status())


_compiling = threading.Lock()
_checked: set[str] = set()
_kernels: dict[bytes, Callable[..., None]] = {}


def _identity_probe() -> Callable[[], str]:
    # An inner function travels by value, so it runs even on a worker that lacks this module.
    def probe() -> str:
        try:
            from sim._engine.execute.cluster import identity
        except ImportError:
            return "no balance-sim, or an older one"
        return identity()

    return probe


class Cluster:
    task_seconds = 0.5  # long enough to dwarf the few milliseconds that a task costs the scheduler

    def __init__(self, address: str, program: Program, local_threads: int, warn: Callable[[str], None]) -> None:
        try:
            import cloudpickle
            import distributed
        except ImportError:
            raise InputError(
                "--cluster needs Dask, the extra `cluster`: pip install 'balance-sim[cluster]', or"
                " pip install 'dask[distributed]' beside it"
            ) from None
        self._address, self._identity = address, identity()
        self._flying: set[Any] = set()
        self._warn = warn
        self._warn_at = math.inf
        self._failed = False
        self._closing = contextlib.ExitStack()
        try:
            with self._explained():
                self._client = self._connect(distributed, address.strip(), local_threads)
                self._check_workers()
                # As a task's result and not scattered data, so that the scheduler can make it again if a worker dies.
                self._program = self._client.submit(bytes, cloudpickle.dumps(program))
                self._count_threads()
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
        connect = functools.partial(distributed.Client, address, timeout=_WAIT_SECONDS, set_as_default=False)
        client = interruptibly(connect, _WAIT_SECONDS + 1)
        self._closing.callback(client.close, timeout=0.5)
        return client

    def _restore(self, logger: logging.Logger, level: int) -> None:
        # A client that has lost its scheduler goes on logging tracebacks after it is closed.
        if not self._failed:
            logger.setLevel(level)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"it has no workers; start some with `dask worker {self._address}`") from None
        try:
            identities = interruptibly(lambda: self._client.run(_identity_probe()), _BUSY_WAIT_SECONDS)
        except TimeoutError:
            raise InputError("one of its workers does not answer; restart that one") from None
        for worker, found in identities.items():
            if found != self._identity:
                raise InputError(f"the worker {worker} has {found}, but this is {self._identity}; install the same")

    def _count_threads(self) -> None:
        self._width = sum(interruptibly(self._client.nthreads, _BUSY_WAIT_SECONDS).values())
        self._counted = time.monotonic()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PlayFailed:
            raise
        except InputError as error:
            raise InputError(f"--cluster {self._address}: {error}") from None
        except (OSError, ValueError) as error:
            self._failed = True
            problem = f"no Dask scheduler answers there ({str(error)[:100]}); give one as tcp://HOST:8786, or local"
            raise InputError(f"--cluster {self._address}: {problem}") from None
        except Exception as error:
            self._failed = True
            problem = f"{type(error).__name__}: {str(error)[:200]}"
            raise InputError(f"--cluster {self._address}: the cluster failed or was lost ({problem})") from None

    @property
    def width(self) -> int:
        """Counted again now and then, so that workers who join later get tasks and a silent scheduler is noticed."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            with self._explained():
                self._count_threads()
        if self._flying and time.monotonic() > self._warn_at:
            self._warn_at = math.inf
            self._warn(
                f"No task has come back for {_STALLED_SECONDS} s, and the cluster has {self._width} threads. Waiting"
                " for workers to answer or join, or for Dask to drop a silent one; Ctrl-C keeps what was played."
            )
        return max(1, self._width)

    def submit(self, task: Task) -> Future[TaskResult]:
        future: Future[TaskResult] = Future()

        def fetch(remote: Any) -> None:
            self._flying.discard(remote)
            self._warn_at = time.monotonic() + _STALLED_SECONDS
            try:
                with self._explained():
                    future.set_result(remote.result())
            except BaseException as error:
                future.set_exception(error if isinstance(error, Exception) else InputError("--cluster: it was lost"))

        with self._explained():
            remote = self._client.submit(work, self._identity, self._program, task, key=f"games-{uuid.uuid4().hex}")
        self._flying.add(remote)
        self._warn_at = time.monotonic() + _STALLED_SECONDS
        remote.add_done_callback(fetch)
        return future

    def playing(self, future: Future[TaskResult]) -> tuple[int, int] | None:
        return None

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._closing.close()
