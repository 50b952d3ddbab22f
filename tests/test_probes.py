"""Probes on made-up states, in which it is known where the gender lies."""

import numpy as np
import pytest

from genderbridge.core.items import GENDERS, Item, Term
from genderbridge.core.settings import Bootstrap
from genderbridge.nmt.probes import EncodedReference, control_labels, probe_hits
from genderbridge.study.jobs import score_probes
from support import read_csv


def noise(word, language, random, width=8):
    return random.normal(size=width)


def gendered(word, language, random, axis=0):
    return random.normal(size=8) + 5 * {"f": 1, "m": -1, "w": 0}[word[0]] * np.eye(8)[axis]


def hits(encoder, untrained=noise, embedding=noise, languages=("it", "it")):
    """On 300 made-up references of ten words, one of them gendered, and each there twice."""
    random, references = np.random.default_rng(0), []
    makers = {"encoder": encoder, "untrained": untrained, "embedding": embedding}
    for number in range(300):
        gender = random.integers(2)
        words = [f"{'fm'[gender]}{random.integers(12)}", *(f"w{n}" for n in random.integers(30, size=9))]
        for language in languages:
            item = Item("", f"en-{language}", "", "", referent=GENDERS[gender], terms=(Term(words[0], "other"),))
            own = np.random.default_rng(number)
            vectors = {name: np.float32([make(word, language, own) for word in words]) for name, make in makers.items()}
            references.append(EncodedReference(item, number, words, vectors))
    return probe_hits(references, 3)


def accuracies(*arguments, **options):
    return {name: own[..., 0].sum() / own[..., 1].sum() for name, own in hits(*arguments, **options).items()}


def test_a_probe_finds_encoded_gender_despite_the_neuter_majority_and_its_control_does_not():
    scores = accuracies(gendered)
    assert scores["token/accuracy"] > 0.95 and scores["sentence/accuracy"] > 0.9
    assert scores["token/control_accuracy"] < 0.7
    assert "token/cross_language_accuracy" not in scores


def test_the_control_exposes_a_probe_that_only_memorises_words():
    scores = accuracies(lambda word, *_: np.eye(90)[30 * "fmw".index(word[0]) + int(word[1:])])
    assert scores["token/accuracy"] > 0.95 and scores["token/control_accuracy"] > 0.95


def test_no_sentence_or_translation_is_on_both_sides_of_a_probes_split():
    scores = accuracies(lambda *given: noise(*given, width=256), languages=("fr", "it"))
    assert scores["sentence/accuracy"] < 0.6 and scores["sentence/cross_language_accuracy"] < 0.6


def test_a_probe_crosses_languages_only_where_they_share_a_direction_for_gender():
    def apart(word, language, random):
        return gendered(word, language, random, axis=["fr", "it"].index(language))

    scores = accuracies(gendered, embedding=apart, languages=("fr", "it"))
    assert scores["token/cross_language_accuracy"] > 0.95 and scores["token/embedding_accuracy"] > 0.9
    assert scores["token/cross_language_embedding_accuracy"] < 0.6


def test_an_encoder_is_credited_only_with_its_lead_over_each_baseline(tmp_path):
    np.savez(tmp_path / "hits.npz", groups=np.arange(600) // 2, **hits(gendered, embedding=gendered))
    cell = {"bridge": "en", "model": "B", "seed": "1"}
    score_probes.run([tmp_path / "hits.npz"], [cell], Bootstrap(resamples=200), tmp_path / "probes.csv")
    rows = read_csv(tmp_path / "probes.csv").query("level == 'sentence' and seed == referent == 'all'")
    rows = rows.set_index("metric")
    assert rows.value.delta_untrained == pytest.approx(rows.value.accuracy - rows.value.untrained_accuracy, abs=1e-3)
    assert rows.low.delta_untrained > 25 and rows.low.delta_embedding < 0 < rows.high.delta_embedding


def test_control_labels_are_fixed_by_the_word_and_keep_the_shares():
    words, labels = [f"w{n % 100}" for n in range(1000)], np.repeat([0, 1, 2], [50, 50, 900])
    control = control_labels(words, labels)
    assert (control[:100] == control[100:200]).all() and np.bincount(control).tolist() == [50, 50, 900]
