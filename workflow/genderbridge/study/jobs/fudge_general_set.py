"""Ordinary sentences for the FUDGE experiment, on which guidance has little to gain and its cost shows."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from genderbridge.core.items import GENDERS, SPEAKERS, Item, tested_sentences, write_items
from genderbridge.core.pairs import Pair, directed, pair_name, read_pairs
from genderbridge.core.settings import GeneralSet
from genderbridge.corpora.spare import spare_pairs, used_sentences
from genderbridge.gender.labels import load_rules, speaker_labels

_DRAWN_PER_KEPT = 2  # some are repeats, or show their speaker's gender


def run(
    directions: list[str],
    general: GeneralSet,
    uses_reader: bool,
    text: Path,
    labels: Path,
    tests: list[Path],
    result: Path,
    pairs: Sequence[Path] = (),
) -> None:
    """`pairs` are the directions' filtered corpora. Without them, `text` is Europarl's, whose speakers are known."""
    used = used_sentences(text) | tested_sentences(tests) if pairs else set()
    items = []
    for number, direction in enumerate(directions):
        if pairs:
            rows = _with_any_speaker(pairs[number], direction, text, used, general.size, labels, uses_reader)
        else:
            rows = read_pairs(text / "valid.tsv")
        for line, (source, reference, gender) in enumerate(islice(rows, general.size), 1):
            items.append(Item(str(line), direction, source, reference, speaker=SPEAKERS[GENDERS.index(gender)]))
    write_items(result, items)


def _with_any_speaker(
    corpus: Path, direction: str, text: Path, used: set[str], size: int, labels: Path, uses_reader: bool
) -> Iterator[Pair]:
    """Pairs that show no speaker's gender, given to women and men in turn. Validation pairs make up a shortfall."""
    source, target = direction.split("-")
    name = pair_name(source, target)
    spare = spare_pairs(read_pairs(corpus / "train.tsv"), used, _DRAWN_PER_KEPT * size)
    candidates = [*spare, *read_pairs(text / f"valid.{name}.tsv")][: _DRAWN_PER_KEPT * size]
    pairs = list(directed(candidates, direction))
    readings = speaker_labels([reference for _, reference in pairs], load_rules(labels, target), uses_reader)
    neutral = (pair for pair, reading in zip(pairs, readings, strict=True) if not reading)
    return ((*pair, gender) for pair, gender in zip(neutral, cycle(GENDERS)))
