"""subword-nmt's BPE merges, found with a heap where it searches every pair for each merge."""

import heapq
from collections import Counter, defaultdict
from functools import cache

from subword_nmt.learn_bpe import get_pair_statistics, update_pair_statistics

_MIN_FREQUENCY = 2

Symbols = tuple[str, ...]


def learn_merges(words: Counter[str], count: int) -> tuple[list[str], dict[str, Symbols]]:
    """The merges, and the pieces into which they cut each word."""
    spelt = [((*word[:-1], word[-1] + "</w>"), frequency) for word, frequency in words.items()]
    frequencies, places = get_pair_statistics(spelt)

    @cache
    def backwards(symbol: str) -> tuple[int, ...]:
        """Of equally frequent pairs, subword-nmt takes the last in the alphabet."""
        return *(-ord(letter) for letter in symbol), 0

    def entry(pair: Symbols) -> tuple[int, tuple[int, ...], tuple[int, ...], Symbols]:
        return -frequencies[pair], backwards(pair[0]), backwards(pair[1]), pair

    heap = sorted(map(entry, frequencies))
    merges: list[str] = []
    while heap and len(merges) < count:
        listed, _, _, pair = heapq.heappop(heap)
        if frequencies[pair] < _MIN_FREQUENCY:
            continue
        if frequencies[pair] != -listed:  # it has become rarer since
            heapq.heappush(heap, entry(pair))
            continue
        merges.append(" ".join(pair))
        changes = []
        for place in (place for place, times in places[pair].items() if times > 0):
            old, frequency = spelt[place]
            spelt[place] = (new := _merged(old, pair)), frequency
            changes.append((place, new, old, frequency))
        shifts: defaultdict[Symbols, int] = defaultdict(int)
        update_pair_statistics(pair, changes, shifts, places)
        frequencies[pair] = 0
        for neighbour, shift in shifts.items():
            frequencies[neighbour] += shift
            if shift > 0:
                heapq.heappush(heap, entry(neighbour))
    cut = ((*symbols[:-1], symbols[-1].removesuffix("</w>")) for symbols, _ in spelt)
    return merges, dict(zip(words, cut, strict=True))


def _merged(symbols: Symbols, pair: Symbols) -> Symbols:
    first, second = pair
    merged: list[str] = []
    for symbol in symbols:
        if symbol == second and merged and merged[-1] == first:
            merged[-1] += symbol
        else:
            merged.append(symbol)
    return tuple(merged)
