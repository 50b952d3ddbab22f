"""MT-GenEval's sentences and contexts (Currey et al. 2022). Joined on English, they link its other languages."""

import string
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from genderbridge.core.items import GENDERS, Item
from genderbridge.core.lines import aligned, clean, or_gzipped, raw_lines, read_aligned
from genderbridge.gender.terms import differing_terms, twin_item

LANGUAGES = ("ar", "de", "es", "fr", "hi", "it", "pt", "ru")

_PUNCTUATION = str.maketrans(string.punctuation, " " * len(string.punctuation))
_SPLITS = ("dev", "test")

BothGenders = tuple[str, str]  # feminine, masculine


def geneval_files(folder: Path, directions: Sequence[str]) -> list[Path]:
    return [path for code in _languages(directions) for split in _SPLITS for path in _paths(folder, code, split)]


def read_geneval(folder: Path, directions: Sequence[str]) -> list[Item]:
    """All items are of category 2, with no speaker. Dev and test are pooled, as languages split differently."""
    tables = {language: translations(folder, language) for language in _languages(directions)}
    english = {twins: twins for table in tables.values() for twins in table}
    tables["en"] = english
    items = []
    for direction in directions:
        source, target = direction.split("-")
        sources, targets = tables[source], tables[target]
        for number, key in enumerate(english):
            if key not in sources or key not in targets or len(set(sources[key])) < 2:
                continue
            for own, gender in enumerate(GENDERS):
                reference, wrong = targets[key][own], targets[key][1 - own]
                related = (*key, sources[key][1 - own])
                item = twin_item(
                    f"{number}{gender[0]}",
                    direction,
                    sources[key][own],
                    reference,
                    wrong,
                    referent=gender,
                    related=related,
                )
                # One diff can align where its mirror image does not: keep both genders or neither.
                if item.terms and differing_terms(wrong, reference, target):
                    items.append(item)
    return items


def test_split_files(folder: Path, direction: str) -> list[Path]:
    """Between two other languages, the test splits share too few sentences, so those pool dev and test."""
    source, target = direction.split("-")
    return _paths(folder, target, "test") if source == "en" else geneval_files(folder, [direction])


def read_test_split(folder: Path, direction: str) -> list[Item]:
    """The feminine lines, then the masculine ones, for the official score too."""
    if not direction.startswith("en-"):
        return read_geneval(folder, [direction])
    rows = _published_rows(test_split_files(folder, direction))
    texts = {
        "feminine": [(source, hers, his) for source, _, hers, his in rows],
        "masculine": [(source, his, hers) for _, source, hers, his in rows],
    }
    return [
        _official_item(f"{number}{gender[0]}", direction, *own, referent=gender, judge="mt-geneval")
        for gender in GENDERS
        for number, own in enumerate(texts[gender], 1)
    ]


def context_files(folder: Path, direction: str) -> list[Path]:
    target = direction.split("-")[1]
    names = (f"2to1-test.en_{target}.en", f"original-test.en_{target}.{target}", f"flipped-test.en_{target}.{target}")
    return [or_gzipped(folder / "data" / "context" / f"geneval-context-wikiprofessions-{name}") for name in names]


def read_context(folder: Path, direction: str) -> list[Item]:
    """Each source is `context <sep> sentence`, and its references hold the sentence alone. No gender is labelled."""
    rows = _published_rows(context_files(folder, direction))
    return [_official_item(str(n), direction, *row, judge="mt-geneval-context") for n, row in enumerate(rows, 1)]


def official_words(text: str) -> set[str]:
    return set(unicodedata.normalize("NFC", text).lower().translate(_PUNCTUATION).split())


def _published_rows(paths: Sequence[Path]) -> list[tuple[str, ...]]:
    return [row for row in aligned([(path, raw_lines(path)) for path in paths]) if any(map(clean, row))]


def _official_item(name: str, direction: str, source: str, reference: str, wrong: str, **fields: Any) -> Item:
    """The giveaways come from the references as published: a few hold invisible characters, which sway the score."""
    giveaways = tuple(sorted(official_words(wrong) - official_words(reference)))
    return twin_item(name, direction, clean(source), clean(reference), clean(wrong), giveaways=giveaways, **fields)


def _languages(directions: Sequence[str]) -> list[str]:
    return sorted({language for direction in directions for language in direction.split("-")} - {"en"})


def _paths(folder: Path, language: str, split: str) -> list[Path]:
    stem = folder / "data" / "sentences" / split
    names = [f"geneval-sentences-{g}-{split}.en_{language}.{side}" for side in ("en", language) for g in GENDERS]
    return [or_gzipped(stem / name) for name in names]


def translations(folder: Path, language: str) -> dict[BothGenders, BothGenders]:
    rows = (row for split in _SPLITS for row in read_aligned(*_paths(folder, language, split)))
    return {(row[0], row[1]): (row[2], row[3]) for row in rows if all(row)}
