"""What a user learns of a study before and while it runs, and what becomes of its jobs on a cluster."""

import asyncio
import os
import re
import struct
import subprocess
import sys

import pytest
import snakemake_executor_plugin_slurm as slurm_plugin
import torch
from tensorboardX.proto.event_pb2 import Event

from genderbridge.core.locks import locked
from genderbridge.core.settings import Corpus
from genderbridge.corpora.sizes import approximate_amount
from genderbridge.study.preemption import retry_preempted_jobs
from support import SMALL_STUDY, cli, read_csv, run_workflow, trainer, workflow_command, write, write_opus

TWO_MODELS = SMALL_STUDY | {"models": ["B", "B+AUX"]}
FIRST = "results/demo/models/en/B/1/weights.safetensors"
ANY_THREADS = ("--max-threads", "8")


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    """A study whose first model alone is trained, and what that printed."""
    folder = tmp_path_factory.mktemp("begun")
    return folder, run_workflow(folder, FIRST, *ANY_THREADS, config=TWO_MODELS)


def test_the_announced_updates_are_near_those_that_are_taken(begun):
    folder, printed = begun
    announced = int(re.search(r"Size: 2 trainings, up to about (\d+) updates .* MB on disk", printed)[1])
    taken = read_csv(folder / "results/demo/work/training/en/B/1/history.csv").step.max()
    assert 0.5 < announced / (2 * taken) < 2


def test_a_single_training_gets_every_core_and_a_grid_divides_them(begun, tmp_path):
    assert re.search(r"rule train:(?:\n .*)*?\n +threads: 2", begun[1])
    planned = run_workflow(tmp_path, "--dry-run", "--cores", "8", *ANY_THREADS, config=SMALL_STUDY | {"seeds": [1, 2]})
    assert re.findall(r"rule train:(?:\n .*)*?\n +threads: (\d)", planned) == ["2"] * 12


def test_status_shows_every_training_with_its_state_and_time_left(begun, monkeypatch):
    monkeypatch.chdir(begun[0])
    shown = cli("status").stdout
    assert re.search(r"models/en/B/1 +finished +(\d+)/\1 .* fp32 on cpu", shown)
    assert re.search(r"models/en/B\+AUX/1 +waiting +0/\d+ +\d+ s", shown) and "1 finished, 1 waiting; at most" in shown
    with locked(begun[0] / "results/demo/trainings/models/en/B+AUX/1/lock"):
        assert re.search(r"B\+AUX/1 +running", cli("status", "results/demo").stdout)
    assert "no study has been started" in cli("status", "results/demo/logs").stderr


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
@pytest.mark.parametrize(("variables", "options"), [({"SLURM_JOB_GPUS": "0"}, []), ({}, ["--resources", "gpu=1"])])
def test_a_job_that_was_given_a_gpu_and_cannot_use_it_says_why(begun, variables, options):
    command = workflow_command(FIRST.replace("/B/", "/B+AUX/"), *options)
    done = subprocess.run(command, cwd=begun[0], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode and re.search("none can be used: (torch .* CPU alone|.*driver)", done.stderr)


def test_a_large_corpus_is_sized_from_its_first_lines(tmp_path):
    pairs = [(f"one two {number % 10}", f"un deux trois {number % 10}") for number in range(60_000)]
    write_opus(tmp_path, "en", "fr", pairs)
    for language, side in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        write(tmp_path / f"en-fr.{language}", *side)
    for kind in ("opus", "plain"):
        amount = approximate_amount(Corpus(format=kind, path=str(tmp_path)), "en", "fr")
        assert amount == pytest.approx((60_000, 7 * 60_000), rel=0.01)


def test_the_curves_hold_the_history_once_however_often_the_run_is_opened(tmp_path):
    for _ in range(2):
        (run := trainer(tmp_path, checkpoints_per_epoch=2)).run()
    (path,) = run.checkpoints.folder.glob("events.out.tfevents.*")
    content, points = path.read_bytes(), {}
    while content:  # a record is its length, a checksum, the event and another checksum
        end = 12 + struct.unpack("Q", content[:8])[0]
        event, content = Event.FromString(content[12:end]), content[end + 4 :]
        for value in event.summary.value:
            points.setdefault(value.tag, []).append((event.step, pytest.approx(value.simple_value)))
    assert points["loss/valid"] == [(row["step"], row["valid_loss"]) for row in run.progress.history]


def test_a_preempted_job_fails_unless_slurm_requeues_it(monkeypatch):
    monkeypatch.setattr(slurm_plugin, "query_job_status", slurm_plugin.query_job_status)  # undoes the wrapping later
    retry_preempted_jobs()

    def check(listing):
        return asyncio.run(slurm_plugin.query_job_status(f"printf '{listing}'", None))[0]

    assert check(r"1|PREEMPTED\n2|PREEMPTED\n") == {"1": "PREEMPTED", "2": "PREEMPTED"}
    assert check(r"1|PREEMPTED\n2|PENDING\n") == {"1": "CANCELLED", "2": "PENDING"}


def test_translate_answers_each_line_before_the_next_comes_and_counts_lines_on():
    command = [sys.executable, "-m", "genderbridge", "translate", "cmd:sed s/x//", "--from", "en", "--to", "it"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        for line in (b"one\n", b"two\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == line
        printed, errors = process.communicate(b"three\nx\n")
    assert printed == b"three\n\n" and b"1 of 4 lines got no translation, from line 4" in errors


def test_translate_prints_all_that_came_before_a_bad_line():
    lines = [f"line {number}" for number in range(2500)]
    result = cli("translate", "cmd:cat", "--from", "en", "--to", "it", stdin="\n".join(lines).encode() + b"\n\xff\n")
    assert result.stdout.splitlines() == lines and "line 2501: not UTF-8" in result.stderr
