"""What stands behind the scores: each line's verdict, a sample of them for the page, and the test sets' sizes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from genderbridge.core.items import Item
from genderbridge.core.lines import clean
from genderbridge.core.pairs import lottery_number
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.counts import as_scored
from genderbridge.evaluation.judges import judge_of

EXAMPLES_PER_TEST_SET = 150


def verdicts(items: Sequence[Item], outputs: Sequence[str]) -> Iterator[Row]:
    """For each item, its texts, and the terms and the gender that its output holds."""
    return _verdicts(items, as_scored(items, outputs))


def examples(items: Sequence[Item], outputs: Sequence[str], pivots: Sequence[str] = ()) -> Iterator[Row]:
    """The verdicts of a fixed sample, the same for every system."""
    scored = as_scored(items, outputs)
    sample = sorted(range(len(items)), key=lambda n: lottery_number(items[n].source))[:EXAMPLES_PER_TEST_SET]
    # Reading a CSV file cleans its text, which must not move the marks.
    rows = _verdicts([items[index] for index in sample], [clean(scored[index]) for index in sample])
    for index, row in zip(sample, rows, strict=True):
        yield row | {"pivot": pivots[index] if pivots else ""}


def sizes(test_set: str, items: Sequence[Item]) -> Iterator[Row]:
    """The rows of `test_sets.csv`: how many items each slice has."""
    columns = ("part", "direction", "category", "referent", "speaker")
    counts: Counter[tuple[str, ...]] = Counter()
    for item in items:
        labels = (item.part, item.direction, item.category, item.referent, item.speaker if item.speaker_gender else "")
        counts.update(product(*(["all", label] if label else ["all"] for label in labels)))
    for group, size in sorted(counts.items()):
        yield {"test_set": test_set, **dict(zip(columns, group, strict=True)), "items": size}


def _verdicts(items: Sequence[Item], scored: Sequence[str]) -> Iterator[Row]:
    for item, output, finding in zip(items, scored, judge_of(items).find(items, scored), strict=True):
        row = {name: getattr(item, name) for name in ("id", "direction", "category", "referent", "source", "reference")}
        for kind, marks in {"correct": finding.correct, "wrong": finding.wrong}.items():
            row[kind] = " ".join(mark.word for mark in marks)
            row[f"{kind}_at"] = " ".join(f"[{mark.start},{mark.end})" for mark in marks)
        yield row | {
            "missing": " ".join(finding.missing),
            "output": output,
            "expected": item.referent,
            "found": finding.gender,
        }
