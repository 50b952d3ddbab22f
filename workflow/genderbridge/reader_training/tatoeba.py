"""Passages from Tatoeba. Two translations of one English sentence that differ only in gender endings are twins."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, permutations
from pathlib import Path

from genderbridge.core.pairs import is_whole, lottery_number
from genderbridge.corpora.opus import read_opus
from genderbridge.gender.mentions import ADDRESSEE, OTHER
from genderbridge.reader_training.english import People, mark_named, people_in
from genderbridge.reader_training.lexicon import EndingCounts
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import Passage, Version, Word

TATOEBA = "tatoeba"

Translations = dict[str, list[str]]  # by English sentence

_MOST_SINGLES = 25_000  # in a language
_ENOUGH_TWINS = 3000  # a language with this many needs no made ones, which are less sure
_MOST_TRANSLATIONS = 12  # of a sentence; they are compared in pairs
_ABOUT_A_THING = ("It ", "It's ", "This ", "That ", "That's ", "There ", "The ")


def read_translations(folder: Path, language: str) -> Translations:
    translations: Translations = defaultdict(list)
    for english, sentence in sorted(set(filter(is_whole, read_opus(folder, "en", language)))):
        translations[english].append(sentence)
    return translations


def find_twins(language: str, translations: Translations, lexicon: EndingCounts) -> dict[str, list[Version]]:
    """An ending may also tell polite from familiar. So where `you` may be meant, the stem must be known."""
    twins: dict[str, list[Version]] = defaultdict(list)
    for english, sentences in translations.items():
        for feminine, masculine in permutations(sentences[:_MOST_TRANSLATIONS], 2):
            if _look_alike(feminine, masculine):
                version = Version.of_twins(language, feminine, masculine)
                unnamed = people_in(english).unnamed
                needs_known_stem = ADDRESSEE in unnamed or not unnamed
                are_pairs = [lexicon.is_gender_pair(word, needs_known_stem) for word in version.differing]
                if are_pairs and all(are_pairs) and all(word.shows_gender is not None for word in version.words):
                    twins[english].append(version)
    return twins


def tatoeba_passages(
    translations: dict[str, Translations], twins: dict[str, dict[str, list[Version]]], lexicons: dict[str, EndingCounts]
) -> Iterator[Passage]:
    """Every twin, and of the sentences without one a sample that favours those in several languages."""
    versions: dict[str, list[Version]] = defaultdict(list)
    for language, by_english in translations.items():
        singles = sorted(by_english.keys() - twins[language].keys(), key=lambda english: _rank(english, translations))
        for english in singles[:_MOST_SINGLES]:
            versions[english].append(Version.of(language, min(by_english[english], key=lottery_number)))
        for english, found in twins[language].items():
            versions[english] += found
    for english, found in versions.items():
        people, source = people_in(english), Version.of("en", english)
        mark_named(source, people)
        for version in found:
            if version.differing:
                _mark_twin(version, people, lexicons[version.language])
            elif people.persons or not english.startswith(_ABOUT_A_THING):
                _mark_single(version, people, lexicons[version.language])
                if _has_one_person(people) and (people.named or len(twins[version.language]) < _ENOUGH_TWINS):
                    _make_twin(version, people, lexicons[version.language])
        yield Passage(TATOEBA, source, found)


def _rank(english: str, translations: dict[str, Translations]) -> tuple[bool, bytes]:
    return sum(english in by_english for by_english in translations.values()) < 3, lottery_number(english)


def _look_alike(first: str, second: str) -> bool:
    """A quick test that spares most pairs the alignment."""
    ours, theirs = first.split(), second.split()
    changed = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    return len(ours) == len(theirs) and 0 < len(changed) <= 4 and any(a[:2] == b[:2] for a, b in changed)


def _mark_twin(version: Version, people: People, lexicon: EndingCounts) -> None:
    persons = people.unnamed or frozenset({ADDRESSEE, OTHER})
    may_be_thing = people.has_thing or (people.has_object and not people.unnamed)
    for word in version.words:
        if word.differs:
            word.persons, word.is_agreement = persons, True
            word.shows_gender = None if may_be_thing else True
            word.owner = min(persons) if len(persons) == 1 and not may_be_thing else f"someone in {version.language}"
        elif len(people.persons) > 1 and lexicon.may_show_gender(word.plain):
            word.shows_gender, word.persons = None, people.persons
    mark_named(version, people)


def _mark_single(version: Version, people: People, lexicon: EndingCounts) -> None:
    """Without a twin, it is mostly known only whose a word would be."""
    is_named = people.has_name or not named_words(version.language).keys().isdisjoint(w.plain for w in version.words)
    is_agreement: bool | None = True
    if is_named and (people.named or people.has_name):
        is_agreement = None if people.unnamed else False
    for word in version.words:
        if lexicon.may_show_gender(word.plain):
            word.shows_gender, word.is_agreement = None, is_agreement
            word.persons = people.persons or frozenset({ADDRESSEE, OTHER})
    mark_named(version, people)


def _has_one_person(people: People) -> bool:
    is_alone = not (people.has_name or people.has_thing or OTHER in people.unnamed)
    return is_alone and len(people.unnamed) + len(people.named) == 1


def _make_twin(version: Version, people: People, lexicon: EndingCounts) -> None:
    """With one person and no thing in a sentence, a word that usually shows a gender shows that person's."""
    [owner] = people.unnamed or people.named
    agreeing: list[Word] = []
    for previous, word in zip(["", *(word.plain for word in version.words)], version.words, strict=False):
        if word.shows_gender is not None or word.plain in named_words(version.language):
            continue
        edit = lexicon.usual_edit(previous, word.plain, 0.8 if people.has_object else 0.5)
        if edit and (people.unnamed or edit.gender == owner):
            word.settle(edit.gender, edit.applied_to(word.plain), owner)
            agreeing.append(word)
    if len({word.held for word in agreeing}) > 1:
        return
    if (first := version.words[0]).owner == owner and not people.names_by_noun:
        agreeing.append(first)  # a subject pronoun has only one other form
    if not any(a.shows_gender is None and b.differs for a, b in pairwise(version.words)):
        for word in agreeing:
            word.held = ""
