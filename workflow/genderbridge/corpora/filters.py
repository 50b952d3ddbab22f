"""Filters on sentence pairs, each of which counts what it drops. Any field after the two sides rides along."""

from collections import Counter
from collections.abc import Iterable, Iterator

from genderbridge.core.lines import OVERLONG
from genderbridge.core.pairs import Pair, sentence_key
from genderbridge.core.settings import Filters
from genderbridge.languages.words import length_in_words


def filtered(pairs: Iterable[Pair], settings: Filters, counts: Counter[str]) -> Iterator[Pair]:
    """The pairs that pass. `counts` gains the number read, and the number dropped for each reason."""
    counts.update(dict.fromkeys(("read", "empty", "too_long", "length_ratio", "repeat"), 0))
    seen: set[int] = set()  # hashes: the text of millions of pairs would not fit
    for pair in pairs:
        counts["read"] += 1
        shorter, longer = sorted(map(length_in_words, pair[:2]))
        if not all(pair):
            counts["empty"] += 1
        elif longer > settings.max_words or OVERLONG in pair:
            counts["too_long"] += 1
        elif longer > settings.max_ratio * shorter:
            counts["length_ratio"] += 1
        elif settings.drop_repeats and hash(pair) in seen:
            counts["repeat"] += 1
        else:
            seen.add(hash(pair))
            yield pair


def without(pairs: Iterable[Pair], held_out: dict[str, set[str]], counts: Counter[str]) -> Iterator[Pair]:
    """Drop pairs with a side in one of the sets of sentence keys, counting under that set's name."""
    counts.update(dict.fromkeys(held_out, 0))
    for pair in pairs:
        keys = [sentence_key(side) for side in pair[:2]]
        for name, sentences in held_out.items():
            if not sentences.isdisjoint(keys):
                counts[name] += 1
                break
        else:
            yield pair
