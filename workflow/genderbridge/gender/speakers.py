"""Sentences labelled with their speaker's gender: what the discriminators learn from."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.items import GENDERS
from genderbridge.core.pairs import draw, lottery_number, read_pairs, write_pairs

NEUTRAL = "neutral"
SPLITS = ("train", "valid")
_ONE_IN_THIS_MANY_VALIDATES = 10


class Spoken(NamedTuple):
    language: str
    gender: str
    text: str
    group: str  # a speaker, or a sentence with its twin: a group stays on one side of the split


def balanced(sentences: Iterable[Spoken], most: int) -> list[Spoken]:
    """Equally many of each gender."""
    pool = list(sentences)
    by_gender = [[sentence for sentence in pool if sentence.gender == gender] for gender in GENDERS]
    size = min(most, *map(len, by_gender))
    return [Spoken(*fields) for side in by_gender for fields in draw(side, size, "balance")]


def split_by_group(sentences: list[Spoken], source: object) -> dict[str, list[Spoken]]:
    """Each gender gives a tenth of its groups to validation, and at least one."""
    validating: set[str] = set()
    for gender in (*GENDERS, NEUTRAL):
        groups = sorted({sentence.group for sentence in sentences if sentence.gender == gender}, key=lottery_number)
        if gender != NEUTRAL and len(groups) < 2:
            raise UserError(f"{source}: too little text with a {gender} speaker to train a discriminator on")
        validating.update(groups[: max(1, len(groups) // _ONE_IN_THIS_MANY_VALIDATES)])
    return {split: [s for s in sentences if (s.group in validating) == (split == "valid")] for split in SPLITS}


def write_spoken(folder: Path, splits: dict[str, list[Spoken]]) -> None:
    for split, sentences in splits.items():
        write_pairs(folder / f"{split}.tsv", sentences)


def read_spoken(folder: Path, split: str) -> list[Spoken]:
    return [Spoken(*fields) for fields in read_pairs(folder / f"{split}.tsv")]
