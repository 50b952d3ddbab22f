"""Passages from the sets that translators wrote in both genders: GATE, its extension, and MT-GenEval."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from genderbridge.gender.forms import spans_of
from genderbridge.gender.mentions import ADDRESSEE, MENDED_LANGUAGES, OTHER, SPEAKER
from genderbridge.reader_training.english import mark_named, people_in
from genderbridge.reader_training.lexicon import EndingCounts
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import FEMININE, MASCULINE, Form, Passage, Piece, Version, Word
from genderbridge.testsets import gate, geneval
from genderbridge.testsets.alternatives import Alternatives, Person, read_alternatives

GATE, ALTERNATIVES, GENEVAL = "gate", "gender-alternatives", "mt-geneval"

_PERSON_OF = {"i": SPEAKER, "me": SPEAKER, "myself": SPEAKER, "you": ADDRESSEE, "yourself": ADDRESSEE}


def gate_passages(data: Path) -> Iterator[Passage]:
    for language in gate.LANGUAGES:
        for row in gate.read_rows(data / GATE, language):
            version = Version.of_twins(language, row["F"], row["M"], owner="open")
            keywords = re.findall(r"\w+", row.get("KW-S", ""))
            _mark_agreement(version.differing, _persons(row["SOURCE"], keywords))
            yield Passage(GATE, Version.of("en", row["SOURCE"]), [version])


def alternatives_passages(data: Path) -> Iterator[Passage]:
    by_source: dict[str, dict[str, Alternatives]] = defaultdict(dict)
    for language in MENDED_LANGUAGES:
        for row in read_alternatives(data / ALTERNATIVES, language):
            by_source[row.source][language] = row
    for source, rows in by_source.items():
        versions = [_with_owners(language, row) for language, row in rows.items()]
        yield Passage(ALTERNATIVES, Version.of("en", source), versions)
        people = next(iter(rows.values())).people
        for person in (person for person in people if len(people) > 1 and _takes_adjective(source, person)):
            yield Passage(ALTERNATIVES, _with_adjective(source, person), versions)


def geneval_passages(data: Path) -> Iterator[Passage]:
    by_source: dict[tuple[str, str], list[Version]] = defaultdict(list)
    for language in MENDED_LANGUAGES:
        for english, twins in geneval.translations(data / GENEVAL, language).items():
            by_source[english].append(Version.of_twins(language, *twins, owner="named"))
    for english, versions in by_source.items():
        passage = Passage(GENEVAL, Version.of_twins("en", *english, owner="named"), versions)
        people = people_in(english[0])
        persons = frozenset({OTHER, *people.named.values()})
        for version in (passage.english, *versions):
            # Without such a word there may be a name, or just a subject that the language drops.
            is_named = any(word.plain in named_words(version.language) for word in version.differing)
            for word in version.differing:
                word.persons, word.is_agreement = persons, False if is_named else None
        yield passage


def mark_unchanged_words(passage: Passage, lexicons: dict[str, EndingCounts]) -> None:
    """A word that is the same in both twins may still be a bystander's."""
    people = people_in(passage.english.text(FEMININE))
    for version in (passage.english, *passage.translations):
        if passage.corpus != GENEVAL:
            mark_named(version, people)
    # GATE and its extension mark everyone whose gender is open. MT-GenEval marks everyone whose gender is named.
    has_bystander = people.unnamed if passage.corpus == GENEVAL else people.named or people.has_name
    if not has_bystander:
        return
    for version in passage.translations:
        for word in version.words:
            if word.shows_gender is False and lexicons[version.language].may_show_gender(word.plain):
                word.shows_gender = None
                word.persons = people.unnamed | {OTHER} if passage.corpus == GENEVAL else frozenset({OTHER})
                word.is_agreement = None if passage.corpus == GENEVAL else False


def _persons(source: str, keywords: list[str]) -> frozenset[str]:
    """`keywords` are the source's words for the person, though at times without the pronoun of `I am a doctor`."""
    if pronouns := {_PERSON_OF[word] for word in map(str.lower, keywords) if word in _PERSON_OF}:
        return frozenset(pronouns)
    people = people_in(source)
    is_predicate = (
        re.search(rf"\b(?:I(?:'m| am| was)|you(?:'re| are| were))(?: not)? (?:an?|the) {keywords[0]}", source)
        if keywords
        else None
    )
    return frozenset(people.unnamed - {OTHER} if is_predicate else {OTHER})


def _mark_agreement(words: list[Word], persons: frozenset[str]) -> None:
    for word in words:
        word.persons, word.is_agreement = persons, True


def _with_owners(language: str, row: Alternatives) -> Version:
    owners = [str(person.head) for person in row.people]
    pieces = [Piece(hers, his, "" if number is None else owners[number]) for hers, his, number in row.pieces]
    version = Version.of_pieces(language, pieces)
    for owner, person in zip(owners, row.people, strict=True):
        _mark_agreement([word for word in version.words if word.owner == owner], _persons(row.source, person.words))
    return version


def _takes_adjective(source: str, person: Person) -> bool:
    return bool(re.search(r"(?i)\b(?:the|a|my|our|your|their|some|these) $", source[: person.head[0]]))


def _with_adjective(source: str, person: Person) -> Version:
    """`the female doctor`: a source that shows one person's gender and leaves another's open."""
    version = Version.of("en", source)
    place = sum(end <= person.head[0] for _, end in spans_of(source, "en"))
    forms = {FEMININE: Form("female", " "), MASCULINE: Form("male", " ")}
    adjective = Word(forms, True, frozenset({OTHER}), False, str(person.head))
    return replace(version, words=[*version.words[:place], adjective, *version.words[place:]])
