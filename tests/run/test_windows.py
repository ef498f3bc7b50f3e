"""What Windows and CI servers do differently, acted out so that it is tested on every system."""

import ntpath
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from shell import ROOT, sim_command, sim_json
from windows import NOT_UNDER_WINE, POSIX_ONLY

import sim
from sim import _files
from sim._formatting import shell_line
from sim._input.scenario import open_scenario
from sim._input.starters import starting_policy
from sim._input.writing import starting_scenario

STUDY = {"games": 50, "jit": False}


def hold(monkeypatch, name, times=10**9):
    """As if another program had this file open for so many tries."""
    replace, tries = Path.replace, []

    def refusing(draft, path):
        if Path(path).name == name and len(tries) < times:
            tries.append(path)
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(_files, "_PATIENCE_SECONDS", 0.3)


@pytest.mark.parametrize(("name", "times"), [("progress.jsonl", 10**9), ("results.json", 2)])
def test_a_scanner_does_not_stop_a_study(folder, monkeypatch, name, times):
    hold(monkeypatch, name, times)
    results = sim.run("pig", out="out", **STUDY)
    assert sim.load("out").variants == results.variants


def test_a_file_that_stays_open_is_named_and_the_results_are_kept(folder, monkeypatch):
    hold(monkeypatch, "results.csv")
    with pytest.raises(sim.InputError, match=r"results\.csv: open in another program.*sim report out"):
        sim.run("pig", out="out", **STUDY)
    assert sim.load("out").variants == sim.run("pig", **STUDY).variants
    assert not list(Path("out").glob(".*.tmp"))


def test_commands_are_quoted_for_the_shells_of_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = ["sim", r"D:\race.py", "goal=1,2", 'size=6"', "my games\\", ""]
    assert shell_line(words) == r'''sim D:\race.py "goal=1,2" "size=6""" "my games\\" ""'''


def test_a_title_is_taken_as_typed(folder):
    title = "~ $OS %OS% *"
    assert sim_json("run", "pig", "--games", 5, "--no-jit", "--title", title, OS="Windows_NT")["title"] == title


def test_starting_files_find_a_game_on_another_drive(folder, monkeypatch):
    guilds = open_scenario(str(ROOT / "examples" / "guilds.py"), {})
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda *_, real=ntpath.relpath: real(r"D:\games", r"C:\work"))
        Path("mine.py").write_text(starting_policy(guilds), "utf-8")
        Path("s.toml").write_text(starting_scenario(guilds), "utf-8")
    assert sim.run("s.toml", policies=["mine.py"], **STUDY).variants[0]["games"] == 50


def test_a_folder_that_refuses_files_is_tried_once(folder, monkeypatch):
    real, tries = os.open, []

    def refusing(path, *how, **more):
        if Path(path).parent.name != "out":
            return real(path, *how, **more)
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "open", refusing)
    with pytest.raises(sim.InputError, match="out: cannot be written: Access is denied"):
        sim.run("pig", out="out", **STUDY)


def test_a_tilde_is_the_home_for_writing_and_reading_and_no_home_is_made_up(folder, monkeypatch):
    monkeypatch.setattr(os.path, "expanduser", ntpath.expanduser)
    monkeypatch.setenv("USERPROFILE", str(folder / "me"))
    monkeypatch.setenv("USERNAME", "me")
    Path("me").mkdir()
    Path("me", "results.json").write_text(sim.run("pig", **STUDY).to_json())
    sim.load("~").workbook("~/figures.xlsx")
    assert Path("me", "figures.xlsx").exists()
    assert _files.with_home("~draft/out") == Path("~draft/out")


def test_a_workbook_keeps_text_as_text_and_never_replaces_a_users(folder):
    results = sim.run("pig", **STUDY)
    results = sim.Results({**results._data, "game": "=Tomáš"})
    for _ in range(2):
        results.workbook("figures.xlsx")
    book = openpyxl.load_workbook("figures.xlsx")
    assert (book["figures"]["B2"].value, book["figures"]["B2"].data_type) == ("=Tomáš", "s")
    columns = list(zip(*book["figures"].values, strict=True))
    assert next(column[1:] for column in columns if column[0] == "mean") == pytest.approx(list(results.table["mean"]))
    assert [line for (line,) in book["findings"].values] == results.findings
    book.properties.lastModifiedBy = "a designer"
    book.save("figures.xlsx")
    with pytest.raises(sim.InputError, match="was edited"):
        results.workbook("figures.xlsx")


def test_the_gate_adds_to_a_steps_summary_and_names_classes_without_the_suffix(folder, monkeypatch):
    Path("pig.v2.toml").write_text('game = "pig"\n')
    Path("summary").write_text("Earlier text")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(folder / "summary"))
    for more in (["--update"], []):
        sim_command("check", "pig.v2.toml", "--tolerance", "0.05", "--markdown", "summary", "--junit", "out.xml", *more)
    text = Path("summary").read_text()
    assert text.startswith("Earlier text\n\n")
    assert text.count("## Balance check") == 2
    assert ElementTree.parse("out.xml").find(".//testcase").get("classname") == "balance.pig_v2"


def test_numba_is_asked_whether_its_compiler_is_off(folder):
    refused = sim_command("run", "pig", "--cluster", "local", code=2, NUMBA_DISABLE_JIT="1")
    assert "needs compiled play" in refused.stderr
    assert "win" in sim_command("run", "pig", "--games", "20", NUMBA_DISABLE_JIT="1").stdout


def test_each_test_that_windows_skips_exists():
    for entry in POSIX_ONLY | NOT_UNDER_WINE:
        file, name = entry.split("::")
        assert f"def {name}(" in (ROOT / "tests" / file).read_text("utf-8"), entry
