"""Where a cell's translations lie: one plain file for each test set, direction and decoding."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from genderbridge.core.items import Item, read_items

GENERAL = "general"


def tested_items(path: Path, directions: Sequence[str]) -> list[Item]:
    """A gender set can hold more directions than are tested."""
    return read_items(path, None if path.stem == GENERAL else directions)


def by_direction(items: Sequence[Item]) -> dict[str, list[Item]]:
    return {direction: list(group) for direction, group in groupby(items, lambda item: item.direction)}


def output_path(folder: Path, decoding: str, test_set: str, direction: str, bridged: bool = False) -> Path:
    """With `bridged`, the file of the sentences in the bridge language."""
    return folder / decoding / f"{test_set}.{direction}.{'bridge.' * bridged}txt"


def weight_name(weight: float) -> str:
    """In the FUDGE experiment, each λ is a decoding."""
    return f"lambda_{weight:g}"


def decodings_in(folder: Path) -> list[str]:
    return sorted((path.name for path in folder.iterdir() if path.is_dir()), key=lambda n: ("guided" in n, n[0] != "z"))


def read_outputs(folder: Path, decoding: str, test_set: str, items: Sequence[Item], bridged: bool = False) -> list[str]:
    paths = [output_path(folder, decoding, test_set, direction, bridged) for direction in by_direction(items)]
    return [line for path in paths for line in path.read_text("utf-8").split("\n")[:-1]]


def cell_of(path: Path) -> dict[str, str]:
    """From a path that ends in `<bridge>/<model>/<seed>`, with or without a suffix."""
    return dict(zip(("bridge", "model", "seed"), path.with_suffix("").parts[-3:], strict=True))
