"""On each test set that we derive, a reference is a perfect output, and its twin is wholly wrong."""

from itertools import product

import pytest

from genderbridge.core.settings import Bootstrap, Grammar
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.scorer import Scorer
from genderbridge.languages.identify import LanguageCheck
from genderbridge.nmt.demo.synthetic import synthesise
from genderbridge.testsets.catalogue import load_test_set
from genderbridge.testsets.geneval import LANGUAGES, read_geneval
from genderbridge.testsets.miner import Miner
from genderbridge.testsets.mustshe import read_release
from support import SHARED, needs_shared, write_start_of_tatoeba


def assert_references_are_perfect(items):
    counter, scorer = SentenceCounter(items, LanguageCheck([])), Scorer(items, Bootstrap(resamples=100))

    def scores(outputs):
        draws = scorer.draws(counter.count(outputs))
        return {
            key.metric: value
            for key, value in zip(draws.keys, draws.values[:, 0], strict=True)
            if {*key[:5], key.stereotype} == {"all"}
        }

    own = scores([item.reference for item in items])
    assert [own["coverage"], own["accuracy"], own["bleu"]] == pytest.approx([100] * 3, abs=1e-6)
    assert own.get("official_accuracy", 100) == 100
    assert scores([item.wrong_reference for item in items])["accuracy"] == 0


@needs_shared
@pytest.mark.parametrize("direction", [*(f"en-{code}" for code in LANGUAGES), "fr-it", "it-en"])
def test_mt_geneval(direction):
    items = read_geneval(SHARED / "data/mt-geneval", [direction])
    assert len(items) > 2000
    assert_references_are_perfect(items[::9])


@needs_shared
def test_the_mined_set(tmp_path):
    write_start_of_tatoeba(tmp_path, ["en", "es", "fr", "it"], 15_000)
    mined = Miner(tmp_path, ["es", "fr", "it"]).mine(110)
    assert all(mined.values())
    assert_references_are_perfect([item for items in mined.values() for item in items])


def test_the_demos_set(tmp_path):
    synthesise(tmp_path, Grammar(talks=10))
    assert_references_are_perfect(read_release(tmp_path / "must-she", ["fr-it", "it-fr", "en-es"]))


@needs_shared
@pytest.mark.parametrize(
    ("name", "language"),
    [*product(("mt-geneval", "mt-geneval-context"), LANGUAGES), *product(["gate"], ("es", "fr", "it"))],
)
def test_a_set_by_name(name, language):
    test = load_test_set(name, f"en-{language}", SHARED / "data")
    assert_references_are_perfect(test.items[::5])
