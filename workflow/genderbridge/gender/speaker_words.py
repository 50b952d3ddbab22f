"""Which words of a sentence may agree with its speaker, and their other forms, by the rules alone."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.languages.rules import Language, skip


class Clause(NamedTuple):
    """`I am` or the like, with its predicate."""

    places: range
    forms: dict[int, list[str]]  # by place, what may stand there. A word that must change is not among its forms


def speaker_clauses(
    tokens: Sequence[str], language: Language, gender: str, is_word: Callable[[str], bool]
) -> Iterator[Clause]:
    """The clauses that could take `gender`. `tokens` are Moses's, and `is_word` knows real words from made-up ones."""
    # Moses cuts the apostrophe off `po'`.
    kept = [place for place, token in enumerate(tokens) if token != "'"]
    lowered = [tokens[place].lower() + ("'" if "'" in tokens[place + 1 : place + 2] else "") for place in kept]
    text, wanted = " ".join(lowered) + " ", GENDERS.index(gender)

    def twins(word: str) -> list[str]:
        regular = language.possible_twins(word, wanted, language.regular)
        return (
            []
            if word in language.never
            else sorted({*filter(is_word, language.possible_twins(word, wanted)), *regular})
        )

    for frame in language.frames["speaker"].finditer(text):
        places = _predicate(text, frame.end(), language)
        predicate = [lowered[place] for place in places]
        # Before another word, `solo` is an adverb.
        is_adverb = (
            predicate[:1] and predicate[0] in language.only_last and "".join(lowered[places[0] + 1 :][:1]).isalpha()
        )
        if places and not is_adverb and language.lexical.isdisjoint(predicate):
            forms = {
                kept[place]: own
                for place, own in zip(places, _forms(predicate, language, wanted, twins), strict=True)
                if own
            }
            if forms:
                yield Clause(range(kept[text.count(" ", 0, frame.start())], kept[places[-1]] + 1), forms)


def _predicate(text: str, position: int, language: Language) -> list[int]:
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


def _forms(predicate: list[str], language: Language, wanted: int, twins: Callable[[str], list[str]]) -> list[list[str]]:
    """The first word must change, and the others may. A noun changes with its determiner, or neither does."""
    start = next((n for n, word in enumerate(predicate) if _is_determiner(word, language)), len(predicate))
    forms = [[word, *twins(word)] if n else twins(word) for n, word in enumerate(predicate[:start])]
    determiner, *nouns = predicate[start:] or [""]
    if not nouns or not all(twins(word) or language.common_gender.fullmatch(word) for word in nouns):
        return forms + [[]] * len(predicate[start:])  # `a problem`, `a good person`
    fitting = [
        own[:2][wanted] for own in language.determiners if own[1 - wanted] == determiner and own[2].match(nouns[0])
    ]
    return [*forms, fitting[:1] or twins(determiner), *map(twins, nouns)]


def _is_determiner(word: str, language: Language) -> bool:
    return word in language.articles or word in language.possessives
