"""The pairs of words from which a reader knows how endings change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import yaml

from genderbridge.gender.forms import Edit, WordPair, plain
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import FEMININE, MASCULINE, Passage, Version, Word

_TIMES_AN_ARTICLE = 10  # how often a short word must have changed, to count as an article or the like


def pairs_in(passages: Iterable[Passage]) -> dict[str, list[WordPair]]:
    """By language. Twins also differ by mistake, so a pair must recur, or keep most of its spelling."""
    versions: dict[str, list[Version]] = defaultdict(list)
    for passage in passages:
        for version in (passage.english, *passage.translations):
            if version.is_attested:
                versions[version.language].append(version)
    pairs = {}
    for language, own in sorted(versions.items()):
        counts = Counter(_pair(word) for version in own for word in version.differing)
        changing = {pair for pair, count in counts.items() if count > 1 or _is_regular(pair)}
        pairs[language] = sorted({*changing, *_unchanging(own, counts), *_listed(language)})
    return pairs


def _pair(word: Word) -> WordPair:
    return plain(word.forms[FEMININE].word), plain(word.forms[MASCULINE].word)


def _is_regular(pair: WordPair) -> bool:
    edit = Edit.between(FEMININE, *pair)
    return len(pair[0]) - len(edit.old_ending) >= 3 and len(edit.old_ending + edit.new_ending) <= 8


def _unchanging(versions: list[Version], counts: Counter[WordPair]) -> Iterator[WordPair]:
    """Words that stayed as they were though their article changed, and that never changed themselves."""
    changing = {word for pair in counts for word in pair} | named_words(versions[0].language).keys()
    articles = {pair for pair, count in counts.items() if count >= _TIMES_AN_ARTICLE and len(pair[1]) <= 5}
    articles -= {pair for pair in articles if pair[0] in named_words(versions[0].language)}
    for before, word in (neighbours for version in versions for neighbours in pairwise(version.words)):
        if before.differs and _pair(before) in articles and word.plain not in changing and len(word.plain) > 4:
            yield word.plain, word.plain


def _listed(language: str) -> Iterator[WordPair]:
    lists = yaml.safe_load((Path(__file__).with_name("spelling_data") / "pairs.yaml").read_bytes())
    for entry in lists.get(language, "").split():
        masculine, _, feminine = entry.partition("/")
        yield feminine or masculine, masculine
    for word, named in named_words(language).items():
        yield (word, named.other_form) if named.gender == FEMININE else (named.other_form, word)
