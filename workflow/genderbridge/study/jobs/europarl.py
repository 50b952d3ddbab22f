"""Europarl's training and validation rows: source, target and the speaker's gender."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import write_json
from genderbridge.core.items import tested_sentences
from genderbridge.core.pairs import Pair, draw, read_pairs, sentence_key, write_pairs
from genderbridge.core.settings import Corpus, Filters, Splits
from genderbridge.corpora.europarl import read_europarl
from genderbridge.corpora.filters import filtered, without
from genderbridge.languages.moses import moses


def run(corpus: Corpus, direction: str, filters: Filters, splits: Splits, tests: list[Path], folder: Path) -> None:
    source, target = direction.split("-")
    total: Counter[str] = Counter()
    used: Counter[str] = Counter()
    counts: Counter[str] = Counter()

    def known_speakers() -> Iterator[Pair]:
        for english, translation, gender in read_europarl(Path(corpus.path), source, target):
            total[gender or "unknown"] += 1
            if gender:
                yield (
                    moses(source).detokenise(english.split()),
                    moses(target).detokenise(translation.split()),
                    gender,
                )

    def counted(rows: Iterator[Pair]) -> Iterator[Pair]:
        for row in rows:
            used[row[2]] += 1
            yield row

    tested = tested_sentences(tests)
    write_pairs(folder / "all.tsv", without(filtered(known_speakers(), filters, counts), {"in_test": tested}, counts))
    valid = draw(read_pairs(folder / "all.tsv"), splits.validation_pairs, "validation")
    validated = {sentence_key(side) for row in valid for side in row[:2]}
    write_pairs(folder / "valid.tsv", valid)
    write_pairs(
        folder / "train.tsv",
        counted(without(read_pairs(folder / "all.tsv"), {"in_validation": validated}, counts)),
    )
    (folder / "all.tsv").unlink()
    if not used:
        raise UserError(
            f"{corpus.path}: no pair with a known speaker is left for training; see splits.validation_pairs"
        )
    write_json(folder / "counts.json", {"filters": counts, "genders": {"total": total, "used": used}})
