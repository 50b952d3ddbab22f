"""Cutting a line into what the reader takes at once, and telling which of its words are off limits."""

import re
from collections.abc import Iterator
from itertools import pairwise

from genderbridge.gender.forms import Span
from genderbridge.languages.words import INCLUSIVE, word_spans, words

_LONGEST_PIECE = 700  # characters: the reader learnt from one or two sentences at a time
_SENTENCE_END = re.compile(r"(?<=[.!?…])[\"”»)]?\s+(?=[^\sa-zà-ÿа-я])")
_NOT_PROSE = re.compile(r"(?<!\S)(?=\S*?(?:://|www\.|@\w+\.\w))\S+|</?\w[^<>]*>|\{[^{}]*\}")
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|»[^«»]*«')


def pieces_of(line: str, source: str | None) -> Iterator[tuple[Span, str | None]]:
    """Each piece with its part of the source. Where a long line's parts cannot be paired, the source shows nothing."""
    if len(line) <= _LONGEST_PIECE and len(source or "") <= _LONGEST_PIECE:
        yield (0, len(line)), source
        return
    sentences, sources = _sentences(line), _sentences(source or "")
    if source and len(sources) == len(sentences):
        yield from zip(sentences, (source[start:end] for start, end in sources), strict=True)
    else:
        yield from ((sentence, None) for sentence in sentences)


def prose_of(line: str) -> str:
    """With spaces in place of addresses, markup and placeholders."""
    return _NOT_PROSE.sub(lambda match: " " * len(match[0]), line)


def inclusive_forms(line: str, language: str) -> list[Span]:
    return [
        span for word, span in zip(words(line, language), word_spans(line, language), strict=False) if INCLUSIVE in word
    ]


def quotations(line: str) -> list[Span]:
    """Where someone else is speaking. A line that is all quotation has no other speaker."""
    found = [match.span() for match in _QUOTATION.finditer(line)]
    return found if found and any(map(str.isalpha, _QUOTATION.sub("", line))) else []


def _sentences(text: str) -> list[Span]:
    borders = [0]
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        while end - borders[-1] > _LONGEST_PIECE:
            limit = borders[-1] + _LONGEST_PIECE
            borders.append(text.rfind(" ", borders[-1], limit) + 1 or limit)
        borders.append(end)
    return list(pairwise(borders))
