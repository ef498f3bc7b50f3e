"""The command line, from start to exit code."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from shell import ROOT, means_of, sim_command, sim_json, words_of

import sim


def test_a_sweep_writes_its_report_and_names_it(folder):
    printed = sim_command("sweep", "pig", "--vary", "goal=20,30", "--vary", "sides=4..5", "--games", "2k").stdout
    (out,) = (folder / "reports").iterdir()
    assert str(Path("reports", out.name, "report.html")) in printed
    assert {path.name for path in out.iterdir()} == {
        "results.json",
        "results.csv",
        "report.html",
        "report.md",
        "charts",
    }
    assert max(map(len, printed.splitlines())) <= 80

    stored = json.loads((out / "results.json").read_text())
    assert [tuple(variant["varied"].values()) for variant in stored["variants"]] == [(20, 4), (20, 5), (30, 4), (30, 5)]
    assert stored["base"]["varied"] == {"goal": 100, "sides": 6}
    with (out / "results.csv").open() as file:
        first = next(csv.DictReader(file))
    assert (first["measure"], float(first["mean"])) == ("win_seat1", pytest.approx(means_of(stored)["win_seat1"]))

    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    (out / "report.html").unlink()
    sim_command("report", out)
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before
    assert sim_json(*words_of(stored["command"]))["variants"] == stored["variants"] == sim.load(out).variants


def test_json_is_alone_on_standard_output_and_writes_no_files(folder):
    results = sim_json("sweep", "pig", "--vary", "goal=20", "--games", "100", "--seed", 2**64 - 1, "--policy", "random")
    assert [results[key] for key in ("format", "game", "seed", "policies")] == [1, "pig", 2**64 - 1, ["random"]]
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run vendeta", "Did you mean 'vendetta'?"),
        ("run pig --set gol=5", "--set: unknown rule 'gol'. Did you mean 'goal'?"),
        ("run pig --set goal", "write rule=value"),
        ("run pig --set goal=5 --set Goal=6", "given twice"),
        ("run pig --set players=9", "from 2 to 8"),
        ("run pig --policy hold --policy hold --policy random", "3 policies are given for players=2"),
        ("run pig --set goal=1,000", "write 1000"),
        ("run pig --precision 5%", "5% is 0.05"),
        ("run pig --jobs 0", "--jobs: '0' is not allowed"),
        ("run pig --resume", "--resume needs --out"),
        ("run pig --orders x.txt", "played by post"),
        ("sweep pig", "needs a rule to vary"),
        ("sweep vendetta --vary players=2..5 --games 1e12", "the variant players=5"),
        ("replay pig --index -1", "--index"),
        ("report nowhere", "nowhere: it holds no results.json"),
    ],
)
def test_bad_input_exits_2_with_one_message(folder, line, message):
    done = sim_command(*line.split(), code=2)
    assert message in done.stderr
    assert (done.stdout, len(done.stderr.splitlines()), list(folder.iterdir())) == ("", 1, [])


def test_games_and_rules_are_listed():
    assert "vendetta" in sim_command("games").stdout
    assert "default 100; a whole number from 1 to 10000" in sim_command("rules", "pig").stdout


def test_a_replay_is_the_game_that_the_run_counted():
    options = ["pig", "--set", "players=3", "--policy", "random", "--policy", "hold", "--seed", "9"]
    longest = sim_json("run", *options, "--games", "5000")["variants"][0]["lengths"]["longest"]
    assert sim_json("replay", *options, "--index", longest["index"])["length"] == longest["length"]


def test_help_imports_nothing_heavy():
    code = "import sys, sim._cli.app; print(*{'numba', 'numpy', 'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "upgrade"),
        (lambda text: text.replace('"measures"', '"m"'), r"damaged.*`measures` - at `variants\[0\]`"),
        (lambda text: "[]", "no results file"),
    ],
)
def test_damaged_results_are_refused(folder, damage, message):
    (folder / "results.json").write_text(damage(sim.run("pig", games=10).to_json()))
    with pytest.raises(sim.InputError, match=message):
        sim.load(folder)


def test_the_referees_state_reads_back_whatever_the_terminals_encoding(folder):
    state = ROOT / "scenarios" / "positions" / "train-day39.txt"
    printed = sim_command("referee", "train", "--from", state, PYTHONIOENCODING="ascii").stdout
    (folder / "new.txt").write_text(printed, "utf-8")
    assert "Tomáš" in sim.run("train", position="new.txt", games=1, jit=False).names


def test_a_tilde_that_names_no_user_is_a_folders_name(folder):
    sim.run("pig", games=10, out="~no-such-user")
    assert (folder / "~no-such-user" / "report.html").exists()


def test_the_help_groups_commands_by_question_and_shows_no_types():
    assert "Which strategy is best?" in sim_command("--help").stdout
    assert not re.search("<(bool|str)>", sim_command("check", "--help").stdout + sim_command("tune", "--help").stdout)


def test_rules_are_called_published_only_beside_assumed_ones(folder):
    starter = sim_command("new", "game", "draft").stdout
    (folder / "draft.py").write_text(starter.replace("assumed=True", "assumed=False"), "utf-8")
    for words in (["rules"], ["new", "scenario"]):
        draft = sim_command(*words, "draft.py").stdout
        assert "players" in draft and "published" not in draft
        assert "published" in sim_command(*words, "train").stdout
