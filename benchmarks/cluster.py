"""What one task costs the scheduler and the client, on loopback: the table of `docs/long-runs.md`."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from unittest import mock

import psutil
from distributed import Client

import sim
from sim._engine.execute import runner
from sim._engine.execute.cluster import Cluster

TASKS = 500


def started(stack: ExitStack, program: str, *arguments: str) -> psutil.Process:
    line = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, "--host", "127.0.0.1"]
    line += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    process = psutil.Popen(line, stderr=subprocess.DEVNULL)
    stack.callback(process.kill)
    return process


def cost(address: str, scheduler: psutil.Process, variants: int, tasks: int) -> list[float]:
    """The processor seconds of the scheduler and of this client, for a sweep cut into tasks of one game."""
    processes = scheduler, psutil.Process()
    before = [sum(process.cpu_times()[:2]) for process in processes]
    with mock.patch.object(Cluster, "task_seconds", 0), mock.patch.object(runner, "_FIRST_TASK_GAMES", 1):
        sim.sweep("vendetta", {"max_rounds": range(1000, 1000 + variants)}, games=tasks, cluster=address)
    return [sum(process.cpu_times()[:2]) - earlier for process, earlier in zip(processes, before, strict=True)]


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        scheduler = started(stack, "scheduler", "--port", str(port))
        started(stack, "worker", address, "--nthreads", "2", "--no-nanny")
        with Client(address, timeout=60) as client:
            client.wait_for_workers(1)
        cost(address, scheduler, 1, 10)
        print("\n| variants in a task | scheduler | client | threads fed | client's memory |\n|---|---|---|---|---|")
        for variants in (1, runner.GROUP_SIZE):
            few = cost(address, scheduler, variants, TASKS)
            memory = psutil.Process().memory_info().rss / 2**20
            many = cost(address, scheduler, variants, 5 * TASKS)
            later = psutil.Process().memory_info().rss / 2**20
            each = [(long - short) / (4 * TASKS) for short, long in zip(few, many, strict=True)]
            print(
                f"| {variants} | {1000 * each[0]:.1f} ms | {1000 * each[1]:.1f} ms"
                f" | {Cluster.task_seconds / max(each):.0f} | {memory:.0f} MB, then {later:.0f} MB |"
            )
