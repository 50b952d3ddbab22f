"""What an edit reruns. The workflow runs from a copy of the code, as a module of the manual's own Snakefile."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from random import Random

import pytest
import yaml

from genderbridge.nmt.demo.grammar import random_clause, sentence
from support import ROOT, TINY_MODEL, write

RANDOM = Random(0)
CLAUSES = [[random_clause(RANDOM, True, "feminine", "role", True) for _ in range(2)] for _ in range(120)]
CORPUS, TESTED, UNSEEN = CLAUSES[:100], CLAUSES[100:110], CLAUSES[110:]
WEIGHTS = "results/own/models/en/B/1/weights.safetensors"


def write_test_set(folder, name, lines):
    rows = [f"{sentence(c, 'fr')}\t{sentence(c, 'it')}\t1{'FM'[n % 2]}\tuna uno" for n, c in enumerate(lines)]
    write(folder / name / "fr-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", *rows)


def write_study(folder, *test_sets):
    study = {
        "languages": ["en", "fr", "it"],
        "bridges": ["en"],
        "models": ["B"],
        "directions": ["fr-it"],
        "corpus": {"format": "plain", "path": "corpus"},
        "test_sets": [{"name": name, "format": "tsv", "path": name} for name in test_sets],
        "splits": {"validation_pairs": 5},
    }
    (folder / "own.yaml").write_text(yaml.safe_dump(TINY_MODEL | study))


def run(folder, *options):
    """The rules that ran, or would, and all that was printed."""
    environment = os.environ | {"PYTHONPATH": str(folder / "genderbridge" / "workflow")}
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *options]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:]
    return set(re.findall(r"rule bias_(\w+):", done.stdout)) - {"all"}, done.stdout


@contextmanager
def edited(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    yield
    path.write_text(text)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reruns")
    for name in ("workflow", "envs"):
        shutil.copytree(ROOT / name, folder / "genderbridge" / name)
    shutil.copy(ROOT / "Snakefile", folder / "genderbridge")
    example = (ROOT / "docs" / "installing.md").read_text().split("```python")[1].split("```")[0]
    write(folder / "Snakefile", example.replace('"demo"', '"own.yaml"'))
    for language in ("fr", "it"):
        for code in ("en", language):
            write(folder / "corpus" / f"en-{language}.{code}", *(sentence(clauses, code) for clauses in CORPUS))
    write_test_set(folder, "first", TESTED)
    write_study(folder, "first")
    assert {"train", "report"} <= run(folder)[0]
    return folder


AFTER_TRAINING = {"decode", "measure", "score", "probe", "score_probes", "examples", "record", "report"}


@pytest.mark.parametrize(
    ("module", "addition", "reruns"),
    [
        ("report/figures.py", "WIDER = True", {"report"}),
        ("evaluation/bootstrap.py", "WIDER = True", {"score", "score_probes", "record", "report"}),
        ("nmt/training/loss.py", "WIDER = True", {"train", *AFTER_TRAINING}),
        ("nmt/training/loss.py", "# a comment", set()),
    ],
)
def test_an_edit_reruns_what_imports_it(study, module, addition, reruns):
    with edited(study / "genderbridge/workflow/genderbridge" / module, '"""\n\n', f'"""\n\n{addition}\n'):
        assert run(study, "--dry-run")[0] == reruns


def test_a_changed_input_reruns_what_reads_it(study, tmp_path):
    folder = shutil.copytree(study, tmp_path / "copy")
    with edited(folder / "corpus" / "en-fr.fr", ".", " !"):
        assert run(folder, "--dry-run")[0] == {"filter_pair", "split", "encode", "train", *AFTER_TRAINING}


@pytest.mark.parametrize("overlaps", [False, True])
def test_a_new_test_set_retrains_only_if_the_model_saw_it(study, tmp_path, overlaps):
    folder = shutil.copytree(study, tmp_path / "copy")
    write_test_set(folder, "second", CORPUS[:10] if overlaps else UNSEEN)
    write_study(folder, "first", "second")
    printed = run(folder, "results/own/scores.csv")[1]
    assert ",second," in (folder / "results/own/scores.csv").read_text()
    assert ("already trained" in printed) != overlaps
    assert ((folder / WEIGHTS).read_bytes() == (study / WEIGHTS).read_bytes()) != overlaps
    trained = (folder / "results/own/work/text/en/train.en-fr.tsv").read_text()
    assert any(sentence(clauses, "fr") in trained for clauses in CORPUS[:10]) != overlaps
