"""Lessons: a passage's sentence in freshly drawn genders, at times with a source, and its words' labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from genderbridge.core.items import GENDERS, other_gender
from genderbridge.gender.forms import Span
from genderbridge.gender.inputs import Line
from genderbridge.reader_training.passages import EITHER, Passage, Version, Word
from genderbridge.reader_training.tatoeba import TATOEBA
from genderbridge.reader_training.translated import ALTERNATIVES, GATE, GENEVAL
from genderbridge.reader_training.written import WRITTEN

OPEN = "open"  # the source does not show this person's gender
NOT_CONTRARY = "not contrary"  # it shows the word's own gender, or none

_LESSONS_PER_SENTENCE = {GATE: 5, ALTERNATIVES: 1.5, GENEVAL: 1.5, WRITTEN: 8}  # in an epoch
_MOST_LESSONS = {"twins": 1800, "named": 400, "plain": 700}  # from each kind of a language's Tatoeba sentences
_SHARE_OF_ENGLISH = 0.4  # it has little to teach
_WITHOUT_SOURCE = {GATE: 0.75, ALTERNATIVES: 0.5, GENEVAL: 0.3, TATOEBA: 0.45, WRITTEN: 0.3}
_FROM_ENGLISH, _DISAGREEING, _JOINED, _IN_LOWER_CASE = 0.55, 0.15, 0.2, 0.03


class Label(NamedTuple):
    word: Word
    gender: str
    source_gender: str | None


class Lesson(NamedTuple):
    line: Line
    labels: list[Label]


class Syllabus:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._kinds: dict[tuple[str, str], list[tuple[Passage, Version]]] = defaultdict(list)
        for passage in passages:
            for version in (passage.english, *passage.translations):
                if version.words:
                    self._kinds[version.language, _kind(passage, version)].append((passage, version))

    def epoch(self, random: Random) -> list[Lesson]:
        lessons: list[Lesson] = []
        for (language, kind), sentences in self._kinds.items():
            count = (
                min(_MOST_LESSONS[kind], 2 * len(sentences))
                if kind in _MOST_LESSONS
                else _LESSONS_PER_SENTENCE[kind] * len(sentences)
            )
            count = round(count * _SHARE_OF_ENGLISH if language == "en" else count)
            lessons += [_lesson(*sentence, random) for sentence in _evenly(sentences, count, random)]
        return list(_some_joined(lessons, random))


def _kind(passage: Passage, version: Version) -> str:
    if passage.corpus != TATOEBA:
        return passage.corpus
    return "twins" if any(not word.held for word in version.differing) else "named" if version.differing else "plain"


def _evenly(sentences: list[tuple[Passage, Version]], count: int, random: Random) -> list[tuple[Passage, Version]]:
    rounds, rest = divmod(count, len(sentences))
    return sentences * rounds + random.sample(sentences, rest)


def _lesson(passage: Passage, version: Version, random: Random) -> Lesson:
    genders = _word_genders(version, random)
    if random.random() < _DISAGREEING:  # as translators' outputs do
        words = zip(version.words, genders, strict=True)
        genders = [other_gender(g) if w.differs and not w.held and random.random() < 0.4 else g for w, g in words]
    source_text = None
    shown: list[str | None] = [None] * len(genders)
    if version.language != "en" and random.random() > _WITHOUT_SOURCE[passage.corpus]:
        others = [other for other in passage.translations if other.language != version.language]
        is_linked = bool(others) and bool(version.differing)
        source = random.choice(others) if is_linked and random.random() > _FROM_ENGLISH else passage.english
        source_genders = _word_genders(source, random)
        source_text, _ = _written(source, source_genders)
        by_owner = {word.owner: gender for word, gender in zip(source.words, source_genders, strict=True) if word.owner}
        shown = [_shown_by(source, by_owner, word, passage.corpus) for word in version.words]
    text, spans = _written(version, genders)
    if random.random() < _IN_LOWER_CASE and len(text.lower()) == len(text):
        text = text.lower()
    return Lesson(Line(version.language, text, spans, source_text), list(map(Label, version.words, genders, shown)))


def _word_genders(version: Version, random: Random) -> list[str]:
    by_owner = {word.owner: random.choice(GENDERS) for word in version.differing}
    return [word.held or by_owner[word.owner] if word.differs else EITHER for word in version.words]


def _written(version: Version, genders: list[str]) -> tuple[str, list[Span]]:
    text, spans = version.opening, []
    for word, gender in zip(version.words, genders, strict=True):
        written = word.forms[gender]
        spans.append((len(text), len(text) + len(written.word)))
        text += written.word + written.gap
    return text, spans


def _shown_by(source: Version, by_owner: dict[str, str], word: Word, corpus: str) -> str | None:
    if word.owner in by_owner:
        return by_owner[word.owner]
    if not word.persons:
        return None
    if source.language == "en":
        return OPEN if word.owner or corpus == GENEVAL or not by_owner else NOT_CONTRARY
    is_all_known = all(w.shows_gender is not None and not w.owner.startswith("someone") for w in source.words)
    return OPEN if word.owner and is_all_known and (corpus in (ALTERNATIVES, WRITTEN) or not by_owner) else None


def _some_joined(lessons: list[Lesson], random: Random) -> Iterator[Lesson]:
    """Two sentences on one line teach that a gender belongs to a person, and not to a line."""
    random.shuffle(lessons)
    waiting: dict[tuple[str, bool], Lesson] = {}
    for lesson in lessons:
        kind = lesson.line.language, lesson.line.source is None
        if random.random() > _JOINED or len(lesson.labels) > 30:
            yield lesson
        elif first := waiting.pop(kind, None):
            yield _joined(first, lesson)
        else:
            waiting[kind] = lesson
    yield from waiting.values()


def _joined(first: Lesson, second: Lesson) -> Lesson:
    one, two = first.line, second.line
    shift = len(one.text) + 1
    spans = one.spans + [(start + shift, end + shift) for start, end in two.spans]
    source = one.source and f"{one.source} {two.source}"
    return Lesson(Line(one.language, f"{one.text} {two.text}", spans, source), first.labels + second.labels)
