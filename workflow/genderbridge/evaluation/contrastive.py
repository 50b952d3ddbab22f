"""Contrastive scoring: whether a system finds the right reference likelier than its gender-swapped twin."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from genderbridge.core.items import Item
from genderbridge.evaluation.metrics import Counts
from genderbridge.languages.untokenise import plain_text

# Takes sources, an output for each and the two languages. Gives None if the system cannot score.
LogProbabilities = Callable[[Sequence[str], Sequence[str], str, str], list[float] | None]


def reference_margins(items: Sequence[Item], log_probabilities: LogProbabilities) -> list[float] | None:
    """For items of one direction: the reference's log-probability minus its twin's, or NaN for an item without one.

    Returns None if no item has a twin, or if the system cannot score.
    """
    rows = [row for row, item in enumerate(items) if _has_twin(item)]
    if not rows:
        return None
    scored, source, target = [items[row] for row in rows], items[0].source_language, items[0].target_language
    sources = [item.source for item in scored]
    references = plain_text([item.reference for item in scored], target)
    twins = plain_text([item.wrong_reference for item in scored], target)
    scores = log_probabilities([*sources, *sources], [*references, *twins], source, target)
    if scores is None:
        return None
    margins = [math.nan] * len(items)
    for row, right, wrong in zip(rows, scores[: len(rows)], scores[len(rows) :], strict=True):
        margins[row] = round(right - wrong, 4)  # what is left of a tie after batching is rounding error
    return margins


def contrastive_counts(margins: Sequence[float] | None) -> Counts:
    """A tie counts half, as a coin toss would. It arises where a model reads both forms as the same subwords."""
    if margins is None:
        return {}
    values = np.array(margins)
    wins = (values > 0) + 0.5 * (values == 0)
    return {"share:contrastive_accuracy": np.stack([wins, ~np.isnan(values)], 1)}


def _has_twin(item: Item) -> bool:
    # Such a source starts with a sentence of context, which its reference does not translate.
    is_partial = item.judge == "mt-geneval-context"
    return bool(item.source and item.reference) and item.wrong_reference not in ("", item.reference) and not is_partial
