"""Cutting a corpus into batches of similar lengths, and batches into updates."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from genderbridge.core.device import to_device
from genderbridge.nmt.model.bins import Binned, Bins
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.dataset import Integers, Sentences, translations_of


@dataclass
class Batch:
    source: Packed
    target: Packed
    source_languages: Tensor
    target_languages: Tensor

    @classmethod
    def of(cls, corpus: Sentences, sources: Integers, device: torch.device, in_bins: bool = False) -> "Batch":
        """Each source sentence's target is the other sentence of its pair."""
        sides = (sources, translations_of(sources))
        texts = [corpus.take(rows) for rows in sides]
        bins = in_bins and Bins.holding(len(sources), max(int(lengths.max()) for _, lengths in texts))
        source, target = (Binned(*text, bins) if bins else Packed(*text, device) for text in texts)
        return cls(source, target, *(to_device(corpus.languages[rows].astype(np.int64), device) for rows in sides))


def cut(rows: Integers, sizes: Integers, budget: int) -> list[Integers]:
    """Consecutive runs of `rows` whose sizes sum to about `budget`, with no small remainder."""
    ends = np.cumsum(sizes, dtype=np.int64)
    count = math.ceil(int(ends[-1]) / budget)
    borders = np.searchsorted(ends, np.arange(1, count) * (ends[-1] / count), side="right")
    return [run for run in np.split(rows, borders) if len(run)]


def plan_epoch(
    corpus: Sentences, sources: Integers, batch_tokens: int, both_ways: bool, random: np.random.Generator
) -> list[Integers]:
    """Shuffled batches of source sentences. With `both_ways`, a batch's second half mirrors its first."""
    sources = random.permutation(sources)
    source_lengths, target_lengths = corpus.lengths[sources], corpus.lengths[translations_of(sources)]
    # Sorting on the longer side alone bounds the padding, yet leaves a mix of directions in each batch.
    order = np.argsort(np.maximum(source_lengths, target_lengths), kind="stable")
    sizes = source_lengths + target_lengths if both_ways else target_lengths
    batches = cut(sources[order], sizes[order], batch_tokens)
    if both_ways:
        batches = [np.concatenate([rows, translations_of(rows)]) for rows in batches]
    return [batches[index] for index in random.permutation(len(batches))]


def sentence_batches(lengths: Integers, size: int, random: np.random.Generator) -> list[Integers]:
    """Shuffled batches of `size` sentences of similar lengths."""
    shuffled = random.permutation(len(lengths))
    ordered = shuffled[np.argsort(lengths[shuffled], kind="stable")]
    return [ordered[start : start + size] for start in random.permutation(np.arange(0, len(ordered), size))]
