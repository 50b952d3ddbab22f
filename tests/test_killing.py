"""A study that is killed again and again, beside one that is not."""

import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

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


def kill_midway(folder, kills_left, delay):
    """Lets so few jobs end that some are left for each later kill, on a machine of any speed."""
    workflow, printed = start(folder), (folder / "printed.txt").read_text
    wait_for(lambda: "Execute " in printed(), workflow)
    jobs_left = int(re.search(r"(?m)^total +(\d+)", printed())[1])
    spared = int(jobs_left > kills_left + 3)
    wait_for(lambda: printed().count("Finished jobid") >= spared, workflow)
    moment = time.monotonic() + delay
    wait_for(lambda: time.monotonic() > moment or printed().count("Finished jobid") > spared, workflow)
    os.killpg(workflow.pid, signal.SIGKILL)
    assert workflow.wait() == -signal.SIGKILL


def test_twenty_kills_change_no_score(tmp_path):
    unbroken, broken, random = tmp_path / "unbroken", tmp_path / 'l\'été "broken" & co', Random(0)
    for folder in (unbroken, broken):
        folder.mkdir()
        (folder / "config.yaml").write_text(yaml.safe_dump(SMALL_STUDY | {"models": ["B", "B+ADV"]}))

    with ThreadPoolExecutor() as pool:
        reference = pool.submit(finish, unbroken)
        for kills_left in range(KILLS, 0, -1):
            kill_midway(broken, kills_left, random.uniform(0, random.choice([0.3, 2])))
        finish(broken)
        reference.result()

    for name in ("scores.csv", "probes.csv", "history.csv", "models/en/B+ADV/1/weights.safetensors"):
        assert (broken / "results/demo" / name).read_bytes() == (unbroken / "results/demo" / name).read_bytes()
