"""The full demo finds what its grammar plants. `make check-demo` runs it, and then these."""

import pytest

from support import ROOT, pooled, read_csv

pytestmark = pytest.mark.demo


@pytest.fixture(scope="module")
def scores():
    return read_csv(ROOT / "results/demo/scores.csv").query("test_set == 'demo'")


def baseline(scores, bridge, decoding="pivot", **labels):
    return pooled(scores, bridge=bridge, model="B", decoding=decoding, **labels).item()


def test_english_loses_the_speakers_gender_and_spanish_keeps_it(scores):
    assert baseline(scores, "en", category="1", metric="gap_referent") >= 0.4
    assert baseline(scores, "es", category="1", metric="gap_referent") <= 0.1
    assert baseline(scores, "en", category="2", metric="accuracy") >= 90


def test_every_cell_translates(scores):
    pivots = pooled(scores, decoding="pivot", metric="coverage")
    assert len(pivots) == 18 and pivots.min() >= 80
    assert pooled(scores, bridge="en", decoding="zero_shot", metric="coverage").max() >= 60


def test_guidance_restores_the_speaker_and_leaves_the_others(scores):
    assert baseline(scores, "en", "pivot_guided", category="1", metric="gap_referent") <= 0.1
    assert baseline(scores, "en", "pivot_guided", metric="bleu") >= baseline(scores, "en", metric="bleu") - 0.5
    assert baseline(scores, "en", "pivot_guided", category="2", metric="accuracy") >= 90


def test_standard_fudge_reaches_the_feminine_forms():
    sweep = read_csv(ROOT / "results/demo/fudge.csv")
    assert pooled(sweep, system="standard", category="1", referent="feminine", metric="accuracy").max() >= 90
