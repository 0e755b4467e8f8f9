"""Spread the classes over threads, or over the workers of a Dask cluster."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from math import ceil
from typing import TYPE_CHECKING

from ontoloki.base.errors import OntolokiError
from ontoloki.evaluation.records import ClassOutcome
from ontoloki.evaluation.scorer import ClassScorer

if TYPE_CHECKING:
    from distributed import Client

Progress = Callable[[int, int], None]
"""Told how many classes are done, and how many there are."""

_Batch = list[int]

CLASSES_PER_BATCH = 64
ROWS_PER_BATCH = 50_000
CONNECT_SECONDS = 10
RECOVERY_SECONDS = 60
ATTEMPTS = 4


def score_all(
    scorer: ClassScorer,
    targets: list[int],
    jobs: int,
    scheduler: str | None,
    progress: Progress | None,
) -> list[ClassOutcome]:
    """The outcomes in order of class, which is the same wherever they were worked out."""
    batches = _batches(scorer, targets, jobs)
    work = _on_cluster(scorer, batches, scheduler) if scheduler else _here(scorer, batches, jobs)
    outcomes: list[ClassOutcome] = []
    with closing(work):
        for done in work:
            outcomes += done
            if progress:
                progress(len(outcomes), len(targets))
    scorer.release()
    return sorted(outcomes, key=lambda outcome: outcome.target)


def _batches(scorer: ClassScorer, targets: list[int], jobs: int) -> list[_Batch]:
    """Small contexts share a batch, and the classes of a large one are spread over the jobs."""
    by_context = defaultdict(list)
    for target in targets:
        by_context[scorer.context_of(target)].append(target)
    batches: list[_Batch] = []
    rows = 0
    for context, together in by_context.items():
        size, step = scorer.size_of(context), min(CLASSES_PER_BATCH, ceil(len(together) / jobs))
        for start in range(0, len(together), step):
            part = together[start : start + step]
            rows += size * len(part)
            if batches and rows <= ROWS_PER_BATCH and len(batches[-1]) < CLASSES_PER_BATCH:
                batches[-1] += part
            else:
                batches.append(part)
                rows = size * len(part)
    return batches


def _here(scorer: ClassScorer, batches: list[_Batch], jobs: int) -> Generator[list[ClassOutcome]]:
    if jobs == 1 or len(batches) == 1:
        yield from map(scorer.score, batches)
        return
    threads = ThreadPoolExecutor(jobs)
    try:
        yield from threads.map(scorer.score, batches)
    finally:
        threads.shutdown(cancel_futures=True)


def _on_cluster(
    scorer: ClassScorer, batches: list[_Batch], address: str
) -> Generator[list[ClassOutcome]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise OntolokiError("--scheduler needs Dask: install ontoloki's [cluster] extra") from None
    left = dict(enumerate(batches))
    try:
        with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            for retries in reversed(range(ATTEMPTS)):
                try:
                    yield from _attempt(client, scorer, left)
                    return
                except (OSError, CancelledError):
                    # Dask redoes a dead worker's tasks, but cannot remake data that was sent to it.
                    if not retries:
                        raise
                    client.wait_for_workers(1, timeout=RECOVERY_SECONDS)
    except (OSError, ValueError, CancelledError, KilledWorker) as error:
        raise OntolokiError(f"the Dask cluster at {address} failed: {error}") from error


def _attempt(
    client: Client, scorer: ClassScorer, left: dict[int, _Batch]
) -> Generator[list[ClassOutcome]]:
    """Send the scorer to the workers, and strike each batch from `left` once it is done."""
    from distributed import as_completed

    (shared,) = client.scatter([scorer], broadcast=True, hash=False)
    numbers = {
        client.submit(ClassScorer.score, shared, batch, pure=False): number
        for number, batch in left.items()
    }
    for future in as_completed(numbers, loop=client.loop):
        outcomes = future.result()
        del left[numbers.pop(future)]
        yield outcomes
