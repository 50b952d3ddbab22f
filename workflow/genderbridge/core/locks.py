"""Locks that the system frees when their holder dies, so that a killed run needs no unlocking."""

import errno
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from genderbridge.core.errors import UserError
from genderbridge.core.files import fingerprint

_held: list[BaseFileLock] = []  # until the process ends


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


def _try_to_hold(path: Path) -> bool:
    try:
        _held.append(_acquired(path, blocking=False))
    except Timeout:
        return False
    return True


def hold_study(folder: Path) -> None:
    if not _try_to_hold(folder / "work" / "locks" / "study"):
        raise UserError(f"another run is writing to {folder}")


def hold_gpu(folder: Path, devices: int) -> int:
    """The index of a GPU that no other job here holds, waiting until there is one."""
    # An index means the same device only to jobs on one host that were shown the same devices.
    view = fingerprint([socket.gethostname(), os.getenv("CUDA_VISIBLE_DEVICES"), os.getenv("SLURM_JOB_ID")])
    while True:
        for index in range(devices):
            if _try_to_hold(folder / f"gpu-{view}-{index}"):
                return index
        time.sleep(0.5)
