"""What several test files need: made-up data, small networks, and ways to run the product."""

import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from click.testing import CliRunner

from genderbridge.cli import main
from genderbridge.core.settings import Architecture, Training
from genderbridge.corpora.opus import read_opus
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.text.symbols import EOS, SPECIALS
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary, Translation

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
SCORER_CASE = ROOT / "tests" / "data" / "scorer"
CPU = torch.device("cpu")
VOCABULARY = 30

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real corpora are not beside the checkout")

TINY_MODEL = {
    "subwords": {"merges": 300, "vocabulary_threshold": 2},
    "model": {"encoder_layers": 1, "decoder_layers": 1, "width": 16, "feed_forward": 16, "heads": 2},
    "training": {"epochs": 1, "update_tokens": 1000, "learning_rate": 0.01, "warmup": 5},
    "bootstrap": {"resamples": 100},
}
SMALL_STUDY = TINY_MODEL | {
    "grammar": {"talks": 20, "test_sentences": 16},
    "bridges": ["en"],
    "continuation": {"epochs": 1},
    "guidance": {"enabled": False},
    "fudge": {"directions": []},
}


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, "the process ended first"
        time.sleep(0.05)


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def cli(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def workflow_command(*options):
    """A tiny job gains nothing from a second thread, and other tests need that core."""
    return [sys.executable, "-m", "genderbridge", "run", "--max-threads", "1", "--cores", "2", *options]


def run_workflow(folder, *options, config=None, succeeds=True):
    """Returns all that it printed."""
    if config is not None:
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
    done = subprocess.run(workflow_command(*options), cwd=folder, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stderr[-4000:]
    return done.stdout + done.stderr


def read_csv(path):
    labels = dict.fromkeys(("category", "seed"), str)
    return pd.read_csv(path, dtype=labels, keep_default_na=False, na_values=[""])


def pooled(scores, **labels):
    """The values with these labels and `all` in the other columns that can pool."""
    wanted = dict.fromkeys(("seed", "direction", "category", "referent", "speaker", "pos"), "all") | labels
    for column in wanted.keys() & set(scores):
        scores = scores[scores[column] == wanted[column]]
    return scores.value


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(line + "\n" for line in lines).encode())
    return path


def write_opus(folder, first, second, pairs):
    name = "-".join(sorted((first, second)))
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}.txt.zip", "w") as archive:
        archive.writestr("README", "made up")
        for language, side in zip((first, second), zip(*pairs, strict=True), strict=True):
            archive.writestr(f"Made.{name}.{language}", "".join(line + "\n" for line in side))


def write_start_of_tatoeba(folder, languages, pairs):
    """Real text that is quicker to mine than the whole."""
    for pair in combinations(languages, 2):
        write_opus(folder, *pair, islice(read_opus(SHARED / "data/opus/Tatoeba", *pair), pairs))


def write_geneval(folder, rows_by_split):
    """Each row maps a language to its feminine and masculine sentence."""
    for (language, split), rows in rows_by_split.items():
        for own, gender in enumerate(("feminine", "masculine")):
            for side in ("en", language):
                name = f"geneval-sentences-{gender}-{split}.en_{language}.{side}"
                write(folder / "data" / "sentences" / split / name, *(row[side][own] for row in rows))


def network(seed=0, dropout=0.0, drops_residual=False, encoder_layers=3):
    torch.manual_seed(seed)
    shape = Architecture(
        encoder_layers=encoder_layers,
        decoder_layers=2,
        width=32,
        feed_forward=48,
        heads=4,
        dropout=dropout,
        word_dropout=dropout,
    )
    model = Transformer(shape, VOCABULARY, 2, drops_residual)
    model.initialise()
    return model


def random_ids(random, longest=8):
    return [*random.integers(len(SPECIALS), VOCABULARY, random.integers(1, longest)).tolist(), EOS]


def cipher_corpus(pairs, seed=0):
    """Language 1 is language 0 with its words renamed, so the right translation is known."""
    random = np.random.default_rng(seed)
    sentences = []
    for _ in range(pairs):
        words = random.integers(4, 17, random.integers(2, 7)).tolist()
        sentences += [([*words, EOS], 0), ([*(word + 13 for word in words), EOS], 1)]
    return Sentences.of(sentences)


TRAIN, VALID = cipher_corpus(40), cipher_corpus(10, seed=1)


def trainer(folder, kind=Translation, stamp="same", device=CPU, **settings):
    schedule = Training(**{"epochs": 2, "update_tokens": 100, "warmup": 5, "learning_rate": 0.003} | settings)
    addition = {Translation: (), Auxiliary: (0.1,), Adversarial: (0.1, 0)}[kind]
    objective = kind(network(dropout=0.1).to(device), TRAIN, VALID, schedule, *addition)
    return Trainer(objective, schedule, folder, stamp, 1)


def trained_in(printed):
    """The jobs that took a training step."""
    return set(re.findall(r"(?m)^\[(.*)\] epoch \d", printed))
