"""Where a setup's translations lie: one plain file for each test set and direction."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.files import fingerprint
from genderbridge.core.items import Item, read_items
from genderbridge.evaluation.setups import Setup

GENERAL = "general"


class Written(NamedTuple):
    """The outputs of one setup and seed."""

    setup: Setup
    seed: str
    folder: Path

    def read(self, test_set: str, items: Sequence[Item], bridged: bool = False) -> list[str]:
        """With `bridged`, the sentences in the bridge language, if they were kept."""
        paths = [output_path(self.folder, test_set, direction, bridged) for direction in by_direction(items)]
        return [
            line for path in paths if path.exists() or not bridged for line in path.read_text("utf-8").split("\n")[:-1]
        ]

    def read_margins(self, test_set: str, items: Sequence[Item]) -> list[float] | None:
        """Each reference's lead over its twin, or None if this setup has scored none."""
        paths = {direction: margins_path(self.folder, test_set, direction) for direction in by_direction(items)}
        if not any(path.exists() for path in paths.values()):
            return None
        margins: list[float] = []
        for direction, own in by_direction(items).items():
            path = paths[direction]
            margins += map(float, path.read_text("utf-8").split()) if path.exists() else [math.nan] * len(own)
        return margins


def tested_items(path: Path, directions: Sequence[str], every_line: bool = False) -> list[Item]:
    """A gender set can hold more directions than are tested, and lines that count in no score."""
    return read_items(path, None if path.stem == GENERAL else directions, every_line)


def by_direction(items: Sequence[Item]) -> dict[str, list[Item]]:
    return {direction: list(group) for direction, group in groupby(items, lambda item: item.direction)}


def output_path(folder: Path, test_set: str, direction: str, bridged: bool = False) -> Path:
    return folder / (f"{test_set}.{direction}.bridge.txt" if bridged else f"{test_set}.{direction}.txt")


def margins_path(folder: Path, test_set: str, direction: str) -> Path:
    return folder / f"{test_set}.{direction}.margins.txt"


def folder_name(system: str) -> str:
    """A system's name may be a whole command. One that cannot stand as it is gets a mark to keep it distinct."""
    plain = re.sub(r"[^\w.-]+", "_", system).strip("._")[:60]
    return plain if plain == system else f"{plain}.{fingerprint(system)[:6]}"
