import os
import sys
import time
from pathlib import Path

from genderbridge.core.errors import UserError, explained
from genderbridge.core.locks import hold_study
from genderbridge.study.freshness import rerun_stale_jobs
from genderbridge.study.inputs import Inputs
from genderbridge.study.preemption import retry_preempted_jobs
from genderbridge.study.resolve import layered_config, load_study
from genderbridge.study.size import described_size
from genderbridge.study.status import note_start

STARTED = time.time()

try:
    if not workflow.modifier.skip_configfile:  # else a Snakefile that uses this one as a module gave the config
        given = workflow.config_settings
        config = layered_config(Path("config.yaml"), given.configfiles, given.config or {})
    STUDY = load_study(config)
    INPUTS = Inputs(STUDY)
    INPUTS.require()
except (UserError, OSError) as error:
    sys.exit(f"Error: {explained(error)}")

rerun_stale_jobs(STUDY.results)
retry_preempted_jobs()
if workflow.is_main_process and STUDY.trains:
    print(described_size(STUDY), file=sys.stderr)
if "gpu" in workflow.resource_settings.resources and workflow.resource_settings.resources["gpu"].value:
    os.environ.setdefault("GENDERBRIDGE_DEVICE", "cuda")


def hold_results():
    try:
        hold_study(STUDY.results)
        note_start(STUDY)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {explained(error)}")


def print_summary():
    summary = STUDY.results / ("reader.txt" if STUDY.reader_training else "summary.txt")
    if summary.exists():
        print(summary.read_text("utf-8"), file=sys.stderr)


def print_causes():
    """Snakemake's own account of a failed job is long, and comes after the job's."""
    logs = [path for path in (STUDY.results / "logs").rglob("*.log") if path.stat().st_mtime >= STARTED]
    lines = (line for path in logs for line in path.read_text("utf-8", "replace").splitlines())
    print(*(line for line in lines if "] Error: " in line), sep="\n", file=sys.stderr)
