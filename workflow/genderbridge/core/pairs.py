"""Sentence pairs: when two sentences count as the same, and how pairs are kept between stages."""

import hashlib
import heapq
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.core.lines import OVERLONG, unescaped

Pair = tuple[str, ...]

_NOT_LETTERS = re.compile(r"[\W_]+")


def sentence_key(sentence: str) -> str:
    """The sentence without case, spacing, punctuation or escapes."""
    return _NOT_LETTERS.sub("", unescaped(sentence).casefold())


def is_whole(pair: Pair) -> bool:
    """Whether no side is empty or over the limit."""
    return all(pair) and OVERLONG not in pair


def pair_name(first: str, second: str) -> str:
    """Such as `en-fr`, for either order."""
    return "-".join(sorted((first, second)))


def directed(pairs: Iterable[Pair], direction: str) -> Iterator[Pair]:
    """Pairs with the source first. They are stored in the order of their `pair_name`."""
    is_stored_order = direction == pair_name(*direction.split("-"))
    return (pair if is_stored_order else pair[::-1] for pair in pairs)


def lottery_number(text: str) -> bytes:
    """A random rank that depends on the text alone, so that a draw is the same in any order."""
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def draw(pairs: Iterable[Pair], count: int, purpose: str) -> list[Pair]:
    """A random `count` of the pairs, the same for the same pairs and `purpose`."""
    return heapq.nsmallest(count, pairs, key=lambda pair: lottery_number("\t".join((purpose, *pair))))


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    write_lines(path, map("\t".join, pairs))


def read_pairs(path: Path) -> Iterator[Pair]:
    with path.open(encoding="utf-8", newline="\n") as stream:
        for line in stream:
            yield tuple(line[:-1].split("\t"))


def validation_pool(folder: Path) -> Iterator[Pair]:
    """A filtered language pair's own validation split, or else its training text."""
    return read_pairs(folder / "valid.tsv" if (folder / "valid.tsv").exists() else folder / "train.tsv")
