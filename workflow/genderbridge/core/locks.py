"""Locks that the system frees when their holder dies, so that a killed run needs no unlocking."""

import errno
import fcntl
import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from genderbridge.core.errors import UserError
from genderbridge.core.files import fingerprint

JOBS_PER_GPU = 4

_held: list[ExitStack] = []  # until the process ends


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for any other holder."""
    lock = _acquired(path, blocking=True)
    try:
        yield
    finally:
        lock.release()


def _acquired(path: Path, blocking: bool) -> BaseFileLock:
    # The library's stand-in for a lock is a plain file, which would outlive a killed holder.
    lock = FileLock(path, blocking=blocking, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise UserError(
                f"the file system of {path.parent} has no locks; work on another, or mount it with `flock`"
            ) from None
        raise
    return lock


def _try_to_hold(*paths: Path) -> bool:
    """All of them, or none."""
    with ExitStack() as taken:
        try:
            for path in paths:
                taken.callback(_acquired(path, blocking=False).release)
        except Timeout:
            return False
        _held.append(taken.pop_all())
    return True


def is_held(path: Path) -> bool:
    """Asks without writing, so that it also works in someone else's folder."""
    try:
        with path.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def hold_study(folder: Path) -> None:
    """Locks a study's folder until this process ends. Refuses if another holds it."""
    if not _try_to_hold(folder / "work" / "locks" / "study"):
        raise UserError(f"another run is writing to {folder}")


def hold_gpu(folder: Path, devices: int, shared: bool = False) -> int:
    """The index of a GPU with room for this job, waiting until there is one. An idle GPU is taken first.

    Each GPU has `JOBS_PER_GPU` places. A job that can be `shared` takes one, and any other takes them all.
    """
    # An index means the same device only to jobs on one host that were shown the same devices.
    view = fingerprint([socket.gethostname(), os.getenv("CUDA_VISIBLE_DEVICES"), os.getenv("SLURM_JOB_ID")])
    choices = [[place] for place in range(JOBS_PER_GPU)] if shared else [list(range(JOBS_PER_GPU))]
    while True:
        for places, index in product(choices, range(devices)):
            if _try_to_hold(*(folder / f"gpu-{view}-{index}-{place}" for place in places)):
                return index
        time.sleep(0.5)
