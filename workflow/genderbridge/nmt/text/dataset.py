"""Encoded sentences, stored flat so that training can map them into memory."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]

_ARRAYS = ("tokens", "lengths", "languages")


def translations_of(rows: Integers) -> Integers:
    """The other sentence of each row's pair: 1 for 0, 0 for 1, 3 for 2, and so on."""
    return np.where(rows % 2 == 0, rows + 1, rows - 1)


@dataclass
class Sentences:
    """In a parallel corpus, sentences 2i and 2i + 1 translate each other."""

    tokens: Integers
    lengths: Integers
    languages: Integers

    def __post_init__(self) -> None:
        self.starts = np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def of(cls, sentences: Iterable[tuple[Sequence[int], int]]) -> "Sentences":
        """From each sentence's ids and language index."""
        tokens, lengths, languages = array("i"), array("i"), array("h")
        for ids, language in sentences:
            tokens.extend(ids)
            lengths.append(len(ids))
            languages.append(language)
        return cls(np.asarray(tokens), np.asarray(lengths), np.asarray(languages))

    @classmethod
    def load(cls, folder: Path) -> "Sentences":
        """Maps into memory what `save_joined` wrote."""
        return cls(*(np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS))

    @staticmethod
    def save_joined(parts: Sequence["Sentences"], folder: Path) -> None:
        """Stores the parts as one corpus, in their order."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", np.concatenate([getattr(part, name) for part in parts]))

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for name in _ARRAYS:
            digest.update(getattr(self, name))
        return digest.hexdigest()

    def take(self, rows: Integers) -> tuple[Integers, Integers]:
        """The chosen sentences' tokens, end to end, and their lengths."""
        lengths = self.lengths[rows].astype(np.int64)
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return self.tokens[np.repeat(shifts, lengths) + np.arange(lengths.sum())].astype(np.int64), lengths
