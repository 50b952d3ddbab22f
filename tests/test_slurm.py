"""The Slurm profile on a real one-node cluster: `make test-slurm` starts one and runs this."""

import subprocess
import sys

import pytest
import yaml

from support import SMALL_STUDY, read_csv, run_workflow, wait_for

pytestmark = pytest.mark.slurm

EPOCHS = 30
SITE = {
    "default-resources": {"slurm_partition": "site"},
    "slurm-no-account": True,
    "slurm-status-command": "squeue",
    "slurm-init-seconds-before-status-checks": 6,  # a check that finds nothing done adds 10 s to the next
    "seconds-between-status-checks": 1,
}


def jobs():
    listing = subprocess.check_output(["scontrol", "--oneliner", "show", "job"], text=True)
    return [dict(field.split("=", 1) for field in line.split() if "=" in field) for line in listing.splitlines()]


def test_a_study_runs_through_slurm_and_a_cancelled_training_resumes(tmp_path):
    (tmp_path / "site.yaml").write_text(yaml.safe_dump(SITE))
    # Enough updates to outlast the first save, which comes after ten seconds, on a fast machine too.
    schedule = {"epochs": EPOCHS, "patience": EPOCHS, "checkpoints_per_epoch": 1, "update_tokens": 400}
    training = SMALL_STUDY["training"] | schedule
    (tmp_path / "config.yaml").write_text(
        yaml.safe_dump(SMALL_STUDY | {"training": training, "models": ["B"], "systems": ["cmd:cat"]})
    )
    command = [sys.executable, "-m", "genderbridge", "run", "--profile", "site.yaml", "--workflow-profile", "slurm"]
    results = tmp_path / "results" / "demo"

    # A job on the cluster starts Snakemake twice, which takes longer than these do.
    run_workflow(tmp_path, "--until", "filter_pair", "general_set")

    def trainings():
        return [job for job in jobs() if "rule_train" in job.get("Comment", "")]

    with subprocess.Popen([*command, "--set-threads", "train=1", "encode=2"], cwd=tmp_path) as workflow:
        try:
            wait_for(lambda: any(results.glob("trainings/models/en/B/1/*/state.safetensors")), workflow)
            subprocess.run(["scancel", trainings()[0]["JobId"]], check=True)
            assert workflow.wait(600) == 0
        finally:
            workflow.kill()

    assert [job["JobState"] for job in trainings()] == ["CANCELLED", "COMPLETED"]
    assert "resuming after step" in (results / "logs/train/en/B/1.log").read_text()
    assert list(read_csv(results / "history.csv").epoch) == list(range(1, EPOCHS + 1))
    assert len(read_csv(results / "scores.csv")) and (results / "report.html").exists()
    retry = trainings()[1]
    assert (retry["Partition"], retry["TimeLimit"], retry["MinMemoryNode"]) == ("site", "12:00:00", "16000M")
    assert "gpu:1" in retry["TresPerJob"]
    assert all("TresPerJob" not in job for job in jobs() if "rule_split" in job["Comment"])
    (outside,) = (job for job in jobs() if "rule_translate" in job["Comment"])
    assert outside["JobState"] == "COMPLETED" and "TresPerJob" not in outside
