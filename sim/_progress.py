"""A study's progress and warnings, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sim._engine.execute.runner import Progress
from sim._errors import printable

_LOG_SECONDS = 5
_LOG_BAR = 24
_PARTS = 1000


def _bar(share: float) -> str:
    return f" [{'#' * round(_LOG_BAR * min(1, share)):-<{_LOG_BAR}}] {min(1, share):4.0%}"


class ProgressBar(Progress):
    """A live bar on a terminal; in a log, a line with a bar every few seconds."""

    def __init__(self, *, show_bar: bool) -> None:
        self._show_bar = show_bar
        self._live: Any = None
        self._label, self._total, self._done = "", 0, 0
        self._log_at = time.monotonic() + 1
        self._logged = False

    def stage(self, label: str, games: int | None = None) -> None:
        if label != self._label:
            self._total = self._done = 0
        self._label, self._total = label, self._done + games if games else 0
        self._draw(label, self._total)

    def advance(self, games: int) -> None:
        self._done += games
        if self._live:
            self._draw(self._label, self._total)
        elif self._show_bar and games and self._log_is_due():
            self._log_at, self._logged = time.monotonic() + _LOG_SECONDS, True
            bar = _bar(self._done / self._total) if self._total else ""
            self.warn(f"{self._label}{bar} {self._done:,} games")

    def _log_is_due(self) -> bool:
        return time.monotonic() > self._log_at or (self._logged and self._done == self._total)

    @contextmanager
    def aside(self, label: str) -> Iterator[Callable[[], None]]:
        def announce() -> None:
            if self._live:
                self._draw(label, 0)
            elif self._show_bar:
                self.warn(f"{label}.")

        yield announce
        self._log_at = time.monotonic() + 1
        self._draw(self._label, self._total)

    @contextmanager
    def side_task(self, label: str) -> Iterator[Callable[[float], None]]:
        def show(share: float) -> None:
            self._draw(label, _PARTS, round(share * _PARTS))
            if self._show_bar and not self._live and time.monotonic() > self._log_at:
                self._log_at = time.monotonic() + _LOG_SECONDS
                self.warn(label + _bar(share))

        yield show
        self._draw(self._label, self._total)

    def warn(self, message: str) -> None:
        if self._live:
            self._live.console.print(printable(message), markup=False, highlight=False, emoji=False)
        else:
            print(printable(message), file=sys.stderr)

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _draw(self, label: str, total: int, done: int | None = None) -> None:
        if not self._show_bar or not sys.stderr.isatty():
            return
        if self._live is None:
            from rich import progress
            from rich.console import Console

            self._live = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(bar_width=20),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.fields[games]}"),
                progress.TimeRemainingColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._live.start()
        shown = self._live.tasks
        if not shown or shown[0].description != printable(label):
            for task in shown:
                self._live.remove_task(task.id)
            self._live.add_task(printable(label), total=total or None, games="")
        games = f"{self._done:,} games" if self._done and label == self._label else ""
        done = self._done * bool(total) if done is None else done
        self._live.update(self._live.tasks[0].id, total=total or None, completed=done, games=games)
