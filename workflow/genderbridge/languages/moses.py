"""Moses normalising and tokenising, with sacremoses's output at a fraction of its cost."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

# Every rule of the normaliser needs one of these, so most sentences skip its forty substitutions.
_NEEDS_NORMALISING = re.compile("""[()`´"„“”–—‘‚’…«»]|''| [:;%]""")
# Moses takes the apostrophe of Italian "un po' stanca" for an opening quote.
_TRUNCATION = re.compile(r"\b(po) '(?=(\w)?)")


class Moses:
    """Takes cleaned text (see `core.lines.clean`). Nothing is XML-escaped."""

    def __init__(self, language: str) -> None:
        # Imported here, because it is slow to load and a training never tokenises.
        from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

        self._language = language
        self._normaliser = MosesPunctNormalizer(language)
        self._tokeniser = MosesTokenizer(language)
        self._detokeniser = MosesDetokenizer(language)
        self._is_lower = frozenset(self._tokeniser.IsLower)
        self._is_plain = frozenset(self._tokeniser.IsAlnum)
        self._abbreviations = frozenset(self._tokeniser.NONBREAKING_PREFIXES)
        # sacremoses rebuilds these two sets for each full stop.
        self._tokeniser.islower = self._is_lower.issuperset
        letters = frozenset(self._tokeniser.IsAlpha)
        self._tokeniser.isanyalpha = lambda text: not letters.isdisjoint(text)
        self._split = lru_cache(maxsize=1 << 18)(self._split_in_context)

    def tokenise(self, sentence: str) -> list[str]:
        """Moses's rules see no further than a word's neighbouring letter, so each word is split once."""
        if _NEEDS_NORMALISING.search(sentence):
            sentence = self._normaliser.normalize(sentence)
        if "' '" in sentence:  # two apostrophes compete for the space between them
            return self._call_moses(sentence)
        words = sentence.split()
        tokens: list[str] = []
        for position, word in enumerate(words, 1):
            if self._is_plain.issuperset(word):
                tokens.append(word)
            elif self._is_plain.issuperset(stem := word[:-1]) and self._falls_off(
                stem, word[-1], position == len(words)
            ):
                tokens += (stem, word[-1]) if stem else (word,)
            else:
                follower = self._stand_in(words[position][0]) if position < len(words) else ""
                tokens += self._split("x" if position > 1 else "", word, follower)
        return tokens

    def detokenise(self, tokens: Sequence[str]) -> str:
        """The plain sentence that the tokens make."""
        text = self._detokeniser.detokenize(tokens, unescape=False)
        if self._language != "it":
            return text
        return _TRUNCATION.sub(lambda cut: f"{cut[1]}' " if cut[2] else f"{cut[1]}'", text)

    def _falls_off(self, stem: str, mark: str, ends_sentence: bool) -> bool:
        """Whether Moses is sure to split this mark from a plain word. That is most of what it would be asked."""
        return mark in ",?!" or (mark == "." and ends_sentence and stem not in self._abbreviations)

    def _stand_in(self, letter: str) -> str:
        return "x" if letter in self._is_lower else "0" if letter in "0123456789" else "X"

    def _split_in_context(self, before: str, word: str, after: str) -> list[str]:
        tokens = self._call_moses(f"{before} {word} {after}".strip())
        return tokens[len(before) : len(tokens) - len(after)]

    def _call_moses(self, text: str) -> list[str]:
        protected = ["@@"] if "@@" in text else None
        return self._tokeniser.tokenize(text, escape=False, protected_patterns=protected)


@cache
def moses(language: str) -> Moses:
    """The language's tokeniser, which is built once."""
    return Moses(language)
