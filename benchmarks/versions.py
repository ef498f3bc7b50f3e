"""Plays games in a long-lived process of any version of balance-sim, so that two versions can be timed in turn."""

import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Timer = Callable[[str, str | None, int], float]

_SERVE = """
import json, sys
import sim
for line in sys.stdin:
    game, policy, games = json.loads(line)
    print(sim.run(game, policies=[policy] if policy else None, games=games, jobs=1).play_seconds, flush=True)
"""


def checkout(folder_or_commit: str, scratch: Path) -> Path:
    """A folder that holds this version's `sim/`."""
    if (Path(folder_or_commit) / "sim" / "__init__.py").is_file():
        return Path(folder_or_commit).resolve()
    archive, folder = scratch / "other.tar", scratch / "other"
    export = ["git", "-C", ROOT, "archive", "--output", archive, "--end-of-options", folder_or_commit, "sim"]
    if subprocess.run(export, capture_output=True).returncode:
        raise LookupError(f"{folder_or_commit!r} is neither a folder with sim/ in it nor a commit of this project")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


@contextmanager
def timer(folder: Path, cache: Path) -> Iterator[Timer]:
    """Gives the seconds that the version in `folder` takes to play a game, a policy and a number of games."""
    environment = os.environ | {"PYTHONPATH": str(folder), "SIM_CACHE_DIR": str(cache)}
    line = [sys.executable, "-c", _SERVE]
    with subprocess.Popen(
        line, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def seconds(game: str, policy: str | None, games: int) -> float:
            print(json.dumps([game, policy, games]), file=process.stdin, flush=True)
            return float(process.stdout.readline() or sys.exit(f"The version in {folder} could not play {game}."))

        yield seconds
