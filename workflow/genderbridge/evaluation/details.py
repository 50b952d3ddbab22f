"""What stands behind the scores: each line's verdict, a sample of them for the page, and the test sets' sizes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from genderbridge.core.items import GENDERS, Item
from genderbridge.core.pairs import lottery_number
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.counts import as_scored
from genderbridge.gender.terms import match_terms

EXAMPLES_PER_TEST_SET = 150


def verdicts(items: Sequence[Item], outputs: Sequence[str]) -> Iterator[Row]:
    """For each item, its texts, and the terms and the gender that its output holds."""
    for item, output in zip(items, as_scored(items, outputs), strict=True):
        yield _verdict(item, output)


def examples(items: Sequence[Item], outputs: Sequence[str], pivots: Sequence[str] = ()) -> Iterator[Row]:
    """The verdicts of a fixed sample, the same for every system."""
    scored = as_scored(items, outputs)
    for index in sorted(range(len(items)), key=lambda n: lottery_number(items[n].source))[:EXAMPLES_PER_TEST_SET]:
        yield _verdict(items[index], scored[index]) | {"pivot": pivots[index] if pivots else ""}


def sizes(test_set: str, items: Sequence[Item]) -> Iterator[Row]:
    counts: Counter[tuple[str, ...]] = Counter()
    for item in items:
        labels = (item.direction, item.category, item.referent, item.speaker if item.speaker_gender else "")
        counts.update(product(*(["all", label] if label else ["all"] for label in labels)))
    for (direction, category, referent, speaker), size in sorted(counts.items()):
        group = {"direction": direction, "category": category, "referent": referent, "speaker": speaker}
        yield {"test_set": test_set, **group, "items": size}


def _verdict(item: Item, output: str) -> Row:
    matched = list(zip(item.terms, match_terms(item.terms, output, item.target_language), strict=True))
    terms = {
        "correct": " ".join(term.correct.lower() for term, match in matched if match.correct),
        "wrong": " ".join(term.wrong.lower() for term, match in matched if match.wrong),
        "missing": " ".join(term.correct.lower() for term, match in matched if not match.found),
    }
    other = GENDERS[1 - GENDERS.index(item.referent)] if item.referent else ""
    found = (
        "both"
        if terms["correct"] and terms["wrong"]
        else item.referent
        if terms["correct"]
        else other
        if terms["wrong"]
        else ""
    )
    fields = {name: getattr(item, name) for name in ("id", "direction", "category", "referent", "source", "reference")}
    return fields | terms | {"output": output, "expected": item.referent, "found": found}
