"""What G and G_t learn from: each pair from English, with the speaker's gender if its translation shows one."""

from itertools import product
from pathlib import Path

from genderbridge.core.pairs import directed, pair_name, read_pairs, write_pairs
from genderbridge.gender.labels import load_rules, speaker_labels


def run(directions: list[str], uses_reader: bool, text: Path, labels: Path, folder: Path) -> None:
    for split, direction in product(("train", "valid"), directions):
        source, target = direction.split("-")
        pairs = list(directed(read_pairs(text / f"{split}.{pair_name(source, target)}.tsv"), direction))
        readings = speaker_labels([translation for _, translation in pairs], load_rules(labels, target), uses_reader)
        rows = ((*pair, reading.gender if reading else "") for pair, reading in zip(pairs, readings, strict=True))
        write_pairs(folder / f"{split}.{direction}.tsv", rows)
