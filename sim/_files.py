"""Writing a file so that a crash or a full disk leaves the old one whole."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
import uuid
from collections.abc import Mapping
from pathlib import Path

# Near the top of every file that we write, so that we know which ones we may replace.
MARK = "balance-sim"


def probe_writing(folder: Path) -> None:
    """Raises the `OSError` that writing a file there would."""
    tempfile.TemporaryFile(dir=folder).close()


def remove_drafts(folder: Path, pattern: str, *, older_than: float | None = None) -> None:
    """What a killed process left of the files that `pattern` matches. With no lock on them, give an age in seconds."""
    for draft in folder.glob(f".{pattern}.{'[0-9a-f]' * 8}.tmp"):
        with contextlib.suppress(OSError):
            if older_than is None or time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write every file in full beside its place, and only then move them all in."""
    drafts = {path: path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp") for path in files}
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                file.write(files[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    write_together({path: content})
