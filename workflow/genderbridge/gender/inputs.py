"""From lines to the reader's input: subwords, and each word's first and last subword and its spelling."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from genderbridge.gender.encoder import PADDING
from genderbridge.gender.forms import Span, plain

SPELLING_BUCKETS = 8192
_MOST_SUBWORDS = 512  # of a line and its source together

Integers = NDArray[np.int64]


class Line(NamedTuple):
    language: str
    text: str
    spans: list[Span]  # of its words
    source: str | None = None


class EncodedLine(NamedTuple):
    ids: list[int]
    subwords: Integers  # each word's first and last
    spellings: Integers  # a few buckets for each word


class LineBatch(NamedTuple):
    """The lines are padded, and their words follow each other."""

    ids: Tensor
    subwords: Tensor  # as places in the flattened ids
    spellings: Tensor

    @classmethod
    def of(cls, lines: Sequence[EncodedLine]) -> "LineBatch":
        ids = np.full((len(lines), max(len(line.ids) for line in lines)), PADDING)
        for row, line in zip(ids, lines, strict=True):
            row[: len(line.ids)] = line.ids
        subwords = np.concatenate([line.subwords + number * ids.shape[1] for number, line in enumerate(lines)])
        return cls(*map(torch.from_numpy, (ids, subwords, np.concatenate([line.spellings for line in lines]))))


class SubwordTokeniser:
    def __init__(self, folder: Path) -> None:
        self._tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def encode(self, lines: Sequence[Line]) -> list[EncodedLine]:
        """Each line needs a word."""
        texts = [
            (_unshouted(line.text), _unshouted(line.source)) if line.source else _unshouted(line.text) for line in lines
        ]
        return list(map(_encoded, lines, self._tokeniser.encode_batch(texts)))


def batches_by_length(lines: Sequence[EncodedLine], subwords: int) -> Iterator[list[int]]:
    """The lines' numbers, in batches of about that many subwords with padding. A line over the limit is in none."""
    batch: list[int] = []
    readable = (number for number, line in enumerate(lines) if len(line.ids) <= _MOST_SUBWORDS)
    for number in sorted(readable, key=lambda number: len(lines[number].ids)):
        if batch and (len(batch) + 1) * len(lines[number].ids) > subwords:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


def _unshouted(text: str) -> str:
    return text.capitalize() if text.isupper() and len(text.lower()) == len(text) else text


def _encoded(line: Line, encoding: Encoding) -> EncodedLine:
    own = encoding.sequence_ids.count(0)  # these follow one opening mark
    offsets, spans = np.array(encoding.offsets[1 : own + 1]).reshape(-1, 2), np.array(line.spans)
    first = np.searchsorted(offsets[:, 1], spans[:, 0], "right")
    last = np.searchsorted(offsets[:, 0], spans[:, 1], "left") - 1
    words = [plain(line.text[start:end]) for start, end in line.spans]
    spellings = [
        _endings(word) + _beginnings(line.language, following)
        for word, following in zip(words, [*words[1:], ""], strict=True)
    ]
    return EncodedLine(encoding.ids, 1 + np.stack([first, last], 1), np.array(spellings))


@lru_cache(maxsize=1 << 16)
def _endings(word: str) -> tuple[int, ...]:
    return tuple(_bucket(f"^{word}"[-length:]) for length in (1, 2, 3, 4, 5, 7))


@lru_cache(maxsize=1 << 16)
def _beginnings(language: str, following: str) -> tuple[int, ...]:
    """An article's form depends on how the next word begins."""
    return tuple(_bucket(f"{language} {following[:length]}") for length in (0, 1, 2))


def _bucket(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) % SPELLING_BUCKETS
