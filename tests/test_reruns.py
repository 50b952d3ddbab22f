"""What an edit reruns. The workflow runs from a copy of the code, as a module of the manual's own Snakefile."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from random import Random
from typing import get_args

import pytest
import yaml

from genderbridge.core.variants import Variant
from genderbridge.nmt.demo.grammar import random_clause, sentence
from genderbridge.nmt.training.rehearsal import rehearse
from genderbridge.study.recipes import recorded_versions, version_of
from support import ROOT, TINY_MODEL, trained_in, write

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
    try:
        yield
    finally:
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


@pytest.fixture
def copy(study, tmp_path):
    """With its dates, and without Snakemake's own records."""
    return shutil.copytree(study, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))


AFTER_TRAINING = {"decode", "measure", "score", "primary", "probe", "score_probes", "examples", "record", "report"}
CODE = "genderbridge/workflow/genderbridge"
CONSTANT = ('"""\n\n', '"""\n\nWIDER = True\n')


@pytest.mark.parametrize(
    ("module", "edit", "reruns"),
    [
        ("report/figures.py", CONSTANT, {"report"}),
        ("evaluation/bootstrap.py", CONSTANT, {"score", "primary", "score_probes", "record", "report"}),
        ("search/beam.py", CONSTANT, AFTER_TRAINING),
        ("nmt/training/loss.py", ("import torch", "# a comment\nimport torch"), set()),
        ("nmt/training/objectives.py", ("learning + self.loss_weight", "learning + 2 * self.loss_weight"), set()),
        (
            "nmt/training/variants.py",
            (
                "    return Translation(",
                '    if card.variant == "B+NORM":\n        return Auxiliary(*common, 1)\n    return Translation(',
            ),
            set(),
        ),
        ("nmt/training/loss.py", ("smoothing * totals - others", "-others"), {"train", *AFTER_TRAINING}),
        ("nmt/model/transformer.py", ("relu=True", "relu=False"), {"train", *AFTER_TRAINING}),
    ],
)
def test_an_edit_reruns_only_what_it_can_change(study, module, edit, reruns):
    with edited(study / CODE / module, *edit):
        assert run(study, "--dry-run")[0] == reruns


def test_an_edited_reader_trains_nothing_and_an_edited_model_does(study, copy):
    with edited(copy / CODE / "core/lines.py", *CONSTANT):
        rules, printed = run(copy, WEIGHTS)
    assert "filter_pair" in rules and not trained_in(printed)
    assert (copy / WEIGHTS).read_bytes() == (study / WEIGHTS).read_bytes()
    with edited(copy / CODE / "nmt/model/transformer.py", "relu=True", "relu=False"):
        assert trained_in(run(copy, WEIGHTS)[1]) == {"train/en/B/1"}
    assert (copy / WEIGHTS).read_bytes() != (study / WEIGHTS).read_bytes()


def test_a_copy_is_current_until_a_setting_changes(copy):
    assert run(copy, "--dry-run")[0] == set()
    with edited(copy / "own.yaml", "width: 16", "width: 32"):
        assert run(copy, "--dry-run")[0] == {"train", *AFTER_TRAINING}


def test_a_changed_input_is_noticed_whatever_its_date(copy):
    with edited(copy / "corpus" / "en-fr.fr", ".", "!"):
        os.utime(copy / "corpus" / "en-fr.fr", (1e9, 1e9))
        assert run(copy, "--dry-run")[0] == {"filter_pair", "split", "encode", "train", *AFTER_TRAINING}


def test_a_damaged_model_comes_back_from_the_store(study, copy):
    (copy / WEIGHTS).write_bytes(b"lost")
    os.utime(copy / WEIGHTS, ns=((study / WEIGHTS).stat().st_mtime_ns,) * 2)
    assert not trained_in(run(copy, WEIGHTS)[1])
    assert (copy / WEIGHTS).read_bytes() == (study / WEIGHTS).read_bytes()


def test_an_undone_typo_trains_nothing_until_the_user_prunes(study, copy):
    with edited(copy / "own.yaml", "warmup: 5", "warmup: 50"):
        assert trained_in(run(copy, WEIGHTS)[1])
    assert not trained_in(run(copy, WEIGHTS)[1])
    assert (copy / WEIGHTS).read_bytes() == (study / WEIGHTS).read_bytes()

    def runs(folder):
        return [path.name for path in folder.glob("results/own/trainings/models/en/B/1/*run-*")]

    command = [sys.executable, "-m", "genderbridge", "prune", "results/own"]
    assert subprocess.run(command, cwd=copy, input=b"n\n").returncode and len(runs(copy)) == 2
    subprocess.run([*command, "--yes"], cwd=copy, check=True)
    assert runs(copy) == runs(study)


def test_without_its_work_folder_a_study_decodes_anew_and_trains_nothing(copy):
    shutil.rmtree(copy / "results/own/work")
    assert run(copy, "--dry-run")[0] == set()
    with edited(copy / "own.yaml", "models:", "decoding: {beam: 2}\nmodels:"):
        rules, printed = run(copy, "results/own/scores.csv")
    assert "decode" in rules and not trained_in(printed)


def test_each_recipe_computes_what_its_newest_version_did():
    """If this fails, see `recipes.yaml`."""
    recorded = recorded_versions()
    assert set(get_args(Variant)) <= recorded.keys()
    assert {name: version_of(name, rehearse(name)) for name in recorded} == {
        name: str(len(v)) for name, v in recorded.items()
    }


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
