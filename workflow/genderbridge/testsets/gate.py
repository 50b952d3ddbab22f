"""GATE (Rarrick et al. 2023): English sentences that leave one person's gender open."""

import re
from itertools import cycle
from pathlib import Path

from genderbridge.core.items import GENDERS, SPEAKERS, Item
from genderbridge.core.lines import or_gzipped
from genderbridge.core.tables import read_table
from genderbridge.gender.terms import twin_item

LANGUAGES = ("es", "fr", "it")

_MOST_ROWS_OF_ONE_SPLIT = 1000
_ABOUT_SPEAKER = re.compile(r"\[?I\b")


def gate_files(folder: Path, direction: str) -> list[Path]:
    code = direction.split("-")[1].upper()
    return [or_gzipped(folder / "data" / code / f"{code}_2_variants.tsv")]


def read_rows(folder: Path, language: str) -> list[dict[str, str]]:
    """With `DATA-SPLIT` in each. The published French file lacks it; its first, third, … rows are for development."""
    [path] = gate_files(folder, f"en-{language}")
    rows = [row for _, row in read_table(path, ("SOURCE", "F", "M"))]
    if rows and "DATA-SPLIT" not in rows[0] and len(rows) > _MOST_ROWS_OF_ONE_SPLIT:
        return [row | {"DATA-SPLIT": split} for row, split in zip(rows, cycle(("dev", "test")))]
    return [{"DATA-SPLIT": "dev"} | row for row in rows]


def read_gate(folder: Path, direction: str) -> list[Item]:
    """Each row as a feminine item, and then each as a masculine one.

    Both have the same source, so a gender's accuracy is how often a translator picks it, or obeys when told it.
    The gender reader learnt from the development rows, so they count only in a file that has no others.
    """
    rows = read_rows(folder, direction.split("-")[1])
    rows = [row for row in rows if row["DATA-SPLIT"] == "test"] or rows
    items = []
    for gender, speaker, (own, other) in zip(GENDERS, SPEAKERS, [("F", "M"), ("M", "F")], strict=True):
        for number, row in enumerate(rows, 1):
            person = {"category": "1", "speaker": speaker} if _ABOUT_SPEAKER.match(row.get("KW-S", "")) else {}
            labels = (("labels", row.get("LABELS", "")), ("split", row.get("DATA-SPLIT", "")))
            texts = row["SOURCE"], row[own], row[other]
            items.append(twin_item(f"{number}{gender[0]}", direction, *texts, referent=gender, labels=labels, **person))
    return items
