"""Runs the demo or the tests in .venv, which it makes on first use. It needs only Python.

python tasks.py demo
python tasks.py test
python tasks.py install [core|dev|bench|cluster]

These run pytest alone, in .venvs, on the oldest or the newest versions that the project allows:

python tasks.py test-lowest [--python PYTHON] [ARGUMENTS FOR PYTEST]
python tasks.py test-newest [--python PYTHON] [ARGUMENTS FOR PYTEST]
"""

# An old Python must get as far as the message about its version.
from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 11)
IS_WINDOWS = os.name == "nt"
EXTRAS = ("core", "dev", "bench", "cluster")
PYTEST = "pytest -q -n auto --maxprocesses 4"

# For each task, what it installs and what it then runs.
TASKS = {
    "demo": ("core", ["sim sweep vendetta --vary stack_limit=1..4 --games 250000"]),
    "test": ("dev", ["ruff check .", "ruff format --check .", "mypy", "lint-imports", PYTEST]),
}
# For each task, its Python and how uv chooses the packages. The newest Python is the newest that numba supports.
VERSIONS = {"test-lowest": ("3.11", "lowest-direct"), "test-newest": ("3.15", "highest")}


def program(name: str, venv: str = ".venv") -> Path:
    return ROOT / venv / (f"Scripts/{name}.exe" if IS_WINDOWS else f"bin/{name}")


def run(*command: str | Path) -> None:
    code = subprocess.call([str(word) for word in command], cwd=ROOT)
    if code:
        sys.exit(code if code > 0 else 128 - code)  # as a shell reports a signal


def install(extra: str = "core") -> None:
    stamp = ROOT / ".venv" / f"has-{extra}"
    # A venv that was left half made has no pip, and is made again.
    if not program("pip").exists():
        if sys.version_info < OLDEST_PYTHON:
            sys.exit("Python 3.11 or later is needed. Run tasks.py with a newer one, or: make PYTHON=python3.11")
        run(sys.executable, "-m", "venv", ROOT / ".venv")
    elif stamp.exists() and stamp.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    print("Installing into .venv; the first time takes a minute.", flush=True)
    package = "." if extra == "core" else f".[{extra}]"
    run(program("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", package)
    stamp.touch()


def run_on_versions(task: str, arguments: list[str]) -> None:
    python, resolution = VERSIONS[task]
    if len(arguments) > 1 and arguments[0] == "--python":
        _, python, *arguments = arguments
    uv, venv = program("uv", ".venvs/uv"), f".venvs/{task}"
    if not uv.exists():
        run(sys.executable, "-m", "venv", ROOT / ".venvs/uv")
        run(program("python", ".venvs/uv"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    # Made anew each time, since a package that is already there would be kept whatever its version.
    run(uv, "venv", "--quiet", "--clear", "--python", python, ROOT / venv)
    run(uv, "pip", "install", "--python", ROOT / venv, "--resolution", resolution, "-e", ".[test]")
    name, *options = PYTEST.split()
    run(program(name, venv), *options, *arguments)


def main(words: list[str]) -> None:
    if len(words) == 1 and words[0] in TASKS:
        extra, steps = TASKS[words[0]]
        install(extra)
        for step in steps:
            print(step, flush=True)
            name, *arguments = step.split()
            run(program(name), *arguments)
    elif words and words[0] in VERSIONS:
        run_on_versions(words[0], words[1:])
    elif words == ["install"] or words in [["install", extra] for extra in EXTRAS]:
        install(*words[1:])
    else:
        print(__doc__, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    # Ctrl-C reaches the step too, which needs a moment to save its progress. Its exit code then ends the task.
    signal.signal(signal.SIGINT, lambda *_: None)
    main(sys.argv[1:])
