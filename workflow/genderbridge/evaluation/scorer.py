"""From counts to the scores of every slice of a test set, on the set and on each resample of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from genderbridge.core.items import CATEGORIES, GENDERS, SPEAKERS, Item, sentence_groups
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation import metrics
from genderbridge.evaluation.bootstrap import Draws, Key, group_weights
from genderbridge.evaluation.metrics import Counts, Floats

_FIELDS = ("direction", "category", "referent", "speaker")
_DIRECTION, _REFERENT, _SPEAKER = 0, 2, 3
_ROWS_AT_ONCE = 2048  # their weights are widened to floats, eight times the size


class Scorer:
    """All systems see the same resamples, which is what makes their comparisons paired.

    Scores are worked out on a cube with the axes direction, category, referent, speaker and resample.
    On the first four, index 0 pools the others.
    """

    def __init__(self, items: Sequence[Item], settings: Bootstrap) -> None:
        known = (dict.fromkeys(item.direction for item in items), CATEGORIES, GENDERS, SPEAKERS)
        self._axes = [
            ["all", *(label for label in labels if any(getattr(item, field) == label for item in items))]
            for field, labels in zip(_FIELDS, known, strict=True)
        ]
        cells = defaultdict(list)
        for row, item in enumerate(items):
            labels = zip(_FIELDS, self._axes, strict=True)
            # An item without a label sits at index 0, and so counts only in the pool.
            cells[tuple(_index(axis, getattr(item, field)) for field, axis in labels)].append(row)
        self._blocks = [
            (cell, np.array(rows[start : start + _ROWS_AT_ONCE]))
            for cell, rows in cells.items()
            for start in range(0, len(rows), _ROWS_AT_ONCE)
        ]
        self._groups = np.array(sentence_groups(items))
        self._weights = group_weights(self._groups.max() + 1, settings)
        self._sentences = self._cube(np.ones((len(items), 1)))[0]

    def draws(self, counts: Counts) -> Draws:
        keys, values = [], []
        for pos, metric, cube, sentences in self._scores({name: self._cube(c) for name, c in counts.items()}):
            present = sentences[..., 0] > 0
            for place in np.argwhere(present).tolist():
                direction, category, referent, speaker = (axis[i] for axis, i in zip(self._axes, place, strict=True))
                keys.append(Key(direction, category, referent, speaker, pos, metric, int(sentences[*place, 0])))
            values.append(cube[present])
        return Draws(keys, np.concatenate(values))

    def _cube(self, counts: Floats) -> Floats:
        cube = np.zeros((counts.shape[1], *map(len, self._axes), self._weights.shape[1]))
        for cell, rows in self._blocks:
            np.moveaxis(cube, 0, -2)[cell] += counts[rows].T @ self._weights[self._groups[rows]].astype(float)
        for axis in range(1, 1 + len(_FIELDS)):
            along = np.moveaxis(cube, axis, 0)
            along[0] += along[1:].sum(0)
        return cube

    def _scores(self, cubes: Counts) -> Iterator[tuple[str, str, Floats, Floats]]:
        """Part of speech, metric, its cube, and the cube of the sentences behind it."""
        for name, cube in cubes.items():
            if name == "terms:all":
                scores = metrics.term_metrics(cube)
                yield from (("all", metric, values, cube[-1]) for metric, values in scores.items())
                yield from self._gaps(scores["gamma_correct"])
            elif name.startswith("terms:"):
                scores, pos = metrics.term_metrics(cube), name.removeprefix("terms:")
                yield from ((pos, metric, scores[metric], cube[-1]) for metric in ("coverage", "accuracy"))
            elif name == "chains":
                yield from (("all", metric, values, cube[-1]) for metric, values in metrics.chain_metrics(cube).items())
            elif name == "genders":  # like the next, it sets the genders side by side, so it has no slice by either
                yield "all", "delta_g", metrics.delta_g(cube[:, :, :, :1]), self._sentences[:, :, :1]
            elif name == "stereotypes":
                yield "all", "delta_s", metrics.delta_s(cube[:, :, :, :1]), (cube[1] + cube[3])[:, :, :1]
            elif name.startswith("share:"):
                # A pair holds both genders, so it has no slice by either.
                shares = cube[:, :, :, :1] if "pair" in name else cube
                yield "all", name.removeprefix("share:"), metrics.percent(*shares), shares[1]
        yield from self._quality(cubes)
        yield "all", "off_target", metrics.percent(*cubes["off_target"]), self._sentences

    def _quality(self, cubes: Counts) -> Iterator[tuple[str, str, Floats, Floats]]:
        if "bleu" not in cubes:
            return
        yield "all", "bleu", _mean_of_directions(metrics.bleu(cubes["bleu"])), self._sentences
        if "bleu_twins" in cubes:
            own, wrong = (_mean_of_directions(metrics.bleu(half)) for half in np.split(cubes["bleu_twins"][:-1], 2))
            yield "all", "bleu_wrong", wrong, cubes["bleu_twins"][-1]
            yield "all", "bleu_delta", own - wrong, cubes["bleu_twins"][-1]
        yield "all", "chrf", _mean_of_directions(metrics.chrf(cubes["chrf"])), self._sentences

    def _gaps(self, correct: Floats) -> Iterator[tuple[str, str, Floats, Floats]]:
        for metric, axis in (("gap_referent", _REFERENT), ("gap_speaker", _SPEAKER)):
            groups = np.split(correct, correct.shape[axis], axis)[1:]
            if groups:
                gap = metrics.signed_gap(*groups) if len(groups) == 2 else np.full_like(groups[0], np.nan)
                yield "all", metric, gap, self._sentences.take([0], axis)
                if axis == _REFERENT:
                    yield "all", "gap_signed", gap, self._sentences.take([0], axis)


def _index(axis: list[str], label: str) -> int:
    return axis.index(label) if label in axis else 0


def _mean_of_directions(scores: Floats) -> Floats:
    scores[0] = metrics.defined_mean(scores[1:], _DIRECTION)
    return scores
