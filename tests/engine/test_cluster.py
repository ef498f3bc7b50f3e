"""A real Dask scheduler and real worker processes, on loopback."""

import importlib
import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client
from shell import ROOT, wait_until

import sim
from sim._engine.compile.build import Build
from sim._engine.compile.program import fingerprint
from sim._engine.execute.cluster import Cluster
from sim._engine.execute.packing import packed

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def scheduler():
    """It cannot import balance-sim."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = "import sys; sys.modules['sim'] = None; from distributed.cli.dask_scheduler import main; main()"
    with subprocess.Popen([sys.executable, "-c", start, "--port", str(port), *LOOPBACK]) as process:
        try:
            Client(f"tcp://127.0.0.1:{port}", timeout=90, set_as_default=False).close()
            yield f"tcp://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def start_workers(scheduler, tmp_path_factory):
    def start(count, **environment):
        line = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--nthreads", "1", "--no-nanny"]
        line += LOOPBACK
        elsewhere = tmp_path_factory.mktemp("worker")
        with Client(scheduler, set_as_default=False) as client:
            earlier = client.nthreads().keys()
            workers = [subprocess.Popen(line, cwd=elsewhere, env=os.environ | environment) for _ in range(count)]
            for worker in workers:
                stack.callback(worker.wait)
                stack.callback(worker.kill)
            wait_until(lambda: len(client.nthreads().keys() - earlier) == count)
        return workers

    with ExitStack() as stack:
        yield start


@pytest.fixture
def another_version(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "other" / "sim")
    (tmp_path / "other" / "sim" / "_version.py").write_text('VERSION = "0.0.1"\nRESULTS_FORMAT = 1')
    return str(tmp_path / "other")


def test_a_users_game_travels_and_workers_that_freeze_join_or_die_change_nothing(
    folder, scheduler, start_workers, another_version, monkeypatch, capsys
):
    shutil.copy(ROOT / "sim" / "games" / "pig.py", "own.py")
    workers, submit = start_workers(2), Cluster.submit
    question = {"vary": {"goal": [50, 100]}, "policies": ["hold", "random"], "games": "300k"}
    on_threads = sim.sweep("own.py", **question).variants

    def sweep_with(mishap):
        flying = []

        def submit_after_mishap(self, task):
            flying.append(len(self._flying - {self._watching}))
            if len(flying) == 1:
                wait_until(lambda: self._crew.threads == 2)
            if len(flying) == 3:
                mishap(self._crew)
            return submit(self, task)

        monkeypatch.setattr(Cluster, "submit", submit_after_mishap)
        assert sim.sweep("own.py", cluster=scheduler, **question).variants == on_threads
        assert max(flying) <= 4
        return capsys.readouterr().err

    with monkeypatch.context() as patch:
        patch.setattr("sim._engine.execute.crew._SILENT_SECONDS", 2)
        assert "is silent" in sweep_with(lambda crew: psutil.Process(workers[0].pid).suspend())
    psutil.Process(workers[0].pid).resume()

    def join(crew):
        start_workers(1, PYTHONPATH=another_version)
        wait_until(lambda: any(worker.problem for worker in crew._workers.values()))

    assert "has balance-sim 0.0.1" in sweep_with(join)
    sweep_with(lambda crew: workers[0].kill())
    workers[1].kill()
    with pytest.raises(sim.InputError, match=r"has balance-sim 0\.0\.1 .* but this is balance-sim"):
        sim.run("own.py", games=10, cluster=scheduler)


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


def test_a_scheduler_with_another_dask_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr("distributed.__version__", "2020.12.0")
    with pytest.raises(sim.InputError, match=r"the scheduler has Dask 20.*, but this is Dask 2020\.12\.0"):
        sim.run("pig", games=10, cluster=scheduler)


IMPORTED = """\
import collections, enum, threading, typing
import numba
from sim.kit import *

LOCK = threading.Lock()  # no pickle can hold it

class Suit(enum.IntEnum):
    RED, BLACK, DARK = 1, 2, 2
    def is_locked(self): return LOCK.locked()

class Card(typing.NamedTuple):
    cost: int
    suit: Suit = Suit.RED

class Pair(collections.namedtuple("Pair", "a b")): pass
class Oops(ValueError): pass
Mood = enum.Enum("Mood", "CALM WILD")
CARD, PAIR, PRICES = Card(1), Pair(1, 2), {Suit.RED: 3, Suit.BLACK: 5}

@numba.vectorize
def doubled(n):
    return n * Suit.BLACK.value

def points(n):
    if n > 6: raise Oops("too many")
    return Card(n, Suit.RED).cost + CARD.suit + PAIR.b + PRICES[Suit.DARK] + (Mood.CALM == Mood.WILD)

def play(g):
    g.count.points += doubled(points(roll(g))) + EXTRA
    finish(g)

game = Game("imported", rules={"players": Rule(2, range=(2, 2))}, counters={"points": ""}, round=play)
"""


def imported_program(folder, monkeypatch, extra):
    (folder / "imported.py").write_text(IMPORTED.replace("EXTRA", extra))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "imported", None)  # so that it is forgotten afterwards
    del sys.modules["imported"]
    return Build(importlib.import_module("imported").game).program


def test_an_imported_games_classes_load_where_its_file_is_missing(folder, monkeypatch):
    program = imported_program(folder, monkeypatch, "0")
    parcel = packed(program)
    sys.modules["imported"] = None
    sent, got = ({each.title: each for each in one.functions} for one in (program, pickle.loads(parcel)))
    assert fingerprint(got["points"]) == fingerprint(sent["points"]) is not None
    assert issubclass(got["points"].scope["Suit"], int)
    assert got["play"].scope["doubled"]._dispatcher.py_func(4) == 8


def test_a_global_that_cannot_travel_is_refused(folder, monkeypatch):
    with pytest.raises(sim.InputError, match=r"cannot be sent to the workers .*lock"):
        packed(imported_program(folder, monkeypatch, "(LOCK is None)"))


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
