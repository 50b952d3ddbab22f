"""Runs one job for the workflow: `python -m genderbridge.study.jobs FILES JOB LOG THREADS`."""

import gc
import inspect
import json
import logging
import sys
from importlib import import_module
from pathlib import Path

from filelock import FileLock
from pydantic import validate_call
from tqdm.contrib.logging import logging_redirect_tqdm

from genderbridge.core.errors import UserError
from genderbridge.core.files import fingerprint
from genderbridge.core.locks import hold_gpu

_LOCKS = Path(".snakemake", "genderbridge-locks")


def main(files_json: str, job_json: str, log_path: str, threads: str) -> int:
    job, log = json.loads(job_json), logging.getLogger("genderbridge")
    label = Path(log_path).with_suffix("").as_posix().rpartition("/logs/")[2].replace("%", "%%")
    log.setLevel(logging.INFO)
    logging.raiseExceptions = False  # on a full disk, the log's own failure would bury the message
    for handler in (logging.StreamHandler(), logging.FileHandler(log_path, encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
        log.addHandler(handler)
    gc.set_threshold(200_000)  # by default, the collector walks the large libraries many times as they load
    run = import_module(f"genderbridge.study.jobs.{job['module']}").run
    gc.freeze()  # else each collection, and the exit, walks all that torch has imported
    offered = job["settings"] | json.loads(files_json) | {"code": job["code"], "threads": threads}
    arguments = {name: offered[name] for name in inspect.signature(run).parameters if name in offered}
    try:
        # A job can outlive a killed Snakemake, and must not run beside its own replacement.
        with logging_redirect_tqdm([log]), FileLock(_LOCKS / fingerprint(log_path)):
            _use_own_gpu()
            validate_call(run)(**arguments)
    except (UserError, OSError) as error:
        log.error(f"Error: {error}")
        return 1
    except Exception:
        log.exception("this is a fault in genderbridge")
        return 1
    return 0


def _use_own_gpu() -> None:
    """Snakemake counts GPUs but assigns none, so parallel jobs would all take the first."""
    if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
        torch.cuda.set_device(hold_gpu(_LOCKS, torch.cuda.device_count()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
