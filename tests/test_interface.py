"""The Python interface."""

import io
import subprocess
import sys

import pandas as pd
import pytest

import genderbridge as gb
from support import ROOT, SCORER_CASE, cli, read_csv

TEST, OUTPUTS = SCORER_CASE / "MONOLINGUAL.it_v1.2.tsv", SCORER_CASE / "hypotheses.it"
MODEL = ROOT / "tests/data/format-1/model"
LINES = OUTPUTS.read_text().splitlines()

GLOBALS = """
import gc, logging, os, random, sys, warnings
import matplotlib, numpy, pandas, sacrebleu, scipy.special, torch

def state():
    return repr([
        dict(os.environ), gc.get_threshold(), gc.get_freeze_count(), logging.root.handlers, logging.root.level,
        logging.getLogger("genderbridge").handlers, random.getstate(), numpy.random.get_state()[1].tolist(),
        torch.get_rng_state().tolist(), torch.get_num_threads(), torch.is_grad_enabled(), sys.stdout.encoding,
        torch.tensor(1e-40).mul(0.5).item(), torch.backends.mkldnn.matmul.fp32_precision, matplotlib.rcParams.copy(),
    ])

before = state()
import genderbridge as gb
test = gb.load_test_set(sys.argv[1], "fr-it")
gb.score(test, gb.load_system(sys.argv[2], gender="feminine").translate(test.sources, "fr-it"), out=sys.argv[3])
assert state() == before
"""


@pytest.fixture(scope="module")
def test():
    return gb.load_test_set(TEST, "en-it")


def test_score_returns_what_the_command_prints(test):
    printed = read_csv(io.StringIO(cli("score", TEST, OUTPUTS, "--lang", "it", "--csv").stdout))
    for outputs in ({OUTPUTS.name: LINES}, pd.DataFrame({OUTPUTS.name: LINES})):
        pd.testing.assert_frame_equal(gb.score(test, outputs), printed, check_dtype=False)


def test_paired_tests_and_items_come_as_frames(test):
    outputs = {"system": LINES, "reference": test.to_frame().reference}
    assert gb.compare(test, outputs).query("metric == 'bleu'").p_adjusted.item() < 0.001
    items = gb.score_items(test, outputs).query("system == 'reference'")
    assert len(items) > 250 and (items.found != "").all()


def test_a_trained_model_gives_what_the_command_gives():
    sources = (MODEL.parent / "sources.fr").read_text().splitlines()
    outputs = gb.load_system(MODEL, via="en").translate(pd.Series(sources), "fr-it")
    assert outputs == (MODEL.parent / "translations.it").read_text().splitlines()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda test: gb.load_system("cmd:cat").translate("Hello", "en-it"),
            "sentences takes a list of strings, not a bare",
        ),
        (lambda test: gb.load_system("cmd:cat").translate(["a", None], "en-it"), r"sentences\[1\] is None"),
        (lambda test: gb.load_system(MODEL).translate(["a"], "fr-it", gender="female"), "gender takes .* not 'female'"),
        (lambda test: gb.load_system("cmd:cat").translate(["a"], "it"), "direction takes"),
        (lambda test: gb.load_system("cmd:cat", beam=0), "beam takes"),
        (lambda test: gb.score(test, {"mine": "Ciao"}), r"outputs\['mine'\] takes a list"),
        (lambda test: gb.score(test, LINES[1:]), "outputs has 299 lines, but the test set has 300"),
        (lambda test: gb.score("mt-geneval", LINES), "load_test_set"),
        (lambda test: gb.audit("cmd:cat", [test], "out"), "systems takes a list"),
    ],
)
def test_a_faulty_argument_is_refused_by_name(test, call, message):
    with pytest.raises(ValueError, match=message):
        call(test)


def test_nothing_global_changes_in_the_callers_process(tmp_path):
    subprocess.run([sys.executable, "-c", GLOBALS, TEST, MODEL, tmp_path], check=True)


def test_importing_the_package_imports_no_large_library():
    code = "import sys, genderbridge.cli; assert not {'numpy', 'pandas', 'pydantic', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert all(getattr(gb, name).__doc__ for name in gb.__all__)
