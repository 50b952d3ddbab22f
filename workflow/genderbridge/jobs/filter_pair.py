from collections import Counter
from pathlib import Path

from genderbridge.corpus.filters import filtered
from genderbridge.corpus.pairs import write_pairs
from genderbridge.corpus.parallel import has_splits, read_corpus
from genderbridge.files import write_json
from genderbridge.settings import Corpus, Filters


def run(pair: str, corpus: Corpus, filters: Filters, folder: Path) -> None:
    first, second = pair.split("-")
    counts: Counter[str] = Counter()
    write_pairs(folder / "train.tsv", filtered(read_corpus(corpus, first, second), filters, counts))
    if has_splits(corpus):
        write_pairs(folder / "valid.tsv", filtered(read_corpus(corpus, first, second, "valid"), filters, Counter()))
    write_json(folder / "counts.json", counts)
