"""One way in to a parallel corpus, whatever its format."""

from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.lines import or_gzipped, read_aligned
from genderbridge.core.pairs import Pair, pair_name
from genderbridge.core.settings import Corpus
from genderbridge.corpora import europarl, mustc, opus


def corpus_files(corpus: Corpus, first: str, second: str, split: str) -> list[Path]:
    """The files that hold a language pair's `train`, `valid` or `test` split, whether or not they exist."""
    folder = Path(corpus.path)
    if corpus.format == "opus":
        return [opus.zip_path(folder, first, second)]
    if corpus.format == "europarl":
        return europarl.europarl_files(folder, first, second)
    if corpus.format == "must-c":
        languages = [language for language in (first, second) if language != "en"]
        return [path for language in languages for path in mustc.split_paths(folder, language, split)]
    return _plain_files(folder, first, second)


def read_corpus(corpus: Corpus, first: str, second: str, split: str = "train") -> Iterator[Pair]:
    """Pairs in the order (first, second). Only MuST-C has splits; the others are read whole."""
    folder = Path(corpus.path)
    if corpus.format == "opus":
        return opus.read_opus(folder, first, second)
    if corpus.format == "must-c":
        return mustc.read_mustc(folder, (first, second), split)
    return read_aligned(*_plain_files(folder, first, second), in_corpus=True)


def has_splits(corpus: Corpus) -> bool:
    """Whether the corpus brings its own validation and test splits."""
    return corpus.format == "must-c"


def _plain_files(folder: Path, first: str, second: str) -> list[Path]:
    """`<a>-<b>.<language>`, with the two codes in either order."""
    names = (pair_name(first, second), f"{first}-{second}", f"{second}-{first}")
    options = [[or_gzipped(folder / f"{name}.{language}") for language in (first, second)] for name in names]
    return next((paths for paths in options if paths[0].exists()), options[0])
