"""All the passages, split by sentence across every set."""

from pathlib import Path

from genderbridge.core.pairs import sentence_key
from genderbridge.corpora.opus import read_opus
from genderbridge.gender.forms import plain
from genderbridge.gender.mentions import MENDED_LANGUAGES
from genderbridge.languages.words import words
from genderbridge.reader_training import tatoeba, translated
from genderbridge.reader_training.lexicon import EndingCounts
from genderbridge.reader_training.passages import FEMININE, Passage, Version
from genderbridge.reader_training.written import written_passages
from genderbridge.testsets import gate, geneval, mined
from genderbridge.testsets.holdout import DEVELOPMENT, TEST, TRAINING, part_of

_MINED_DIRECTIONS = ("en-fr", "en-it", "fr-it", "it-fr")


def learnt_and_scored(data: Path, scored_on: str) -> tuple[list[Passage], list[Passage]]:
    """A reader that is scored on the test part learns from the development part too."""
    parts = split_passages(data)
    return parts[TRAINING] + (parts[DEVELOPMENT] if scored_on == TEST else []), parts[scored_on]


def split_passages(data: Path) -> dict[str, list[Passage]]:
    """No sentence of a test set is in training or development, in any language or gender."""
    published = _published_tests(data)
    parts: dict[str, list[Passage]] = {TRAINING: [], DEVELOPMENT: [], TEST: []}
    for passage in _passages(data):
        if not published.isdisjoint(passage.sentence_keys()):
            parts[TEST].append(passage)
        else:
            part = part_of(passage.english.text(FEMININE))
            parts[TRAINING if part == TEST and passage.corpus == translated.GENEVAL else part].append(passage)
    parts[TRAINING] += written_passages()
    held_out = set(published)
    for later, earlier in ((TEST, DEVELOPMENT), (DEVELOPMENT, TRAINING)):
        held_out.update(key for passage in parts[later] for key in passage.sentence_keys())
        parts[earlier] = [passage for passage in parts[earlier] if held_out.isdisjoint(passage.sentence_keys())]
    return parts


def _published_tests(data: Path) -> set[str]:
    """All of Tatoeba's French-Italian pairs count, so that a study can draw any test of its own from them."""
    items = mined.read_mined(data / "opus" / "Tatoeba", _MINED_DIRECTIONS)
    for language in MENDED_LANGUAGES:
        items += geneval.read_test_split(data / translated.GENEVAL, f"en-{language}")
    rows = [row for language in gate.LANGUAGES for row in gate.read_rows(data / translated.GATE, language)]
    sources = {sentence_key(row["SOURCE"]) for row in rows if row["DATA-SPLIT"] == "test"}
    french_italian = {sentence_key(side) for pair in read_opus(data / "opus" / "Tatoeba", "fr", "it") for side in pair}
    return sources.union(french_italian, *(item.sentence_keys for item in items))


def _passages(data: Path) -> list[Passage]:
    passages = [
        *translated.gate_passages(data),
        *translated.alternatives_passages(data),
        *translated.geneval_passages(data),
    ]
    translations, twins, lexicons = {}, {}, {}
    for language in MENDED_LANGUAGES:
        known = [version for passage in passages for version in passage.translations if version.language == language]
        translations[language] = tatoeba.read_translations(data / "opus" / "Tatoeba", language)
        text = " ".join(sentence for sentences in translations[language].values() for sentence in sentences)
        vocabulary = {plain(word) for piece in set(text.split()) for word in words(piece, language)}
        vocabulary.update(word.plain for version in known for word in version.words)
        twins[language] = tatoeba.find_twins(language, translations[language], EndingCounts(known, vocabulary))
        found: list[Version] = [version for versions in twins[language].values() for version in versions]
        lexicons[language] = EndingCounts(known + found, vocabulary)
    for passage in passages:
        translated.mark_unchanged_words(passage, lexicons)
    return passages + list(tatoeba.tatoeba_passages(translations, twins, lexicons))
