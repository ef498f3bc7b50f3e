"""What must not change by accident: each study's JSON and findings for a fixed seed, and every released name.

After a change that is meant: UPDATE_PINS=1 pytest -k pinned, or UPDATE_PINS=findings for the words alone.
`names.json` is that of the release, and is never updated.
"""

import dataclasses
import importlib
import inspect
import json
import os
import shlex
import sys

import pytest
import typer.main
from shell import ROOT, words_of

import sim
from sim._cli.app import app

PINNED = ROOT / "tests" / "pinned"
MIXED = ["hold:at=25", "hold"]
STUDIES = {
    "run": lambda: sim.run("pig", policies=MIXED, games=20_000),
    "run-factions": lambda: sim.run("examples/guilds.py", games=20_000),
    "run-position": lambda: sim.run("pig", position="tests/stored/format-1/positions/pig.toml", precision=0.01),
    "sweep": lambda: sim.sweep("pig", {"goal": [30, 100], "players": [2, 3]}, games=20_000),
    "sweep-one-rule": lambda: sim.sweep("pig", {"head_start": [0, 6, 40]}, games=50_000),
    "sweep-train": lambda: sim.sweep("train", {"bribe_rule": ["none"]}, policies=["miser", "outlaw"], games=2000),
    "run-vendetta": lambda: sim.run("vendetta", policies=["random", "veteran"], games=1000),
    "run-comploty": lambda: sim.run("comploty", policies=["random", "raider"], games=1000),
    "tournament": lambda: sim.tournament("pig", policies=[*MIXED, "random"], rules={"players": 3}, games=5000),
    "exploit": lambda: sim.exploit("pig", policies=["hold:at=10"], candidates=["hold:at=20", "random"], games=500),
    "tune": lambda: sim.tune("pig", {"head_start": "0..12:3"}, {"seat_gap": 0, "length": ">=9"}, games=5000),
    "sensitivity": lambda: sim.sensitivity("pig", {"goal": "50..60", "sides": [4, 6]}, samples=16, games=400),
    "sensitivity-compared": lambda: sim.sensitivity("tests/pinned/compared.toml", samples=16, games=400),
}


def assert_holds(now, pinned, where):
    """Later work may add keys. It changes and removes none."""
    if isinstance(pinned, dict):
        assert not where.endswith("measures") or [key for key in now if key in pinned] == list(pinned), where
        for key in pinned:
            assert_holds(now[key], pinned[key], f"{where}.{key}")
    elif isinstance(pinned, list):
        assert len(now) == len(pinned), where
        for at, items in enumerate(zip(now, pinned, strict=True)):
            assert_holds(*items, f"{where}[{at}]")
    elif sys.platform == "win32" and where.endswith(("command", ".replay")) and pinned:
        assert [word.replace(os.sep, "/") for word in words_of(now)] == shlex.split(pinned)[1:], where
    elif where.endswith((".scenario", ".baseline")):
        assert now.replace(os.sep, "/") == pinned, where
    else:
        assert type(now) is type(pinned), where
        assert now == (pytest.approx(pinned, rel=1e-7, abs=1e-12) if isinstance(pinned, float) else pinned), where


def compare(name, data):
    path = PINNED / f"{name}.json"
    if os.environ.get("UPDATE_PINS") == "1":
        path.write_text(json.dumps(data, separators=(",", ":")) + "\n")
    assert_holds(data, json.loads(path.read_text()), name)


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_figures_and_findings(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = STUDIES[name]()
    data = json.loads(results.to_json())
    # The wording of `about` may change, and the rest depends on the clock, the version or the code.
    data["about"] = dict.fromkeys(data["about"], "")
    compare(name, {key: value for key, value in data.items() if key not in ("play_seconds", "inputs", "version")})
    path = PINNED / f"{name}.txt"
    if os.environ.get("UPDATE_PINS") in ("1", "findings"):
        path.write_text("\n".join([*results.findings, ""]), "utf-8")
    assert results.findings == path.read_text("utf-8").splitlines()


def test_the_gates_verdict(monkeypatch):
    monkeypatch.chdir(ROOT)
    compare("check", json.loads(json.dumps(sim.check("tests/pinned/gate.toml", rules={"head_start": 20}).scenarios)))


def parameters_of(value):
    listed = inspect.signature(value).parameters.values()
    return [[each.name, each.kind.name, each.default is not each.empty] for each in listed]


def public_names():
    found = {}
    for module in map(importlib.import_module, ("sim", "sim.kit")):
        for name in module.__all__:
            value = getattr(module, name)
            is_error = inspect.isclass(value) and issubclass(value, Exception)
            built_by_users = not is_error and name not in ("Results", "Verdict")
            found[f"{module.__name__}.{name}"] = parameters_of(value) if built_by_users else []
            if inspect.isclass(value) and not is_error and not dataclasses.is_dataclass(value):
                for member, inner in inspect.getmembers(value):
                    if not member.startswith("_"):
                        found[f"{module.__name__}.{name}.{member}"] = parameters_of(inner) if callable(inner) else []
    commands = typer.main.get_command(app).commands
    for name, command in (commands | {f"new {key}": each for key, each in commands["new"].commands.items()}).items():
        found[f"sim {name}"] = []
        found |= {f"sim {name} {flag}": [] for each in command.params for flag in each.opts if flag.startswith("-")}
    return found


def test_every_released_name_takes_what_it_took():
    now = public_names()
    for name, released in json.loads((PINNED / "names.json").read_text()).items():
        assert name in now
        by_place = [each for each in released if each[1] == "POSITIONAL_OR_KEYWORD"]
        assert [each[:2] for each in now[name][: len(by_place)]] == [each[:2] for each in by_place], name
        optional = {parameter: has_default or "VAR" in kind for parameter, kind, has_default in now[name]}
        assert all(optional[each[0]] >= each[2] for each in released), name
        assert all(optional[parameter] for parameter in optional.keys() - {each[0] for each in released}), name
