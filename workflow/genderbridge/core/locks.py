"""Locks that the system frees when their holder dies, so that a killed run needs no unlocking."""

import os
import socket
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from genderbridge.core.errors import UserError
from genderbridge.core.files import fingerprint

_held: list[BaseFileLock] = []  # until the process ends


def _try_to_hold(path: Path) -> bool:
    lock = FileLock(path, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        return False
    _held.append(lock)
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
