"""What every benchmark needs: the data folder, CPU time, and one way to print a comparison."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

_Result = TypeVar("_Result")
# A child's peak memory counts that of its parent, so a small process stands between.
_METER = """
import resource, subprocess, sys
if status := subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL):
    sys.exit(status)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def data_folder() -> Path:
    if not os.environ.get("ONTOLOKI_DATA"):
        sys.exit("Set ONTOLOKI_DATA to the folder of benchmark data.")
    return Path(os.environ["ONTOLOKI_DATA"])


def timed(job: Callable[[], _Result]) -> tuple[_Result, float]:
    """What the job returns, and the CPU seconds that this process spent on it."""
    start = time.process_time()
    result = job()
    return result, time.process_time() - start


def run_process(*words: object) -> Cost:
    """Run a program to its end, quietly, and return what it cost."""
    start = time.perf_counter()
    cpu, kilobytes = subprocess.check_output(
        [sys.executable, "-S", "-c", _METER, *map(str, words)]
    ).split()
    return Cost(float(cpu), time.perf_counter() - start, int(kilobytes) / 1024)


def run_ontoloki(*words: object) -> Cost:
    return run_process(sys.executable, "-m", "ontoloki", *words)


def print_ratio(job: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{job}: {ours:.3g} CPU s, {peer} {theirs:.3g} CPU s, {theirs / ours:.1f} times as fast")
