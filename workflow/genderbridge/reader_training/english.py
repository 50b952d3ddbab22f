"""Who may be in a sentence, going by its English. No other language's grammar is needed."""

import re
from typing import NamedTuple

from genderbridge.gender.mentions import ADDRESSEE, OTHER, SPEAKER
from genderbridge.languages.words import words
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import Version

# These work on words in lower case, joined by spaces: `I'm` is `i m`.
_PRONOUNS = {
    SPEAKER: re.compile(r"\b(?:i|me|myself)\b"),
    ADDRESSEE: re.compile(r"\b(?:you|yoursel\w+)\b"),
    OTHER: re.compile(
        r"\b(?:we|us|ourselves|let s|they|them|themselves|who|none|(?:every|some|any|no) ?(?:one|body))\b"
    ),
}
_THING = re.compile(r"\b(?:it|this|that(?! (?:i|you|he|she|we)\b)|these|those|ones?|they|them|mine|yours|ours|which)\b")
_DETERMINER = "(?:an?|the|no|my|your|his|her|our|their|this|that|every|any|some|s)"
_NOUN = (
    "(?:(?:friend|boss|cousin|guest|colleague|kid|child|baby|nurse|judge|cook|chef|pilot|coach|guard|enemy|spy|thief"
    "|pupil|poet|architect|athlete|expert|idiot|fool|hero|host|victim|witness|secretary|candidate|mechanic|vet|liar"
    r"|captain|maid|chief|deputy|native|relative|guide|surgeon|scholar|citizen|alien|guy|model|pope|sheriff|detective"
    r"|adult|coward|slave|clerk|person|champion|criminal|\w*mate|\w+m[ae]n)(?:e?s)?|\w{3,}(?:er|or|ist|ian|ant|ent|ee)s?)"
)
_PERSON_NOUN = re.compile(rf"\b{_DETERMINER} (?:\w+ ){{0,2}}{_NOUN}\b|\b(?:{_NOUN}(?<=s)|people|children)\b")
_BE = "(?:m|am|re|s|(?:are|is|was|were)(?:n t)?|be|been|become|became)"
_PREDICATE = rf"(?: (?:not|still|also|just|only|really|such|now|never|\w+(?= s )))* {_DETERMINER}(?: \w+){{1,2}}"
_IS_SOMEONE = {
    person: re.compile(rf"\b(?:{subject}(?: (?:ve|ll|have|will|want to|used to))? {_BE}|{_BE} {subject}){_PREDICATE}")
    for person, subject in ((SPEAKER, "i"), (ADDRESSEE, "you"), (OTHER, "s?he"))
}
_NAME = re.compile(r"(?<=\w )(?!I\b)[A-Z][a-z]|^(?:Tom|Mary|John)\b")


class People(NamedTuple):
    unnamed: frozenset[str]  # the persons in it whose gender it may leave open
    named: dict[str, str]  # for each gender that it names, whose that is
    names_by_noun: bool  # and not by pronouns alone
    has_name: bool
    has_thing: bool  # a pronoun whose translation has a gender too
    has_object: bool  # a noun, other than what someone is

    @property
    def persons(self) -> frozenset[str]:
        return self.unnamed.union(self.named.values(), [OTHER] if self.has_name else [])


def people_in(english: str) -> People:
    text, lookup = " ".join(words(english, "en")), named_words("en")
    found = [lookup[word] for word in text.split() if word in lookup]
    named = {word.gender: OTHER for word in found}
    unnamed = {person for person, pronoun in _PRONOUNS.items() if pronoun.search(text)}
    has_thing = bool(_THING.search(text))
    for person, is_someone in _IS_SOMEONE.items():
        for predicate in is_someone.findall(text):
            if (noun := lookup.get(predicate.split()[-1])) and not noun.is_pronoun:
                named[noun.gender] = person
        text = is_someone.sub("", text)  # in `I am a doctor`, the doctor is nobody else
    if any(match.split()[-1] not in lookup for match in _PERSON_NOUN.findall(text)):
        unnamed.add(OTHER)
    has_object = bool(re.search(rf"\b{_DETERMINER}\b", text))
    names_by_noun = not all(word.is_pronoun for word in found)
    return People(frozenset(unnamed), named, names_by_noun, bool(_NAME.search(english)), has_thing, has_object)


def mark_named(version: Version, people: People) -> None:
    """Label the words that name a gender which the English names too. `il` is nobody where the English has no `he`."""
    lookup = named_words(version.language)
    for word in version.words:
        named = lookup.get(word.plain)
        if named and not word.differs and named.gender in people.named:
            word.persons, word.is_agreement = frozenset({people.named[named.gender]}), False
            if named.is_pronoun and people.has_thing and version.language != "en":
                word.shows_gender = None
            else:
                word.settle(named.gender, named.other_form, owner=named.gender)
