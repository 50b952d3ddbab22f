"""About how much text a corpus holds, from its files' sizes and first lines."""

import gzip
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from genderbridge.core.settings import Corpus
from genderbridge.corpora.parallel import corpus_files

_SAMPLE_BYTES = 1 << 18
_GZIP_RATIO = 2.8  # of plain text


class Amount(NamedTuple):
    pairs: float
    words: float  # on both sides


def approximate_amount(corpus: Corpus, first: str, second: str) -> Amount:
    """The size of a language pair's training text, without reading all of it."""
    files = corpus_files(corpus, first, second, "train")
    if corpus.format == "opus":
        sides = list(_zipped_sides(files[0], (f".{first}", f".{second}")))
    else:
        sides = list(map(_side, files[:2]))  # further files hold tags, or a like amount of text
    return Amount(min((lines for lines, _ in sides), default=0), sum(words for _, words in sides))


def _zipped_sides(path: Path, endings: tuple[str, ...]) -> Iterator[tuple[float, float]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.lower().endswith(endings) and not Path(member.filename).name.startswith("._"):
                yield _lines_and_words(archive.open(member), member.file_size)


def _side(path: Path) -> tuple[float, float]:
    is_gzipped = path.suffix == ".gz"
    with gzip.open(path) if is_gzipped else path.open("rb") as stream:
        return _lines_and_words(stream, path.stat().st_size * (_GZIP_RATIO if is_gzipped else 1))


def _lines_and_words(stream: IO[bytes] | gzip.GzipFile, size: float) -> tuple[float, float]:
    sample = stream.read(_SAMPLE_BYTES)
    scale = size / len(sample) if len(sample) == _SAMPLE_BYTES else 1
    return scale * sample.count(b"\n"), scale * len(sample.split())
