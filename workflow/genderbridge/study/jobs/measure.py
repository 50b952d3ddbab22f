from pathlib import Path
from typing import Any

import numpy as np

from genderbridge.core.items import Item
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.metrics import Floats
from genderbridge.evaluation.outputs import decodings_in, read_outputs, tested_items
from genderbridge.gender.labels import load_reader
from genderbridge.languages.identify import LanguageCheck


def run(
    translations: Path,
    tests: list[Path],
    languages: list[str],
    directions: list[str],
    result: Path,
    labels: Path | None = None,
) -> None:
    check = LanguageCheck(languages)
    arrays: dict[str, Any] = {}
    for test in tests:
        if not (items := tested_items(test, directions)):
            continue
        counter = SentenceCounter(items, check)
        outputs = {name: read_outputs(translations, name, test.stem, items) for name in decodings_in(translations)}
        neutral = _is_neutral(items, directions, labels) if labels else np.zeros(len(items))
        for decoding, lines in outputs.items():
            counts = counter.count(lines)
            if decoding.endswith("_guided"):
                changed = [
                    new != old for new, old in zip(lines, outputs[decoding.removesuffix("_guided")], strict=True)
                ]
                counts["changed_neutral"] = np.stack([neutral * changed, neutral], 1)
            arrays |= {f"{test.stem}/{decoding}/{name}": values for name, values in counts.items()}
    np.savez_compressed(result, **arrays)


def _is_neutral(items: list[Item], directions: list[str], labels: Path) -> Floats:
    """Judged by the item's category and the miner's rules, not by the discriminator under test."""
    readers = {code: load_reader(labels, code) for code in {direction.split("-")[0] for direction in directions}}
    return np.array(
        [
            item.category != "1"
            and item.source_language in readers
            and not readers[item.source_language].read_speaker(item.source)
            for item in items
        ],
        dtype=float,
    )
