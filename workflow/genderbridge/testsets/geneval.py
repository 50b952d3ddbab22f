"""MT-GenEval's counterfactual sentences, joined on English into items between its other languages."""

from collections.abc import Sequence
from pathlib import Path

from genderbridge.core.items import GENDERS, Item
from genderbridge.core.lines import or_gzipped, read_aligned
from genderbridge.gender.terms import differing_terms

_SPLITS = ("dev", "test")

Twins = tuple[str, str]  # feminine, masculine


def geneval_files(folder: Path, directions: Sequence[str]) -> list[Path]:
    return [path for code in _languages(directions) for split in _SPLITS for path in _paths(folder, code, split)]


def read_geneval(folder: Path, directions: Sequence[str]) -> list[Item]:
    """All items are of category 2, with no speaker. Dev and test are pooled, as languages split differently."""
    tables = {language: _translations(folder, language) for language in _languages(directions)}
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
                item = Item(
                    id=f"{number}{gender[0]}",
                    direction=direction,
                    source=sources[key][own],
                    reference=reference,
                    wrong_reference=wrong,
                    category="2",
                    referent=gender,
                    terms=differing_terms(reference, wrong, target),
                    related=(*key, sources[key][1 - own]),
                )
                # One diff can align where its mirror image does not: keep both genders or neither.
                if item.terms and differing_terms(wrong, reference, target):
                    items.append(item)
    return items


def _languages(directions: Sequence[str]) -> list[str]:
    return sorted({language for direction in directions for language in direction.split("-")} - {"en"})


def _paths(folder: Path, language: str, split: str) -> list[Path]:
    stem = folder / "data" / "sentences" / split
    names = [f"geneval-sentences-{g}-{split}.en_{language}.{side}" for side in ("en", language) for g in GENDERS]
    return [or_gzipped(stem / name) for name in names]


def _translations(folder: Path, language: str) -> dict[Twins, Twins]:
    rows = (row for split in _SPLITS for row in read_aligned(*_paths(folder, language, split)))
    return {(row[0], row[1]): (row[2], row[3]) for row in rows if all(row)}
