"""The wait from an edit of a game's code to the figures of 10,000 games, in any version of balance-sim."""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

# For each edit: the game, its file, a piece of that file, and what the piece becomes with a number in it.
EDITS = {
    "a rule of vendetta": ("vendetta", "sim/games/vendetta/play.py", "passes += 1", "passes += {}"),
    "a policy of vendetta": ("vendetta", "sim/games/vendetta/policies.py", "most = 0, -2", "most = 0, -{}"),
    "the starter game": ("race.py", "race.py", "roll(g, 6) + roll(g, 6)", "roll(g, 6) + roll(g, {})"),
}


class Desk:
    """A copy of a version, with a cache of its own, in which the games are edited."""

    def __init__(self, version: Path, folder: Path) -> None:
        shutil.copytree(version / "sim", folder / "sim", ignore=shutil.ignore_patterns("__pycache__"))
        self._folder, self._number = folder, 6
        # Python keeps its own bytecode, as it does once the package is installed.
        own = {"PYTHONPATH": str(folder), "SIM_CACHE_DIR": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
        self._environment = os.environ | own
        (folder / "race.py").write_bytes(self._sim("new", "game", "race"))

    def _sim(self, *arguments: str) -> bytes:
        line = [sys.executable, "-m", "sim", *arguments]
        return subprocess.run(line, cwd=self._folder, env=self._environment, check=True, capture_output=True).stdout

    def wait(self, game: str) -> tuple[float, float]:
        """Seconds by the clock, and of the processor."""
        began, before = time.perf_counter(), _processor_seconds()
        self._sim("run", game, "--games", "10000")
        return time.perf_counter() - began, _processor_seconds() - before

    def wait_after(self, edit: str) -> tuple[float, float]:
        game, name, piece, edited = EDITS[edit]
        file, self._number = self._folder / name, self._number + 1
        text = file.read_text("utf-8")
        if piece not in text:
            raise LookupError(f"{name} no longer has {piece!r}")
        file.write_text(text.replace(piece, edited.format(self._number)), "utf-8")
        try:
            return self.wait(game)
        finally:
            file.write_text(text, "utf-8")


def _processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
