"""A sample of each gender set's translations, with the terms found in them, for the page."""

from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.pairs import lottery_number
from genderbridge.core.tables import write_table
from genderbridge.evaluation.outputs import cell_of, decodings_in, read_outputs, tested_items
from genderbridge.gender.terms import match_terms

ITEMS_PER_TEST_SET = 150

_ITEM_FIELDS = ("id", "direction", "category", "referent", "source", "reference")
_COLUMNS = (
    "bridge",
    "model",
    "decoding",
    "test_set",
    *_ITEM_FIELDS,
    "pivot",
    "output",
    "correct",
    "wrong",
    "missing",
)


def run(translations: list[Path], tests: list[Path], directions: list[str], result: Path) -> None:
    write_table(result, _COLUMNS, (row for test in tests for row in _rows(translations, test, directions)))


def _rows(folders: list[Path], test: Path, directions: list[str]) -> Iterator[dict[str, str]]:
    items = tested_items(test, directions)
    drawn = sorted(range(len(items)), key=lambda index: lottery_number(items[index].source))[:ITEMS_PER_TEST_SET]
    for folder in folders:
        for decoding in decodings_in(folder):
            outputs = read_outputs(folder, decoding, test.stem, items)
            pivots = read_outputs(folder, decoding, test.stem, items, True) if "pivot" in decoding else None
            labels = cell_of(folder) | {"decoding": decoding, "test_set": test.stem}
            for index in drawn:
                item, output = items[index], outputs[index]
                matches = match_terms(item.terms, output, item.target_language)
                found = list(zip(item.terms, matches, strict=True))
                yield (
                    labels
                    | {field: getattr(item, field) for field in _ITEM_FIELDS}
                    | {
                        "pivot": pivots[index] if pivots else "",
                        "output": output,
                        "correct": " ".join(term.correct.lower() for term, match in found if match.correct),
                        "wrong": " ".join(term.wrong.lower() for term, match in found if match.wrong),
                        "missing": " ".join(term.correct.lower() for term, match in found if not match.found),
                    }
                )
