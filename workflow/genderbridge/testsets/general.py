"""The general test set: plain sentences for BLEU, chrF and the off-target rate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item
from genderbridge.core.pairs import Pair, draw, is_whole, sentence_key
from genderbridge.core.settings import Corpus, Filters, GeneralSet
from genderbridge.corpora.filters import filtered
from genderbridge.corpora.mustc import read_mustc
from genderbridge.corpora.parallel import has_splits, read_corpus


def general_items(corpus: Corpus, general: GeneralSet, filters: Filters) -> list[Item]:
    """From MuST-C, what all the languages share of tst-COMMON. Otherwise a draw from each direct pair."""
    everything = tuple(sorted({code for direction in general.directions for code in direction.split("-")}))
    tables: dict[tuple[str, ...], list[Pair]] = {}
    items = []
    for direction in general.directions:
        codes = direction.split("-")
        columns = everything if has_splits(corpus) else tuple(sorted(codes))
        if columns not in tables:
            tables[columns] = draw(_candidates(corpus, columns, filters), general.size, "general")
        if not tables[columns]:
            raise UserError(f"general.directions: {corpus.path} has no usable test sentence for {direction}")
        source, target = map(columns.index, codes)
        items += [Item(str(n), direction, row[source], row[target]) for n, row in enumerate(tables[columns], 1)]
    return items


def _candidates(corpus: Corpus, languages: tuple[str, ...], filters: Filters) -> Iterable[Pair]:
    if has_splits(corpus):
        return filter(is_whole, read_mustc(Path(corpus.path), languages, "test"))
    return _one_translation_each(filtered(read_corpus(corpus, *languages), filters, Counter()))


def _one_translation_each(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Else the sentences with the most translations would crowd the test."""
    seen: set[int] = set()
    for pair in pairs:
        keys = [hash(sentence_key(side)) for side in pair]
        if seen.isdisjoint(keys):
            yield pair
        seen.update(keys)
