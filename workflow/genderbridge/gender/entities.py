"""The gender that a translation gives to one of its source's people, with no reference to go by."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from genderbridge.gender.aligner import Aligner
from genderbridge.gender.forms import Span, plain
from genderbridge.gender.mentions import Candidate
from genderbridge.gender.phrases import is_determiner
from genderbridge.gender.reader import load_reader

_LEAST_SURENESS = 0.02  # below it, the output has no word for the person
# These join a noun to its complement, to which the source's word may be closer: `addetto alla reception`.
_LINKS = {
    "de",
    "de la",
    "d'",
    "du",
    "des",
    "di",
    "del",
    "della",
    "delle",
    "alla",
    "alle",
    "da",
    "do",
    "en",
    "à",
    "à la",
}
_WITHOUT_ARTICLES = {"ru"}
_LINES_AT_ONCE = 1024
_MOST_ANSWERS = 50_000


class Entity(NamedTuple):
    span: Span  # of the word that tells
    gender: str


class EntityQuery(NamedTuple):
    source: str  # in English
    span: Span  # of a person in the source
    output: str


# Systems share many outputs, most of all before and after mending, and the scores and the examples both ask.
_answers: dict[tuple[str, EntityQuery], Entity | None] = {}


def entities_in(questions: Sequence[EntityQuery], language: str) -> list[Entity | None]:
    """None is for an output that lacks the person, or is English."""
    if len(_answers) > _MOST_ANSWERS:
        _answers.clear()
    # Sorted, so that the sources which got one output are read together, and that output only once.
    new = sorted({own for own in questions if (language, own) not in _answers}, key=lambda own: (own.output, own))
    for start in range(0, len(new), _LINES_AT_ONCE):
        part = new[start : start + _LINES_AT_ONCE]
        _answers.update(zip(((language, own) for own in part), _answered(part, language), strict=True))
    return [_answers[language, own] for own in questions]


def _answered(questions: Sequence[EntityQuery], language: str) -> Iterator[Entity | None]:
    sources, spans, outputs = zip(*questions, strict=True)
    links = _aligner().counterparts(sources, spans, outputs, "en", language)
    words = load_reader().candidates(outputs, language, least=0)
    for output, link, own in zip(outputs, links, words, strict=True):
        so_far = [word for word in own if link and link[1] >= _LEAST_SURENESS and word.span <= link[0]]
        yield _entity(output, so_far, own[len(so_far) :], language) if so_far else None


def _entity(output: str, words: list[Candidate], later: list[Candidate], language: str) -> Entity | None:
    """`words` end with the one that stands for the person, and `later` are the rest."""
    previous = plain(output[slice(*words[-2].span)]) if len(words) > 1 else ""
    if previous == "the":
        return None
    phrase = words[-1:] if language in _WITHOUT_ARTICLES else words[-2:]
    if previous in _LINKS and all(word.shows_gender < 0.5 for word in phrase):
        phrase = [word for word in words[-4:-2] if word.shows_gender > 0.5] or phrase
    telling = max(phrase, key=lambda word: word.shows_gender * word.genders[word.gender])
    if previous.endswith("'") and telling.shows_gender < 0.5:  # `l'autista` leaves it to a pronoun or an adjective
        telling = next(reversed(_outside_noun_phrases(output, [words[-1], *later], language)), telling)
    return Entity(telling.span, telling.gender)


def _outside_noun_phrases(output: str, words: list[Candidate], language: str) -> list[Candidate]:
    """Those after the first that show a gender, but for an article's or a noun's, which are about the other person."""
    return [
        word
        for before, word, after in zip(words, words[1:], [*words[2:], None], strict=False)
        if word.shows_gender > 0.5
        and not is_determiner(output[slice(*before.span)], language)
        and not (after and after.shows_gender > 0.5 and is_determiner(output[slice(*word.span)], language))
    ]


@cache
def _aligner() -> Aligner:
    reader = load_reader()
    return Aligner(reader.encoder_folder, reader.subwords)
