"""The folder that a study writes to. Only files that bear our mark are ever replaced or removed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sim._errors import InputError
from sim._files import MARK, probe_writing, write_together

RESULTS = "results.json"
PARTIAL = "results.partial.json"
PROGRESS = "progress.jsonl"
TABLE = "results.csv"
TUNED = "tuned.toml"
CHARTS = "charts"
_ALWAYS = (RESULTS, PARTIAL, PROGRESS, TABLE, "report.html", "report.md")
_HEAD_BYTES = 2048
# A CSV file has no place for a comment, so its first columns are its mark.
_MARKS = tuple(
    mark.encode() for mark in (f'"generator": "{MARK}"', f"Written by {MARK}", f"Software\0{MARK}", "study,game,")
)


def is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return not path.is_symlink() and (head.startswith(_MARKS[-1]) or any(mark in head for mark in _MARKS[:-1]))


@contextlib.contextmanager
def writing_to(place: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{place}: cannot be written: {getattr(error, 'strerror', None) or error}") from None


def claim(folder: Path, more: Iterable[str] = (), *, keeping: Iterable[str] = ()) -> None:
    """Make the folder, and refuse it if it cannot be written or a file of someone else's is in the way."""
    with writing_to(folder):
        for place in (folder, folder / CHARTS):
            if place.exists() and not place.is_dir():
                raise InputError(f"{place} is a file, where a folder is needed; choose another folder")
        for path in (folder / name for name in (*_ALWAYS, *more) if name not in keeping):
            if (path.exists() or path.is_symlink()) and not is_ours(path):
                raise InputError(f"{path} was not written by {MARK}; move it, or choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
    for place in filter(Path.exists, (folder, folder / CHARTS)):
        with writing_to(place):
            probe_writing(place)


def store(folder: Path, files: Mapping[str, bytes], *, keeping: Iterable[str] = ()) -> None:
    """Write all of the files or none. With a new report, the old one's charts go."""
    claim(folder, files, keeping=keeping)
    with writing_to(folder):
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
        write_together({folder / name: content for name, content in files.items()})
        if "report.md" in files:
            old = (path for path in (folder / CHARTS).glob("*.png") if f"{CHARTS}/{path.name}" not in files)
            remove(*old)


def remove(*paths: Path) -> None:
    for path in filter(is_ours, paths):
        path.unlink(missing_ok=True)
