"""Writing a file so that a crash or a full disk leaves the old one whole."""

from __future__ import annotations

import os
import tempfile
import uuid
from collections.abc import Mapping
from pathlib import Path

# Near the top of every file that we write, so that we know which ones we may replace.
MARK = "balance-sim"


def probe_writing(folder: Path) -> None:
    """Raises the `OSError` that writing a file there would."""
    tempfile.TemporaryFile(dir=folder).close()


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
