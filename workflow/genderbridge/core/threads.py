"""Getting along with other programs on the same cores."""

import os

_SPINS = 600


def share_cores() -> None:
    """For our own processes, before torch is imported.

    By default an idle OpenMP thread spins for milliseconds, on the core that the thread it waits for needs. A short
    spin still bridges the gaps between one step's operations.
    """
    if not {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT", "KMP_BLOCKTIME"} & os.environ.keys():
        os.environ.update(GOMP_SPINCOUNT=str(_SPINS), KMP_BLOCKTIME="0")
