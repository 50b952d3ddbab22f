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
            (number, np.array(rows[start : start + _ROWS_AT_ONCE]))
            for number, rows in enumerate(cells.values())
            for start in range(0, len(rows), _ROWS_AT_ONCE)
        ]
        # [places of the cube, cells]: a place takes in a cell if on every axis it has the cell's label, or pools.
        places = np.array(list(np.ndindex(*map(len, self._axes))))[:, None]
        self._takes_in = ((places == np.array(list(cells))) | (places == 0)).all(-1).astype(float)
        self._groups = np.array(sentence_groups(items))
        self._times_drawn = group_weights(self._groups.max() + 1, settings)
        self._sentences = self._cubes({"sentences": np.ones((len(items), 1))})["sentences"][0]

    def draws(self, counts: Counts) -> Draws:
        """Return every score of every slice that has sentences, from one system's counts."""
        keys, values = [], []
        for pos, metric, cube, sentences in self._scores(self._cubes(counts)):
            present = sentences[..., 0] > 0
            for place in np.argwhere(present).tolist():
                direction, category, referent, speaker = (axis[i] for axis, i in zip(self._axes, place, strict=True))
                keys.append(Key(direction, category, referent, speaker, pos, metric, int(sentences[*place, 0])))
            values.append(cube[present])
        return Draws(keys, np.concatenate(values))

    def _cubes(self, counts: Counts) -> Counts:
        """Each array's sums over the sentences, with its columns on a first axis before the cube's."""
        columns = np.concatenate(list(counts.values()), 1)
        by_cell = np.zeros((columns.shape[1], self._takes_in.shape[1], self._times_drawn.shape[1]))
        for cell, rows in self._blocks:
            by_cell[:, cell] += columns[rows].T @ self._times_drawn[self._groups[rows]].astype(float)
        cube = (self._takes_in @ by_cell).reshape(len(by_cell), *map(len, self._axes), -1)
        ends = np.cumsum([values.shape[1] for values in counts.values()])
        return dict(zip(counts, np.split(cube, ends[:-1]), strict=True))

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
        if "bleu" in cubes:
            yield "all", "bleu", _mean_of_directions(metrics.bleu(cubes["bleu"])), self._sentences
        if "bleu_twins" in cubes:
            own, wrong = (_mean_of_directions(metrics.bleu(half)) for half in np.split(cubes["bleu_twins"][:-1], 2))
            yield "all", "bleu_wrong", wrong, cubes["bleu_twins"][-1]
            yield "all", "bleu_delta", own - wrong, cubes["bleu_twins"][-1]
        if "chrf" in cubes:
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
