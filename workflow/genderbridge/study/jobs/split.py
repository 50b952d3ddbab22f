"""A bridge's training and validation text. No validation or test sentence is in any training pair."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_json, write_json
from genderbridge.core.items import tested_sentences
from genderbridge.core.pairs import Pair, draw, read_pairs, sentence_key, validation_pool, write_pairs
from genderbridge.core.settings import Splits
from genderbridge.corpora.filters import without


def run(bridge: str, pairs: list[Path], tests: list[Path], splits: Splits, folder: Path) -> None:
    tested = tested_sentences(tests)
    validated: set[str] = set()
    for source in pairs:
        chosen = draw(
            without(validation_pool(source), {"test": tested}, Counter()), splits.validation_pairs, "validation"
        )
        if not chosen:
            raise UserError(f"{source.name}: no pair is left for validation; check `filters` and `general.size`")
        write_pairs(folder / f"valid.{source.name}.tsv", chosen)
        validated |= {sentence_key(side) for pair in chosen for side in pair}

    statistics = {}
    for source in pairs:
        counts = statistics[source.name] = Counter(read_json(source / "counts.json"))
        held_out = {"in_test": tested, "in_validation": validated - {""}}
        kept = without(read_pairs(source / "train.tsv"), held_out, counts)
        (language,) = set(source.name.split("-")) - {bridge}
        write_pairs(folder / f"train.{source.name}.tsv", _capped(kept, splits.max_pairs.get(language), counts))
        if not counts["training"]:
            raise UserError(
                f"{source.name}: none of its {counts['read']:,} pairs is left for training; "
                "lower splits.validation_pairs or general.size, or use a larger corpus"
            )
    write_json(folder / "counts.json", statistics)


def _capped(pairs: Iterable[Pair], cap: int | None, counts: Counter[str]) -> Iterator[Pair]:
    def counted() -> Iterator[Pair]:
        for pair in pairs:
            counts["over_cap"] += 1
            yield pair

    for pair in draw(counted(), cap, "training") if cap else counted():
        counts["over_cap"] -= 1
        counts["training"] += 1
        yield pair
