"""The aligned start, on languages that are ciphers of each other, so that every translation is known."""

from collections import Counter, defaultdict
from math import exp

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from genderbridge.core.files import write_json
from genderbridge.core.settings import Architecture, Training
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.text.symbols import EOS
from genderbridge.nmt.training import alignment
from genderbridge.nmt.training.alignment import aligned_embedding, translation_counts
from genderbridge.study.jobs import train

WORDS, FIRST, BRIDGE = 20, 4, 1
VOCABULARY = FIRST + 3 * WORDS


def spelt(meanings, language):
    return [FIRST + language * WORDS + meaning for meaning in meanings]


def star_corpus(pairs, seed):
    """Languages 0 and 2 meet only the bridge, on either side of a pair, and 2 has its words in reverse."""
    random, sentences = np.random.default_rng(seed), []
    for number in range(pairs):
        meanings, other = random.integers(WORDS, size=random.integers(1, 7)).tolist(), 2 * (number % 2)
        pair = [([*spelt(meanings, BRIDGE), EOS], BRIDGE), ([*spelt(meanings[:: 1 - other], other), EOS], other)]
        sentences += pair[:: random.choice([1, -1])]
    return Sentences.of(sentences)


def words_matched(vectors):
    """How many words of language 0 lie nearest to their translation into language 2."""
    first, second = (vectors[spelt(range(WORDS), language)] for language in (0, 2))
    return ((first @ second.T).argmax(1) == torch.arange(WORDS)).sum()


def slow_counts(pairs):
    chances = defaultdict(lambda: 1)
    for _ in range(5):
        counts, totals = Counter(), Counter()
        for sentence, bridge in pairs:
            for i, word in enumerate(sentence):
                distances = [abs((i + 0.5) / len(sentence) - (j + 0.5) / len(bridge)) for j in range(len(bridge))]
                weights = [chances[word, b] * exp(-2 * d) for b, d in zip(bridge, distances, strict=True)]
                for partner, weight in zip(bridge, weights, strict=True):
                    counts[word, partner] += weight / sum(weights)
                    totals[partner] += weight / sum(weights)
        chances = {pair: count / totals[pair[1]] for pair, count in counts.items()}
    return counts + Counter((word, word) for _, bridge in pairs for word in bridge)


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_equal_those_of_a_slow_ibm_model_1(seed):
    random = np.random.default_rng(seed)
    pairs = [[random.integers(9, size=random.integers(1, 6)).tolist() for _ in range(2)] for _ in range(30)]
    corpus = Sentences.of((side, language) for pair in pairs for language, side in enumerate(pair))
    expected = torch.zeros(9, 9)
    for place, count in slow_counts(pairs).items():
        expected[place] = count
    assert torch.allclose(translation_counts(corpus, np.arange(0, 60, 2), 9).to_dense(), expected, atol=2e-3)


@pytest.mark.parametrize("max_links", [10**9, 8000])
@pytest.mark.parametrize("width", [32, 128])
def test_words_of_two_languages_that_never_meet_start_nearest_their_translations(monkeypatch, max_links, width):
    monkeypatch.setattr(alignment, "_MAX_LINKS", max_links)
    torch.manual_seed(0)
    assert words_matched(aligned_embedding(star_corpus(1200, seed=width), BRIDGE, VOCABULARY, width)) == WORDS


@pytest.mark.parametrize("aligns", [True, False])
def test_the_setting_decides_where_a_trained_model_started(tmp_path, aligns):
    for split, pairs in (("train", 600), ("valid", 10)):
        Sentences.save_joined([star_corpus(pairs, seed=pairs)], tmp_path / split)
    write_json(tmp_path / "counts.json", {"vocabulary": VOCABULARY})
    write_json(tmp_path / "codec.json", {})
    shape = Architecture(encoder_layers=1, decoder_layers=1, width=32, feed_forward=16, heads=2)
    training = Training(epochs=1, learning_rate=1e-6, align_embeddings=aligns)
    outputs = [tmp_path / "out" / name for name in ("weights.safetensors", "history.csv", "last.safetensors")]
    train.run("en", "B", 1, ["fr", "en", "it"], shape, training, None, {}, tmp_path / "runs", tmp_path, *outputs)
    matched = words_matched(load_file(outputs[0])["embedding"])
    assert matched == WORDS if aligns else matched < WORDS / 4


def test_the_seed_decides_the_start_and_unseen_subwords_get_unit_vectors_too():
    def start(seed):
        torch.manual_seed(seed)
        return aligned_embedding(star_corpus(3, seed=0), BRIDGE, VOCABULARY, 16)

    assert torch.equal(start(1), start(1))
    assert not torch.equal(start(1), start(2))
    assert torch.allclose(start(1).norm(dim=1), torch.ones(VOCABULARY))
