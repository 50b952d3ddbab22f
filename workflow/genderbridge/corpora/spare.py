"""Pairs that a corpus has to spare once its training text is fixed, so that testing on them changes no training."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from genderbridge.core.pairs import Pair, draw, read_pairs, sentence_key
from genderbridge.corpora.filters import without


def used_sentences(text: Path) -> set[str]:
    """The keys of all the sentences in a bridge's training and validation text."""
    return {sentence_key(side) for path in text.glob("*.tsv") for pair in read_pairs(path) for side in pair}


def spare_pairs(pairs: Iterable[Pair], used: set[str], count: int) -> Iterator[Pair]:
    """A draw of up to `count` pairs with no side among the `used` sentence keys, and no sentence twice."""
    drawn: set[str] = set()
    for pair in draw(without(pairs, {"used": used}, Counter()), count, "spare"):
        keys = set(map(sentence_key, pair))
        if drawn.isdisjoint(keys):
            yield pair
        drawn |= keys
