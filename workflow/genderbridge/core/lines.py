"""The one place where text enters: from bytes to cleaned lines."""

import codecs
import gzip
import html
import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

from genderbridge.core.errors import UserError

MAX_LINE_LENGTH = 20_000
# Stands in for a corpus's line over the limit, so that the other side's lines keep their places.
OVERLONG = "\ufffc"

_HEAD_BYTES = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")
_ESCAPE = re.compile(r"&(?:amp;)*(#?\w{2,8});")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff]"
    "|(?<![\u0600-\u0dff])[\u200c\u200d]"  # joiners are spelling in Arabic and Indic scripts
)


def clean(text: str) -> str:
    """Composed accents, no invisible characters, and single plain spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def unescaped(text: str) -> str:
    """Without XML escapes such as Moses's `&apos;`. Unlike `html.unescape`, it leaves `R&regD` alone."""
    return clean(_ESCAPE.sub(lambda escape: html.unescape(f"&{escape[1]};"), text)) if "&" in text else text


def decode_lines(stream: Any, name: object, limit: int = MAX_LINE_LENGTH, in_corpus: bool = False) -> Iterator[str]:
    """The lines of a binary stream, not yet cleaned. A line over the limit is refused, or in a corpus `OVERLONG`."""
    return map(itemgetter(0), Verbatim(stream, name, limit, in_corpus))


class Verbatim:
    """A binary stream's lines, each with its ending, and a way to write text back as the stream has it."""

    def __init__(self, stream: Any, name: object, limit: int = MAX_LINE_LENGTH, in_corpus: bool = False) -> None:
        self._stream, self._name, self._limit, self._in_corpus = stream, name, limit, in_corpus

    def __iter__(self) -> Iterator[tuple[str, str]]:
        number, name, limit = 0, self._name, self._limit
        try:
            text = _as_text(io.BufferedReader(self._stream, _HEAD_BYTES))
            self._encoder = codecs.getincrementalencoder(text.encoding)()
            pieces = iter(partial(text.readline, limit + 2), "")
            for number, piece in enumerate(pieces, 1):
                line = piece.removesuffix("\n").removesuffix("\r")
                ending = piece[len(line) :]
                if len(line) > limit:
                    if not self._in_corpus:
                        raise UserError(f"{name}, line {number}: longer than the limit of {limit:,} characters")
                    while piece[-1] not in "\r\n":
                        piece = next(pieces, "\n")
                    line = OVERLONG
                elif not line.isascii() and _UNDECODED.search(line):
                    raise UserError(f"{name}, line {number}: not UTF-8; save the file as UTF-8")
                yield line, ending
        except UnicodeError:
            raise UserError(f"{name}: not whole UTF-16; save the file as UTF-8") from None
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UserError(f"{name}, line {number + 1}: the archive is damaged ({error})") from None

    def encoded(self, text: str) -> bytes:
        """The next piece of such a stream. Only the first gets the byte order mark."""
        return self._encoder.encode(text)


def _as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """One character ends all of a file's lines, so a stray CR inside a sentence shifts none."""
    head = stream.peek(_HEAD_BYTES)
    encoding = json.detect_encoding(head)
    start = head.decode(encoding, "ignore")
    newline = "\r" if len(re.findall("\r+[^\r\n]", start)) > start.count("\n") else "\n"
    return io.TextIOWrapper(stream, encoding, "surrogateescape", newline)


def or_gzipped(path: Path) -> Path:
    """`path`, or its `.gz` neighbour if only that exists."""
    gzipped = path.with_name(path.name + ".gz")
    return gzipped if gzipped.exists() and not path.exists() else path


def raw_lines(path: Path, limit: int = MAX_LINE_LENGTH, in_corpus: bool = False) -> Iterator[str]:
    """The lines of a plain or gzipped file, not yet cleaned."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        yield from decode_lines(stream, path, limit, in_corpus)


def read_lines(path: Path, in_corpus: bool = False) -> Iterator[str]:
    """The cleaned lines of a plain or gzipped file."""
    return map(clean, raw_lines(path, in_corpus=in_corpus))


def aligned(sides: Sequence[tuple[object, Iterable[str]]]) -> Iterator[tuple[str, ...]]:
    """Zip named, line-aligned files. Empty lines at the very end do not count as a difference."""
    rows = zip_longest(*(lines for _, lines in sides))
    for shared, row in enumerate(rows):
        if None not in row:
            yield row
            continue
        counts, has_text = [shared + (line is not None) for line in row], any(row)
        for later in rows:
            counts = [count + (line is not None) for count, line in zip(counts, later, strict=True)]
            has_text = has_text or any(later)
        if has_text:
            lengths = ", ".join(f"{name} has {n}" for (name, _), n in zip(sides, counts, strict=True))
            raise UserError(f"line {shared + 1}: the files differ in their number of lines: {lengths}")


def read_aligned(*paths: Path, in_corpus: bool = False) -> Iterator[tuple[str, ...]]:
    """The files' cleaned lines, side by side."""
    return aligned([(path, read_lines(path, in_corpus)) for path in paths])
