"""Runs one job for the workflow: `python -m genderbridge.study.jobs JOB LOG THREADS < FILES`."""

import gc
import inspect
import json
import logging
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import validate_call
from tqdm.contrib.logging import logging_redirect_tqdm

from genderbridge.core.errors import INTERRUPTED, UserError, explained
from genderbridge.core.files import fingerprint
from genderbridge.core.locks import hold_gpu, locked
from genderbridge.core.threads import share_cores
from genderbridge.study.receipts import Receipt, checksums, receipt_path, write_receipt
from genderbridge.study.recipes import training_code, version_of

_LOCKS = Path(".snakemake", "genderbridge-locks")
# Slurm sets these for a job that it has given a GPU, and so does a user who chooses among the devices.
_GRANTS = ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "CUDA_VISIBLE_DEVICES")

log = logging.getLogger("genderbridge")


def main(job_json: str, log_path: str, threads: str) -> int:
    """Calls the job's `run` with the settings and files that its parameters name. Returns the exit status."""
    try:
        _start_log(log_path)
        share_cores()
        # A job can outlive a killed Snakemake, and must not run beside its own replacement.
        with logging_redirect_tqdm([log]), locked(_LOCKS / fingerprint(log_path)):
            _run(json.loads(job_json), json.load(sys.stdin), log_path, int(threads))
    except (UserError, OSError) as error:
        log.error(f"Error: {explained(error)}")
        return 1
    except KeyboardInterrupt:
        log.error(f"Error: {INTERRUPTED}")
        return 128 + signal.SIGINT
    except Exception:
        log.exception("this is a fault in genderbridge")
        return 1
    return 0


def _start_log(path: str) -> None:
    label = Path(path).with_suffix("").as_posix().rpartition("/logs/")[2].replace("%", "%%")
    log.setLevel(logging.INFO)
    logging.raiseExceptions = False  # on a full disk, the log's own failure would bury the message
    for handler in (logging.StreamHandler(), logging.FileHandler(path, encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
        log.addHandler(handler)


def _run(job: dict[str, Any], files: dict[str, Any], log_path: str, threads: int) -> None:
    receipt_path(log_path).unlink(missing_ok=True)
    inputs = checksums(files["inputs"])
    gc.set_threshold(200_000)  # by default, the collector walks the large libraries many times as they load
    run = import_module(f"genderbridge.study.jobs.{job['module']}").run
    gc.freeze()  # else each collection, and the exit, walks all that torch has imported
    if "torch" in sys.modules or job["settings"].get("gpu"):
        _prepare_torch(job["settings"].get("gpu"))
    versions = _versions(job["settings"].get("recipes", []))
    offered = job["settings"] | files["named"] | {"versions": versions, "threads": threads}
    validate_call(run)(**{name: offered[name] for name in inspect.signature(run).parameters if name in offered})
    code = training_code() if versions else ""
    write_receipt(log_path, Receipt(fingerprint(job), inputs, checksums(files["outputs"]), code, versions))


def _versions(recipes: list[str]) -> dict[str, str]:
    if not recipes:
        return {}
    from genderbridge.nmt.training.rehearsal import rehearse  # only the jobs that train may import torch

    return {recipe: version_of(recipe, rehearse(recipe)) for recipe in recipes}


def _prepare_torch(gpu: str | None) -> None:
    """`gpu` is `shared` or `own` for a job that runs a network."""
    import torch

    from genderbridge.core.device import DEVICE_VARIABLE, pick_device, tune_process, wanted_device

    tune_process()
    if not gpu or wanted_device() == "cpu":
        return
    if _was_given_a_gpu():
        os.environ[DEVICE_VARIABLE] = "cuda"
    if torch.cuda.is_available():  # Snakemake counts GPUs but assigns none, so parallel jobs would all take the first
        torch.cuda.set_device(hold_gpu(_LOCKS, torch.cuda.device_count(), shared=gpu == "shared"))
    pick_device()  # stops now if the GPU that it was given is of no use


def _was_given_a_gpu() -> bool:
    counted = os.getenv("SLURM_GPUS_ON_NODE", "0") != "0"
    return counted or any(os.getenv(name, "") not in ("", "-1", "NoDevFiles") for name in _GRANTS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
