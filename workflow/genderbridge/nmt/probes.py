"""Linear gender probes on frozen encoder states, each beside a control task (Hewitt and Liang 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from genderbridge.core.items import GENDERS, Item
from genderbridge.core.pairs import lottery_number
from genderbridge.languages import words as spelling
from genderbridge.nmt.text.dataset import Integers

Floats = NDArray[np.floating]

NEUTER = len(GENDERS)
_PENALTY = 1e-3
_ITERATIONS = 100
_NEUTER_PER_GENDERED = 2


@dataclass
class Encoded:
    """An item's reference, as an encoder saw it."""

    item: Item
    group: int
    words: list[str]  # for each subword, the word that it belongs to
    states: Floats  # [subwords, width]


def probe_hits(references: Sequence[Encoded], folds: int) -> dict[str, Floats]:
    """For each level and metric, [references, gender, (hits, examples)] from cross-validation by group."""
    groups = np.array([reference.group for reference in references])
    fold = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % folds
    genders = np.array([GENDERS.index(reference.item.referent) for reference in references])
    first_terms = [_plain(reference.item.terms[0].correct, reference) for reference in references]
    sentences = np.stack([reference.states.mean(0) for reference in references])

    owners = np.repeat(np.arange(len(references)), [len(reference.words) for reference in references])
    words = [_plain(word, reference) for reference in references for word in reference.words]
    forms = [{_plain(term.correct, reference) for term in reference.item.terms} for reference in references]
    labels = np.array([genders[n] if word in forms[n] else NEUTER for n, word in zip(owners, words, strict=True)])
    tokens = np.concatenate([reference.states for reference in references])

    hits: dict[str, Floats] = {}
    levels = {
        "sentence": (sentences, genders, first_terms, np.arange(len(genders))),
        "token": (tokens, labels, words, owners),
    }
    for level, (states, truth, types, owner) in levels.items():
        for metric, wanted in (("accuracy", truth), ("control_accuracy", control_labels(types, truth))):
            predicted = _cross_validated(states, wanted, fold[owner])
            tally = np.zeros((len(references), NEUTER + 1, 2))
            np.add.at(tally, (owner, wanted), np.stack([predicted == wanted, predicted >= 0], 1))
            hits[f"{level}/{metric}"] = tally[:, :NEUTER]
    return hits


def _plain(token: str, reference: Encoded) -> str:
    return " ".join(spelling.words(token, reference.item.target_language)) or token


def control_labels(types: Sequence[str], labels: Integers) -> Integers:
    """A random label for each word type, in about the true labels' shares: only memorising predicts it."""
    distinct, inverse, sizes = np.unique(types, return_inverse=True, return_counts=True)
    order = sorted(range(len(distinct)), key=lambda index: lottery_number(str(distinct[index])))
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    by_type = np.empty(len(distinct), dtype=int)
    by_type[order] = np.sort(labels)[middles.astype(int)]
    return by_type[inverse]


def _cross_validated(states: Floats, labels: Integers, fold: Integers) -> Integers:
    """Each example's class from a probe that never saw its fold, or -1 if there was nothing to learn from."""
    predicted = np.full(len(labels), -1)
    # Nine tokens in ten are neuter. A sample of them is enough, and the classes are weighted alike.
    neuter = labels == NEUTER
    share = _NEUTER_PER_GENDERED * np.sum(~neuter) / max(neuter.sum(), 1)
    sampled = ~neuter | (np.random.default_rng(0).random(len(labels)) < share)
    for held_out in np.unique(fold):
        train, test = sampled & (fold != held_out), fold == held_out
        if len(np.unique(labels[train])) > 1:
            predicted[test] = _fit_and_predict(states[train], labels[train], states[test])
    return predicted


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
        return _PENALTY / 2 * flat @ flat - np.sum(log_probs * wanted), gradient.ravel() + _PENALTY * flat

    start = np.zeros(len(classes) * train.shape[1])
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS, "ftol": 1e-5})
    return classes[(test @ fitted.x.reshape(len(classes), -1).T).argmax(1)]
