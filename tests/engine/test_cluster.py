"""A real Dask scheduler and real worker processes, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from distributed import Client, LocalCluster
from shell import ROOT

import sim
from sim._engine.execute.cluster import Cluster


@pytest.fixture
def scheduler():
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, processes=False, scheduler_kwargs={"dashboard": False}, **loopback) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def start_workers(scheduler, tmp_path_factory):
    def start(count, **environment):
        line = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            scheduler,
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
        ]
        line += ["--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        elsewhere = tmp_path_factory.mktemp("worker")
        workers = [subprocess.Popen(line, cwd=elsewhere, env=os.environ | environment) for _ in range(count)]
        for worker in workers:
            stack.callback(worker.wait)
            stack.callback(worker.kill)
        with Client(scheduler, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=90)
        return workers

    with ExitStack() as stack:
        yield start


def test_a_users_game_travels_and_a_killed_worker_changes_nothing(folder, scheduler, start_workers, monkeypatch):
    shutil.copy(ROOT / "sim" / "games" / "pig.py", "own.py")
    workers, submitted, submit = start_workers(2), [], Cluster.submit

    def submit_and_kill(self, task):
        submitted.append(len(self._flying))
        if len(submitted) == 14:
            threading.Timer(0.02, workers[0].kill).start()
        return submit(self, task)

    monkeypatch.setattr(Cluster, "submit", submit_and_kill)
    question = {"vary": {"goal": [50, 100]}, "policies": ["hold", "random"], "games": "2M"}
    assert sim.sweep("own.py", cluster=scheduler, **question).variants == sim.sweep("own.py", **question).variants
    assert workers[0].wait(timeout=30) < 0
    assert max(submitted) <= 4


def test_a_study_that_has_lost_its_workers_says_that_it_waits(scheduler, start_workers, monkeypatch, capsys):
    (worker,), submit = start_workers(1), Cluster.submit

    def submit_to_nobody(self, task):
        if worker.poll() is None:
            worker.kill()
            worker.wait()
            monkeypatch.setattr("sim._engine.execute.cluster._STALLED_SECONDS", 0.5)
            threading.Timer(2, start_workers, [1]).start()
        return submit(self, task)

    monkeypatch.setattr(Cluster, "submit", submit_to_nobody)
    assert sim.run("pig", games=100, cluster=scheduler).variants == sim.run("pig", games=100).variants
    assert "Waiting for workers" in capsys.readouterr().err


def test_a_worker_with_another_version_is_refused(folder, scheduler, start_workers):
    shutil.copytree(ROOT / "sim", folder / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "sim" / "_version.py").write_text('VERSION = "0.0.1"\nRESULTS_FORMAT = 1')
    start_workers(1, PYTHONPATH=str(folder))
    with pytest.raises(sim.InputError, match=r"has balance-sim 0\.0\.1 .* but this is balance-sim"):
        sim.run("pig", games=10, cluster=scheduler)


def test_a_local_cluster_serves_any_study():
    assert sim.tournament("pig", games=5000, cluster="local").ranking == sim.tournament("pig", games=5000).ranking


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr("sim._engine.execute.cluster._WAIT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(sim.InputError, match="no Dask scheduler"):
        sim.run("pig", games=10, cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_scheduler_with_no_workers(scheduler, monkeypatch):
    monkeypatch.setattr("sim._engine.execute.cluster._WAIT_SECONDS", 1)
    with pytest.raises(sim.InputError, match="has no workers"):
        sim.run("pig", games=10, cluster=scheduler)


def test_without_dask_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sim.InputError, match=r"pip install .*\[cluster\]"):
        sim.run("pig", games=10, cluster="local")
