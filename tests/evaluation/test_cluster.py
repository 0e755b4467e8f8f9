import json
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest

import ontoloki


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler on loopback, the processes of its two workers, and a way to
    start one more."""
    card = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--scheduler-file", card, "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as running:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *shared]
            process = running.enter_context(subprocess.Popen(command, cwd=tmp_path))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        start_worker = partial(start, "worker", "--nthreads", "1", "--no-nanny")
        workers = [start_worker() for _ in range(2)]
        from distributed import Client

        for _ in range(600):
            if card.exists() and card.read_text().endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers, start_worker


def test_a_cluster_gives_the_same_bytes_even_if_every_copy_of_the_data_is_lost(cluster):
    address, workers, start_worker = cluster
    kb = ontoloki.synth(instances=8000, classes=200, scrambled=0.05).knowledge_base()
    seen = []

    def replace_the_workers(done, total):
        if not seen:
            for worker in workers:
                worker.kill()
            start_worker()
        seen.append(done / total)

    remote = ontoloki.evaluate(kb, scheduler=address, progress=replace_the_workers)

    assert seen[0] < 0.5
    assert remote.to_json() == ontoloki.evaluate(kb).to_json()


def test_a_malformed_address_is_refused(run, phosphatases, tmp_path):
    refused = run("evaluate", phosphatases, "--out", tmp_path, "--scheduler", "x://127.0.0.1:1")
    assert refused.exit_code == 2
    assert "Dask cluster" in refused.output
