"""Making Snakemake rerun each job whose receipt no longer holds."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.logging import logger

from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum, fingerprint, read_json, write_json
from genderbridge.study.receipts import Receipt, checksums, read_receipt
from genderbridge.study.recipes import rehearsed_versions, training_code

_CACHE = Path(".snakemake", "genderbridge-checks.json")
_LISTED = 5


def rerun_stale_jobs(results: Path) -> None:
    """Snakemake has no hook for a trigger of one's own, so this wraps the step in which it picks the jobs to run."""
    decide = DAG.update_needrun

    @wraps(decide)
    async def decide_with_receipts(dag: Any, *arguments: Any, **options: Any) -> None:
        if dag.workflow.is_main_process:
            logs = f"{results.as_posix()}/logs/"
            ours = [job for job in dag.jobs if not dag.finished(job) and "job" in dict(job.rule.params.items())]
            ours = [job for job in ours if job.log and job.log[0].startswith(logs)]
            # Once a download is there, it is the user's file like any other input.
            stale = _stale_jobs([job for job in ours if not job.log[0].startswith(f"{logs}download/")])
            dag.forcefiles.update(path for job in stale for path in job.output)
            told = [f"{job.log[0].removeprefix(logs).removesuffix('.log')} ({why})" for job, why in stale.items()]
            if told:
                logger.info(f"Out of date: {', '.join(told[:_LISTED])}{', ...' if len(told) > _LISTED else ''}")
        await decide(dag, *arguments, **options)

    DAG.update_needrun = decide_with_receipts


def _stale_jobs(jobs: list[Any]) -> dict[Any, str]:
    receipts = {job: read_receipt(job.log[0]) for job in jobs}
    cache = _CheckCache()
    # An intermediate file that was deleted counts as what its job last wrote.
    written = {path: content for receipt in receipts.values() if receipt for path, content in receipt.outputs.items()}
    present = written | checksums({str(path) for job in jobs for path in (*job.input, *job.output)}, cache.checksum)
    edited = {
        job: receipt
        for job, receipt in receipts.items()
        if receipt and receipt.training_code not in ("", training_code())
    }
    versions = cache.versions(recipe for receipt in edited.values() for recipe in receipt.versions)
    cache.save()

    reasons = {job: _reason(job, receipt, present) for job, receipt in receipts.items()}
    for job, receipt in edited.items():
        if not receipt.versions.items() <= versions.items():
            reasons[job] = "its training code computes something else"
    return {job: reason for job, reason in reasons.items() if reason}


def _reason(job: Any, receipt: Receipt | None, present: Mapping[str, str]) -> str:
    if not receipt:
        return "no receipt" if any(Path(path).exists() for path in job.output) else ""
    if receipt.job != fingerprint(json.loads(job.params.job)):
        return "other settings or code"
    read = {str(path): present.get(path) for path in job.input}
    if differing := read.items() ^ receipt.inputs.items():
        return f"{min(path for path, _ in differing)} changed"
    if changed := [path for path in job.output if Path(path).is_file() and receipt.outputs.get(path) != present[path]]:
        return f"{changed[0]} is not what it wrote"
    return ""


class _CheckCache:
    """Spares reading a file or rehearsing a recipe twice. Losing it costs only time."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        with suppress(OSError, UserError):
            self._known = read_json(_CACHE)

    def checksum(self, path: Path) -> str:
        # Unlike a file's date, the time of its last change cannot be set.
        status = path.stat()
        identity = [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if self._known.get(str(path), [None])[0] != identity:
            self._known[str(path)] = [identity, checksum(path)]
        return str(self._known[str(path)][1])

    def versions(self, recipes: Iterable[str]) -> dict[str, str]:
        if not (wanted := set(recipes)):
            return {}
        known = self._known.setdefault(f"recipes {training_code()} {version('torch')}", {})
        if missing := sorted(wanted - known.keys()):
            known |= rehearsed_versions(missing)
        return dict(known)

    def save(self) -> None:
        with suppress(OSError, UserError):
            write_json(_CACHE, self._known)
