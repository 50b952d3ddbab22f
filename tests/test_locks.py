import errno
import json
import subprocess
import sys
from itertools import pairwise

import pytest

from genderbridge.core.errors import UserError
from genderbridge.core.locks import hold_gpu, hold_study

# The job runner on a made-up machine with two GPUs. The job notes when it has which one.
JOB = """
import io, json, sys, time, types
from genderbridge.study.jobs.__main__ import main

def run():
    started = time.time()
    time.sleep(1)
    print(json.dumps([*devices, started, time.time()]))

devices = []
cuda = types.SimpleNamespace(is_available=lambda: True, device_count=lambda: 2, set_device=devices.append)
sys.modules["torch"] = types.SimpleNamespace(cuda=cuda)
sys.modules["genderbridge.core.device"] = types.SimpleNamespace(
    DEVICE_VARIABLE="DEVICE", tune_process=str, pick_device=str, wanted_device=str
)
sys.modules["genderbridge.study.jobs.note"] = types.SimpleNamespace(run=run)
sys.stdin = io.StringIO(json.dumps({"named": {}, "inputs": [], "outputs": []}))
sys.exit(main(json.dumps({"module": "note", "settings": {"gpu": "own"}}), sys.argv[1], "1"))
"""

HOLDER = """
import sys
from pathlib import Path
from genderbridge.core.locks import hold_gpu, hold_study
hold_study(Path(sys.argv[1]))
print(hold_gpu(Path(sys.argv[1]), 2), flush=True)
sys.stdin.read()
"""


def test_a_study_and_a_gpu_have_one_holder_until_it_is_killed(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "0\n"
        assert hold_gpu(tmp_path, 2) == 1
        with pytest.raises(UserError, match="another run"):
            hold_study(tmp_path)
        holder.kill()
    hold_study(tmp_path)
    assert hold_gpu(tmp_path, 2) == 0


def test_small_jobs_spread_over_the_gpus_and_keep_a_large_one_off_theirs(tmp_path):
    assert [hold_gpu(tmp_path, 2, shared=True) for _ in range(8)] == [0, 1] * 4
    assert hold_gpu(tmp_path, 3, shared=True) == 2
    assert hold_gpu(tmp_path, 4) == 3
    assert hold_gpu(tmp_path, 4, shared=True) == 2


def test_parallel_jobs_get_different_gpus_and_wait_for_a_free_one(tmp_path):
    jobs = [
        subprocess.Popen([sys.executable, "-c", JOB, f"{number}.log"], cwd=tmp_path, stdout=subprocess.PIPE)
        for number in range(4)
    ]
    uses = sorted(json.loads(job.communicate()[0]) for job in jobs)
    assert {device for device, _, _ in uses} == {0, 1}
    assert all(earlier[2] <= later[1] for earlier, later in pairwise(uses) if earlier[0] == later[0])


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_locks_is_named(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "not here")

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(UserError, match="has no locks"):
        hold_study(tmp_path)
