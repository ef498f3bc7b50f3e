"""A study's progress on disk.

Every study is a fixed sequence of calls to `Runner.play`, given its inputs. So to resume one is to run it again, with
each call starting from the tallies that were saved for it.
"""

from __future__ import annotations

import hashlib
import json
import signal
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim._errors import InputError
from sim._files import MARK, HeldOpen, write_atomically
from sim._folder import PROGRESS_FORMAT
from sim._model.tally import Cell, Tally

_SAVE_SECONDS = 1.0


class Checkpoint:
    """With no `path`, nothing is kept."""

    def __init__(self, path: Path | None = None, inputs: Mapping[str, Any] | None = None) -> None:
        self._path = path
        self._inputs = inputs
        self._stored: list[Any] = []
        self._finished: list[str] = []
        self._current: tuple[str, list[Tally]] | None = None
        self._due = 0.0  # stays 0 until play begins: only then is the folder ours to write to

    def resume(self) -> None:
        assert self._path and self._inputs is not None
        try:
            head, _, body = self._path.read_text("utf-8").partition("\n")
            header = json.loads(head)
            if header["format"] != PROGRESS_FORMAT or header["sum"] != _checksum(body):
                raise ValueError
            self._stored = [json.loads(line) for line in body.splitlines()]
            stored_inputs = dict(header["inputs"])
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"--resume: {self._path} is damaged; leave out --resume to start again") from None
        refuse_other_inputs(stored_inputs, self._inputs)

    def begin(self, key: str, tallies: list[Tally]) -> None:
        """Start on a call, filling `tallies` with what was saved of it."""
        if not self._path:
            return
        if self._current:
            self._finished.append(_line(*self._current))
        self._current = key, tallies
        if self._stored:
            stored_key, saved = self._stored.pop(0)
            if stored_key != key:
                self._path = None
                raise InputError("--resume: the game's code or a library changed; leave out --resume to start again")
            for tally, fields in zip(tallies, saved, strict=True):
                _restore(tally, fields)

    def save_now_and_then(self) -> None:
        began = time.monotonic()
        if began >= self._due:
            self._due = began
            self.save()
            self._due = time.monotonic() + max(_SAVE_SECONDS, 20 * (time.monotonic() - began))

    def save(self) -> None:
        if not self._path or not self._current or self._stored or not self._due:
            return
        body = "\n".join([*self._finished, _line(*self._current)])
        header = {"generator": MARK, "format": PROGRESS_FORMAT, "inputs": self._inputs, "sum": _checksum(body)}
        try:
            write_atomically(self._path, f"{json.dumps(header)}\n{body}".encode())
        except HeldOpen:
            return  # the next save has all of this too
        except OSError as error:
            raise InputError(f"{self._path}: cannot save progress: {error.strerror}; --resume goes on later") from None


def saved_inputs(path: Path) -> object:
    """Those of the study whose progress this is; None if it is damaged."""
    try:
        with path.open("rb") as file:
            return json.loads(file.readline())["inputs"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def refuse_other_inputs(stored: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    changed = [name for name, value in json.loads(json.dumps(now)).items() if stored.get(name) != value]
    if changed:
        raise InputError(
            f"--resume: the saved run differs in: {', '.join(changed)}. Restore that, or start again without it"
        )


@contextmanager
def defer_signals() -> Iterator[None]:
    """Hold Ctrl-C and `kill` back while tallies change, so that none is saved half changed."""
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: handler for number in stops if callable(handler := signal.getsignal(number))}
    caught: list[Any] = []
    for number in handlers:
        signal.signal(number, lambda *details: caught.append(details))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for number, frame in caught[:1]:
        handlers[number](number, frame)


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def _line(key: str, tallies: list[Tally]) -> str:
    saved = [
        (
            *(t.base_at, t.games, list(t.products.items()), t.ranges, list(t.lengths.items()), t.shortest, t.longest),
            *([(kind, list(histogram.items())) for kind, histogram in t.scores.items()], list(t.cells.items())),
            list(t.choices.items()),
        )
        for t in tallies
    ]
    return json.dumps([key, saved], separators=(",", ":"))


def _restore(tally: Tally, fields: list[Any]) -> None:
    tally.base_at, tally.games, products, ranges, lengths, shortest, longest, scores, cells, choices = fields
    tally.products = {(a, b): total for (a, b), total in products}
    tally.ranges = [(low, high) for low, high in ranges]
    tally.lengths = Counter(dict(lengths))
    tally.shortest, tally.longest = tuple(shortest), tuple(longest)
    tally.scores = {kind: Counter(dict(histogram)) for kind, histogram in scores}
    tally.cells = {at: Cell(*sums) for at, sums in cells}
    tally.choices = {at: Cell(*sums) for at, sums in choices}
