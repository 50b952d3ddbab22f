"""Reads one language pair of the corpus, and keeps the pairs that pass the filters."""

from collections import Counter
from pathlib import Path

from genderbridge.core.files import write_json
from genderbridge.core.pairs import write_pairs
from genderbridge.core.settings import Corpus, Filters
from genderbridge.corpora.filters import filtered
from genderbridge.corpora.parallel import has_splits, read_corpus


def run(pair: str, corpus: Corpus, filters: Filters, folder: Path) -> None:
    first, second = pair.split("-")
    counts: Counter[str] = Counter()
    write_pairs(folder / "train.tsv", filtered(read_corpus(corpus, first, second), filters, counts))
    if has_splits(corpus):
        write_pairs(folder / "valid.tsv", filtered(read_corpus(corpus, first, second, "valid"), filters, Counter()))
    write_json(folder / "counts.json", counts)
