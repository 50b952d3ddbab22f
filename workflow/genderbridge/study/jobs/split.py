"""Writes a bridge's training and validation text."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_json, write_json
from genderbridge.core.items import tested_sentences
from genderbridge.core.pairs import write_pairs
from genderbridge.core.settings import Splits
from genderbridge.corpora.splits import Split, other_language


def run(
    bridge: str, pairs: list[Path], tests: list[Path], splits: Splits, folder: Path, sizes: Sequence[Path] = ()
) -> None:
    """`sizes` say how many pairs each bridge has to give. None gets more of a capped language than the poorest."""
    split, statistics = Split(pairs, tested_sentences(tests), splits.validation_pairs), {}
    for source in pairs:
        language = other_language(source, bridge)
        if cap := splits.max_pairs.get(language):
            fewest = min((read_json(path).get(language) or cap for path in sizes), default=cap)
            if fewest < cap:
                logging.getLogger(__name__).info(f"{language}: each bridge gets {fewest:,} pairs, as one has no more")
            cap = min(cap, fewest)
        counts = statistics[source.name] = Counter(read_json(source / "counts.json"))
        write_pairs(folder / f"valid.{source.name}.tsv", split.validation[source])
        write_pairs(folder / f"train.{source.name}.tsv", split.training(source, cap, counts))
        if not counts["training"]:
            raise UserError(
                f"{source.name}: none of its {counts['read']:,} pairs is left for training; "
                "lower splits.validation_pairs or general.size, or use a larger corpus"
            )
    write_json(folder / "counts.json", statistics)
