"""Compiled games and trained players on disk, each named by all that went into it. A failure here only costs time."""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from sim._engine.compile.native import pool  # noqa: F401  # names the symbols that cached code calls
from sim._engine.thinking import records
from sim._files import remove_drafts, write_atomically

MAX_BYTES = 500 * 2**20
_SUM_BYTES = 32


def cache_file(fingerprint: str, suffix: str = ".kernel") -> Path:
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    digest = hashlib.sha256(repr((versions, settings, cpu_target.target_context.codegen().magic_tuple())).encode())
    for source in sorted([*Path(__file__).parent.glob("*.py"), Path(records.__file__)]):
        digest.update(source.read_bytes())
    folder = os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("balance-sim")
    return Path(folder) / f"{fingerprint}-{digest.hexdigest()[:16]}{suffix}"


def read(path: Path) -> bytes | None:
    """What `write` put in `path`; None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    # Damaged machine code would not fail cleanly, so it is never loaded.
    if _checksum(path, stored[_SUM_BYTES:]) != stored[:_SUM_BYTES]:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return stored[_SUM_BYTES:]


@global_compiler_lock
def load(path: Path) -> Any:
    payload = read(path)
    if payload is None:
        return None
    rtsys.initialize(cpu_target.target_context)
    try:
        reduced, remarks = pickle.loads(payload)
        return CompileResult._rebuild(cpu_target.target_context, *reduced), remarks
    except Exception:
        return None


def save(path: Path, result: Any, remarks: object) -> None:
    if result.library.has_dynamic_globals:
        return
    # The functions' environments stay out: only code that touches Python objects needs them.
    write(path, pickle.dumps(((*result._reduce()[:-1], ()), remarks)))


def write(path: Path, payload: bytes) -> None:
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, _checksum(path, payload) + payload)
        _prune(path.parent)


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()


def _prune(folder: Path) -> None:
    """Drop the kernels that were used longest ago, down to the limit."""
    remove_drafts(folder, "*.kernel*", older_than=600)
    total = 0
    for _, size, path in sorted(
        ((p.stat().st_mtime, p.stat().st_size, p) for p in folder.glob("*.kernel*")), reverse=True
    ):
        total += size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
