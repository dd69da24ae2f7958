"""A real scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
from itertools import takewhile

import pytest
from distributed import Client
from helpers import COMMAND, stored_files, textcat

RUN = [
    "run",
    "demo",
    "--no-figures",
    "--set",
    "protocol.folds=12",
    "--set",
    "learners.svm.C=[1, 2]",
]


@pytest.fixture
def cluster(tmp_path):
    def start(module, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1"]
        loopback = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(
            subprocess.Popen(
                [*command, *loopback, *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
        )

    processes, contact = [], tmp_path / "scheduler.json"
    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", str(contact))
        for _ in range(2):
            start("dask_worker", "--scheduler-file", str(contact), "--no-nanny", "--nthreads", "1")
        with Client(scheduler_file=str(contact), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(contact.read_bytes())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_killed_mid_run_changes_nothing(cluster, tmp_path):
    address, workers = cluster
    textcat(*RUN, "--out", tmp_path / "local", "--jobs", "1")
    command = [*COMMAND, *RUN, "--out", str(tmp_path / "remote"), "--scheduler", address]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        rest = "".join(takewhile(lambda line: not line.startswith("[9/"), run.stderr))
        workers[0].kill()
        rest += run.stderr.read()
    assert run.returncode == 0, rest
    assert "[120/120]" in rest
    assert stored_files(tmp_path / "remote") == stored_files(tmp_path / "local")


def test_an_unreachable_scheduler_is_named(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Reserved, but not listening.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        done = textcat("run", "demo", "--scheduler", address, status=2, cwd=tmp_path)
    assert f"cannot reach a Dask scheduler at {address}" in done.stderr
    assert not list(tmp_path.iterdir())
