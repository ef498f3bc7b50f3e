"""No writer replaces or removes what it should not, and none leaves clutter."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from shell import COMMAND, ROOT, sim_command, wait_until

import sim
from sim import _folder
from sim._engine.compile.native import cache
from sim._engine.execute import checkpoint
from sim._options import Call
from sim._run import run_study

PIG = (ROOT / "sim" / "games" / "pig.py").read_text()
POLICY = """
from sim.kit import Policy, Rule

class Mine(Policy):
    at = Rule(7, range=(1, 99))

    def holds(self, g, points):
        return points >= self.at
"""
QUICK = {"games": 5, "jit": False}


@pytest.fixture(autouse=True)
def one_picture(monkeypatch):
    """Drawing takes seconds, so one picture stands for all."""
    from sim._report import drawing

    drawn, draw = [], drawing.draw

    def once(chart):
        drawn.extend([] if drawn else [draw(chart)])
        return drawn[0]

    monkeypatch.setattr(drawing, "draw", once)


@pytest.fixture
def scenario(folder):
    (folder / "s.toml").write_text('game = "pig"\ntolerance = 0.1')
    sim.check("s.toml", update=True)
    return "s.toml"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def automatic(target, **options):
    return run_study("run", Call(target, QUICK | options, picks_folder=True))._written_to


def test_each_question_has_a_folder_of_its_own(folder):
    files = {"race.py": PIG + "import helper", "race_v2.py": PIG, "helper.py": "", "a.py": POLICY, "b.py": POLICY}
    for name, text in files.items():
        (folder / name).write_text(text)
    places = [automatic("race.py"), automatic("race_v2.py")]
    assert automatic(folder / "race.py") == places[0]
    places += [automatic("pig", policies=[name]) for name in ("a.py", "b.py")]
    for name, edited, target, policies in [
        ("race.py", files["race.py"].replace("face == 1", "face == 2"), "race.py", None),
        ("helper.py", "PRICE = 2", "race.py", None),
        ("a.py", POLICY.replace("Rule(7", "Rule(8"), "pig", ["a.py"]),
    ]:
        (folder / name).write_text(edited)
        places.append(automatic(target, policies=policies))
    assert len(set(places)) == len(list(folder.glob("reports/*/results.json"))) == 7


def test_resume_finds_its_automatic_folder_and_refuses_other_code(folder, monkeypatch):
    def interrupt(self):
        self._due = 1
        raise KeyboardInterrupt

    (folder / "race.py").write_text(PIG)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint.Checkpoint, "save_now_and_then", interrupt)
        automatic("race.py")
    (unfinished,) = folder.glob("reports/*")
    (folder / "race.py").write_text(PIG.replace("face == 1", "face == 2"))
    with pytest.raises(sim.InputError, match=r"--resume: .*code"):
        automatic("race.py", resume=True)
    (folder / "race.py").write_text(PIG + "# a comment")
    assert [automatic("race.py", resume=True).resolve()] == list(folder.glob("reports/*")) == [unfinished]


def test_a_copy_of_a_chart_stays(folder):
    sim.sweep("pig", {"goal": [20, 30]}, out="out", **QUICK)
    shutil.copy("out/charts/seats.png", "out/charts/for-slides.png")
    sim.run("pig", out="out", **QUICK)
    sim.load("out").report("out")
    report = (folder / "out" / "report.md").read_text("utf-8")
    assert [path.name for path in folder.glob("out/charts/*") if path.name not in report] == ["for-slides.png"]


def test_a_second_writer_is_refused_until_the_first_is_killed(folder):
    results = sim.run("pig", **QUICK)
    with subprocess.Popen([*COMMAND, "run", "pig", "--games", "1e9", "--no-jit", "--out", "out"]) as first:
        try:
            wait_until((folder / "out" / "progress.jsonl").exists)
            for write in (lambda: sim.run("pig", out="out", **QUICK), lambda: results.report("out")):
                with pytest.raises(sim.InputError, match="out is being written by another run"):
                    write()
        finally:
            first.kill()
    (folder / "out" / "charts").mkdir()
    for name in (".results.json.0123abcd.tmp", "charts/.seats.png.0123abcd.tmp", ".mine.0123abcd.tmp"):
        (folder / "out" / name).write_text("half")
    sim.run("pig", out="out", **QUICK)
    assert [path.name for path in folder.rglob(".*")] == [".mine.0123abcd.tmp"]


def test_a_baseline_has_one_writer_and_no_old_drafts(folder, scenario):
    with _folder.holding_file(folder / "s.baseline.json"), pytest.raises(sim.InputError, match="another run"):
        sim.check(scenario, update=True)
    (folder / ".s.baseline.json.0123abcd.tmp").write_text("half")
    sim.check(scenario, update=True)
    assert {path.name for path in folder.iterdir()} == {"s.toml", "s.baseline.json"}


def test_the_cache_drops_old_drafts_but_not_one_being_written(folder):
    old, new = folder / ".a.kernel.0123abcd.tmp", folder / ".b.kernel.0123abcd.tmp"
    old.touch()
    new.touch()
    os.utime(old, (1000, 1000))
    cache.prune(folder, cache.MAX_BYTES)
    assert list(folder.iterdir()) == [new]


@pytest.mark.parametrize("name", ["results.json", "report.html", "charts/seats.png"])
def test_a_read_only_file_is_refused_before_play(folder, name):
    results = sim.run("pig", out="out", **QUICK)
    (folder / "out" / name).chmod(0o444)
    before = contents(folder)
    for write in (lambda: sim.run("pig", games="1e12", out="out"), lambda: results.report("out")):
        with pytest.raises(sim.InputError, match=re.escape(f"{Path(name)} is read-only")):
            write()
    assert contents(folder) == before


def test_read_only_results_can_be_drawn_again(folder):
    sim.run("pig", out="out", **QUICK)
    (folder / "out" / "results.json").chmod(0o444)
    (folder / "out" / "report.html").unlink()
    assert sim.load("out").report("out").exists()


def test_the_gate_replaces_no_read_only_file_and_no_studys(folder, scenario):
    sim.run("pig", out="out", **QUICK)
    sim_command("check", scenario, "--markdown", "m.md")
    for name in ("s.baseline.json", "m.md"):
        (folder / name).chmod(0o444)
    before = contents(folder)
    with pytest.raises(sim.InputError, match=r"s\.baseline\.json is read-only"):
        sim.check(scenario, update=True, seed=2)
    assert "read-only" in sim_command("check", scenario, "--markdown", "m.md", code=2).stderr
    assert "belongs to a study" in sim_command("check", scenario, "--markdown", "out/report.md", code=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["results.json", "results.partial.json", "progress.jsonl"])
@pytest.mark.parametrize("between", [{}, {"about": {"format": 1}}])
def test_a_file_of_a_later_format_stays(folder, name, between):
    (folder / name).write_text(json.dumps({"generator": "balance-sim", **between, "format": 2}))
    before = contents(folder)
    for resume in (False, True):
        with pytest.raises(sim.InputError, match=r"format 2.*upgrade"):
            sim.run("pig", out=".", resume=resume, **QUICK)
    assert contents(folder) == before


@pytest.mark.parametrize("resume", [False, True])
def test_empty_progress_is_no_obstacle(folder, resume):
    (folder / "progress.jsonl").touch()
    sim.run("pig", out=".", resume=resume, **QUICK)
    assert (sim.load(".").variants[0]["games"], (folder / "progress.jsonl").exists()) == (5, False)


def test_the_advice_on_damaged_progress_can_be_followed(folder):
    (folder / "progress.jsonl").write_bytes(bytes(50))
    with pytest.raises(sim.InputError, match="move it"):
        sim.run("pig", out=".", resume=True, **QUICK)
    (folder / "progress.jsonl").write_text('{"generator": "balance-sim", "for')
    with pytest.raises(sim.InputError, match="leave out --resume"):
        sim.run("pig", out=".", resume=True, **QUICK)
    assert sim.run("pig", out=".", **QUICK).variants[0]["games"] == 5
