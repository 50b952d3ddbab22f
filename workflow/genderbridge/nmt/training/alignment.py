"""A start for the embeddings in which each subword lies near its translations.

From a random start, a small model on little text learns each language apart, and so cannot translate zero-shot.
Only the training pairs are read: two languages come together solely through what each shares with the bridge.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.text.dataset import Integers, Sentences, translations_of

_MAX_LINKS = 20_000_000  # between a token and one of its translation's; a larger corpus is sampled
_ROUNDS = 5
_DIAGONAL_PULL = 2
_WINDOW = 2
# Lengths of a vector's parts, where its meaning has length 1.
_BRIDGE_IDENTITY, _OWN_IDENTITY, _LANGUAGE = 0.7, 0.15, 0.5


def aligned_embedding(corpus: Sentences, bridge: int, vocabulary: int, width: int) -> Tensor:
    """Unit vectors: the mean of a subword's translations into the bridge, plus its language. Uses torch's seed."""

    def noise(rows: int = vocabulary) -> Tensor:
        return F.normalize(torch.randn(rows, width))

    rows = _sample(corpus, bridge)
    in_bridge = F.normalize(
        _context_vectors(corpus, translations_of(rows), vocabulary, width) + _BRIDGE_IDENTITY * noise()
    )
    meanings = F.normalize(translation_counts(corpus, rows, vocabulary) @ in_bridge)
    shares = _language_shares(corpus, np.append(rows, translations_of(rows)), vocabulary)
    languages = shares @ noise(shares.shape[1])
    return F.normalize(meanings - meanings.mean(0) + _LANGUAGE * languages + _OWN_IDENTITY * noise())


def translation_counts(corpus: Sentences, rows: Integers, vocabulary: int) -> Tensor:
    """Sparse [subword, bridge subword]: how often one stands for the other, by IBM Model 1.

    `rows` are sentences outside the bridge language. A bridge subword also stands for itself.
    """
    (tokens, lengths), (bridge_tokens, bridge_lengths) = corpus.take(rows), corpus.take(translations_of(rows))
    choices = np.repeat(bridge_lengths, lengths)
    starts = np.repeat(np.cumsum(bridge_lengths) - bridge_lengths, lengths)
    # A link joins a token to one token of its translation.
    owners, partners = np.repeat(np.arange(len(tokens)), choices), np.repeat(starts, choices) + _places(choices)
    prior = np.exp(
        -_DIAGONAL_PULL * np.abs(_relative_places(lengths)[owners] - _relative_places(bridge_lengths)[partners])
    )
    pairs, pair_of_link = np.unique(tokens[owners] * vocabulary + bridge_tokens[partners], return_inverse=True)
    subwords, bridge_subwords = np.divmod(pairs, vocabulary)
    probabilities = np.ones(len(pairs))
    for _ in range(_ROUNDS):
        posteriors = probabilities[pair_of_link] * prior
        counts = np.bincount(pair_of_link, posteriors / np.bincount(owners, posteriors)[owners])
        probabilities = counts / np.bincount(bridge_subwords, counts)[bridge_subwords]
    own = np.bincount(bridge_tokens, minlength=vocabulary) + 1e-3  # so that an unseen subword has a meaning too
    every = np.arange(vocabulary)
    indices = np.append(subwords, every), np.append(bridge_subwords, every)
    return _sparse(*indices, np.append(counts, own), (vocabulary, vocabulary))


def _sample(corpus: Sentences, bridge: int) -> Integers:
    """Sentences outside the bridge language."""
    rows = np.flatnonzero(corpus.languages != bridge)
    links = int(corpus.lengths[rows].astype(np.int64) @ corpus.lengths[translations_of(rows)])
    return rows[torch.rand(len(rows)).numpy() < _MAX_LINKS / links]


def _context_vectors(corpus: Sentences, rows: Integers, vocabulary: int, width: int) -> Tensor:
    """Unit vectors that are alike for subwords with like neighbours: the SVD of their positive PMI."""
    tokens, lengths = corpus.take(rows)
    places, parts = _places(lengths), []
    for distance in range(1, _WINDOW + 1):
        later = np.flatnonzero(places >= distance)
        right, left, nearness = tokens[later], tokens[later - distance], np.full(len(later), 1 / distance)
        parts += [(right, left, nearness), (left, vocabulary + right, nearness)]
    subwords, contexts, seen = map(np.concatenate, zip(*parts, strict=True))
    counts = _sparse(subwords, contexts, seen, (vocabulary, 2 * vocabulary))
    (subwords, contexts), seen = counts.indices().numpy(), counts.values().numpy()
    expected = np.bincount(subwords, seen)[subwords] * np.bincount(contexts, seen)[contexts] / seen.sum()
    information = _sparse(subwords, contexts, np.log(seen / expected).clip(0), (vocabulary, 2 * vocabulary))
    vectors, singular_values, _ = torch.svd_lowrank(information, min(width, vocabulary))
    return F.pad(F.normalize(vectors * singular_values.sqrt()), (0, width - len(singular_values)))


def _language_shares(corpus: Sentences, rows: Integers, vocabulary: int) -> Tensor:
    """[subword, language], as if all languages had equally much text."""
    tokens, lengths = corpus.take(rows)
    languages = np.repeat(corpus.languages[rows], lengths)
    counts = _sparse(tokens, languages, np.ones(len(tokens)), (vocabulary, languages.max() + 1)).to_dense()
    return F.normalize(F.normalize(counts, p=1, dim=0), p=1)


def _places(lengths: Integers) -> Integers:
    """0, 1, 2 and so on within each run."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _relative_places(lengths: Integers) -> NDArray[np.floating]:
    """How far through its sentence each token is, from 0 to 1."""
    return (_places(lengths) + 0.5) / np.repeat(lengths, lengths)


def _sparse(rows: Integers, columns: Integers, values: NDArray[np.floating], shape: tuple[int, int]) -> Tensor:
    """Values in one place add up."""
    indices = torch.from_numpy(np.stack([rows, columns]))
    return torch.sparse_coo_tensor(indices, torch.from_numpy(values).float(), shape, check_invariants=True).coalesce()
