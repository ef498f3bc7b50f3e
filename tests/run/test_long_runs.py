"""Interruptions, full disks, other people's files and damaged caches lose nothing."""

import errno
import json
import os
import signal
import subprocess

import pytest
from shell import COMMAND, ROOT, sim_command, sim_json, wait_until

import sim
from sim import _files
from sim._engine.compile.native import cache
from sim._engine.execute import checkpoint, runner

SWEEP = ["sweep", "pig", "--vary", "goal=200,300", "--games", "3M", "--jobs", "1"]


def games_saved(path):
    return json.loads(path.read_text().splitlines()[-1])[1][0][1] if path.exists() else 0


def started(*arguments):
    return subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_ctrl_c_and_kill_then_resume_give_the_unbroken_result(folder):
    progress = folder / "out" / "progress.jsonl"
    with started(*SWEEP, "--out", "out") as process:
        wait_until(lambda: games_saved(progress))
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors, "goal" in printed, "--resume" in errors) == (
        130,
        False,
        True,
        True,
    )
    kept = games_saved(progress)
    assert 0 < sim.load("out").variants[0]["games"] == kept < 3_000_000

    with started(*SWEEP, "--out", "out", "--resume") as process:
        wait_until(lambda: process.poll() is not None or games_saved(progress) > kept)
        process.kill()
    assert "differs in: the seed" in sim_command(*SWEEP, "--out", "out", "--resume", "--seed", 5, code=2).stderr
    resumed = sim_json(*SWEEP, "--out", "out", "--resume")
    assert resumed["variants"] == sim.sweep("pig", {"goal": [200, 300]}, games="3M").variants
    assert not progress.exists()


@pytest.fixture
def interrupt(monkeypatch):
    """Ctrl-C after this many tasks."""

    def after(tasks):
        calls = iter(range(10**9))

        def save(self):
            self._due = 1
            if next(calls) == tasks:
                raise KeyboardInterrupt

        monkeypatch.setattr(checkpoint.Checkpoint, "save_now_and_then", save)

    return after


@pytest.mark.parametrize(
    "study",
    [
        lambda **how: sim.sweep("pig", {"goal": "20..60"}, precision=0.01, **how)["variants"],
        lambda **how: sim.exploit("pig", training=0, policies=["hold:at=10"], games=500, trials=12, **how)["finalists"],
    ],
)
def test_any_study_resumes_without_playing_again_what_it_kept(folder, interrupt, monkeypatch, study):
    played = []
    take = runner._Group.take
    monkeypatch.setattr(
        runner._Group, "take", lambda self, task, *rest: (played.append(task.games), take(self, task, *rest))
    )
    defer_signals, whole = study(jobs=1), sum(played)
    interrupt(12)
    with pytest.raises(KeyboardInterrupt):
        study(out="out", jobs=1)
    played.clear()
    assert study(out="out", resume=True) == defer_signals
    assert sum(played) < whole


@pytest.mark.parametrize(("old", "new"), [("face == 1", "face == 2"), ("g.score[1:]", "g.score[:]")])
def test_resume_refuses_changed_code(folder, interrupt, old, new):
    source = (ROOT / "sim" / "games" / "pig.py").read_text()
    options = {"rules": {"head_start": 3}, "games": 10**6, "out": "out", "jit": False}
    (folder / "own.py").write_text(source)
    interrupt(0)
    with pytest.raises(KeyboardInterrupt):
        sim.run("own.py", **options)
    saved = (folder / "out" / "progress.jsonl").read_bytes()
    (folder / "own.py").write_text(source.replace(old, new))
    with pytest.raises(sim.InputError, match=r"--resume: .*code"):
        sim.run("own.py", resume=True, **options)
    assert (folder / "out" / "progress.jsonl").read_bytes() == saved


def test_a_full_disk_leaves_earlier_results_whole(folder, monkeypatch):
    sim.run("pig", games=100, out="out")
    before = {path: path.read_bytes() for path in (folder / "out").rglob("*.*")}
    room, fsync = iter(range(5, -99, -1)), os.fsync

    def filling(descriptor):
        if next(room) <= 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(_files.os, "fsync", filling)
        with pytest.raises(sim.InputError, match="No space left"):
            sim.run("pig", games=200, out="out")
    assert {path: path.read_bytes() for path in before} == before
    assert not list(folder.rglob("*.tmp"))
    assert sim.run("pig", games=200, out="out", resume=True).variants == sim.run("pig", games=200).variants


@pytest.mark.parametrize("name", ["report.md", "results.json", "results.csv", "progress.jsonl", "charts"])
def test_out_never_destroys_what_it_did_not_write(folder, name):
    (folder / name).write_text("mine")
    with pytest.raises(sim.InputError, match=name):
        sim.run("pig", games="1e12", out=".")
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "mine")]


def test_other_files_stay_and_our_old_charts_go(folder):
    sim.sweep("pig", {"goal": [20, 30]}, games=100, out=".")
    (folder / "charts" / "mine.png").write_text("mine")
    sim.run("pig", games=100, out=".")
    charts = {path.name for path in (folder / "charts").iterdir()}
    assert {name for name in charts if name not in (folder / "report.md").read_text("utf-8")} == {"mine.png"}


def test_an_unwritable_folder_is_found_before_play(folder):
    (folder / "file").touch()
    with pytest.raises(sim.InputError, match="cannot be written"):
        sim.run("pig", games="1e12", out="file/out")


def test_ctrl_c_ends_a_loop_that_never_returns(folder):
    source = (ROOT / "sim" / "games" / "pig.py").read_text()
    (folder / "own.py").write_text(
        source.replace("    points = 0\n", "    points = 0\n    while g.round:\n        pass\n")
    )
    with started("run", "own.py", "--out", "out") as process:
        wait_until((folder / "out" / "progress.jsonl").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130


def test_the_cache_survives_damage_a_race_and_having_no_home(folder):
    run, kernels = ["run", "pig", "--games", "1000", "--json"], folder / "cache"
    expected = sim.run("pig", games=1000).variants
    environment = {**os.environ, "SIM_CACHE_DIR": str(kernels)}
    racing = [subprocess.Popen([*COMMAND, *run], stdout=subprocess.PIPE, env=environment) for _ in range(2)]
    assert [json.loads(process.communicate()[0])["variants"] for process in racing] == [expected] * 2
    assert "Compiling" not in sim_command(*run, SIM_CACHE_DIR=str(kernels)).stderr

    (kernel,) = kernels.glob("*.kernel")
    whole = kernel.read_bytes()
    kernel.write_bytes(whole[:5000] + bytes(200) + whole[5200:])
    assert cache.read(kernel) is None
    nowhere = {"HOME": "/dev/null/home", "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "SIM_CACHE_DIR": ""}
    assert sim_json(*run[:-1], "--out", "out", **nowhere)["variants"] == expected


def test_the_cache_drops_what_was_used_longest_ago(folder):
    for age, name in enumerate(["new.kernel", "old.kernel", "oldest.kernel", "mine.txt"]):
        (folder / name).write_bytes(bytes(100))
        os.utime(folder / name, (1000 - age, 1000 - age))
    cache.prune(folder, 250)
    assert {path.name for path in folder.iterdir()} == {"new.kernel", "old.kernel", "mine.txt"}


@pytest.mark.parametrize("line", ["replay vendetta", "rules comploty", "run pig --games 10", "--help", "new game x"])
def test_a_closed_pipe_gives_no_traceback(line):
    with started(*line.split()) as process:
        process.stdout.close()
        errors = process.stderr.read()
    assert (process.returncode, "Traceback" in errors, "Error" in errors) == (141, False, False)


@pytest.mark.parametrize("closed", [1, 2])
def test_a_closed_output_is_no_error(closed):
    line = [*COMMAND, "run", "pig", "--games", "10", "--json"]
    done = subprocess.run(line, capture_output=True, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stderr, bool(done.stdout)) == (0, b"", closed == 2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_until_the_tallies_are_whole(number):
    earlier, steps = signal.signal(number, signal.default_int_handler), []
    try:
        with pytest.raises(KeyboardInterrupt), checkpoint.defer_signals():
            signal.raise_signal(number)
            steps.append("after the signal")
    finally:
        signal.signal(number, earlier)
    assert steps == ["after the signal"]
