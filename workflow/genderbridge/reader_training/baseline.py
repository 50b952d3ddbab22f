"""What the reader is measured against: swapping endings by rule, with no view of the sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from genderbridge.core.items import GENDERS
from genderbridge.gender.forms import Edit, plain, spans_of, spelt_like
from genderbridge.gender.mentions import OTHER, PERSONS, SPEAKER, Candidate
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import Passage

_ENDING_LENGTHS = (5, 4)
_FIRST_PERSON = {
    *("ich", "yo", "soy", "estoy", "estaba", "fui", "je", "j'", "suis", "io", "sono", "ero", "mi", "me"),
    *("eu", "sou", "estou", "estava", "я"),
}
_REACH = 4  # words, from a first person to what agrees with it


class EndingRules:
    """Swaps each ending that mostly changed in the reader's training text, and an article before it."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._edits: dict[tuple[str, str], Counter[Edit | None]] = defaultdict(Counter)
        for version in (version for passage in passages for version in passage.translations):
            for word in (word for word in version.words if word.shows_gender is not None):
                for gender, written in word.forms.items():
                    for ending in _endings(plain(written.word)):
                        self._edits[version.language, ending][word.edit(gender) if word.differs else None] += 1
        self.source_language = "en"

    def candidates(
        self, lines: Sequence[str], language: str, sources: Sequence[str] | None = None
    ) -> list[list[Candidate]]:
        """A source that shows just one gender shows it for everyone."""
        shown = [self._genders_in(source) for source in sources or [""] * len(lines)]
        return [self._read(line, language, genders) for line, genders in zip(lines, shown, strict=True)]

    def _genders_in(self, source: str) -> set[str]:
        if self.source_language != "en":
            return {candidate.gender for candidate in self._read(source, self.source_language, set())}
        written, named = (plain(source[start:end]) for start, end in spans_of(source, "en")), named_words("en")
        return {named[word].gender for word in written if word in named}

    def _read(self, line: str, language: str, shown: set[str]) -> list[Candidate]:
        spans = spans_of(line, language)
        words = [plain(line[start:end]) for start, end in spans]
        edits = [self._usual_edit(language, word) for word in words]
        for place in reversed(range(len(words) - 1)):
            if (following := edits[place + 1]) and not edits[place]:
                own = self._edits.get((language, f"^{words[place]}"), Counter())
                edits[place] = next(
                    (e for e, n in own.most_common() if e and n > 5 and e.gender == following.gender), None
                )
        found = []
        for place, (span, word, edit) in enumerate(zip(spans, words, edits, strict=True)):
            if edit and (form := edit.applied_to(word)):
                person = OTHER if _FIRST_PERSON.isdisjoint(words[max(0, place - _REACH) : place]) else SPEAKER
                candidate = Candidate(
                    span=span,
                    shows_gender=1,
                    is_agreement=word not in named_words(language),
                    persons={name: name == person for name in PERSONS},
                    genders={gender: gender == edit.gender for gender in GENDERS},
                    source_genders={gender: shown == {gender} for gender in GENDERS},
                    other_forms={spelt_like(line[slice(*span)], form, line): 1},
                )
                found.append(candidate)
        return found

    def _usual_edit(self, language: str, word: str) -> Edit | None:
        for ending in _endings(word):
            if counts := self._edits.get((language, ending)):
                [(edit, _)] = counts.most_common(1)
                return edit if edit and word.endswith(edit.old_ending) else None
        return None


def _endings(word: str) -> list[str]:
    """The whole word, which `^` starts, comes first."""
    return list(dict.fromkeys([f"^{word}", *(f"^{word}"[-length:] for length in _ENDING_LENGTHS)]))
