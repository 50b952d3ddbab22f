"""Searching several batches at once. A step's operations are too small to be worth splitting among cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

_MOST_WORKERS = 4  # they take turns at Python's lock between operations

Task = TypeVar("Task")
Result = TypeVar("Result")


def worker_count(device: torch.device, most: int) -> int:
    """As many as divide torch's threads evenly."""
    threads = torch.get_num_threads() if device.type == "cpu" else 1
    return max(count for count in range(1, max(1, min(most, _MOST_WORKERS)) + 1) if threads % count == 0)


def mapped(work: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Iterator[Result]:
    """`map`, with torch's threads shared out among the workers."""
    if workers == 1:
        yield from map(work, tasks)
        return
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)  # a worker's call also set the default for threads to come
