"""What the gender reader finds in a line, and the languages that it knows."""

from dataclasses import dataclass
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.languages.codes import standard_code

MENDED_LANGUAGES = ("de", "es", "fr", "it", "pt", "ru")
LANGUAGES = (*MENDED_LANGUAGES, "en")
SPEAKER, ADDRESSEE, OTHER = PERSONS = ("speaker", "addressee", "other")  # a group, such as `we`, is `other`
SOMEONE_ELSE = {person: float(person == OTHER) for person in PERSONS}  # as probabilities


class Candidate(NamedTuple):
    """A word, with the reader's probabilities. All but the first suppose that it shows a person's gender."""

    span: tuple[int, int]
    shows_gender: float
    is_agreement: float
    persons: dict[str, float]
    genders: dict[str, float]
    source_genders: dict[str, float]  # what is left of 1 is for a source that leaves this person's gender open
    other_forms: dict[str, float]  # likeliest first

    @property
    def gender(self) -> str:
        return max(self.genders, key=self.genders.__getitem__)

    @property
    def person(self) -> str:
        return max(self.persons, key=self.persons.__getitem__)


@dataclass(frozen=True)
class Mention:
    """A word that shows a person's gender. It is `line[start:end]`."""

    text: str
    start: int
    end: int
    gender: str
    person: str
    other_form: str | None
    is_agreement: bool  # else the sentence names the gender, with a word such as `he` or `sister`


@dataclass(frozen=True)
class Reading:
    speaker: str | None  # the speaker's gender, if the line shows one and only one
    mentions: list[Mention]

    @classmethod
    def of(cls, line: str, candidates: list[Candidate]) -> "Reading":
        mentions = [
            Mention(
                line[slice(*c.span)], *c.span, c.gender, c.person, next(iter(c.other_forms), None), c.is_agreement > 0.5
            )
            for c in candidates
            if c.shows_gender > 0.5
        ]
        genders = {mention.gender for mention in mentions if mention.person == SPEAKER}
        return cls(genders.pop() if len(genders) == 1 else None, mentions)


def known_language(language: str, known: tuple[str, ...] = LANGUAGES) -> str:
    """The language's standard code, if the reader knows it."""
    if (code := standard_code(language)) not in known:
        verb = "reads" if known == LANGUAGES else "mends"
        raise UserError(f"the gender reader does not know {language!r}; it {verb} {', '.join(sorted(known))}")
    return code


def can_mend(source: str, target: str) -> bool:
    return standard_code(source) in LANGUAGES and standard_code(target) in MENDED_LANGUAGES


def require_mendable(source: str, target: str) -> None:
    known_language(target, MENDED_LANGUAGES)
    known_language(source)
