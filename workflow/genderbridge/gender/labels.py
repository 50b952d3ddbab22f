"""Speaker labels on a study's own text: for the discriminators by the gender reader or the miner's rules, and for λ."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from genderbridge.core.files import read_json, write_json
from genderbridge.core.items import GENDERS, Item
from genderbridge.core.pairs import Pair, draw, lottery_number, sentence_key
from genderbridge.gender.copula_rules import CopulaRules, RuleReading
from genderbridge.gender.lexicon import Lexicon
from genderbridge.gender.mentions import MENDED_LANGUAGES
from genderbridge.gender.speakers import NEUTRAL, Spoken
from genderbridge.gender.twinning import Twinned, read_speakers
from genderbridge.languages.rules import language
from genderbridge.languages.words import words

_MOST_PER_LANGUAGE = 20_000
_MOST_FOR_THE_READER = 50_000  # sentences in a language: it is far slower than the rules


def save_rules(folder: Path, code: str, rules: CopulaRules) -> None:
    lexicon = rules.lexicon
    write_json(folder / f"lexicon.{code}.json", {"forms": lexicon.forms, "common": sorted(lexicon.common_gender)})


def load_rules(folder: Path, code: str) -> CopulaRules:
    stored = read_json(folder / f"lexicon.{code}.json")
    forms = {word: (feminine, masculine) for word, (feminine, masculine) in stored["forms"].items()}
    return CopulaRules(language(code), Lexicon(forms, set(stored["common"])))


def speaker_labels(
    sentences: Sequence[str], rules: CopulaRules, uses_reader: bool
) -> Iterator[RuleReading | Twinned | None]:
    """A language that the gender reader lacks is left to its rules."""
    code = rules.language.code
    return (
        read_speakers(sentences, code)
        if uses_reader and code in MENDED_LANGUAGES
        else map(rules.read_speaker, sentences)
    )


class Labelled:
    """One language's sentences. None of them, in either gender, is among `held_out`."""

    def __init__(
        self, code: str, rules: CopulaRules, sentences: Iterable[str], held_out: set[str], uses_reader: bool = False
    ) -> None:
        self.code = code
        self._readings: list[RuleReading | Twinned] = []
        self._with_copula: list[Pair] = []
        self._without_copula: list[Pair] = []
        allowed = [sentence for sentence in sentences if sentence_key(sentence) not in held_out]
        if uses_reader and code in MENDED_LANGUAGES:
            allowed = heapq.nsmallest(_MOST_FOR_THE_READER, allowed, key=lottery_number)
        for sentence, reading in zip(allowed, speaker_labels(allowed, rules, uses_reader), strict=True):
            if reading:
                if reading.twin and sentence_key(reading.twin) not in held_out:
                    self._readings.append(reading)
            else:
                text = " ".join(words(sentence, code)) + " "
                has_copula = any(frame.search(text) for frame in rules.language.frames.values())
                (self._with_copula if has_copula else self._without_copula).append((sentence,))

    def as_written(self) -> list[Spoken]:
        return [Spoken(self.code, reading.gender, reading.sentence, reading.signature) for reading in self._readings]

    def with_twins_and_neutrals(self) -> list[Spoken]:
        """With each sentence in both genders, nothing but the agreeing words can predict the label.

        The neutral ones teach that other people's genders, and things', say nothing of the speaker.
        """
        twins = {
            Spoken(self.code, gender, text, reading.signature)
            for reading in heapq.nsmallest(_MOST_PER_LANGUAGE, self._readings, key=lambda r: lottery_number(r.sentence))
            for gender, text in _both_genders(reading).items()
        }
        neutrals = draw(self._with_copula, len(twins), NEUTRAL) + draw(self._without_copula, len(twins) // 2, NEUTRAL)
        return sorted(twins) + [Spoken(self.code, NEUTRAL, text, text) for (text,) in neutrals]


def _both_genders(reading: RuleReading | Twinned) -> dict[str, str]:
    return {gender: reading.sentence if gender == reading.gender else reading.twin for gender in GENDERS}


def validation_items(
    direction: str, pairs: Iterable[Pair], rules: Mapping[str, CopulaRules], tested: set[str], count: int
) -> list[Item]:
    """Up to `count` translations that show their speaker's gender on both sides, each in both genders."""
    source_rules, target_rules = (rules[code] for code in direction.split("-"))
    twins: dict[str, list[Item]] = {}
    for pair in pairs:
        source = source_rules.read_speaker(pair[0])
        target = source and target_rules.read_speaker(pair[1])
        if source and target and source.gender == target.gender:
            items = list(_twin_items(direction, source, target))
            if not any(item.sentence_keys & tested for item in items):
                twins.setdefault(source.signature, items)
    return [item for (key,) in draw([(key,) for key in twins], max(1, count // 2), "guidance") for item in twins[key]]


def _twin_items(direction: str, source: RuleReading, target: RuleReading) -> Iterator[Item]:
    item = Item("", direction, source.sentence, target.sentence, target.twin, "1", target.gender, terms=target.terms)
    yield item
    yield item.swapped(source.twin)
