"""A study that is killed again and again, beside one that is not."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
import yaml

from support import SMALL_STUDY, wait_for, workflow_command

KILLS = 20


def start(folder):
    """One core and one thread, in a process group that a single signal ends."""
    with (folder / "printed.txt").open("w") as printed:
        command = workflow_command("--cores", "1")
        return subprocess.Popen(command, cwd=folder, stdout=printed, stderr=printed, start_new_session=True)


def finish(folder):
    assert start(folder).wait() == 0, (folder / "printed.txt").read_text()[-3000:]


def test_twenty_kills_change_no_score(tmp_path):
    unbroken, broken, random = tmp_path / "unbroken", tmp_path / 'l\'été "broken" & co', Random(0)
    for folder in (unbroken, broken):
        folder.mkdir()
        (folder / "config.yaml").write_text(yaml.safe_dump(SMALL_STUDY | {"models": ["B", "B+AUX", "B+ADV"]}))

    def finished_jobs():
        return (broken / "printed.txt").read_text().count("Finished jobid")

    with ThreadPoolExecutor() as pool:
        reference = pool.submit(finish, unbroken)
        for kill in range(KILLS):
            workflow = start(broken)
            # Most runs first finish a job, so that the kills spread over the stages on a machine of any speed.
            wait_for(lambda kill=kill: finished_jobs() >= (kill % 4 > 0), workflow)
            time.sleep(random.uniform(0, 0.3 if kill < KILLS // 2 else 3))
            if workflow.poll() is not None:
                assert workflow.returncode == 0, (broken / "printed.txt").read_text()[-3000:]
                pytest.fail(f"the study ended after only {kill} kills")
            os.killpg(workflow.pid, signal.SIGKILL)
            workflow.wait()
        finish(broken)
        reference.result()

    for name in ("scores.csv", "probes.csv", "history.csv", "models/en/B+ADV/1/weights.safetensors"):
        assert (broken / "results/demo" / name).read_bytes() == (unbroken / "results/demo" / name).read_bytes()
