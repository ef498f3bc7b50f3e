"""The folder that a study writes to. Only files that bear our mark are ever replaced or removed."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sim._errors import InputError
from sim._files import MARK, HeldOpen, probe_writing, remove_drafts, write_together
from sim._formatting import shell_line
from sim._version import RESULTS_FORMAT

RESULTS = "results.json"
PARTIAL = "results.partial.json"
PROGRESS = "progress.jsonl"
TABLE = "results.csv"
TUNED = "tuned.toml"
CHARTS = "charts"
_ALWAYS = (RESULTS, PARTIAL, PROGRESS, TABLE, "report.html", "report.md")
PROGRESS_FORMAT = 1
_FORMATS = {RESULTS: RESULTS_FORMAT, PARTIAL: RESULTS_FORMAT, PROGRESS: PROGRESS_FORMAT}
_CHART_LINK = re.compile(rf"^!\[.*\]\(({CHARTS}/[^/\\\n]+\.png)\)$", re.MULTILINE)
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
    is_marked = head.startswith(_MARKS[-1]) or any(mark in head for mark in _MARKS[:-1])
    # A crash of the machine can leave the progress empty.
    return not path.is_symlink() and (is_marked or (path.name == PROGRESS and not head))


@contextlib.contextmanager
def writing_to(place: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{place}: cannot be written: {getattr(error, 'strerror', None) or error}") from None


@contextlib.contextmanager
def _locked(lock_file: Path, place: Path) -> Iterator[None]:
    """The system holds the lock, so it ends with its process, and a file that is left over means nothing."""
    import filelock

    lock = filelock.FileLock(lock_file, blocking=False)
    with writing_to(place):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"{place} is being written by another run of {MARK}; wait for it to end, or write somewhere else"
            ) from None
    try:
        yield
    finally:
        # Removed while it is held, which filelock allows for. Windows refuses, and there filelock removes it.
        with contextlib.suppress(OSError):
            lock_file.unlink()
        lock.release()


@contextlib.contextmanager
def holding(folder: Path, more: Iterable[str] = (), *, keeping: Iterable[str] = ()) -> Iterator[None]:
    """Make the folder and be its only writer. It is refused if `store` could not write the usual files and `more`."""
    names = [name for name in (*_ALWAYS, *more) if name not in keeping]
    with writing_to(folder):
        for place in (folder, folder / CHARTS):
            if place.exists() and not place.is_dir():
                raise InputError(f"{place} is a file, where a folder is needed; choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
    for place in filter(Path.exists, (folder, folder / CHARTS)):
        with writing_to(place):
            probe_writing(place)
    with _locked(folder / f".{MARK}.lock", folder):
        for name in names:
            check_replaceable(folder / name)
        for chart in _charts_in(folder):
            refuse_read_only(chart)
        for name in (*_ALWAYS, TUNED):
            remove_drafts(folder, name)
        remove_drafts(folder / CHARTS, "*.png")
        yield


@contextlib.contextmanager
def holding_file(path: Path) -> Iterator[None]:
    """Be the only writer of a file that is not in a study's folder."""
    with _locked(path.with_name(f".{path.name}.lock"), path):
        refuse_read_only(path)
        remove_drafts(path.parent, glob.escape(path.name))
        yield


def _is_read_only(path: Path) -> bool:
    # Moving a draft into its place asks only the folder's permission, and the system lets root write anything.
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def refuse_read_only(path: Path) -> None:
    with writing_to(path):
        if _is_read_only(path):
            raise InputError(f"{path} is read-only; make it writable, or write somewhere else")


def check_replaceable(path: Path) -> None:
    with writing_to(path):
        if not path.exists() and not path.is_symlink():
            return
        if not is_ours(path):
            raise InputError(f"{path} was not written by {MARK}; move it, or choose another folder")
        if path.name in _FORMATS and (found := _format_of(path)) > _FORMATS[path.name]:
            raise InputError(
                f"{path} has format {found}, from a later version; upgrade {MARK}, or choose another folder"
            )
    refuse_read_only(path)


def _format_of(path: Path) -> int:
    """0 if the file is too damaged to tell. Results can be large, so their top is tried first."""
    with path.open("rb") as file:
        if found := re.match(rb'\{[^{\[]*?"format":\s*(\d{1,9})', file.read(_HEAD_BYTES)):
            return int(found[1])
    try:
        return int(json.loads(path.read_bytes())["format"])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return 0


def _charts_in(folder: Path) -> list[Path]:
    """Those that the folder's report shows. The mark is not enough, since a user's copy of a chart bears it too."""
    report = folder / "report.md"
    text = report.read_text("utf-8", errors="replace") if is_ours(report) else ""
    return [folder / name for name in _CHART_LINK.findall(text)]


def store(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of the files or none, in a folder that is held. With a new report, the old one's charts go."""
    for name in files:
        check_replaceable(folder / name)
    with writing_to(folder):
        old_charts = _charts_in(folder) if "report.md" in files else []
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
        try:
            write_together({folder / name: content for name, content in files.items()})
        except HeldOpen as held:
            is_stored = folder / RESULTS not in held.paths
            remedy = f"run: {shell_line(['sim', 'report', str(folder)])}" if is_stored else "run it again with --resume"
            raise InputError(
                f"{', '.join(map(str, held.paths))}: open in another program, so not replaced. No results are lost:"
                f" close it there, and {remedy}"
            ) from None
        remove(*(path for path in old_charts if f"{CHARTS}/{path.name}" not in files))


def remove(*paths: Path) -> None:
    for path in paths:
        if is_ours(path) and not _is_read_only(path):
            with contextlib.suppress(PermissionError):  # on Windows, while another program has it open
                path.unlink(missing_ok=True)
