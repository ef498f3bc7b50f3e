"""The `sim` command, as a user runs it."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "sim"]


def sim_command(*arguments, code=0, **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1", "COLUMNS": "80", **environment},
        timeout=240,
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def sim_json(*arguments, **how):
    return json.loads(sim_command(*arguments, "--json", **how).stdout)


def words_of(line):
    """The arguments that a printed command gives to `sim`. On Windows, cmd.exe itself reads the line."""
    if sys.platform != "win32":
        return shlex.split(line)[1:]
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[2:]))" {line}'
    return json.loads(subprocess.check_output(echo, shell=True))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def measures_of(results, variant=0):
    return results["variants"][variant]["measures"]


def means_of(results, variant=0):
    return {name: interval["mean"] for name, interval in measures_of(results, variant).items()}
