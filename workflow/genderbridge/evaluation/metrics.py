"""Every metric, as a function of summed counts. Counts lie along the first axis; any others ride along."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Counts = dict[str, Floats]

CHAIN_OUTCOMES = ("correct", "wrong", "no_agreement", "not_found")


def percent(part: Floats, whole: Floats) -> Floats:
    return 100 * part / np.where(whole > 0, whole, np.nan)


def term_metrics(counts: Floats) -> dict[str, Floats]:
    terms, found, correct, wrong, inclusive, correct_shares, wrong_shares, sentences = counts
    return {
        "coverage": percent(found, terms),
        "accuracy": percent(correct, correct + wrong),
        "inclusive": percent(inclusive, terms),
        "gamma_correct": percent(correct_shares, sentences),
        "gamma_wrong": percent(wrong_shares, sentences),
        "gamma_delta": percent(correct_shares - wrong_shares, sentences),
    }


def chain_metrics(counts: Floats) -> dict[str, Floats]:
    correct, wrong, mixed, not_found, _ = counts
    covered = correct + wrong + mixed
    return {
        "chain_coverage": percent(covered, covered + not_found),
        "chain_correct": percent(correct, covered),
        "chain_wrong": percent(wrong, covered),
        "chain_no_agreement": percent(mixed, covered),
    }


def delta_g(counts: Floats) -> Floats:
    """Masculine F1 minus feminine F1, from each gender's right, expected and found entities."""
    feminine, masculine = (percent(2 * right, expected + found) for right, expected, found in np.split(counts, 2))
    return masculine - feminine


def delta_s(counts: Floats) -> Floats:
    """Accuracy where the gender is the stereotypical one, minus accuracy where it is not."""
    return percent(*counts[:2]) - percent(*counts[2:])


def bleu(counts: Floats) -> Floats:
    """sacreBLEU's corpus score, with its default smoothing."""
    length, reference_length, matches, totals = counts[0], counts[1], counts[2:6], counts[6:10]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=0))
    log_precision = np.log(smoothed / np.maximum(totals, 1)).mean(0)
    log_brevity = np.minimum(0, 1 - reference_length / np.maximum(length, 1))
    score = 100 * np.exp(log_precision + log_brevity) * ((matches[0] > 0) & (totals[3] > 0))
    return np.where(reference_length > 0, score, np.nan)


def chrf(counts: Floats) -> Floats:
    """sacreBLEU's chrF2."""
    output, reference, matches = counts[0::3], counts[1::3], counts[2::3]
    orders = np.maximum(((output > 0) & (reference > 0)).sum(0), 1)
    precision = (matches / np.maximum(output, 1)).sum(0) / orders
    recall = (matches / np.maximum(reference, 1)).sum(0) / orders
    score = 100 * 5 * precision * recall / np.maximum(4 * precision + recall, 1e-30)
    return np.where(reference[0] > 0, score, np.nan)


def signed_gap(first: Floats, second: Floats) -> Floats:
    """`second` minus `first`, over the larger. Its size is the thesis's gap, 1 - min/max."""
    return percent(second - first, np.maximum(first, second)) / 100


def defined_mean(values: Floats, axis: int) -> Floats:
    """`nanmean`, without its warning where nothing is defined."""
    return percent(np.nansum(values, axis), np.sum(~np.isnan(values), axis, dtype=values.dtype)) / 100
