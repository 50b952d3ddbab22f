"""Counts the pairs that a bridge could train on, for each capped language."""

from collections import Counter
from pathlib import Path

from genderbridge.core.files import write_json
from genderbridge.core.items import tested_sentences
from genderbridge.core.settings import Splits
from genderbridge.corpora.splits import Split, other_language


def run(bridge: str, pairs: list[Path], tests: list[Path], splits: Splits, result: Path) -> None:
    split = Split(pairs, tested_sentences(tests), splits.validation_pairs)
    capped = {code: folder for folder in pairs if (code := other_language(folder, bridge)) in splits.max_pairs}
    write_json(
        result, {code: sum(1 for _ in split.training(folder, None, Counter())) for code, folder in capped.items()}
    )
