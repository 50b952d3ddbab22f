"""The mined set as a test set by name, outside a study."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from genderbridge.core.code import code_fingerprint
from genderbridge.core.files import checksum, fingerprint
from genderbridge.core.items import Item
from genderbridge.core.settings import Mining
from genderbridge.languages.rules import own_rule_files
from genderbridge.testsets.links import mining_files
from genderbridge.testsets.miner import Miner
from genderbridge.testsets.mustshe import read_directions

_PUBLISHED = {"fr", "it"}


def mined_files(folder: Path, directions: Sequence[str]) -> list[Path]:
    return mining_files(folder, _languages(directions))


def read_mined(folder: Path, directions: Sequence[str]) -> list[Item]:
    """Mining takes half a minute, so its result is kept in the user's cache, if there is one."""
    inputs = [*mined_files(folder, directions), *own_rule_files()]
    per_cell = Mining().items_per_cell
    version = fingerprint([code_fingerprint(__name__), str(per_cell), *map(checksum, inputs)])
    cached = user_cache_path("genderbridge") / f"mined-{version}"
    if cached.exists():
        return read_directions(cached, directions)
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cached.parent if os.access(cached.parent, os.W_OK) else None) as scratch:
        mined = Path(scratch, "mined")
        Miner(folder, _languages(directions)).write(mined, per_cell)
        items = read_directions(mined, directions)
        with suppress(OSError):
            mined.rename(cached)
    return items


def _languages(directions: Sequence[str]) -> list[str]:
    """The items depend on which languages are mined together. French and Italian are, as in the published study."""
    codes = {code for direction in directions for code in direction.split("-")} - {"en"}
    return sorted(_PUBLISHED if codes <= _PUBLISHED else codes)
