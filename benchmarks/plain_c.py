"""Builds and runs the plain C programs of `c/`, which share no code with balance-sim."""

import json
import shutil
import subprocess
import sys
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
    if program.name == "pig":
        return float(subprocess.check_output([program, str(games)]).split()[0])
    return games / play(program, {"games": games})["seconds"]
