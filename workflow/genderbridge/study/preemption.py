"""Carrying on after Slurm has pre-empted a job."""

from functools import wraps
from typing import Any

import snakemake_executor_plugin_slurm as plugin


def retry_preempted_jobs() -> None:
    """The plugin waits for Slurm to requeue a pre-empted job, which under `PreemptMode=CANCEL` never happens.

    A job that is requeued has another state by the next check. One that has not is reported as cancelled.
    """
    query, seen = plugin.query_job_status, set[str]()

    @wraps(query)
    async def query_with_preemptions(*arguments: Any, **options: Any) -> Any:
        states, seconds = await query(*arguments, **options)
        if states is not None:
            preempted = {job for job, state in states.items() if state == "PREEMPTED"}
            states |= dict.fromkeys(preempted & seen, "CANCELLED")
            seen.clear()
            seen.update(preempted)
        return states, seconds

    plugin.query_job_status = query_with_preemptions
