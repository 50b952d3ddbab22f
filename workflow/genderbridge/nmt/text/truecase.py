"""Moses truecasing, learned from word counts so that each distinct word is handled once."""

from collections import Counter
from collections.abc import Iterable, Sequence

_ENDS = frozenset(".:?!")
_OPENERS = frozenset("([\"'")
_MARKS = _ENDS | _OPENERS


def sentence_starts(tokens: Sequence[str]) -> list[int]:
    """The positions whose capital letter says nothing about the word."""
    if _MARKS.isdisjoint(tokens[:-1]):
        return [0] if tokens else []
    starts, at_start = [], True
    for position, token in enumerate(tokens):
        if token not in _OPENERS:
            if at_start:
                starts.append(position)
            at_start = token in _ENDS
    return starts


def count_by_place(tokens: Sequence[str], inside: Counter[str], at_starts: Counter[str]) -> None:
    """Counted apart, because Moses settles a tie by the spelling that it first met inside a sentence."""
    rest = list(tokens)
    for position in reversed(sentence_starts(tokens)):
        at_starts[rest.pop(position)] += 1
    inside.update(rest)


class Truecaser:
    def __init__(self, forms: Iterable[str]) -> None:
        """`forms` holds the spellings seen inside sentences, the commonest first."""
        self.forms = list(forms)
        self.known = frozenset(self.forms)
        self._best = {form.lower(): form for form in reversed(self.forms)}

    @classmethod
    def learn(cls, inside_sentences: Counter[str]) -> "Truecaser":
        return cls(word for word, _ in inside_sentences.most_common() if word.lower() != word.upper())

    def at_start(self, word: str) -> str:
        """The word as it is usually spelt inside a sentence."""
        return self._best.get(word.lower(), word)

    def __call__(self, tokens: Sequence[str]) -> list[str]:
        cased = [word if word in self.known else self.at_start(word) for word in tokens]
        for position in sentence_starts(tokens):
            cased[position] = self.at_start(tokens[position])
        return cased


def detruecase(tokens: Sequence[str]) -> list[str]:
    """The tokens with a capital at the start of each sentence."""
    cased = list(tokens)
    for position in sentence_starts(tokens):
        cased[position] = tokens[position][:1].upper() + tokens[position][1:]
    return cased
