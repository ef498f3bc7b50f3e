"""`tasks.py`, with every program that it starts replaced by a record of the call."""

import os
import runpy
import subprocess
from pathlib import Path

import pytest
from shell import ROOT


@pytest.fixture(params=["bin/{}", "Scripts/{}.exe"])
def task(request, tmp_path, monkeypatch):
    """Gives the exit code and the commands. Those that hold the word `failing` exit with 3."""
    main = runpy.run_path(str(ROOT / "tasks.py"))["main"]
    main.__globals__.update(ROOT=tmp_path, IS_WINDOWS=request.param.endswith(".exe"))
    (tmp_path / "pyproject.toml").touch()

    def do(*words, failing=None):
        commands = []

        def call(command, cwd):
            name = Path(command[0]).stem
            if "venv" in command:
                pip = cwd / ".venv" / request.param.format("pip")
                pip.parent.mkdir(parents=True)
                pip.touch()
                commands.append("venv")
            else:
                assert Path(command[0]) == tmp_path / ".venv" / request.param.format(name)
                commands.append(f"install {command[-1]}" if "install" in command else name)
            return 3 if failing in command else 0

        monkeypatch.setattr(subprocess, "call", call)
        try:
            main(list(words))
        except SystemExit as stop:
            return stop.code, commands
        return 0, commands

    return do


def test_a_task_installs_once_and_again_when_the_dependencies_change(task, tmp_path):
    assert task("demo") == (0, ["venv", "install .", "sim"])
    assert task("demo") == (0, ["sim"])
    assert task("test") == (0, ["install .[dev]", "ruff", "ruff", "mypy", "lint-imports", "pytest"])
    os.utime(tmp_path / ".venv" / "has-core", (0, 0))
    assert task("install") == (0, ["install ."])


def test_a_failed_step_ends_the_task_and_a_failed_install_is_tried_again(task):
    assert task("test", failing="install") == (3, ["venv", "install .[dev]"])
    assert task("test", failing="check") == (3, ["install .[dev]", "ruff"])


def test_other_versions_get_their_python_and_pass_the_rest_to_pytest(tmp_path, monkeypatch):
    main, commands = runpy.run_path(str(ROOT / "tasks.py"))["main"], []
    main.__globals__.update(ROOT=tmp_path)
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: commands.append(command))
    main(["test-lowest", "--python", "python3.12", "-k", "pig or train"])
    make, install, tests = commands[-3:]
    assert make[-3:] == ["--python", "python3.12", str(tmp_path / ".venvs" / "test-lowest")]
    assert {"lowest-direct", make[-1]} <= set(install)
    assert (Path(tests[0]).parents[1], tests[-2:]) == (Path(make[-1]), ["-k", "pig or train"])


@pytest.mark.parametrize("words", [[], ["tests"], ["demo", "test"], ["install", "all"]])
def test_an_unknown_task_starts_nothing(task, words):
    assert task(*words) == (2, [])
