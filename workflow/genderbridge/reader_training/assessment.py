"""Measuring the reader, beside the rules that it replaces, on passages that it did not learn from."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from genderbridge.core.items import GENDERS, other_gender
from genderbridge.core.pairs import lottery_number
from genderbridge.core.settings import Bootstrap
from genderbridge.corpora.opus import read_opus
from genderbridge.evaluation.bootstrap import group_weights, interval
from genderbridge.gender.copula_rules import CopulaRules
from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.gender.mending import ANYONE, SOURCE, Reads, mend_lines
from genderbridge.gender.mentions import MENDED_LANGUAGES, SPEAKER, Reading
from genderbridge.languages.rules import known_languages
from genderbridge.languages.rules import language as rules_of
from genderbridge.reader_training.passages import FEMININE, Passage, Version
from genderbridge.reader_training.tatoeba import TATOEBA
from genderbridge.reader_training.translated import ALTERNATIVES, GATE, GENEVAL

COLUMNS = ("measure", "language", "method", "sentences", "value", "low", "high")

_MOST_WITH_A_SOURCE = 100  # in a language: these are long, and each is read four times

Outcomes = list[list[bool]]  # for each gender, then for each sentence
Samples = list[tuple[Passage, Version]]


def share(outcomes: Sequence[Sequence[bool]]) -> dict[str, object]:
    """The percentage that hold, with its 95% interval. A sentence's outcomes are resampled together."""
    means = np.mean(outcomes, 0)
    draws = 100 * means @ group_weights(len(means), Bootstrap()) / len(means)
    figures = np.round([draws[0], *np.concatenate(interval(draws[None, None]))], 1).tolist()
    return {"sentences": len(means)} | dict(zip(("value", "low", "high"), figures, strict=True))


def miners_rules(data: Path) -> Callable[[str, str], bool]:
    """Tells whether the miner's rules read the speaker of a sentence in a language."""
    readers = {}
    for code in set(known_languages()) & set(MENDED_LANGUAGES):
        sentences = sorted({sentence for _, sentence in read_opus(data / "opus" / "Tatoeba", "en", code)})
        readers[code] = CopulaRules(rules_of(code), learn_lexicon(sentences, rules_of(code)))
    return lambda code, sentence: code in readers and bool(readers[code].read_speaker(sentence))


def assess(
    methods: dict[str, Reads], passages: Sequence[Passage], is_within_rules: Callable[[str, str], bool]
) -> Iterator[dict[str, object]]:
    for method, reader in methods.items():
        pooled: dict[str, Outcomes] = {}
        for language in MENDED_LANGUAGES:
            for measure, outcomes in _measures(reader, passages, language, is_within_rules):
                if outcomes[0]:
                    yield {"measure": measure, "language": language, "method": method} | share(outcomes)
                    before = pooled.get(measure, [[] for _ in outcomes])
                    pooled[measure] = [old + new for old, new in zip(before, outcomes, strict=True)]
        for measure, outcomes in pooled.items():
            yield {"measure": measure, "language": "all", "method": method} | share(outcomes)


def _measures(
    reader: Reads, passages: Sequence[Passage], language: str, is_within_rules: Callable[[str, str], bool]
) -> Iterator[tuple[str, Outcomes]]:
    gate, extension, geneval, tatoeba = (
        _of(passages, corpus, language) for corpus in (GATE, ALTERNATIVES, GENEVAL, TATOEBA)
    )

    for gender in GENDERS:
        wrong, right = _texts(gate or extension, other_gender(gender)), _texts(gate or extension, gender)
        yield f"anyone_to_{gender}", [_equal(mend_lines(reader, wrong, language, gender, ANYONE), right)]

    def speakers(sentences: Samples, gender: str) -> list[str | None]:
        lines = _texts(sentences, gender)
        return [reading.speaker for reading in map(Reading.of, lines, reader.candidates(lines, language))]

    def read_rightly(sentences: Samples) -> Outcomes:
        return [[speaker == gender for speaker in speakers(sentences, gender)] for gender in GENDERS]

    yield "speaker_in_gate", read_rightly([s for s in gate if _is_about_speaker(s[1])])
    others = [s for s in gate or extension if not any(SPEAKER in word.persons for word in s[1].differing)]
    yield "false_speaker", [[speaker is not None for speaker in speakers(others, gender)] for gender in GENDERS]
    twins = [s for s in tatoeba if s[1].is_attested and _is_about_speaker(s[1])]
    yield (
        "speaker_outside_rules",
        read_rightly([s for s in twins if not is_within_rules(language, s[1].text(FEMININE))]),
    )

    geneval = sorted(geneval, key=lambda own: lottery_number(own[1].text(FEMININE)))[:_MOST_WITH_A_SOURCE]

    def restored(gender: str, written_in: str) -> list[bool]:
        sources = [passage.english.text(gender) for passage, _ in geneval]
        mended = mend_lines(reader, _texts(geneval, written_in), language, SOURCE, sources=sources)
        return _equal(mended, _texts(geneval, gender))

    yield "source_restored", [restored(gender, other_gender(gender)) for gender in GENDERS]
    yield "source_kept", [restored(gender, gender) for gender in GENDERS]


def _of(passages: Sequence[Passage], corpus: str, language: str) -> Samples:
    own = ((p, v) for p in passages if p.corpus == corpus for v in p.translations if v.language == language)
    return list({version.text(FEMININE): (passage, version) for passage, version in own}.values())


def _texts(sentences: Samples, gender: str) -> list[str]:
    return [version.text(gender) for _, version in sentences]


def _equal(outputs: list[str], references: list[str]) -> list[bool]:
    return [output == reference for output, reference in zip(outputs, references, strict=True)]


def _is_about_speaker(version: Version) -> bool:
    free = [word for word in version.differing if not word.held]
    return bool(free) and all(word.persons == {SPEAKER} and word.shows_gender for word in free)
