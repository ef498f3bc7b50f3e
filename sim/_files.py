"""Writing a file so that a crash or a full disk leaves the old one whole."""

from __future__ import annotations

import contextlib
import errno
import os
import time
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

# Near the top of every file that we write, so that we know which ones we may replace.
MARK = "balance-sim"
_PATIENCE_SECONDS = 2.0  # a virus scanner or an indexer lets go of a file sooner


class HeldOpen(PermissionError):
    """Windows cannot replace a file that another program has open. All other files were written."""

    def __init__(self, paths: list[Path]) -> None:
        super().__init__(errno.EACCES, "another program has it open; close it there", str(paths[0]))
        self.paths = paths


def with_home(given: str | os.PathLike[str]) -> Path:
    """With the home folder for a leading `~`, which the shells of Windows pass on as it is. Never raises."""
    path = Path(given)
    # Windows makes up a home for any name, so `~draft` would lead to C:\Users\draft.
    home = os.path.expanduser(Path(*path.parts[:1]))  # noqa: PTH111
    is_known = path.parts[:1] == ("~",) or os.path.isdir(home)  # noqa: PTH112
    return Path(home, *path.parts[1:]) if is_known else path


def probe_writing(folder: Path) -> None:
    """Raises the `OSError` that writing a file there would."""
    # Not with `tempfile`, which on Windows takes a refusal for a name that is in use, and tries for ever.
    with _draft_of(folder / "probe") as draft:
        draft.touch(exist_ok=False)


def remove_drafts(folder: Path, pattern: str, *, older_than: float | None = None) -> None:
    """What a killed process left of the files that `pattern` matches. With no lock on them, give an age in seconds."""
    for draft in folder.glob(f".{pattern}.{'[0-9a-f]' * 8}.tmp"):
        with contextlib.suppress(OSError):
            if older_than is None or time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()


@contextlib.contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _move_in(drafts: Mapping[Path, Path]) -> None:
    left, deadline = dict(drafts), time.monotonic() + _PATIENCE_SECONDS
    while True:
        for path, draft in list(left.items()):
            with contextlib.suppress(PermissionError):
                draft.replace(path)
                del left[path]
        if not left:
            return
        if time.monotonic() > deadline:
            raise HeldOpen(list(left))
        time.sleep(0.05)


@contextlib.contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once it is whole."""
    with _draft_of(path) as draft:
        with _synced(draft) as file:
            yield file
        _move_in({path: draft})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write every file in full beside its place, and only then move them all in."""
    with contextlib.ExitStack() as stack:
        drafts = {path: stack.enter_context(_draft_of(path)) for path in files}
        for path, draft in drafts.items():
            with _synced(draft) as file:
                file.write(files[path])
        _move_in(drafts)


def write_atomically(path: Path, content: bytes) -> None:
    write_together({path: content})
