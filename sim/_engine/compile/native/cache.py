"""Compiled games and trained players on disk, each named by all that went into it. A failure here only costs time."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from pathlib import Path

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.registry import cpu_target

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


def write(path: Path, payload: bytes) -> None:
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, _checksum(path, payload) + payload)
        prune(path.parent, MAX_BYTES)


def write_one_of_many(path: Path, payload: bytes) -> None:
    """Without waiting for the disk, or pruning. A file that is read half written fails its checksum."""
    with contextlib.suppress(OSError):
        path.parent.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.parent.mkdir(exist_ok=True, mode=0o700)
        path.write_bytes(_checksum(path, payload) + payload)


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()


def prune(folder: Path, most_bytes: int) -> None:
    """Drop the files that were used longest ago, down to the limit."""
    with contextlib.suppress(OSError):
        remove_drafts(folder, "*.kernel*", older_than=600)
        total, found = 0, [(path.stat(), path) for path in folder.glob("*.kernel*")]
        for status, path in sorted(found, key=lambda each: -each[0].st_mtime):
            total += status.st_size
            if total > most_bytes:
                path.unlink(missing_ok=True)
