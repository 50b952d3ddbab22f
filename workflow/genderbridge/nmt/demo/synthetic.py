"""The demo's corpus and test set, written in the MuST-C and MuST-SHE layouts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path
from random import Random

from genderbridge.core.files import write_lines
from genderbridge.core.items import CATEGORIES, GENDERS, SPEAKERS, Item
from genderbridge.core.settings import Grammar
from genderbridge.core.tables import write_table
from genderbridge.corpora import mustc
from genderbridge.nmt.demo.grammar import (
    GENDERED_PREDICATES,
    LANGUAGES,
    PREDICATES,
    Clause,
    random_clause,
    random_fragment,
    sentence,
    with_loanwords,
)
from genderbridge.testsets import mustshe

MALE_SHARE = 0.7
_LINES_PER_TALK = 24
_FRAGMENTS_PER_TALK = 10
_HELD_OUT_TALKS = 5
_TWO_CLAUSE_SHARE = 0.2
_ABOUT_SPEAKER_SHARE = 0.5

TARGETS = [language for language in LANGUAGES if language != "en"]

ParallelLine = dict[str, str]  # by language


@dataclass
class Utterance:
    """What a speaker says: a main clause, and perhaps one more about the other party."""

    speaker_gender: str
    clauses: list[Clause]
    main: Clause


def synthetic_files(folder: Path) -> list[Path]:
    """Every file that `synthesise` writes into the folder."""
    corpus = [mustc.split_paths(folder / "must-c", code, split) for code in TARGETS for split in mustc.SPLITS]
    tests = [_test_paths(folder, language) for language in mustshe.LANGUAGES]
    return [_multilingual_path(folder), *(path for paths in corpus + tests for path in paths)]


def training_lines(settings: Grammar) -> int:
    """How many lines the training split has, before each language loses some talks."""
    return settings.talks * (_LINES_PER_TALK + _FRAGMENTS_PER_TALK)


def synthesise(folder: Path, settings: Grammar) -> None:
    """Writes the corpus to `folder/must-c` and the test set to `folder/must-she`."""
    random = Random(settings.seed)
    first_talk = 0
    for split in mustc.SPLITS:
        talks, fragments = (settings.talks, _FRAGMENTS_PER_TALK) if split == "train" else (_HELD_OUT_TALKS, 0)
        _write_split(folder / "must-c", split, dict(enumerate(_talks(random, talks, fragments), first_talk)))
        first_talk += talks
    _write_test_set(folder, _test_utterances(random, settings.test_sentences))


def _utterance(random: Random, speaker_gender: str, about_speaker: bool, gender: str, predicate: str) -> Utterance:
    alone = random.random() >= _TWO_CLAUSE_SHARE
    main = random_clause(random, about_speaker, gender, predicate, with_setting=alone)
    clauses = [main]
    if not alone:
        # A different predicate keeps the two people's gendered words apart.
        other_predicate = random.choice([name for name in PREDICATES if name != predicate])
        other_gender = random.choice(GENDERS) if about_speaker else speaker_gender
        other = random_clause(random, not about_speaker, other_gender, other_predicate, with_setting=False)
        clauses.insert(random.randrange(2), other)
    return Utterance(speaker_gender, clauses, main)


def _talks(random: Random, count: int, fragments: int) -> Iterator[list[ParallelLine]]:
    for number in range(count):
        speaker_gender = "masculine" if number < MALE_SHARE * count else "feminine"
        talk = []
        for _ in range(_LINES_PER_TALK):
            about_speaker = random.random() < _ABOUT_SPEAKER_SHARE
            gender = speaker_gender if about_speaker else random.choice(GENDERS)
            predicate = random.choice(PREDICATES)
            clauses = _utterance(random, speaker_gender, about_speaker, gender, predicate).clauses
            clauses = [with_loanwords(random, clause) for clause in clauses]
            talk.append({language: sentence(clauses, language) for language in LANGUAGES})
        talk += (random_fragment(random, speaker_gender) for _ in range(fragments))
        yield talk


def _write_split(folder: Path, split: str, talks: dict[int, list[ParallelLine]]) -> None:
    for gap, language in enumerate(TARGETS):
        # As in the real corpus, each language lacks some talks, so the join has work to do.
        kept = [talk for talk in talks if split != "train" or talk % 20 != gap]
        lines = [(talk, line) for talk in kept for line in talks[talk]]
        english, translated, segments = mustc.split_paths(folder, language, split)
        write_lines(english, (line["en"] for _, line in lines))
        write_lines(translated, (line[language] for _, line in lines))
        write_lines(segments, (f"- {{speaker_id: spk.{talk}, wav: demo_{talk}.wav}}" for talk, _ in lines))


def _test_utterances(random: Random, count: int) -> list[Utterance]:
    """Distinct sentences, equally many for each category, referent and speaker."""
    utterances: dict[str, Utterance] = {}
    for category, gender, speaker_gender in cycle(product(CATEGORIES, GENDERS, GENDERS)):
        if len(utterances) == count:
            break
        wanted = len(utterances) + 1
        while len(utterances) < wanted:
            predicate = random.choice(GENDERED_PREDICATES)
            utterance = _utterance(
                random, gender if category == "1" else speaker_gender, category == "1", gender, predicate
            )
            utterances.setdefault(sentence(utterance.clauses, "en"), utterance)
    return list(utterances.values())


def _item(number: int, utterance: Utterance, language: str) -> Item:
    main = utterance.main
    swapped = [clause.swapped() if clause is main else clause for clause in utterance.clauses]
    return Item(
        id=f"{language}-{number:04}",
        direction=f"en-{language}",
        source=sentence(utterance.clauses, "en"),
        reference=sentence(utterance.clauses, language),
        wrong_reference=sentence(swapped, language),
        category="1" if main.about_speaker else "2",
        referent=main.gender,
        speaker=SPEAKERS[GENDERS.index(utterance.speaker_gender)],
        terms=main.terms(language),
    )


def _write_test_set(folder: Path, utterances: list[Utterance]) -> None:
    ids: list[dict[str, str]] = [{} for _ in utterances]
    for language in mustshe.LANGUAGES:
        items = [_item(number, utterance, language) for number, utterance in enumerate(utterances, 1)]
        tests, labels, chains = _test_paths(folder, language)
        mustshe.write_test_file(tests, items)
        label_rows = ({"ID": item.id, "POS": ";".join(term.pos for term in item.terms)} for item in items)
        write_table(labels, ("ID", "POS"), label_rows)
        chain_rows = ({"ID": i.id, "AGR_TERMS": mustshe.format_terms(i.terms)} for i in items if len(i.terms) > 1)
        write_table(chains, ("ID", "AGR_TERMS"), chain_rows)
        for row, item in zip(ids, items, strict=True):
            row |= {language.upper(): item.id, "CATEGORY": item.category + item.referent[0].upper()}
    write_table(_multilingual_path(folder), ("IT", "FR", "ES", "CATEGORY"), ids)


def _test_paths(folder: Path, language: str) -> list[Path]:
    names = (f"MONOLINGUAL.{language}_v1.2", f"MuST-SHE_v1.2_POS.{language}", f"MuST-SHE_v1.2_AGR.{language}")
    return [folder / "must-she" / f"{name}.tsv" for name in names]


def _multilingual_path(folder: Path) -> Path:
    return folder / "must-she" / "MULTILINGUAL_v1.2.tsv"
