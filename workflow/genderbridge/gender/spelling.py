"""What spelling alone says of a word's gender and other form. The network sees the sentence, but has met few words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.gender.forms import Edit, WordPair, edits_of

_DOUBT = 0.03  # that a word has the gender which no word of its ending has
_UNLISTED = 2e-9  # the frequency of a word that the lists lack: a little under their rarest
# A word's other form is usually at least this frequent, for each occurrence of the word.
_USUAL_RATIO = {"feminine": 0.3, "masculine": 0.01}

_VOWEL, _ITALIAN_CLUSTER = "[aeiouàâèéêîôùœ]", "(?:s[^aeiouàèéìòù]|z|gn|ps|x)"
# An article's form, and the start of a word that it cannot stand before.
_CLASHES = {
    "fr": {
        "l[ae]|du|au|(?:de|à) l[ae]|ce|[mts]a": _VOWEL,
        "(?:de |à )?l'|cet|bel|nouvel|vieil": f"(?!{_VOWEL}|[hy])",
    },
    "it": {
        "il?|(?:a|da|de|ne|su|que)[li]": f"{_VOWEL}|{_ITALIAN_CLUSTER}",
        "l[ao]|una|(?:a|da|de|ne|su)ll[ao]": _VOWEL,
        "un|nessun|ciascun": f"{_ITALIAN_CLUSTER}|d(?:i|ei|egli)$",
        ".*'": f"(?!{_VOWEL}|h)",
        "(?:a|da|de|ne|su|que)gli|(?:a|da|de|ne|su)llo": f"(?!{_VOWEL}|{_ITALIAN_CLUSTER}|[hjy])",
    },
}


class Weighed(NamedTuple):
    forms: dict[str, float]  # likeliest first
    evidence: float  # up to 1: a factor on the odds that the word has another form at all


class Spelling:
    """The words that share a word's ending vote for their edits, and those that share more of it count for more."""

    def __init__(self, language: str, pairs: Iterable[WordPair]) -> None:
        from wordfreq import get_frequency_dict  # slow to import

        self._frequencies = get_frequency_dict(language)
        self._clashes = [(re.compile(form), re.compile(start)) for form, start in _CLASHES.get(language, {}).items()]
        self._votes: dict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
        for word, edit in (edited for pair in pairs for edited in edits_of(pair)):
            for ending in _endings(word):
                self._votes[edit.gender, ending][edit] += 1

    def genders(self, word: str, in_context: Sequence[float]) -> dict[str, float]:
        """Each gender's probability, by spelling and by its probability `in_context` together."""
        voted, left = dict.fromkeys(GENDERS, _DOUBT), 1.0
        for ending in _endings(word):
            counts = {gender: self._votes.get((gender, ending), Counter()).total() for gender in GENDERS}
            total = sum(counts.values()) + 1
            voted = {gender: voted[gender] + left * counts[gender] / total for gender in GENDERS}
            left /= total
        scores = [voted[gender] * chance for gender, chance in zip(GENDERS, in_context, strict=True)]
        return {gender: score / sum(scores) for gender, score in zip(GENDERS, scores, strict=True)}

    def weigh(self, word: str, gender: str, following: str, in_context: Callable[[str], float]) -> Weighed:
        """The word's other forms, by spelling and by their probability `in_context` together."""
        voted = self._voted_forms(word, gender)
        has_one_form = voted.pop(word, 0)
        plausible = {form: chance * self._plausibility(word, gender, form) for form, chance in voted.items() if form}
        scores = {
            form: chance * in_context(form) for form, chance in plausible.items() if self._can_precede(form, following)
        }
        if not (total := sum(scores.values())):
            return Weighed({}, 1)
        changes = sum(plausible.values())
        evidence = changes / (changes + has_one_form) * (changes / sum(voted.values())) ** 0.5
        return Weighed({form: score / total for form, score in Counter(scores).most_common()}, evidence)

    def _voted_forms(self, word: str, gender: str) -> dict[str, float]:
        """Each form's probability by Witten-Bell smoothing. The word itself is among them if it may have just one."""
        chances: dict[str, float] = defaultdict(float)
        left = 1.0
        for ending in _endings(word):
            votes = {e: n for e, n in self._votes.get((gender, ending), {}).items() if word.endswith(e.old_ending)}
            if not ending.startswith("^"):  # `al` becomes `a la`, which says nothing of other words in `l`
                votes = {edit: count for edit, count in votes.items() if " " not in edit.new_ending}
            if votes:
                total = sum(votes.values()) + len(votes)
                for edit, count in votes.items():
                    chances[edit.applied_to(word)] += left * count / total
                left *= len(votes) / total
        return chances

    def _plausibility(self, word: str, gender: str, form: str) -> float:
        """1 for a form that is about as frequent as it should be, and less for one that is hardly ever written."""
        ours, theirs = (self._frequency(text) for text in (word, form))
        return min(1, theirs / ours / _USUAL_RATIO[gender]) ** 0.5

    def _can_precede(self, form: str, following: str) -> bool:
        return not (following and any(own.fullmatch(form) and start.match(following) for own, start in self._clashes))

    def _frequency(self, word: str) -> float:
        last = re.split("[- ']", word.rstrip("'"))[-1].casefold()  # as the lists spell words
        return float(self._frequencies.get(last, _UNLISTED))


def _endings(word: str) -> list[str]:
    """From the whole word, which `^` starts, to its last letter."""
    return [f"^{word}"[start:] for start in range(len(word) + 1)]
