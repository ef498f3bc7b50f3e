"""Builds and runs the plain C programs of `c/`, which share no code with balance-sim."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).parent / "c"


def build(game: str, folder: Path) -> Path:
    if not shutil.which("gcc"):
        sys.exit("gcc is needed to build the plain C programs.")
    program = folder / game
    subprocess.run(["gcc", "-O3", "-march=native", SOURCES / f"{game}.c", "-o", program, "-lm"], check=True)
    return program


def play(program: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The tally of one of the three larger games. `settings` are its rules, `games` and `seed`."""
    arguments = [f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in settings.items()]
    return json.loads(subprocess.check_output([program, *arguments]))


def games_a_second(program: Path, games: int) -> float:
    """By the wall clock, as our own rate is: the program's processor time would flatter it on a busy machine."""
    began = time.perf_counter()
    subprocess.check_output([program, str(games) if program.name == "pig" else f"games={games}"])
    return games / (time.perf_counter() - began)
