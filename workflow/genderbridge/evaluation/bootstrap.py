"""Seeded bootstrap intervals, over test sentences and over training seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.metrics import Floats, defined_mean

LEVEL = 0.95
# These are resampled with their sign, and published by their size.
_GAPS = ("gap_referent", "gap_speaker")


class Key(NamedTuple):
    """Names a score: its metric, and the `n` sentences that it is about."""

    direction: str = "all"
    category: str = "all"
    referent: str = "all"
    speaker: str = "all"
    pos: str = "all"
    metric: str = ""
    n: int = 0
    stereotype: str = "all"

    @property
    def is_main(self) -> bool:
        """Whether it is sliced by nothing finer than direction, category and referent."""
        return self.speaker == self.pos == self.stereotype == "all"


@dataclass
class Draws:
    """One system's scores. In `values`, column 0 is the test set itself and the others its resamples."""

    keys: list[Key]
    values: Floats

    @property
    def is_gap(self) -> NDArray[np.bool_]:
        return np.array([key.metric in _GAPS for key in self.keys], dtype=bool)

    def only(self, is_wanted: Callable[[Key], bool]) -> "Draws":
        rows = [row for row, key in enumerate(self.keys) if is_wanted(key)]
        return Draws([self.keys[row] for row in rows], self.values[rows])

    def folded(self) -> Floats:
        """The values, with each gap's size in place of the signed gap."""
        return np.where(self.is_gap[:, None], np.abs(self.values), self.values)

    def one_sided(self) -> Floats:
        """Like `folded`, but a resample whose gap favours the other gender than the test set's counts as no gap."""
        return np.where(self.is_gap[:, None], towards_observed(self.values), self.values)


def towards_observed(gaps: Floats) -> Floats:
    """The sizes of signed gaps, [gaps, 1 + resamples], with 0 where a resample's sign is not the test set's."""
    return np.maximum(gaps * np.where(gaps[:, :1] < 0, -1, 1), 0)


def group_weights(count: int, settings: Bootstrap) -> NDArray[np.uint8]:
    """[groups, 1 + resamples]: how often each of `count` groups is drawn. That is about once, so a byte holds it."""
    random, chances = np.random.default_rng(settings.seed), np.full(count, 1 / count)
    weights = np.ones((count, 1 + settings.resamples), np.uint8)
    for resample in weights.T[1:]:
        resample[:] = random.multinomial(count, chances)
    return weights


def resampling_weights(groups: Sequence[int], settings: Bootstrap) -> Floats:
    """[1 + resamples, items]: how often each item is drawn. Items of one group are drawn together."""
    return group_weights(max(groups) + 1, settings).T[:, groups].astype(float)


def seed_variance(observed: Floats) -> Floats:
    """The variance of a mean over seeds (axis 0), estimated from their spread; 0 with a single seed."""
    spread = defined_mean((observed - defined_mean(observed, 0)) ** 2, 0)
    return spread / np.maximum(np.sum(~np.isnan(observed), 0) - 1, 1)


def interval(by_seed: Floats) -> tuple[Floats, Floats]:
    """For the mean over seeds, from [seeds, scores, 1 + resamples].

    A handful of seeds is too few to resample, so their uncertainty is added as Student's t.
    """
    resamples = by_seed[0, :, 1:]
    if len(by_seed) > 1:
        noise = np.random.default_rng(0).standard_t(len(by_seed) - 1, resamples.shape[1])
        resamples = defined_mean(by_seed[..., 1:], 0) + np.sqrt(seed_variance(by_seed[..., :1])) * noise
    # Undefined resamples sort last. `nanquantile` does the same, but one row at a time.
    ordered, last = np.sort(resamples), np.maximum(np.sum(~np.isnan(resamples), 1) - 1, 0)
    tail, rows = np.floor(last * (1 - LEVEL) / 2).astype(int), np.arange(len(ordered))
    return ordered[rows, tail], ordered[rows, last - tail]


def summarise(seeds: Sequence[Draws]) -> list[dict[str, object]]:
    """A row for each score: its mean over the seeds, and the interval."""
    keys, is_gap = seeds[0].keys, seeds[0].is_gap
    by_seed = np.stack([draws.values for draws in seeds])
    value = defined_mean(np.where(is_gap, np.abs(by_seed[..., 0]), by_seed[..., 0]), 0)
    low, high = interval(by_seed)
    # Resampled sizes are never 0, so their interval would always claim a gap. The signed one can hold 0.
    low, high = (
        np.where(is_gap, np.maximum(0, np.maximum(low, -high)), low),
        np.where(is_gap, np.maximum(-low, high), high),
    )
    floor, ceiling = np.array([metric_limits(key.metric) for key in keys]).T
    low, high = (
        np.clip(np.minimum(low, value), floor, ceiling),
        np.clip(np.maximum(high, value), floor, ceiling),
    )
    numbers = np.round(np.stack([value, low, high], 1), 4).tolist()
    return [key._asdict() | {"value": v, "low": lo, "high": hi} for key, (v, lo, hi) in zip(keys, numbers, strict=True)]


def metric_limits(metric: str) -> tuple[int, int]:
    """The least and the most that the score can be. The seeds' t can carry an interval past them."""
    ceiling = 1 if metric.startswith("gap") else 100
    is_signed = "delta" in metric or metric.endswith("signed")
    return -ceiling if is_signed else 0, ceiling


def summarise_by_seed(seeds: dict[str, Draws]) -> list[dict[str, object]]:
    """The pooled rows, then each seed's own. A system that has no seed has the empty one alone.

    Among several seeds, one seed's own rows leave out the finer slices, which would more than double the file.
    """
    pooled = summarise(list(seeds.values()))
    if "" in seeds:
        return [row | {"seed": ""} for row in pooled]
    own = {
        seed: pooled if len(seeds) == 1 else summarise([draws.only(lambda key: key.is_main)])
        for seed, draws in seeds.items()
    }
    return [row | {"seed": seed} for seed, rows in {"all": pooled, **own}.items() for row in rows]
