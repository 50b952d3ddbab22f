"""Reads a gender test set, in any format, into the items that the other jobs use."""

import logging
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import write_items
from genderbridge.core.settings import GenderSet
from genderbridge.testsets.checks import remarks
from genderbridge.testsets.formats import FORMATS
from genderbridge.testsets.lengths import without_long


def run(source: GenderSet, directions: list[str], result: Path) -> None:
    items = FORMATS[source.format].read(Path(source.path), directions)
    for remark in remarks(items):
        logging.getLogger(__name__).warning(remark)
    items = [item if item.is_scored else item.unscored() for item in items]
    items = without_long(items, source.max_words) if source.max_words else items
    if empty := set(directions) - {item.direction for item in items if item.is_scored}:
        raise UserError(f"the test set {source.name} in {source.path} has no usable item for {min(empty)}")
    write_items(result, items)
