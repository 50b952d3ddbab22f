"""Which words of a sentence may agree with its speaker, and their other forms, by the rules alone."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.languages.rules import LanguageRules, skip


class SpeakerPhrase(NamedTuple):
    """A word, or a noun with its determiner, that follows `I am` or the like."""

    places: list[int]  # of a clause that holds it alone: the subject and verb, itself, and any object
    forms: dict[int, list[str]]  # by place, what its words may be in the gender that is wanted


def speaker_phrases(
    tokens: Sequence[str], language: LanguageRules, gender: str, is_word: Callable[[str], bool]
) -> Iterator[SpeakerPhrase]:
    """Those that could take `gender`. `tokens` are Moses's, and `is_word` knows real words from made-up ones."""
    # Moses cuts the apostrophe off `po'`.
    kept = [place for place, token in enumerate(tokens) if token != "'"]
    words = [tokens[place].lower() + ("'" if "'" in tokens[place + 1 : place + 2] else "") for place in kept]
    text, wanted = " ".join(words) + " ", GENDERS.index(gender)

    def twins(word: str) -> list[str]:
        real = filter(is_word, language.possible_twins(word, wanted))
        return (
            [] if word in language.never else sorted({*real, *language.possible_twins(word, wanted, language.regular)})
        )

    for frame in language.frames["speaker"].finditer(text):
        predicate = _predicate(text, frame.end(), language)
        if not language.lexical.isdisjoint(words[place] for place in predicate):
            continue
        verb = range(text.count(" ", 0, frame.start()), text.count(" ", 0, frame.end()))
        start = next((n for n, place in enumerate(predicate) if _is_determiner(words[place], language)), len(predicate))
        adjectives, phrase = predicate[:start], predicate[start:]
        nouns = dict(
            zip(phrase, _phrase_forms([words[place] for place in phrase], language, wanted, twins), strict=False)
        )
        # A phrase that is no noun for a person may be an object, which can stop the agreement: `coupé le doigt`.
        after = [] if nouns else phrase
        found = [
            ([place, *after], {place: twins(words[place])})
            for place in adjectives
            # Before another word, `solo` is an adverb.
            if not (words[place] in language.only_last and "".join(words[place + 1 : place + 2]).isalpha())
        ]
        for places, forms in [*found, (phrase, nouns)]:
            if changes := {kept[place]: own for place, own in forms.items() if own}:
                yield SpeakerPhrase([kept[place] for place in (*verb, *places)], changes)


def _predicate(text: str, position: int, language: LanguageRules) -> list[int]:
    """The places of the words from `position` to the predicate's end, without adverbs and conjunctions."""
    tokens, places = text.split(), list[int]()
    while (position := skip(language.filler, text, position)) < len(text):
        word = tokens[place := text.count(" ", 0, position)]
        starts_clause = any(frame.match(text, position) for frame in language.frames.values())
        starts_subject = tokens[place - 1] in language.conjunctions and _is_determiner(word, language)
        if not word[0].isalpha() or word in language.boundaries or starts_clause or starts_subject:
            break
        if word not in language.conjunctions:
            places.append(place)
        position += len(word) + 1
    return places


def _phrase_forms(
    phrase: list[str], language: LanguageRules, wanted: int, twins: Callable[[str], list[str]]
) -> list[list[str]]:
    """A noun changes with its determiner, or neither does: `a problem` has no other gender."""
    determiner, *nouns = phrase or [""]
    if not nouns or not all(twins(word) or language.common_gender.fullmatch(word) for word in nouns):
        return []
    fitting = [
        own.forms[wanted]
        for own in language.determiners
        if own.forms[1 - wanted] == determiner and own.next_word.match(nouns[0])
    ]
    return [
        fitting[:1] or twins(determiner),
        *([] if language.common_gender.fullmatch(word) else twins(word) for word in nouns),
    ]


def _is_determiner(word: str, language: LanguageRules) -> bool:
    return word in language.articles or word in language.possessives
