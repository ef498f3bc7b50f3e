"""What a release gave its users keeps working. The files under `stored/` were written by one: add more, never edit."""

import json
import subprocess
import sys
import zipfile

import pytest
from shell import ROOT, sim_command

import sim
from sim import kit

STORED = ROOT / "tests" / "stored"


def each(pattern):
    return pytest.mark.parametrize("path", sorted(STORED.glob(pattern)), ids=lambda path: path.stem)


@each("*/results/*.json")
def test_stored_results_open_whole_and_get_their_report(path, tmp_path):
    results, stored = sim.load(path), json.loads(path.read_text("utf-8"))
    assert {key: results[key] for key in stored} == stored
    assert results.findings
    assert "Findings" in results.report(tmp_path).read_text("utf-8")


@each("*/positions/*.toml")
def test_stored_positions_are_played(path):
    assert sim.run(path.stem, position=path, games=1, jit=False).names


@each("*/scenario.toml")
def test_a_stored_scenario_passes_its_stored_baseline(path):
    assert sim.check(path).passed


def test_public_names_stay():
    assert set(sim.__all__) >= {"InputError", "Results", "Verdict", "load", "run", "sweep", "check"}
    assert set(sim.__all__) >= {"tournament", "exploit", "tune", "sensitivity"}
    reference = (ROOT / "docs" / "kit.md").read_text("utf-8")
    assert [name for name in kit.__all__ if name not in reference] == []


def test_the_wheel_holds_all_that_a_sweep_needs(folder, tmp_path_factory):
    built = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", built], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        wheel.extractall(built / "site-packages")
    (built / "site-packages" / "sim" / "_version.py").write_text('VERSION = "wheel"\nRESULTS_FORMAT = 1')
    installed = {"PYTHONPATH": str(built / "site-packages")}
    assert "Game(" in sim_command("new", "game", "race", **installed).stdout
    sim_command("sweep", "pig", "--vary", "goal=20,30", "--games", 100, "--out", "out", **installed)
    assert "balance-sim wheel" in (folder / "out" / "report.html").read_text("utf-8")
