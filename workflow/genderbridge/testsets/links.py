"""The text that the miner reads: the mined languages' pairs with each other and with English."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path

from genderbridge.core.pairs import Pair, is_whole
from genderbridge.corpora.opus import read_opus, zip_path
from genderbridge.testsets.holdout import TEST, part_of

Translations = dict[str, list[str]]  # by sentence


def mining_files(folder: Path, languages: Sequence[str]) -> list[Path]:
    return [zip_path(folder, *pair) for pair in _language_pairs(languages)]


def _language_pairs(languages: Sequence[str]) -> list[tuple[str, str]]:
    return list(combinations([*sorted(languages), "en"], 2))


class Links:
    def __init__(self, folder: Path, languages: Sequence[str]) -> None:
        self.languages = sorted(languages)
        self.sentences: dict[str, set[str]] = {code: set() for code in [*languages, "en"]}
        self._translations: dict[tuple[str, str], Translations] = defaultdict(dict)  # by direction
        for first, second in _language_pairs(languages):
            for ours, theirs in sorted(set(filter(is_whole, read_opus(folder, first, second)))):
                self._translations[first, second].setdefault(ours, []).append(theirs)
                self._translations[second, first].setdefault(theirs, []).append(ours)
            self.sentences[first].update(self._translations[first, second])
            self.sentences[second].update(self._translations[second, first])

    def english_of(self, code: str, sentence: str) -> list[str]:
        return self._translations[code, "en"].get(sentence, [])

    def english_near(self, code: str, sentence: str) -> list[str]:
        """The sentence's English translations, or else those of its translations into the other mined languages."""
        return self.english_of(code, sentence) or [
            english
            for partner in self.languages
            for translation in self._translations[code, partner].get(sentence, [])
            for english in self.english_of(partner, translation)
        ]

    def direct(self, first: str, second: str) -> set[Pair]:
        """The pairs of the two languages' own file."""
        return {(ours, theirs) for ours, found in self._translations[first, second].items() for theirs in found}

    def through_english(self, first: str, second: str) -> set[Pair]:
        """The pairs that translate the same English sentence."""
        ours, theirs = self._translations["en", first], self._translations["en", second]
        return {pair for english in ours.keys() & theirs.keys() for pair in product(ours[english], theirs[english])}

    def other_translations(self, code: str, sentence: str) -> list[str]:
        """The sentences of the same language that share a translation with this one."""
        found = {
            other
            for partner in [*self.languages, "en"]
            for translation in self._translations[code, partner].get(sentence, [])
            for other in self._translations[partner, code][translation]
        }
        return sorted(found - {sentence})

    def is_unseen(self, code: str, sentence: str) -> bool:
        """Whether the gender reader, which the mined set tests, is kept from learning this sentence."""
        is_linked = any(sentence in self._translations[code, partner] for partner in self.languages)
        return is_linked or all(part_of(english) == TEST for english in self.english_of(code, sentence))
