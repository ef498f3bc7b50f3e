"""What a cluster's workers run. All of it travels as bytes, so the scheduler needs Dask alone."""

from __future__ import annotations

import functools
import hashlib
import importlib.metadata
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim._engine.execute.task import PlayBlock, PlayFailed, new_status, run_task
from sim._errors import InputError
from sim._version import VERSION

_compiling = threading.Lock()
_kernels: dict[bytes, PlayBlock] = {}


@functools.cache
def identity() -> str:
    """What a worker must share with the client, for a program to mean the same on both."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    engine = hashlib.sha256(b"".join(path.read_bytes().replace(b"\r", b"") for path in sources)).hexdigest()[:6]
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"balance-sim {VERSION} ({engine}) with Dask {importlib.metadata.version('distributed')} on Python {python}"


def work(wanted: str, program: bytes, task: bytes) -> bytes:
    """The task's result, or the fault of its game."""
    from sim._engine.compile.native.machine_code import compile_anew, load

    if identity() != wanted:  # it was restarted at the same address
        raise InputError(f"it now has {identity()}")
    with _compiling:
        if program not in _kernels:
            taken = pickle.loads(program)
            _kernels[program] = (load(taken) or compile_anew(taken)).play_block
    try:
        return pickle.dumps(run_task(_kernels[program], pickle.loads(task), new_status()))
    except PlayFailed as failed:
        return pickle.dumps(failed)


class CallOnLoad:
    """Loading its pickle calls `function`. Only the name travels, which is safe on any version of Python."""

    def __init__(self, function: Callable[[], Any]) -> None:
        self._function = function

    def __reduce__(self) -> tuple[Any, ...]:
        return self._function, ()
