"""Which translations may become test items: both sides must show the gender of the same person."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from genderbridge.core.items import FRESH, GENDERS
from genderbridge.core.pairs import Pair, sentence_key
from genderbridge.languages.rules import english_cues
from genderbridge.languages.words import words
from genderbridge.testsets.agreement import NOUN, OTHER, PRONOUN, SPEAKER
from genderbridge.testsets.links import Links
from genderbridge.testsets.twins import TwinFinder, Twins

TUNED = "tuned"

_CATEGORIES = {SPEAKER: "1", OTHER: "2"}
_ENGLISH_SPEAKER = {"i", "me"}
_ENGLISH_OTHERS = {"you", "it", "one", "him", "her", "them", "they", "we", "us", "this", "that"}


@dataclass(frozen=True)
class ItemPair:
    """Two items, one of each gender. An English source is one sentence for both."""

    source: Twins | str
    target: Twins
    category: str
    part: str
    is_direct: bool = True  # else the two sides only translate the same sentence of a third language

    @property
    def source_texts(self) -> tuple[str, str]:
        return (self.source, self.source) if isinstance(self.source, str) else self.source.texts

    @property
    def signatures(self) -> tuple[str, str]:
        """The source's and the target's, each with its language."""
        target = f"{self.target.language} {self.target.signature}"
        if isinstance(self.source, str):
            return f"en {sentence_key(self.source)}", target
        return f"{self.source.language} {self.source.signature}", target


def between(links: Links, first: TwinFinder, second: TwinFinder) -> tuple[list[ItemPair], list[ItemPair]]:
    """The candidates from the first language into the second, and those back."""
    direct = links.direct(first.code, second.code)
    tuned = _tuned_signatures(direct, first, second)
    forth, back = [], []
    for pair in sorted(direct | links.through_english(first.code, second.code)):
        for person, category in _CATEGORIES.items():
            ours = first.twins(pair[0], person)
            theirs = ours and second.twins(pair[1], person)
            if not (ours and theirs and _show_the_same(ours, theirs, person)):
                continue
            if person == OTHER and not _is_person(links, {first: ours, second: theirs}):
                continue
            part = _part({first: ours, second: theirs}, tuned)
            if _is_clear_source(ours, first):
                forth.append(ItemPair(ours, theirs, category, part, pair in direct))
            if _is_clear_source(theirs, second):
                back.append(ItemPair(theirs, ours, category, part, pair in direct))
    return forth, back


def from_english(links: Links, finder: TwinFinder) -> Iterator[ItemPair]:
    """First-person sentences whose English shows no gender."""
    for sentence in finder.vocabulary.tokens:
        english = [text for text in links.english_near(finder.code, sentence) if _may_be_first_person(text)]
        if not english or not (twins := finder.twins(sentence, SPEAKER)):
            continue
        is_within = any(map(finder.is_within_copula_rules, finder.vocabulary.near_repeats(sentence)))
        direct = links.english_of(finder.code, sentence)
        for text in english:
            tokens = words(text, "en")
            is_only_speaker = _ENGLISH_OTHERS.isdisjoint(tokens) and not _ENGLISH_SPEAKER.isdisjoint(tokens)
            if not _english_genders(tokens) and (tokens[:1] == ["i"] if is_within else is_only_speaker):
                yield ItemPair(text, twins, _CATEGORIES[SPEAKER], TUNED if is_within else FRESH, text in direct)


def _may_be_first_person(english: str) -> bool:
    """A quick test that spares most sentences the search."""
    return "I" in english or " me" in english


def _english_genders(tokens: list[str]) -> set[str]:
    return {english_cues()[word] for word in tokens if word in english_cues()}


def _tuned_signatures(pairs: set[Pair], first: TwinFinder, second: TwinFinder) -> set[tuple[str, str]]:
    """The language and signature of each side of the pairs that guidance and the recipe may have been tuned on."""
    return {
        (finder.code, finder.vocabulary.signature(sentence))
        for pair in pairs
        if first.copula_rules.read(pair[0]) and second.copula_rules.read(pair[1])
        for finder, sentence in zip((first, second), pair, strict=True)
    }


def _part(sides: Mapping[TwinFinder, Twins], tuned: set[tuple[str, str]]) -> str:
    """A pair is fresh if it is beyond the copula rules, and is no rewording of a pair within them."""
    are_within = [finder.is_within_copula_rules(twins.written) for finder, twins in sides.items()]
    are_repeats = [(twins.language, twins.signature) in tuned for twins in sides.values()]
    shares_a_side = any(is_within and is_repeat for is_within, is_repeat in zip(are_within, are_repeats, strict=True))
    return TUNED if all(are_within) or all(are_repeats) or shares_a_side else FRESH


def _show_the_same(ours: Twins, theirs: Twins, person: str) -> bool:
    """A translator may give the speaker either gender. Anyone else must keep theirs, and their name."""
    first, second = ours.agreement, theirs.agreement
    return person == SPEAKER or (first.gender, first.subject_kind) == (second.gender, second.subject_kind)


def _is_person(links: Links, sides: Mapping[TwinFinder, Twins]) -> bool:
    """`Il est vieux` may be about a thing. A noun, a name, `lui` or an English `he` says that it is not."""
    english_subjects = set()
    for finder, twins in sides.items():
        agreement = twins.agreement
        personal = finder.language.other.personal_pronouns
        if agreement.subject_kind != PRONOUN or any(forms in personal for forms in agreement.subject.values()):
            return True
        for text in links.english_of(finder.code, twins.written):
            english_subjects |= _english_genders([word for word in words(text, "en") if word in {"he", "she"}])
    return english_subjects == {GENDERS[agreement.gender]}


def _is_clear_source(twins: Twins, finder: TwinFinder) -> bool:
    """Italian `Lei` also means "you", and a name alone is no grammatical gender."""
    agreement = twins.agreement
    if any(word in finder.language.wider.polite for forms in agreement.subject.values() for word in forms):
        return False
    return bool(agreement.agreeing) or agreement.subject_kind in {PRONOUN, NOUN}
