"""A passage is one meaning in several languages, with what is known of each word's gender."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from genderbridge.core.items import GENDERS, other_gender
from genderbridge.core.pairs import sentence_key
from genderbridge.gender.forms import Edit, plain, spans_of, spelt_like

FEMININE, MASCULINE = GENDERS
EITHER = ""  # the gender of a word that is not known to have one


class Form(NamedTuple):
    word: str
    gap: str  # up to the next word


class Piece(NamedTuple):
    """A stretch of a sentence, in both genders."""

    feminine: str
    masculine: str
    owner: str = ""


@dataclass(slots=True)
class Word:
    """Corpora label little, so each field may be unknown: None, or empty."""

    forms: dict[str, Form]  # by gender
    shows_gender: bool | None = False
    # These two hold if it does show a gender.
    persons: frozenset[str] = frozenset()  # it is one of these
    is_agreement: bool | None = None
    owner: str = ""  # words with one owner have one gender, in every language of their passage
    held: str = ""  # its gender, if the words around it are only known in that one

    @property
    def plain(self) -> str:
        return plain(next(iter(self.forms.values())).word)

    @property
    def differs(self) -> bool:
        return len(self.forms) > 1

    def settle(self, gender: str, other_form: str, owner: str) -> None:
        """Say which gender a word of one form shows."""
        written = self.forms[EITHER]
        other = Form(spelt_like(written.word, other_form, ""), written.gap)
        self.forms = {gender: written, other_gender(gender): other}
        self.shows_gender, self.owner, self.held = True, owner, gender

    def edit(self, gender: str) -> Edit:
        return Edit.between(gender, plain(self.forms[gender].word), plain(self.forms[other_gender(gender)].word))


@dataclass
class Version:
    language: str
    opening: str  # before the first word
    words: list[Word]
    is_attested: bool = False  # whether people wrote it in both genders

    @classmethod
    def of(cls, language: str, text: str) -> "Version":
        opening, written = _split(text, language)
        return cls(language, opening, [Word({EITHER: word}) for word in written])

    @classmethod
    def of_twins(cls, language: str, feminine: str, masculine: str, owner: str = "") -> "Version":
        """Words that replace each other one for one have both forms. Of a rewording, nothing is known."""
        (_, hers), (opening, his) = _split(feminine, language), _split(masculine, language)
        matcher = SequenceMatcher(None, [plain(w.word) for w in hers], [plain(w.word) for w in his], False)
        words: list[Word] = []
        for kind, start, end, his_start, his_end in matcher.get_opcodes():
            if kind == "replace" and end - start == his_end - his_start:
                pairs = zip(hers[start:end], his[his_start:his_end], strict=True)
                words += [Word(dict(zip(GENDERS, pair, strict=True)), True, owner=owner) for pair in pairs]
            else:
                words += [Word({EITHER: word}, False if kind == "equal" else None) for word in his[his_start:his_end]]
        return cls(language, opening, words, is_attested=True)

    @classmethod
    def of_pieces(cls, language: str, pieces: Sequence[Piece]) -> "Version":
        masculine = "".join(piece.masculine for piece in pieces)
        version = cls.of_twins(language, "".join(piece.feminine for piece in pieces), masculine)
        owners = [piece.owner for piece in pieces for _ in piece.masculine]  # of each character
        for word, (start, end) in zip(version.words, spans_of(masculine, language), strict=True):
            if word.differs:
                word.owner = max(owners[start:end])
        return version

    @property
    def differing(self) -> list[Word]:
        return [word for word in self.words if word.differs]

    def text(self, gender: str) -> str:
        chosen = (word.forms[word.held or gender if word.differs else EITHER] for word in self.words)
        return self.opening + "".join(word + gap for word, gap in chosen)


@dataclass
class Passage:
    corpus: str
    english: Version
    translations: list[Version]

    def sentence_keys(self) -> Iterator[str]:
        for version in (self.english, *self.translations):
            for gender in GENDERS if version.differing else GENDERS[:1]:
                yield sentence_key(version.text(gender))


def _split(text: str, language: str) -> tuple[str, list[Form]]:
    spans = spans_of(text, language)
    starts = [start for start, _ in spans] + [len(text)]
    gaps = zip(spans, starts[1:], strict=True)
    return text[: starts[0]], [Form(text[start:end], text[end:following]) for (start, end), following in gaps]
