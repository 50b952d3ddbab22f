"""Linear gender probes on frozen encoder states, with the baselines that say what their accuracy means.

A probe finds gender in almost any representation of the words. What an encoder has learned is only its lead over an
untrained encoder and over its own embeddings. The control task (Hewitt and Liang 2019) shows what memorising achieves.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from genderbridge.core.items import GENDERS, Item
from genderbridge.core.pairs import lottery_number
from genderbridge.languages import words as spelling
from genderbridge.nmt.text.dataset import Integers

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

NEUTER = len(GENDERS)
_L2_PENALTY = 1e-3
_ITERATIONS = 100
_NEUTER_PER_GENDERED = 2


class Probe(NamedTuple):
    """What a probe reads, and how it is trained and tested."""

    representation: str  # a key of `Encoded.vectors`
    is_control: bool = False
    crosses_languages: bool = False


# By their names in `probes.csv`.
PROBES = {
    "accuracy": Probe("encoder"),
    "control_accuracy": Probe("encoder", is_control=True),
    "untrained_accuracy": Probe("untrained"),
    "embedding_accuracy": Probe("embedding"),
    "cross_language_accuracy": Probe("encoder", crosses_languages=True),
    "cross_language_embedding_accuracy": Probe("embedding", crosses_languages=True),
}


@dataclass
class EncodedReference:
    """An item's reference, subword by subword."""

    item: Item
    group: int  # shared with its twin and its translations, which stay in one fold
    words: list[str]  # for each subword, the word that it belongs to
    vectors: Mapping[str, Floats]  # [subwords, width], from the `encoder`, an `untrained` one, and the `embedding`


class _Examples(NamedTuple):
    """What the probes of one level classify: sentences, or subwords."""

    vectors: Mapping[str, Floats]
    labels: Integers
    word_types: list[str]  # what the control task's labels follow
    owners: Integers  # the number of each one's reference


def probe_hits(references: Sequence[EncodedReference], folds: int) -> dict[str, Floats]:
    """Cross-validates each probe. Returns, under `<level>/<metric>`, [reference, gender, (hits, examples)].

    The probes that cross languages are left out if all the references are in one language.
    """
    groups = np.array([reference.group for reference in references])
    fold = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % folds
    languages, language = np.unique([reference.item.target_language for reference in references], return_inverse=True)
    hits: dict[str, Floats] = {}
    for level, examples in {"sentence": _sentences(references), "token": _tokens(references)}.items():
        owners = examples.owners
        for metric, probe in PROBES.items():
            if probe.crosses_languages and len(languages) == 1:
                continue
            labels = control_labels(examples.word_types, examples.labels) if probe.is_control else examples.labels
            splits = (
                _across_languages(fold[owners], language[owners]) if probe.crosses_languages else _by_fold(fold[owners])
            )
            tally = np.zeros((len(references), NEUTER + 1, 2))
            np.add.at(tally, (owners, labels), _tested(examples.vectors[probe.representation], labels, splits))
            hits[f"{level}/{metric}"] = tally[:, :NEUTER]
    return hits


def _sentences(references: Sequence[EncodedReference]) -> _Examples:
    return _Examples(
        {name: np.stack([own.vectors[name].mean(0) for own in references]) for name in references[0].vectors},
        np.array([GENDERS.index(own.item.referent) for own in references]),
        [_plain(own.item.terms[0].correct, own) for own in references],
        np.arange(len(references)),
    )


def _tokens(references: Sequence[EncodedReference]) -> _Examples:
    """A subword has its sentence's gender if its word is a gender term, and is neuter otherwise."""
    labels, words, owners = [], [], []
    for number, reference in enumerate(references):
        terms = {_plain(term.correct, reference) for term in reference.item.terms}
        for word in reference.words:
            words.append(_plain(word, reference))
            labels.append(GENDERS.index(reference.item.referent) if words[-1] in terms else NEUTER)
            owners.append(number)
    vectors = {name: np.concatenate([own.vectors[name] for own in references]) for name in references[0].vectors}
    return _Examples(vectors, np.array(labels), words, np.array(owners))


def _plain(token: str, reference: EncodedReference) -> str:
    return " ".join(spelling.words(token, reference.item.target_language)) or token


def control_labels(types: Sequence[str], labels: Integers) -> Integers:
    """A random label for each word type, in about the true labels' shares: only memorising predicts it."""
    distinct, inverse, sizes = np.unique(types, return_inverse=True, return_counts=True)
    order = sorted(range(len(distinct)), key=lambda index: lottery_number(str(distinct[index])))
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    by_type = np.empty(len(distinct), dtype=int)
    by_type[order] = np.sort(labels)[middles.astype(int)]
    return by_type[inverse]


def _by_fold(fold: Integers) -> Iterator[tuple[Mask, Mask]]:
    """The examples to train on and those to test on, for each fold."""
    for held_out in np.unique(fold):
        yield fold != held_out, fold == held_out


def _across_languages(fold: Integers, language: Integers) -> Iterator[tuple[Mask, Mask]]:
    """Trains on one language and tests on the others. The folds keep a tested sentence's translation out."""
    for train, test in _by_fold(fold):
        for own in np.unique(language):
            yield train & (language == own), test & (language != own)


def _tested(vectors: Floats, labels: Integers, splits: Iterator[tuple[Mask, Mask]]) -> Floats:
    """[example, (hits, tests)]. A split with fewer than two classes to learn from tests nothing."""
    tally = np.zeros((len(labels), 2))
    # Nine tokens in ten are neuter. A sample of them is enough, and the classes are weighted alike.
    is_neuter = labels == NEUTER
    share = _NEUTER_PER_GENDERED * np.sum(~is_neuter) / max(is_neuter.sum(), 1)
    is_sampled = ~is_neuter | (np.random.default_rng(0).random(len(labels)) < share)
    for train, test in splits:
        train = train & is_sampled
        if len(np.unique(labels[train])) > 1:
            tally[test, 0] += _fit_and_predict(vectors[train], labels[train], vectors[test]) == labels[test]
            tally[test, 1] += 1
    return tally


def _fit_and_predict(train: Floats, labels: Integers, test: Floats) -> Integers:
    """Class-balanced logistic regression on standardised states."""
    mean, spread = train.mean(0), train.std(0) + 1e-6
    train, test = (np.pad((rows - mean) / spread, ((0, 0), (0, 1)), constant_values=1) for rows in (train, test))
    classes, inverse, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    importance = (1 / (len(classes) * sizes))[inverse].astype(train.dtype)
    wanted = np.eye(len(classes), dtype=train.dtype)[:, inverse] * importance

    def loss(flat: Floats) -> tuple[float, Floats]:
        log_probs = log_softmax(flat.reshape(len(classes), -1).astype(train.dtype) @ train.T, axis=0)
        gradient = (np.exp(log_probs) * importance - wanted) @ train
        return _L2_PENALTY / 2 * flat @ flat - np.sum(log_probs * wanted), gradient.ravel() + _L2_PENALTY * flat

    start = np.zeros(len(classes) * train.shape[1])
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS, "ftol": 1e-5})
    return classes[(test @ fitted.x.reshape(len(classes), -1).T).argmax(1)]
