from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from genderbridge.core.items import CATEGORIES, Item
from genderbridge.evaluation.contrastive import contrastive_counts
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.metrics import Counts, Floats
from genderbridge.evaluation.outputs import Written, tested_items
from genderbridge.evaluation.stored_counts import save_counts
from genderbridge.gender.labels import load_rules
from genderbridge.languages.identify import LanguageCheck


def run(
    written: list[Written],
    tests: list[Path],
    languages: list[str],
    directions: list[str],
    uses_reader: bool,
    result: Path,
    labels: Path | None = None,
) -> None:
    check = LanguageCheck([*languages, *(code for direction in directions for code in direction.split("-"))])
    by_test_set: dict[str, list[Counts]] = defaultdict(list)
    for test in tests:
        if not (items := tested_items(test, directions)):
            continue
        counter, outputs = SentenceCounter(items, check), {own.setup: own.read(test.stem, items) for own in written}
        neutral = _is_neutral(items, directions, labels, uses_reader) if labels else None
        for own in written:
            setup, lines = own.setup, outputs[own.setup]
            counts = counter.count(lines) | contrastive_counts(own.read_margins(test.stem, items))
            if setup.gender and neutral is not None:
                changed = [new != old for new, old in zip(lines, outputs[replace(setup, gender="")], strict=True)]
                counts["share:changed_neutral"] = np.stack([neutral * changed, neutral], 1)
            by_test_set[test.stem].append(counts)
    save_counts(result, by_test_set)


def _is_neutral(items: list[Item], directions: list[str], labels: Path, uses_reader: bool) -> Floats:
    """Judged by the item's category and the miner's rules, not by the discriminator under test."""
    guided = CATEGORIES if uses_reader else CATEGORIES[:1]
    readers = {code: load_rules(labels, code) for code in {direction.split("-")[0] for direction in directions}}
    return np.array(
        [
            item.category not in guided
            and item.source_language in readers
            and not readers[item.source_language].read_speaker(item.source)
            for item in items
        ],
        dtype=float,
    )
